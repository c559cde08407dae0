/* How long a handover takes, and how its totals are divided among single messages. */
#include "models/distribution/distribution.h"
#include "models/rrc/attempt.h"
#include "models/rrc/rrc.h"
#include "models/rrc/standard_delays.h"

/* Default delays, which are also the shares of a total that is given. */
struct budget {
    double ms[HO_PHASE_MESSAGES];
};

static const struct budget preparation = { { HO_REQUEST_MS, HO_ACKNOWLEDGE_MS, HO_COMMAND_MS } };

/* TR 36.881, table 5.2.2-1. Without random access its 8.5 ms give way to a wait for a grant. */
#define LTE_PREAMBLE_MS 38.5
#define RANDOM_ACCESS_MS 8.5
#define GRANT_WAIT_MS 1
#define DAPS_INTERRUPTION_MS 2

/* TS 38.133, 6.3.1.2. */
#define LTM_DECODING_MS 10
#define LTM_APPLY_MS 20
#define LTM_GRANT_MS 5

/* TS 38.133, 6.1, for a known target: RRC processing, then the interruption. */
static double basic_execution_ms(const struct ho_carrier *from, const struct ho_carrier *to)
{
    if (to->rat == HO_LTE)
        return from->rat == HO_LTE ? LTE_PREAMBLE_MS + HO_RESPONSE_MS + HO_COMPLETE_MS : 50 + 50;
    return (from->rat == HO_LTE ? 50 : 10) + 62 + (from->fr2 != to->fr2 ? HO_OTHER_RANGE_MS : 0);
}

static struct budget execution(enum ho_kind kind, const struct ho_carrier *from,
                               const struct ho_carrier *to)
{
    double total_ms = basic_execution_ms(from, to);

    switch (kind) {
    case HO_RACHLESS:
        return (struct budget){ { total_ms - RANDOM_ACCESS_MS + GRANT_WAIT_MS - HO_COMPLETE_MS, 0,
                                  HO_COMPLETE_MS } };
    case HO_DAPS:
        return (struct budget){ { total_ms - HO_RESPONSE_MS - DAPS_INTERRUPTION_MS, HO_RESPONSE_MS,
                                  DAPS_INTERRUPTION_MS } };
    default:
        return (struct budget){ { total_ms - HO_RESPONSE_MS - HO_COMPLETE_MS, HO_RESPONSE_MS,
                                  HO_COMPLETE_MS } };
    }
}

/* Until the UE can send to its target. A candidate that it has been readied for is decoded already.
 * Over the air it waits for the next SSB, and in a budget for a whole period. */
static double ltm_processing_ms(const struct ho_attempt *attempt)
{
    const struct ho_ran *ran = attempt->rrc->ran;
    ho_time now = ho_now(ran->scenario), period = ran->radio->beam_management->ssb_period;
    bool other_range = attempt->source->carrier->fr2 != attempt->target->carrier->fr2;
    bool decoded =
        attempt->synchronised < HO_NEVER || attempt->rachless || ran->handover->conditional_ltm;
    double ms =
        (decoded ? 0 : LTM_DECODING_MS) +
        (isnan(ran->handover->apply_ms) ? LTM_APPLY_MS + (other_range ? HO_OTHER_RANGE_MS : 0)
                                        : ran->handover->apply_ms);

    if (attempt->synchronised <= now)
        return ms;

    ho_time applied = now + ho_ms(ms);

    return ms + HO_FINE_TIMING_MS +
           ho_to_ms(attempt->air_execution ? ho_round_up(applied, period) - applied : period);
}

static struct budget ltm_execution(const struct ho_attempt *attempt)
{
    double ms = ltm_processing_ms(attempt);

    if (attempt->rachless || attempt->air_execution)
        return (struct budget){ { ms, 0, LTM_GRANT_MS } };
    return (struct budget){ { ms + HO_PRACH_WAIT_MS, HO_RESPONSE_MS, HO_COMPLETE_MS } };
}

/* Parts that are set keep their delay; the others share what is left of the total. */
static void divide(struct ho_attempt *attempt, const struct ho_delay *total,
                   const struct ho_delay parts[HO_PHASE_MESSAGES], struct budget budget)
{
    struct ho_rng *rng = &attempt->rrc->handovers.rng;
    ho_time fixed = 0;
    double free_ms = 0;

    for (int i = 0; i < HO_PHASE_MESSAGES; i++) {
        bool set = ho_delay_is_set(&parts[i]) && budget.ms[i] > 0;

        fixed += attempt->delays[i] =
            set ? ho_delay_draw(attempt->rrc->ran->sim, &parts[i], rng) : 0;
        free_ms += budget.ms[i] = set ? 0 : budget.ms[i];
    }

    ho_time left = ho_delay_is_set(total)
                       ? ho_later(ho_delay_draw(attempt->rrc->ran->sim, total, rng) - fixed, 0)
                       : ho_ms(free_ms);

    for (int i = 0; i < HO_PHASE_MESSAGES; i++)
        if (budget.ms[i] > 0) {
            attempt->delays[i] = llround((double)left * budget.ms[i] / free_ms);
            left -= attempt->delays[i];
            free_ms -= budget.ms[i];
        }
}

static const struct ho_delay *either(const struct ho_delay *carriers, const struct ho_delay *usual)
{
    return ho_delay_is_set(carriers) ? carriers : usual;
}

bool ho_signals_by_air(const struct ho_ran *ran, const struct ho_cell *cell)
{
    return ran->handover->timing == HO_TIMING_AIR && !cell->levels.count;
}

/* Another RAT or frequency range adds what it adds to the budget. */
static ho_time processing(struct ho_attempt *attempt, struct budget budget)
{
    const struct ho_ran *ran = attempt->rrc->ran;
    const struct ho_carrier *from = attempt->source->carrier, *to = attempt->target->carrier;

    if (attempt->kind == HO_LTM) /* whose configuration the UE has had for some time */
        return ho_ms(budget.ms[0]);
    if (ho_delay_is_set(&ran->handover->processing_ms))
        return ho_delay_draw(ran->sim, &ran->handover->processing_ms, &attempt->rrc->handovers.rng);
    return ho_ms(ho_fitted_processing_ms(to) + basic_execution_ms(from, to) -
                 basic_execution_ms(to, to));
}

void ho_plan_preparation(struct ho_attempt *attempt)
{
    const struct ho_handover *p = attempt->rrc->ran->handover;
    const struct ho_delay *total =
        either(&attempt->target->carrier->preparation_ms, &p->preparation_ms);

    attempt->air_command =
        ho_signals_by_air(attempt->rrc->ran, ho_signalling_group(attempt->rrc) == HO_SCG
                                                 ? ho_signalling_cell(attempt->rrc)
                                                 : attempt->source) &&
        !ho_delay_is_set(total) && !ho_delay_is_set(&p->command_ms);
    divide(attempt, total, (struct ho_delay[]){ p->request_ms, p->acknowledge_ms, p->command_ms },
           preparation);
    attempt->delays[1] +=
        ho_ms(p->full_load_ms * ho_mac_cell(attempt->rrc->ran->mac, attempt->target)->airtime.load);
}

void ho_plan_execution(struct ho_attempt *attempt)
{
    const struct ho_handover *p = attempt->rrc->ran->handover;
    const struct ho_delay *total =
        either(&attempt->target->carrier->execution_ms, &p->execution_ms);
    struct ho_delay parts[] = { p->preamble_ms, p->response_ms, p->complete_ms };
    ho_time now = ho_now(attempt->rrc->ran->scenario);

    /* A total that the script gives is that of a readied candidate. */
    bool has_timing_advance =
        ho_delay_is_set(total) || (attempt->ta_from <= now && now < attempt->ta_until);

    attempt->rachless =
        attempt->kind == HO_RACHLESS || (attempt->kind == HO_LTM && has_timing_advance);
    attempt->air_execution = ho_signals_by_air(attempt->rrc->ran, attempt->target) &&
                             !ho_delay_is_set(total) && !ho_delay_is_set(&parts[0]) &&
                             !ho_delay_is_set(&parts[1]) && !ho_delay_is_set(&parts[2]);

    struct budget budget =
        attempt->kind == HO_LTM
            ? ltm_execution(attempt)
            : execution(attempt->kind, attempt->source->carrier, attempt->target->carrier);

    if (attempt->air_execution) {
        attempt->delays[0] = processing(attempt, budget);
        return;
    }

    /* A longer access makes DAPS no more disruptive. */
    if (attempt->kind == HO_DAPS && !ho_delay_is_set(&parts[2]) &&
        !(ho_delay_is_set(&parts[0]) && ho_delay_is_set(&parts[1])))
        parts[2].ms =
            fmin(DAPS_INTERRUPTION_MS, total->ms - fmax(parts[0].ms, 0) - fmax(parts[1].ms, 0));
    divide(attempt, total, parts, budget);
}

void ho_handover_prepare(struct ho_ran *ran)
{
    struct ho_handover *p = ran->handover;
    const struct ho_carrier *first = ran->scenario->cells.at[0]->carrier;
    struct budget budget = execution(p->kind, first, first);
    bool scripted = true;

    HO_EACH (cell, ran->scenario->cells)
        scripted &= (*cell)->levels.count > 0;
    HO_EACH (ue, ran->scenario->ues)
        p->has_own_kinds |= (*ue)->handover_kind >= 0;
    if (scripted || !ran->link_failure->enabled || !ran->link_failure->lose_signalling)
        p->timing = HO_TIMING_BUDGET;
    if (p->timing == HO_TIMING_AIR)
        return;
    if (!ho_delay_is_set(&p->report_delay_ms))
        p->report_delay_ms.ms = 0;
    if (!ho_delay_is_set(&p->preparation_ms) && !ho_delay_is_set(&p->request_ms) &&
        !ho_delay_is_set(&p->acknowledge_ms) && !ho_delay_is_set(&p->command_ms))
        p->preparation_ms.ms = preparation.ms[0] + preparation.ms[1] + preparation.ms[2];

    /* Under LTM a script's handover is a basic one, with another budget. */
    if (p->has_own_kinds || p->kind == HO_LTM || ho_delay_is_set(&p->execution_ms) ||
        ho_delay_is_set(&p->preamble_ms) || ho_delay_is_set(&p->response_ms) ||
        ho_delay_is_set(&p->complete_ms))
        return;
    HO_EACH (layer, ran->scenario->layers)
        if (basic_execution_ms(first, &(*layer)->carrier) != basic_execution_ms(first, first))
            return;
    p->execution_ms.ms = budget.ms[0] + budget.ms[1] + budget.ms[2];
}
