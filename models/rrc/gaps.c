#include "models/rrc/gaps.h"

#include "models/rrc/secondary_change.h"

#include <string.h>

/* The measured carrier sets the time of one result: TS 38.133, 9.3.5 and 9.4.3.2. */
enum {
    LTE_RESULT_MS = 480,
    FR1_GAPS_PER_RESULT = 8,
    FR2_GAPS_PER_RESULT = 40,
    SMTC_PERIOD_MS = 20
};

bool ho_receives_on(const struct ho_rrc *rrc, const struct ho_carrier *carrier)
{
    if (!rrc->secondaries || carrier == rrc->gaps.home)
        return carrier == rrc->gaps.home;
    for (const struct ho_change *c = rrc->secondaries->changes; c; c = c->next)
        if (c->state >= HO_CHANGE_EXECUTING && c->target && c->target->carrier == carrier)
            return true;
    return ho_secondary_on(rrc, carrier);
}

/* UEs take turns, a millisecond apart. */
static void await_gap(struct ho_rrc *rrc)
{
    ho_time period = ho_ms(rrc->ran->measurement->gap_period_ms);
    ho_time offset = ho_ms(rrc->ue->object.id - 1) % period;

    ho_timer_in(ho_rrc_queue(rrc), &rrc->gaps.timer,
                (offset + period - ho_rrc_now(rrc) % period) % period);
}

static void toggle(struct ho_timer *timer)
{
    struct ho_rrc *rrc = HO_OWNER(timer, struct ho_rrc, gaps.timer);
    ho_time end = ho_rrc_now(rrc) +
                  (rrc->user_plane->paused ? 0 : ho_ms(rrc->ran->measurement->gap_length_ms));

    ho_user_plane_pause(rrc->user_plane, end);
    if (rrc->user_plane->paused)
        ho_timer_at(ho_rrc_queue(rrc), timer, end, HO_PHASE_TIMER);
    else
        await_gap(rrc);
}

static struct ho_carrier_set carriers_wanted(struct ho_rrc *rrc)
{
    struct ho_carrier_set wanted = { 0 };

    if (!ho_pcell(rrc) || !rrc->ran->measurement->gaps || rrc->l3.above_s_measure)
        return wanted;
    for (int i = 0; i < rrc->ran->scenario->layers.count; i++) {
        const struct ho_carrier *carrier = &rrc->ran->scenario->layers.at[i]->carrier;

        if (!ho_receives_on(rrc, carrier) && ho_layer_of(carrier)->cells.count &&
            ho_meas_covers(rrc, carrier)) {
            wanted.bits[i / 8] |= 1U << (i % 8);
            wanted.count++;
        }
    }
    return wanted;
}

static ho_time result_interval(const struct ho_rrc *rrc, const struct ho_carrier *carrier,
                               int sharing)
{
    const struct ho_measurement *p = rrc->ran->measurement;
    double chance_ms = fmax(p->gap_period_ms, SMTC_PERIOD_MS);
    double alone_ms = p->gaps_per_result * p->gap_period_ms;

    if (isnan(alone_ms))
        alone_ms = carrier->rat == HO_LTE ? fmax(LTE_RESULT_MS, chance_ms)
                   : carrier->fr2         ? FR2_GAPS_PER_RESULT * chance_ms
                                          : fmax(200, FR1_GAPS_PER_RESULT * chance_ms);
    return ho_later(ho_ms(alone_ms * sharing), rrc->ran->scenario->period);
}

ho_time ho_gaps_interval(const struct ho_rrc *rrc, const struct ho_carrier *carrier)
{
    return result_interval(rrc, carrier, rrc->gaps.sharing);
}

ho_time ho_gaps_next_result(const struct ho_rrc *rrc, const struct ho_carrier *carrier)
{
    ho_time interval = ho_gaps_interval(rrc, carrier), since = rrc->gaps.since;

    return since + ((rrc->gaps.served_until - since) / interval + 1) * interval;
}

static bool needs_gaps(const struct ho_rrc *rrc, const struct ho_trigger *trigger,
                       const struct ho_carrier *carrier)
{
    return !ho_receives_on(rrc, carrier) && ho_layer_of(carrier)->cells.count &&
           ho_trigger_covers(trigger, rrc->gaps.home, carrier);
}

ho_time ho_gaps_first_result(const struct ho_rrc *rrc, const struct ho_trigger *trigger)
{
    const struct ho_scenario *scenario = rrc->ran->scenario;
    ho_time wait = 1;
    int sharing = 0;

    HO_EACH (each, scenario->layers)
        sharing += needs_gaps(rrc, trigger, &(*each)->carrier);
    HO_EACH (each, scenario->layers)
        if (rrc->ran->measurement->gaps && needs_gaps(rrc, trigger, &(*each)->carrier))
            wait = ho_later(wait, result_interval(rrc, &(*each)->carrier, sharing));
    return ho_round_up(ho_now(scenario) + wait, scenario->period);
}

/* Each quantity has its own A2 and A1. */
static int poor_by(const struct ho_rrc *rrc, enum ho_quantity quantity, float value, double a2,
                   double a1)
{
    int bit = 1 << quantity;

    return (rrc->gaps.serving_poor & bit ? !(value > (float)a1) : value < (float)a2) ? bit : 0;
}

int ho_gaps_serving_poor(const struct ho_rrc *rrc)
{
    const struct ho_measurement *p = rrc->ran->measurement;

    if (!ho_pcell(rrc) || rrc->ran->scenario->layers.count == 1)
        return rrc->gaps.serving_poor;

    float dbm = rrc->l3.filtered[HO_RSRP][ho_pcell_link(rrc)->index] -
                ho_wideband_gain_db(ho_pcell(rrc)->carrier);
    float sinr_db = rrc->l3.filtered[HO_SINR][ho_pcell_link(rrc)->index];

    return poor_by(rrc, HO_RSRP, dbm, p->gaps_open_dbm, p->gaps_close_dbm) |
           poor_by(rrc, HO_SINR, sinr_db, p->gaps_open_sinr_db, p->gaps_close_sinr_db);
}

static void trace_change(struct ho_timer *timer)
{
    struct ho_rrc *rrc = HO_OWNER(timer, struct ho_rrc, gaps.tracer);

    ho_timer_stop(timer);
    if (rrc->gaps.traced_open == rrc->gaps.open)
        return;
    rrc->gaps.traced_open = rrc->gaps.open;
    ho_rrc_event(rrc, rrc->gaps.open ? "gaps_start" : "gaps_stop", ho_pcell(rrc), NULL, NULL);
}

static void rearrange(struct ho_rrc *rrc)
{
    struct ho_gaps *gaps = &rrc->gaps;
    struct ho_carrier_set carriers = carriers_wanted(rrc);

    if (!memcmp(&carriers, &gaps->carriers, sizeof carriers))
        return;
    gaps->carriers = carriers;
    if (carriers.count) {
        gaps->sharing = carriers.count;
        gaps->since = gaps->served_until = ho_rrc_now(rrc);
    }
    if (gaps->open == (carriers.count > 0))
        return;
    ho_user_plane_pause(rrc->user_plane, ho_rrc_now(rrc));
    gaps->open = carriers.count > 0;
    gaps->timer.fire = toggle;
    if (gaps->open)
        await_gap(rrc);
    else
        ho_timer_stop(&gaps->timer);
}

/* Triggers change one by one, as when a UE joins a cell, so only an instant's result is traced. A
 * UE without a cell may be gone by then. */
void ho_gaps_review(struct ho_rrc *rrc)
{
    struct ho_gaps *gaps = &rrc->gaps;

    if (ho_pcell(rrc))
        gaps->home = ho_pcell(rrc)->carrier;
    gaps->serving_poor =
        ho_pcell(rrc) ? ho_gaps_serving_poor(rrc) : 0; /* each cell starts afresh */
    rearrange(rrc);
    gaps->tracer.fire = trace_change;
    if (!ho_pcell(rrc))
        trace_change(&gaps->tracer);
    else if (gaps->open != gaps->traced_open)
        ho_timer_at(ho_rrc_queue(rrc), &gaps->tracer, ho_rrc_now(rrc), HO_PHASE_LAST);
}

bool ho_gaps_lapsed(const struct ho_rrc *rrc, const struct ho_carrier *carrier)
{
    return ho_rrc_now(rrc) >= ho_gaps_next_result(rrc, carrier) + ho_gaps_interval(rrc, carrier);
}
