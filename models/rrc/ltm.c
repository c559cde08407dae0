#include "models/rrc/ltm.h"

#include "models/rrc/attempt.h"
#include "models/rrc/standard_delays.h"

enum { ACTIVATION_MS = 4 };

/* The source activates a beam of the candidate, whose timing the UE takes from its next SSB. */
static void synchronise(struct ho_attempt *a)
{
    ho_time period = a->rrc->ran->radio->beam_management->ssb_period;
    ho_time activated = ho_rrc_now(a->rrc) + ho_ms(ACTIVATION_MS);

    a->synchronised = ho_round_up(activated, period) + ho_ms(HO_FINE_TIMING_MS);
    ho_attempt_note(a, "early_sync", NULL);
}

/* The source orders a preamble to the candidate, which goes within one period of its occasions and
 * needs no response. It is ordered again half-way through the validity. */
static void acquire_timing_advance(struct ho_attempt *a)
{
    struct ho_rrc *rrc = a->rrc;
    ho_time now = ho_rrc_now(rrc), valid = ho_ms(rrc->ran->handover->timing_advance_ms);
    ho_time sent = now + ho_ms(rrc->ran->mac->random_access->period_ms);

    if (!valid || now < a->ta_until - valid / 2 ||
        !(ho_cell_snr_db(rrc->phy, a->target) >= rrc->ran->link_failure->qout_db))
        return;
    if (now >= a->ta_until) {
        a->ta_from = sent;
        ho_attempt_note(a, "early_timing_advance", NULL);
    }
    a->ta_until = sent + valid;
}

void ho_ltm_sample(struct ho_rrc *rrc)
{
    enum { MOST = HO_MAX_NEIGHBOURS + 1 };
    const float *values = ho_meas_evaluate_candidates(rrc);
    struct ho_attempt *candidates[MOST];
    float dbm[MOST];
    int count = 0;

    if (!ho_pcell(rrc) || !ho_reaches_source(rrc))
        return;
    for (struct ho_attempt *a = rrc->handovers.first; a && count < MOST; a = a->next)
        if (a->state == HO_PREPARED) {
            dbm[count] = values[ho_track_cell(rrc->phy, a->target)];
            candidates[count++] = a;
        }
    for (int c = 0; c < count; c++) {
        int better = 0;

        for (int other = 0; other < count; other++)
            better += dbm[other] > dbm[c] || (dbm[other] == dbm[c] && other < c);
        if (!isfinite(dbm[c]) || better >= rrc->ran->handover->synchronised_candidates) {
            candidates[c]->synchronised = HO_NEVER;
            continue;
        }
        if (candidates[c]->synchronised == HO_NEVER)
            synchronise(candidates[c]);
        acquire_timing_advance(candidates[c]);
    }
}
