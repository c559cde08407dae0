/* A UE holds an A3 trigger for each class of speed, and the network heeds the one that fits the
 * speed in the report. So a change of speed needs no new configuration, and restarts no timer. */
#include "policies/classic/a3.h"

/* clang-format off */
#define PARAMS(X) \
    HO_RSS_PARAMS(X) \
    X(NUMBER, medium_mps, 5, 0, 1e4, "From this speed a UE is of medium speed") \
    X(NUMBER, fast_mps, 12, 0, 1e4, "Above this it is fast") \
    X(NUMBER, medium_scale, 0.75, 0, 1, "Factor on the offset, hysteresis and time-to-trigger at medium speed") \
    X(NUMBER, fast_scale, 0.5, 0, 1, "The same for a fast UE") \
    X(NUMBER, small_cell_db, 3, 0, 100, "Further lead that a cell of 38 dBm or less needs, to get a fast UE")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { SLOW, MEDIUM, FAST, FAST_TO_SMALL, TRIGGERS };

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->fast_mps < p->medium_mps)
        ho_refuse(sim, p, "policy.speed.fast_mps (%g) is below medium_mps (%g)", p->fast_mps,
                  p->medium_mps);
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    const params *p = self;
    const double scales[TRIGGERS] = { 1, p->medium_scale, p->fast_scale, p->fast_scale };

    ho_a3_triggers(self, out);
    for (int i = MEDIUM; i < TRIGGERS; i++) {
        out[i] = out[SLOW];
        out[i].offset_db *= scales[i];
        out[i].hysteresis_db *= scales[i];
        out[i].ttt_ms *= scales[i];
    }
    out[FAST_TO_SMALL].offset_db += p->small_cell_db;
    return TRIGGERS;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;
    double speed_mps = ho_length(report->velocity_mps);

    for (int i = 0; i < report->count; i++) {
        struct ho_cell_facts cell = host->cell(host, report->neighbours[i].cell);
        int fitting = speed_mps > p->fast_mps ? FAST + ho_is_small_cell(&cell)
                                              : SLOW + (speed_mps >= p->medium_mps);

        if (report->trigger == fitting + 1)
            return report->neighbours[i].cell;
    }
    return HO_STAY;
}

HO_MODULE(ho_policy_model, policy_speed) = {
    { HO_NAMED("policy", "speed"),
      .doc = "`rss`, but faster UEs move sooner, and the fastest are kept out of small cells.",
      .make = make },
    .triggers = triggers,
    .decide = decide,
};
