/* Hands over to the strongest cell reported under event A3 (TS 38.331, 5.5.4.4). */
#include "policies/classic/a3.h"

#define PARAMS(X) HO_A3_PARAMS(X, unset, 1, 160, 480)
HO_PARAMS(PARAMS);

enum { USUAL_OFFSET_DB = 2 };

/* So that the trace has the offset, if it is the same for every UE. */
void ho_a3_start(void *self, struct ho_host *host)
{
    params *p = self;

    if (isnan(p->offset_db) && !host->has_candidates)
        p->offset_db = USUAL_OFFSET_DB;
}

int ho_a3_triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS])
{
    const struct ho_a3 *p = self;

    out[0] = (struct ho_trigger){
        .event = HO_A3,
        .quantity = p->quantity,
        .offset_db = isnan(p->offset_db) ? USUAL_OFFSET_DB : p->offset_db,
        .prepares_early = isnan(p->offset_db),
        .hysteresis_db = p->hysteresis_db,
        .ttt_ms = p->ttt_ms,
        .report_interval_ms = p->report_interval_ms,
        .carriers = p->carriers,
    };
    return 1;
}

HO_MODULE(ho_policy_model, policy_a3) = {
    { HO_NAMED("policy", "a3"),
      .doc = "Hands over when a neighbour has led the serving cell for long enough. Without an "
             "`offset_db` it takes 2, or for candidates `handover.prepare_offset_db`." },
    .start = ho_a3_start,
    .triggers = ho_a3_triggers,
    .decide = ho_decide_strongest,
};
