/* Values on a square grid, in the scenario's metres: ground heights, or a cell's levels. */
#pragma once

#include <math.h>
#include <stddef.h>

struct ho_raster {
    double x_m, y_m; /* of the first value, which is the south-west one */
    double step_m;
    int columns, rows; /* at least 2 of each */
    float *values;     /* row by row, northwards; NaN where nothing is known */
};

/* Bilinear. A value stands for the square around it, so it is NaN only in a square that is unknown
 * or off the grid; known ones beside such a square share its weight. */
float ho_raster_at(const struct ho_raster *raster, double x_m, double y_m);
