/* Downlink fluids of the usual priority have a rate but no packets, and need no slots: their share
 * is computed. */
#pragma once

#include "models/traffic/user_plane.h"

/* Starts a flow whose `fluid` is set. */
void ho_fluid_open(struct ho_flow *flow, ho_time start);

/* Sends what a constant rate allows between `from` and now. */
void ho_fluids_serve(struct ho_user_plane *plane, ho_time from, double mbps);

void ho_fluids_drop_all(struct ho_user_plane *plane);
