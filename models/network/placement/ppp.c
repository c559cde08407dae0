#include "models/network/placement/placement.h"

/* clang-format off */
#define PARAMS(X) \
    HO_INDOOR_SHARE_PARAMS(X) \
    X(NUMBER, density_per_km2, required, 0, 1e9, "Mean number of UEs on a square kilometre") \
    HO_PLACEMENT_PARAMS(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    struct ho_rng rng = ho_run_rng(sim, "population", p->object.id, 0);

    if (!p->area)
        p->area = ho_area_of_cells(sim, p);
    ho_place_uniformly(sim, p, p->ue, p->area, p->min_distance_m,
                       ho_area_poisson(sim, p, p->area, p->density_per_km2, HO_MAX_UES, &rng));
}

HO_MODULE(ho_module, placement_ppp) = {
    HO_NAMED("placement", "ppp"),
    .doc = "UEs from a Poisson point process.",
    .role = HO_ENTITY,
    .make = make,
};
