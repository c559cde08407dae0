#include "policies/rate/rates.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, lead_mbps, 4, 0, 1e6, "The lead in rate that another cell must have") \
    X(NUMBER, filter_ms, 150, 0, HO_MAX_DELAY_MS, "Time constant with which each cell's rate is smoothed") \
    HO_RATING_PARAMS(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;
    struct ho_rates *rates = host->memory(host, report->ue);
    const float *mbps = rates->smooth_mbps[0];

    if (report->event != HO_PERIODIC)
        return HO_STAY;
    ho_rates_update(rates, host, report, HO_RATING_OF(p), &p->filter_ms, 1);
    return ho_rates_target(rates, ho_rates_follow(rates, rates->serving, ho_rates_best(rates, mbps),
                                                  mbps, (float)p->lead_mbps));
}

HO_MODULE(ho_policy_model, policy_rate) = {
    { HO_NAMED("policy", "rate"), .doc = "Hysteresis on the smoothed rate that each cell could "
                                         "give, from its SINR, bandwidth and load." },
    .ue_size = sizeof(struct ho_rates),
    .triggers = ho_rates_triggers,
    .decide = decide,
};
