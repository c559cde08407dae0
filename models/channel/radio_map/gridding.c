#include "models/channel/radio_map/gridding.h"

#include <stdlib.h>

/* A grid's points may be rounded by this share of a step, and must fill this share of it. */
#define SLACK 0.1
#define LEAST_FILL 0.1
enum { LEAST_REACH_M = 20, STEPS_A_REACH = 10, USUAL_MOST_VALUES = 1 << 22, POINTS_SAMPLED = 101 };

/* Fewer points than this show no usual spacing, and nor does a line across itself. */
enum { FEW_POINTS = 10, SPARSE_REACH_M = 100 };

struct axis {
    double first, step, count;
};

static int by_value(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Its count is infinite if the values are not whole steps apart. */
static struct axis find_axis(double *values, int count, double noise)
{
    double least = INFINITY, steps = 0;

    qsort(values, (size_t)count, sizeof *values, by_value);
    for (int i = 1; i < count; i++)
        if (values[i] - values[i - 1] > noise)
            least = fmin(least, values[i] - values[i - 1]);
    for (int i = 1; i < count; i++)
        steps += round((values[i] - values[i - 1]) / least);

    struct axis axis = { *values, steps > 0 ? (values[count - 1] - *values) / steps : 0,
                         steps + 1 };

    for (int i = 0; steps > 0 && i < count; i++)
        if (fabs(remainder(values[i] - axis.first, axis.step)) > SLACK * axis.step)
            axis.count = INFINITY;
    return axis;
}

/* Then x and y are wholly correlated, or one is constant. */
static bool is_on_a_line(const struct ho_map_point *points, int count)
{
    double xx = 0, xy = 0, yy = 0;

    for (const struct ho_map_point *p = points; p < points + count; p++) {
        xx += (p->x - points->x) * (p->x - points->x);
        xy += (p->x - points->x) * (p->y - points->y);
        yy += (p->y - points->y) * (p->y - points->y);
    }
    return xx * yy - xy * xy <= 1e-6 * xx * yy;
}

static bool find_lattice(struct ho_sim *sim, const struct ho_radio_map *map,
                         const struct ho_map_point *points, int count, struct ho_lattice *lattice)
{
    double *values = ho_alloc(&sim->scope, count * sizeof *values);
    struct axis axes[2];

    for (int a = 0; a < 2; a++) {
        for (int i = 0; i < count; i++)
            values[i] = a ? points[i].y : points[i].x;
        axes[a] = find_axis(values, count, map->in_degrees ? 1e-9 : 1e-4);
    }
    ho_free(&sim->scope, values);

    double nodes = axes[0].count * axes[1].count;

    if (axes[0].count == 1 || axes[1].count == 1 || is_on_a_line(points, count) ||
        count < (count < FEW_POINTS ? 0.8 : LEAST_FILL) * nodes)
        return false;
    *lattice = (struct ho_lattice){ .first = { axes[0].first, axes[1].first, 0 },
                                    .per_column.x = axes[0].step,
                                    .per_row.y = axes[1].step,
                                    .columns = (int)axes[0].count,
                                    .rows = (int)axes[1].count };
    return true;
}

/* Each value is a weighted mean of the points within `reach`, or for 0 of those in its square.
 * The weights fall to 0 there, so the result has no step (Franke and Little's). */
static void spread(struct ho_sim *sim, float *db, const struct ho_lattice *l,
                   const struct ho_map_point *points, int count, double reach)
{
    size_t nodes = (size_t)l->columns * (size_t)l->rows;
    float *weights = ho_alloc(&sim->scope, nodes * sizeof *weights);
    float steps = (float)(reach / l->per_column.x);
    int around = (int)ceilf(steps);

    for (const struct ho_map_point *p = points; p < points + count; p++) {
        double x = (p->x - l->first.x) / l->per_column.x, y = (p->y - l->first.y) / l->per_row.y;
        int column = (int)lround(x), row = (int)lround(y);

        for (int r = row > around ? row - around : 0; r <= row + around && r < l->rows; r++)
            for (int c = column > around ? column - around : 0;
                 c <= column + around && c < l->columns; c++) {
                float away = (float)sqrt((c - x) * (c - x) + (r - y) * (r - y) + 0.01);
                float root = around ? steps / away - 1 : 1;
                size_t at = (size_t)r * (size_t)l->columns + (size_t)c;

                if (root <= 0 || isnan(p->db))
                    continue;
                weights[at] += root * root;
                db[at] =
                    isnan(db[at]) ? p->db : db[at] + (p->db - db[at]) * root * root / weights[at];
            }
    }
    ho_free(&sim->scope, weights);
}

/* The median distance to the nearest other point, over a sample. */
static double spacing_m(const struct ho_map_point *points, int count)
{
    double nearest[POINTS_SAMPLED];
    int sampled = count < POINTS_SAMPLED ? count : POINTS_SAMPLED;

    for (int s = 0; s < sampled; s++) {
        const struct ho_map_point *own = &points[(int64_t)s * count / sampled];

        nearest[s] = INFINITY;
        for (const struct ho_map_point *p = points; p < points + count; p++) {
            double away = (p->x - own->x) * (p->x - own->x) + (p->y - own->y) * (p->y - own->y);

            nearest[s] = away > 0 && away < nearest[s] ? away : nearest[s];
        }
    }
    qsort(nearest, (size_t)sampled, sizeof *nearest, by_value);
    return isinf(nearest[sampled / 2]) ? 0 : sqrt(nearest[sampled / 2]);
}

/* It ends where the points do. */
static struct ho_lattice lattice_over(struct ho_sim *sim, const struct ho_radio_map *map,
                                      const struct ho_map_point *points, int count, double reach_m)
{
    struct ho_vector low = { INFINITY, INFINITY, 0 }, high = { -INFINITY, -INFINITY, 0 };

    for (const struct ho_map_point *p = points; p < points + count; p++) {
        low = (struct ho_vector){ fmin(low.x, p->x), fmin(low.y, p->y), 0 };
        high = (struct ho_vector){ fmax(high.x, p->x), fmax(high.y, p->y), 0 };
    }

    double width_m = high.x - low.x, height_m = high.y - low.y;
    double step_m = fmin(
        fmax(reach_m / STEPS_A_REACH, sqrt(width_m * height_m / USUAL_MOST_VALUES)), reach_m / 2);
    double columns = ceil(width_m / step_m) + 1, rows = ceil(height_m / step_m) + 1;

    if (columns * rows > HO_MOST_MAP_VALUES)
        ho_refuse(sim, map,
                  "%s: its points span %.0f by %.0f m, which is too much for a reach_m of %g; "
                  "raise that, or keep fewer with `where`",
                  map->path, width_m, height_m, reach_m);
    return (struct ho_lattice){ .first = { (low.x + high.x - (columns - 1) * step_m) / 2,
                                           (low.y + high.y - (rows - 1) * step_m) / 2, 0 },
                                .per_column.x = step_m,
                                .per_row.y = step_m,
                                .columns = (int)columns,
                                .rows = (int)rows,
                                .in_scenario_m = true };
}

double ho_radio_map_add_points(struct ho_sim *sim, struct ho_radio_map *map,
                               struct ho_map_point *points, int count)
{
    struct ho_lattice lattice;
    double reach_m = 0;

    if (!isnan(map->reach_m) || !find_lattice(sim, map, points, count, &lattice)) {
        for (struct ho_map_point *p = points; p < points + count; p++) {
            struct ho_vector at =
                ho_radio_map_project(sim, map, (struct ho_vector){ p->x, p->y, 0 });

            p->x = at.x;
            p->y = at.y;
        }
        reach_m =
            isnan(map->reach_m) ? fmax(3 * spacing_m(points, count), LEAST_REACH_M) : map->reach_m;
        if (isnan(map->reach_m) && (count < FEW_POINTS || is_on_a_line(points, count)))
            reach_m = fmin(reach_m, SPARSE_REACH_M);
        lattice = lattice_over(sim, map, points, count, reach_m);
    }
    spread(sim, ho_radio_map_add(sim, map, &lattice)->grid.values, &lattice, points, count,
           reach_m);
    return reach_m;
}
