#pragma once

#include "models/geometry/mobility/mobility.h"

/* The same as mobility.waypoints, for readers. `points` has rows of t_s, x_m, y_m and z_m (which
 * may be NaN) in order of time, and must last as long as the run. */
struct ho_mobility *ho_waypoints(struct ho_sim *sim, struct ho_rows points);
