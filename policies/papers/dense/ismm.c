/* A stand-in: Mukhtar and others compare with "ISMM", but neither expand nor define it. */
#include "policies/papers/dense/window.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, ahead_s, 1, 0, 60, "A cell's score is its RSRP this far ahead, by its least-squares slope over the last 16 steps of 100 ms") \
    X(NUMBER, full_load_db, 6, 0, 100, "Taken from the score of a fully loaded cell, and in proportion from others") \
    X(NUMBER, margin_db, 3, 0, 100, "The UE moves to the strongest neighbour if its score leads by more than this") \
    HO_CARRIERS_PARAM(X, needed)
/* clang-format on */
HO_PARAMS(PARAMS);

static double slope_db_per_s(const struct ho_glimpse track[HO_WINDOW_STEPS])
{
    double products = 0, squares = 0;

    for (int t = 0; t < HO_WINDOW_STEPS; t++) {
        double from_middle = t - (HO_WINDOW_STEPS - 1) / 2.0;

        products += from_middle * track[t].rsrp_dbm;
        squares += from_middle * from_middle;
    }
    return products / squares * 1000 / HO_WINDOW_STEP_MS;
}

static double score_dbm(const params *p, struct ho_host *host, int ue, int cell)
{
    struct ho_glimpse track[HO_WINDOW_STEPS], *now = &track[HO_WINDOW_STEPS - 1];

    ho_window_track(host, ue, cell, track);
    return now->rsrp_dbm + p->ahead_s * slope_db_per_s(track) - p->full_load_db * now->load;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    const params *p = self;
    int best = ho_window_cell(report, HO_BEST);

    if (!ho_window_add(host, report))
        return HO_STAY;

    double lead_db =
        score_dbm(p, host, report->ue, best) - score_dbm(p, host, report->ue, report->serving.cell);

    return lead_db > p->margin_db ? best : HO_STAY;
}

static int triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    out[0] =
        (struct ho_trigger){ .event = HO_PERIODIC, .carriers = ((const params *)self)->carriers };
    return 1;
}

HO_MODULE(ho_policy_model, policy_ismm) = {
    { HO_NAMED("policy", "ismm"),
      .doc = "A stand-in for a baseline that its paper only names: scores cells by the trend of "
             "their RSRP, less their load." },
    .ue_size = sizeof(struct ho_history),
    .triggers = triggers,
    .connect = ho_window_connect,
    .decide = decide,
};
