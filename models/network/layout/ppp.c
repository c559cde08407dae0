#include "models/geometry/area/area.h"
#include "models/network/layout/layout.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, density_per_km2, required, 0, 1e9, "Mean number of sites on a square kilometre") \
    X(OBJECT, area, unset, area, "Where they lie; unset, around the cells made so far") \
    HO_LAYOUT_PARAMS(X, 1)
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    struct ho_rng rng = ho_map_rng(sim, "sites", p->object.id, 0);

    if (!p->area)
        p->area = ho_area_of_cells(sim, p);

    const struct ho_area_model *area = ho_module_of(p->area);

    for (int left = ho_area_poisson(sim, p, p->area, p->density_per_km2, HO_MAX_CELLS, &rng); left;
         left--) {
        struct ho_vector at = area->draw(p->area, &rng);

        ho_layout_site(sim, p->cell, p->sectors, at.x, at.y);
    }
}

HO_MODULE(ho_module, layout_ppp) = {
    HO_NAMED("layout", "ppp"),
    .doc = "Sites from a Poisson point process, which `map_seed` fixes.",
    .role = HO_ENTITY,
    .make = make,
};
