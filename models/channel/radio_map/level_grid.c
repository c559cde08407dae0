#include "models/channel/radio_map/level_grid.h"

#include "core/base/scope.h"

#include <string.h>

enum { TERMS = HO_LEVEL_GRID_TERMS };

HO_INLINE double quadratic(const double *k, double x, double y)
{
    return k[0] + x * (k[1] + k[3] * x + k[5] * y) + y * (k[2] + k[4] * y);
}

/* Gauss-Jordan elimination, with two right-hand sides. */
static void solve(double rows[TERMS][TERMS + 2], double *first, double *second)
{
    int pivots[TERMS];
    bool used[TERMS] = { false };

    for (int t = 0; t < TERMS; t++) {
        int pivot = -1;

        for (int r = 0; r < TERMS; r++)
            if (!used[r] && (pivot < 0 || fabs(rows[r][t]) > fabs(rows[pivot][t])))
                pivot = r;
        used[pivot] = true;
        pivots[t] = pivot;
        for (int r = 0; r < TERMS; r++) {
            double times = rows[r][t] / rows[pivot][t];

            for (int c = 0; r != pivot && c < TERMS + 2; c++)
                rows[r][c] -= times * rows[pivot][c];
        }
    }
    for (int t = 0; t < TERMS; t++) {
        first[t] = rows[pivots[t]][TERMS] / rows[pivots[t]][t];
        second[t] = rows[pivots[t]][TERMS + 1] / rows[pivots[t]][t];
    }
}

/* They go through the centre, the middle of each edge and a corner. The other corners test them. */
bool ho_level_grid_place(struct ho_level_grid *c,
                         struct ho_vector (*position_m)(const void *, double, double),
                         const void *context)
{
    static const int sides[][2] = { { 0, 0 }, { 1, 0 },  { -1, 0 }, { 0, 1 },  { 0, -1 },
                                    { 1, 1 }, { -1, 1 }, { 1, -1 }, { -1, -1 } };
    double rows[HO_COUNT(sides)][TERMS + 2];
    bool follows = true;

    for (int i = 0; i < HO_COUNT(sides); i++) {
        double column = ((1 + sides[i][0]) * c->grid.columns - 1) / 2.0;
        double row = ((1 + sides[i][1]) * c->grid.rows - 1) / 2.0;
        struct ho_vector at = position_m(context, column, row);

        if (!i)
            c->centre_m = at;

        double x = at.x - c->centre_m.x, y = at.y - c->centre_m.y;

        c->reach2_m2 = fmax(c->reach2_m2, 1.01 * (x * x + y * y));
        memcpy(rows[i], (double[]){ 1, x, y, x * x, y * y, x * y, column, row }, sizeof *rows);
        if (i == TERMS - 1)
            solve(rows, c->column, c->row);
        if (i >= TERMS)
            follows &=
                hypot(quadratic(c->column, x, y) - column, quadratic(c->row, x, y) - row) < 0.5;
    }
    return follows;
}

/* Most points lie amid four known values, which is the short way. */
HO_VECTOR void ho_level_grid_look_up(const struct ho_level_grid *levels,
                                     const struct ho_track *track, float *restrict db)
{
    const struct ho_level_grid c = *levels;
    double east_m = track->sampling->origin_x_m - c.centre_m.x,
           north_m = track->sampling->origin_y_m - c.centre_m.y;
    _Alignas(64) double columns[HO_LANES], rows[HO_LANES];

    HO_EACH_LANE (i) {
        double x = east_m + track->x_m[i], y = north_m + track->y_m[i];

        /* Far away, a quadratic turns back. */
        columns[i] = x * x + y * y > c.reach2_m2 ? -1 : quadratic(c.column, x, y);
        rows[i] = quadratic(c.row, x, y);
    }
    for (int i = 0; i < HO_LANES; i++) {
        db[i] = NAN;
        if (columns[i] >= 0 && columns[i] < c.grid.columns - 1 && rows[i] >= 0 &&
            rows[i] < c.grid.rows - 1) {
            int column = (int)columns[i], row = (int)rows[i];
            const float *low = c.grid.values + (ptrdiff_t)row * c.grid.columns + column,
                        *high = low + c.grid.columns;
            float across = (float)(columns[i] - column), up = (float)(rows[i] - row);

            db[i] = (1 - up) * (low[0] + across * (low[1] - low[0])) +
                    up * (high[0] + across * (high[1] - high[0]));
        }
        if (isnan(db[i]) && columns[i] > -1)
            db[i] = ho_raster_at(&c.grid, columns[i], rows[i]);
    }
}
