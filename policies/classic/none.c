#include "models/policy/policy.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    return HO_STAY;
}

HO_MODULE(ho_policy_model, policy_none) = {
    { HO_NAMED("policy", "none"),
      .doc = "Never hands over: only the script or a link failure moves a UE." },
    .decide = decide,
};
