#include "policies/rate/other_carriers.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, lead_mbps, 4, 0, 1e6, "The lead in rate that another cell must have") \
    X(NUMBER, filter_ms, 150, 0, HO_MAX_DELAY_MS, "Time constant with which each cell's rate is smoothed") \
    HO_RATING_PARAMS(X) \
    HO_RATE_CARRIERS_PARAM(X)
/* clang-format on */

struct rate {
    HO_MEMBERS(PARAMS)
    struct ho_peak_rates peaks;
};
HO_PARAMS_OF(struct rate, PARAMS);

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    p->peaks = ho_peak_rates(host, p->carriers);
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    out[0] = ho_rates_trigger(((const params *)self)->carriers);
    return 1;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;
    struct ho_rates *rates = host->memory(host, report->ue);
    const float *mbps = rates->smooth_mbps[0];

    if (report->event != HO_PERIODIC)
        return HO_STAY;
    ho_rates_update(rates, host, report, HO_RATING_OF(p), &p->filter_ms, 1);
    ho_review_gaps(&p->peaks, host, report->ue, rates);
    return ho_rates_target(rates, ho_rates_follow(rates, rates->serving, ho_rates_best(rates, mbps),
                                                  mbps, (float)p->lead_mbps, HO_RESCUE_LEAD_DB));
}

HO_MODULE(ho_policy_model, policy_rate) = {
    { HO_NAMED("policy", "rate"), .doc = "Hysteresis on the smoothed rate that each cell could "
                                         "give, from its SINR, bandwidth and load." },
    .ue_size = sizeof(struct ho_rates),
    .start = start,
    .triggers = triggers,
    .decide = decide,
};
