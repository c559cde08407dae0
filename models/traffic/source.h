/* The sending end of a flow. */
#pragma once

#include "models/traffic/user_plane.h"

void ho_source_open(struct ho_user_plane *plane, struct ho_flow *flow,
                    const struct ho_traffic *traffic);

/* For the queue's `prefetch`. */
void ho_source_prefetch(const struct ho_timer *timer, int round);
