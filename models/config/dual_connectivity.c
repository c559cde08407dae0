#include "models/config/secondary.h"

#include <string.h>

HO_PARAMS_OF(struct ho_dual_connectivity, HO_DUAL_CONNECTIVITY_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    ho_check_secondary_rules(sim, self);
    for (int i = 0; i < p->carriers.count; i++)
        if (((const struct ho_carrier *)p->carriers.at[i])->rat == HO_LTE)
            ho_refuse(sim, p,
                      "dual_connectivity.carriers: item %d is LTE, but a secondary node is NR; "
                      "give the carrier `rat = \"nr\"`, or use carrier_aggregation",
                      i + 1);
}

static const char *ignores(const void *self, const char *name)
{
    const params *p = self;

    if (!p->carriers.count)
        return "without dual_connectivity.carriers";
    if (!strcmp(name, "prepare_margin_db") && !p->conditional)
        return "unless dual_connectivity.conditional is true";
    if (!strcmp(name, "t316_ms") && !p->mcg_recovery)
        return "while dual_connectivity.mcg_recovery is false";
    return NULL;
}

HO_MODULE(ho_module, dual_connectivity_module) = {
    HO_NAMED("dual_connectivity", NULL),
    .doc = "Lets each UE have a secondary cell group (SCG) on those NR carriers: EN-DC beside an "
           "LTE PCell, and NR-DC beside an NR one. Their cells are never chosen as a PCell.",
    .role = HO_SECTION,
    .make = make,
    .ignores = ignores,
};
