#include "models/geometry/raster.h"

static float value_at(const struct ho_raster *raster, int column, int row)
{
    return column < 0 || column >= raster->columns || row < 0 || row >= raster->rows
               ? NAN
               : raster->values[(ptrdiff_t)row * raster->columns + column];
}

float ho_raster_at(const struct ho_raster *raster, double x_m, double y_m)
{
    double x = (x_m - raster->x_m) / raster->step_m, y = (y_m - raster->y_m) / raster->step_m;

    if (!(x >= -0.5 && x <= raster->columns - 0.5 && y >= -0.5 && y <= raster->rows - 0.5))
        return NAN;

    int column = (int)(x + 1) - 1, row = (int)(y + 1) - 1;
    float east = (float)(x - column), north = (float)(y - row), sum = 0, weights = 0;
    float nearest = 0;

    for (int corner = 0; corner < 4; corner++) {
        float value = value_at(raster, column + (corner & 1), row + (corner >> 1));
        float across = corner & 1 ? east : 1 - east, up = corner >> 1 ? north : 1 - north;

        if (isnan(value))
            continue;
        sum += across * up * value;
        weights += across * up;
        nearest = fmaxf(nearest, fminf(across, up));
    }
    return nearest >= 0.5F ? sum / weights : NAN;
}
