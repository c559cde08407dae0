#include "models/config/cell.h"
#include "models/config/scenario.h"
#include "models/geometry/area/area.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, x_min_m, 0, -HO_MAX_M, HO_MAX_M, "West edge") \
    X(NUMBER, x_max_m, required, -HO_MAX_M, HO_MAX_M, "East edge") \
    X(NUMBER, y_min_m, 0, -HO_MAX_M, HO_MAX_M, "South edge") \
    X(NUMBER, y_max_m, required, -HO_MAX_M, HO_MAX_M, "North edge; equal to the south edge for a line")
/* clang-format on */
HO_PARAMS(PARAMS);

#define ON_EDGE_M 1e-6

static double diameter_m(const void *self)
{
    const params *p = self;

    return hypot(p->x_max_m - p->x_min_m, p->y_max_m - p->y_min_m);
}

static double size_m2(const void *self)
{
    const params *p = self;

    return (p->x_max_m - p->x_min_m) * (p->y_max_m - p->y_min_m);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->x_max_m < p->x_min_m || p->y_max_m < p->y_min_m)
        ho_refuse(sim, p, "area.rectangle has a maximum that is less than its minimum");
    if (diameter_m(p) < 1)
        ho_refuse(sim, p, "area.rectangle must be at least 1 m across");
}

static struct ho_vector draw(const void *self, struct ho_rng *rng)
{
    const params *p = self;
    double x_m = ho_between(rng, p->x_min_m, p->x_max_m);

    return (struct ho_vector){ x_m, ho_between(rng, p->y_min_m, p->y_max_m), NAN };
}

static double reach_along(double from, double direction, double min, double max)
{
    if (from < min - ON_EDGE_M || from > max + ON_EDGE_M)
        return -1;
    return direction == 0 ? INFINITY : fmax(((direction > 0 ? max : min) - from) / direction, 0);
}

static double reach_m(const void *self, struct ho_vector from_m, double east, double north)
{
    const params *p = self;

    return fmin(reach_along(from_m.x, east, p->x_min_m, p->x_max_m),
                reach_along(from_m.y, north, p->y_min_m, p->y_max_m));
}

static struct ho_vector inward(const void *self, struct ho_vector edge_m)
{
    const params *p = self;
    double west = edge_m.x - p->x_min_m, east = p->x_max_m - edge_m.x;
    double south = edge_m.y - p->y_min_m, north = p->y_max_m - edge_m.y;

    if (fmin(west, east) < fmin(south, north))
        return (struct ho_vector){ .x = west < east ? 1 : -1 };
    return (struct ho_vector){ .y = south < north ? 1 : -1 };
}

HO_MODULE(ho_area_model, area_rectangle) = {
    { HO_NAMED("area", "rectangle"), .doc = "A rectangle along the axes.", .make = make },
    .draw = draw,
    .reach_m = reach_m,
    .inward = inward,
    .size_m2 = size_m2,
    .diameter_m = diameter_m,
};

static void widen(double *min, double *max)
{
    double missing_m = fmax(HO_LEAST_SIDE_M - (*max - *min), 0);

    *min -= missing_m / 2;
    *max += missing_m / 2;
}

struct ho_area *ho_area_of_cells(struct ho_sim *sim, const void *user)
{
    params box = {
        { .module = &ho_area_rectangle.module }, INFINITY, -INFINITY, INFINITY, -INFINITY
    };

    HO_EACH (cell, sim->scenario->cells)
        if (!(*cell)->levels.count) {
            box.x_min_m = fmin(box.x_min_m, (*cell)->x_m);
            box.x_max_m = fmax(box.x_max_m, (*cell)->x_m);
            box.y_min_m = fmin(box.y_min_m, (*cell)->y_m);
            box.y_max_m = fmax(box.y_max_m, (*cell)->y_m);
        }
    if (isinf(box.x_min_m))
        ho_refuse(sim, user, "%s needs an area, or cells before it to take one from",
                  ho_object_path(user).text);
    widen(&box.x_min_m, &box.x_max_m);
    widen(&box.y_min_m, &box.y_max_m);
    return ho_object_add(sim, ho_object_copy(sim, &box));
}
