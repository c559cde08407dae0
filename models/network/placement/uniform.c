#include "models/network/placement/placement.h"

#define PARAMS(X) X(INTEGER, count, required, 0, HO_MAX_UES, "How many") HO_PLACEMENT_PARAMS(X)
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (!p->area)
        p->area = ho_area_of_cells(sim, p);
    ho_place_uniformly(sim, p->ue, p->area, p->count);
}

HO_MODULE(ho_module, placement_uniform) = {
    HO_NAMED("placement", "uniform"),
    .doc = "A given number of UEs, spread uniformly.",
    .role = HO_ENTITY,
    .make = make,
};
