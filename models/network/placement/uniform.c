#include "models/network/placement/placement.h"

/* clang-format off */
#define PARAMS(X) \
    HO_INDOOR_SHARE_PARAMS(X) \
    X(INTEGER, count, required, 0, HO_MAX_UES, "How many") \
    HO_PLACEMENT_PARAMS(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (!p->area)
        p->area = ho_area_of_cells(sim, p);
    ho_place_uniformly(sim, p, p->ue, p->area, p->min_distance_m, p->count);
}

HO_MODULE(ho_module, placement_uniform) = {
    HO_NAMED("placement", "uniform"),
    .doc = "A given number of UEs, spread uniformly.",
    .role = HO_ENTITY,
    .make = make,
};
