#include "models/rrc/gaps.h"

#include "models/network/ue.h"

#include <string.h>

/* The measured carrier sets the time of one result: TS 38.133, 9.3.5 and 9.4.3.2. */
enum {
    LTE_RESULT_MS = 480,
    FR1_GAPS_PER_RESULT = 8,
    FR2_GAPS_PER_RESULT = 40,
    SMTC_PERIOD_MS = 20
};

/* UEs take turns, a millisecond apart. */
static void await_gap(struct ho_ue *ue)
{
    ho_time period = ho_ms(ue->world->measurement->gap_period_ms);
    ho_time offset = ho_ms(ue->object.id - 1) % period;

    ho_timer_in(ho_ue_queue(ue), &ue->gaps.timer,
                (offset + period - ho_now(ue->world) % period) % period);
}

static void toggle(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, gaps.timer);

    ho_link_settle(ue);
    ue->link.paused = !ue->link.paused;
    if (ue->link.paused)
        ho_timer_in(ho_ue_queue(ue), timer, ho_ms(ue->world->measurement->gap_length_ms));
    else
        await_gap(ue);
}

static struct ho_carrier_set carriers_wanted(struct ho_ue *ue)
{
    struct ho_carrier_set wanted = { 0 };

    if (!ue->link.cell || !ue->world->measurement->gaps || ue->meter.idle)
        return wanted;
    for (int i = 0; i < ue->world->carriers.count; i++) {
        const struct ho_carrier *carrier = ue->world->carriers.at[i];

        if (carrier != ue->gaps.home && carrier->cells.count && ho_watches_cover(ue, carrier)) {
            wanted.bits[i / 8] |= 1U << (i % 8);
            wanted.count++;
        }
    }
    return wanted;
}

static ho_time result_interval(const struct ho_ue *ue, const struct ho_carrier *carrier,
                               int sharing)
{
    const struct ho_measurement *p = ue->world->measurement;
    double chance_ms = fmax(p->gap_period_ms, SMTC_PERIOD_MS);
    double alone_ms = p->gaps_per_result * p->gap_period_ms;

    if (isnan(alone_ms))
        alone_ms = carrier->rat == HO_LTE ? fmax(LTE_RESULT_MS, chance_ms)
                   : carrier->fr2         ? FR2_GAPS_PER_RESULT * chance_ms
                                          : fmax(200, FR1_GAPS_PER_RESULT * chance_ms);
    return ho_later(ho_ms(alone_ms * sharing), ue->world->period);
}

ho_time ho_gaps_interval(const struct ho_ue *ue, const struct ho_carrier *carrier)
{
    return result_interval(ue, carrier, ue->gaps.sharing);
}

ho_time ho_gaps_next_result(const struct ho_ue *ue, const struct ho_carrier *carrier)
{
    ho_time interval = ho_gaps_interval(ue, carrier), since = ue->gaps.since;

    return since + ((ue->gaps.served_until - since) / interval + 1) * interval;
}

static bool needs_gaps(const struct ho_ue *ue, const struct ho_trigger *trigger,
                       const struct ho_carrier *carrier)
{
    return carrier != ue->gaps.home && carrier->cells.count &&
           ho_trigger_covers(trigger, ue->gaps.home, carrier);
}

ho_time ho_gaps_first_result(const struct ho_ue *ue, const struct ho_trigger *trigger)
{
    const struct ho_world *world = ue->world;
    ho_time wait = 1;
    int sharing = 0;

    HO_EACH (each, world->carriers)
        sharing += needs_gaps(ue, trigger, *each);
    HO_EACH (each, world->carriers)
        if (world->measurement->gaps && needs_gaps(ue, trigger, *each))
            wait = ho_later(wait, result_interval(ue, *each, sharing));
    return (ho_now(world) + wait + world->period - 1) / world->period * world->period;
}

bool ho_gaps_serving_poor(const struct ho_ue *ue)
{
    const struct ho_measurement *p = ue->world->measurement;

    if (!ue->link.cell || ue->world->carriers.count == 1)
        return ue->gaps.serving_poor;

    const struct ho_carrier *carrier = ue->link.cell->carrier;
    float dbm = ue->meter.filtered[HO_RSRP][ue->link.slot];

    if (carrier->rsrp == HO_RSRP_WIDEBAND)
        dbm -= ho_to_db(12 * (float)carrier->resource_blocks);
    return ue->gaps.serving_poor ? !(dbm > (float)p->gaps_close_dbm)
                                 : dbm < (float)p->gaps_open_dbm;
}

static void log_change(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, gaps.logger);

    ho_timer_stop(timer);
    if (ue->gaps.logged_open == ue->gaps.open)
        return;
    ue->gaps.logged_open = ue->gaps.open;
    ho_ue_event(ue, ue->gaps.open ? "gaps_start" : "gaps_stop", ue->link.cell, NULL, NULL);
}

static void rearrange(struct ho_ue *ue)
{
    struct ho_gaps *gaps = &ue->gaps;
    struct ho_carrier_set carriers = carriers_wanted(ue);

    if (!memcmp(&carriers, &gaps->carriers, sizeof carriers))
        return;
    gaps->carriers = carriers;
    if (carriers.count) {
        gaps->sharing = carriers.count;
        gaps->since = gaps->served_until = ho_now(ue->world);
    }
    if (gaps->open == (carriers.count > 0))
        return;
    ho_link_settle(ue);
    gaps->open = carriers.count > 0;
    gaps->timer.fire = toggle;
    ue->link.paused = false;
    if (gaps->open)
        await_gap(ue);
    else
        ho_timer_stop(&gaps->timer);
}

/* Triggers change one by one, as when a UE joins a cell, so only an instant's result is logged. A
 * UE without a cell may be gone by then. */
void ho_gaps_review(struct ho_ue *ue)
{
    struct ho_gaps *gaps = &ue->gaps;

    if (ue->link.cell)
        gaps->home = ue->link.cell->carrier;
    gaps->serving_poor = ue->link.cell && ho_gaps_serving_poor(ue); /* each cell starts afresh */
    rearrange(ue);
    gaps->logger.fire = log_change;
    if (!ue->link.cell)
        log_change(&gaps->logger);
    else if (gaps->open != gaps->logged_open)
        ho_timer_at(ho_ue_queue(ue), &gaps->logger, ho_now(ue->world), HO_PHASE_LAST);
}

bool ho_gaps_lapsed(const struct ho_ue *ue, const struct ho_carrier *carrier)
{
    return ho_now(ue->world) >= ho_gaps_next_result(ue, carrier) + ho_gaps_interval(ue, carrier);
}
