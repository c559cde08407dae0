#include "models/traffic/downlink.h"

HO_PARAMS_OF(struct ho_downlink, HO_DOWNLINK_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->core = ho_ms(p->core_ms);
}

HO_MODULE(ho_module, downlink_module) = {
    HO_NAMED("downlink", NULL),
    .doc = "The way of a packet from the core network to the air.",
    .role = HO_SECTION,
    .make = make,
};
