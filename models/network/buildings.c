#include "models/geometry/buildings.h"

#include "models/config/scenario.h"

/* clang-format off */
#define PARAMS(X) \
    X(ROWS, boxes, unset, "x_min_m, y_min_m, x_max_m, y_max_m, [height_m]", "Buildings whose walls run east and north") \
    X(NUMBER, default_height_m, 15, 0, 1000, "Of a building that has neither a height nor storeys")
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (!sim->scenario->buildings)
        sim->scenario->buildings = ho_alloc(&sim->scope, sizeof *sim->scenario->buildings);
    for (int i = 0; i < p->boxes.count; i++) {
        const double *r = p->boxes.at + (ptrdiff_t)i * p->boxes.width;

        ho_building_add(&sim->scope, sim->scenario->buildings,
                        isnan(r[4]) ? p->default_height_m : r[4]);
        ho_building_add_ring(
            &sim->scope, sim->scenario->buildings,
            (struct ho_point[]){ { r[0], r[1] }, { r[2], r[1] }, { r[2], r[3] }, { r[0], r[3] } },
            4);
    }
}

HO_MODULE(ho_module, buildings_module) = {
    HO_NAMED("buildings", NULL),
    .doc = "Footprints with flat roofs. Several calls add up.",
    .role = HO_ENTITY,
    .make = make,
};
