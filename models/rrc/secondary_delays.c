/* How long a change of secondary cell takes. */
#include "models/distribution/distribution.h"
#include "models/rrc/secondary_change.h"
#include "models/rrc/standard_delays.h"

/* TS 38.133, 8.9.2 and 8.9A.2, and TS 36.133, 7.31.2, for a PSCell that is known. */
enum { NR_RRC_MS = 16, LTE_RRC_MS = 20, CONDITIONAL_RRC_MS = 10, APPLY_MS = 20 };

static const struct ho_delay no_total = { .ms = NAN };

static ho_time draw(struct ho_change *change, const struct ho_delay *delay)
{
    return ho_delay_draw(change->rrc->ran->sim, delay, &change->rrc->handovers.rng);
}

/* A total that is given is shared out as the budget is. */
static void divide(struct ho_change *change, const struct ho_delay *total,
                   const double budget_ms[HO_PHASE_MESSAGES])
{
    double sum_ms = budget_ms[0] + budget_ms[1] + budget_ms[2];
    ho_time all = ho_delay_is_set(total) ? draw(change, total) : ho_ms(sum_ms);

    change->delays[0] = llround((double)all * budget_ms[0] / sum_ms);
    change->delays[1] =
        llround((double)all * (budget_ms[0] + budget_ms[1]) / sum_ms) - change->delays[0];
    change->delays[2] = all - change->delays[0] - change->delays[1];
}

/* An SCell is its own node's, and a release needs no admission. */
void ho_change_plan_preparation(struct ho_change *change)
{
    const struct ho_ran *ran = change->rrc->ran;
    const struct ho_dual_connectivity *p = ran->dual_connectivity;
    const struct ho_delay *total = &p->preparation_ms;
    bool of_scell = change->variant == HO_SCELL_CHANGE;

    change->by_air =
        ho_signals_by_air(ran, ho_pcell(change->rrc)) && (of_scell || !ho_delay_is_set(total));
    if (of_scell)
        divide(change, &no_total, (double[]){ 0, 0, HO_COMMAND_MS });
    else if (change->variant == HO_SCG_RELEASE)
        divide(change, total, (double[]){ p->xn_ms, p->xn_ms, HO_COMMAND_MS });
    else
        divide(change, total, (double[]){ HO_REQUEST_MS, HO_ACKNOWLEDGE_MS, HO_COMMAND_MS });
}

static double other_range_ms(const struct ho_change *change)
{
    bool was_fr2 = change->source && change->source->carrier->fr2;

    return change->target->carrier->fr2 != was_fr2 ? HO_OTHER_RANGE_MS : 0;
}

/* The command is a message of the PCell's RAT. */
static ho_time processing(struct ho_change *change)
{
    const struct ho_delay *given = &change->rrc->ran->dual_connectivity->processing_ms;

    if (ho_delay_is_set(given))
        return draw(change, given);
    return ho_ms(ho_fitted_processing_ms(ho_pcell(change->rrc)->carrier) + other_range_ms(change));
}

static double until_preamble_ms(const struct ho_change *change)
{
    double rrc_ms = ho_pcell(change->rrc)->carrier->rat == HO_LTE ? LTE_RRC_MS : NR_RRC_MS;

    return (change->variant == HO_CONDITIONAL_CHANGE ? CONDITIONAL_RRC_MS : rrc_ms) + APPLY_MS +
           other_range_ms(change) + ho_to_ms(change->rrc->ran->radio->beam_management->ssb_period) +
           HO_FINE_TIMING_MS + HO_PRACH_WAIT_MS;
}

void ho_change_plan_execution(struct ho_change *change)
{
    const struct ho_ran *ran = change->rrc->ran;
    const struct ho_delay *total = &ran->dual_connectivity->execution_ms;

    if (change->variant == HO_SCELL_CHANGE) {
        change->delays[0] = draw(change, &ran->carrier_aggregation->processing_ms);
        return;
    }
    change->by_air = ho_signals_by_air(ran, change->target) && !ho_delay_is_set(total);
    if (change->with_handover)
        divide(change, &no_total,
               (double[]){ change->by_air ? 0 : HO_PRACH_WAIT_MS, HO_RESPONSE_MS, 0 });
    else if (change->by_air)
        change->delays[0] = processing(change);
    else
        divide(change, total,
               (double[]){ until_preamble_ms(change), HO_RESPONSE_MS, HO_COMPLETE_MS });
}
