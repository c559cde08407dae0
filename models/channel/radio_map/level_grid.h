/* One transmitter's values, on the grid that its file has. The grid may be turned, oblong or in
 * degrees, so a lookup goes from the scenario's metres to a column and row, and nothing is
 * resampled. */
#pragma once

#include "models/channel/path/path.h"
#include "models/geometry/position.h"
#include "models/geometry/raster.h"

#include <stdbool.h>

enum { HO_LEVEL_GRID_TERMS = 6 };

struct ho_level_grid {
    struct ho_raster grid; /* in dB or dBm; its x and y are the column and row */
    const char *name;      /* the ho_text_outline of its cell's, if the file has several */

    /* Column and row are quadratics of the way from the centre. */
    struct ho_vector centre_m;
    double reach2_m2; /* the square of a distance from it that takes in all corners */
    double column[HO_LEVEL_GRID_TERMS], row[HO_LEVEL_GRID_TERMS];
};

/* Sets the quadratics, given where a column and row lie. False if they cannot follow the grid. */
bool ho_level_grid_place(struct ho_level_grid *levels,
                         struct ho_vector (*position_m)(const void *context, double column,
                                                        double row),
                         const void *context);

/* NaN where nothing is known. */
void ho_level_grid_look_up(const struct ho_level_grid *levels, const struct ho_track *track,
                           float *restrict db);
