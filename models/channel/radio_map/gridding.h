/* From points with levels to a grid of levels. */
#pragma once

#include "models/channel/radio_map/reading.h"

struct ho_map_point {
    double x, y; /* in the file's coordinates */
    float db;    /* NaN for no signal */
};

/* Adds a grid of levels: the points' own grid if they lie on one, else one that is made from them.
 * Returns the distance up to which scattered points count, or 0 for a grid. It changes the points.
 */
double ho_radio_map_add_points(struct ho_sim *sim, struct ho_radio_map *map,
                               struct ho_map_point *points, int count);
