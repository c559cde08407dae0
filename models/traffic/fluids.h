/* Downlink fluids of the usual priority and bearer have a rate but no packets, and need no slots:
 * their share is computed. */
#pragma once

#include "models/traffic/user_plane.h"

/* Starts a flow whose `fluid` is set. */
void ho_fluid_open(struct ho_flow *flow, ho_time start);

static inline float ho_fluids_offered_mbps(const struct ho_user_plane *plane)
{
    return plane->greedy_count ? INFINITY : (float)plane->steady_mbps;
}

/* Sends what a constant rate allows between `from` and now. */
void ho_fluids_serve(struct ho_user_plane *plane, ho_time from, double mbps);

void ho_fluids_drop_all(struct ho_user_plane *plane);
