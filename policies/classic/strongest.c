#include "models/policy/policy.h"

#define PARAMS(X) HO_QUANTITY_PARAM(X, rsrp) HO_CARRIERS_PARAM(X, needed)
HO_PARAMS(PARAMS);

enum { ASK_AGAIN_MS = 120 };

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    const params *p = self;

    out[0] = (struct ho_trigger){ .event = HO_A3,
                                  .quantity = p->quantity,
                                  .carriers = p->carriers,
                                  .report_interval_ms = ASK_AGAIN_MS };
    return 1;
}

HO_MODULE(ho_policy_model, policy_strongest) = {
    { HO_NAMED("policy", "strongest"), .doc = "Hands over as soon as any cell measures stronger." },
    .triggers = triggers,
    .decide = ho_decide_strongest,
};
