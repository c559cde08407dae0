/* Convex regions of the plane, for placing things at random and for keeping movers inside. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"
#include "models/geometry/position.h"

struct ho_area_model {
    struct ho_module module;

    /* A uniform point. Its z is NaN. */
    struct ho_vector (*draw)(const void *self, struct ho_rng *rng);

    /* How far one can go from a point along a unit vector before leaving; negative if the point
     * is outside. */
    double (*reach_m)(const void *self, struct ho_vector from_m, double east, double north);

    /* The unit vector into the area, at a point of its edge. */
    struct ho_vector (*inward)(const void *self, struct ho_vector edge_m);

    double (*size_m2)(const void *self);
    double (*diameter_m)(const void *self);
};

/* The rectangle around the cells so far, at least `HO_LEAST_SIDE_M` each way. `user` is blamed if
 * no cell has a position. */
struct ho_area *ho_area_of_cells(struct ho_sim *sim, const void *user);
enum { HO_LEAST_SIDE_M = 500 };

/* A Poisson number of things for the area, refused if it would pass `limit`. */
int ho_area_poisson(struct ho_sim *sim, const void *user, const struct ho_area *area,
                    double per_km2, int limit, struct ho_rng *rng);
