#include "models/config/secondary.h"

HO_PARAMS_OF(struct ho_carrier_aggregation, HO_CARRIER_AGGREGATION_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    ho_check_secondary_rules(sim, self);
    if (p->carriers.count > HO_MOST_SCELLS)
        ho_refuse(sim, p, "carrier_aggregation.carriers has more than the limit of %d",
                  HO_MOST_SCELLS);
}

static const char *ignores(const void *self, const char *name)
{
    return ((const params *)self)->carriers.count ? NULL : "without carrier_aggregation.carriers";
}

HO_MODULE(ho_module, carrier_aggregation_module) = {
    HO_NAMED("carrier_aggregation", NULL),
    .doc = "Lets each UE have a downlink SCell on each of those carriers, in the cell group of "
           "the same RAT.",
    .role = HO_SECTION,
    .make = make,
    .ignores = ignores,
};
