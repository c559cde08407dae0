/* Every event reduces to one margin for each cell: above the hysteresis it enters, and below its
 * negative it leaves. TS 38.331, 5.5.4, gives the rest. */
#include "models/rrc/meas_id.h"

#include "models/network/ue.h"
#include "models/phy/radio.h"
#include "models/rrc/measurement_trace.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/report.h"
#include "models/rrc/speed_scaling.h"
#include "models/run/ns3/mirror.h"

static int slot_count(const struct ho_watch *watch)
{
    return watch->ue->world->radio->slot_count;
}

static void log_mark(struct ho_watch *watch, const struct ho_mark *mark, const char *kind)
{
    struct ho_ue *ue = watch->ue;
    const char *own = ue->world->handover->kind == HO_LTM ? "l1" : "execution";

    ho_ue_event(ue, kind, ue->link.cell, mark->cell == ue->link.cell ? NULL : mark->cell,
                watch->id ? ho_event_name(watch->trigger.event) : own);
}

static void erase(struct ho_watch *watch, struct ho_mark *mark)
{
    if (!mark->cell)
        return;
    watch->marked--;
    watch->listed -= mark->listed;
    *mark = (struct ho_mark){ .due = HO_NEVER };
}

static void stop_ttt(struct ho_watch *watch, struct ho_mark *mark)
{
    struct ho_mark was = *mark;

    if (!was.cell || was.due == HO_NEVER)
        return;
    mark->due = HO_NEVER;
    if (!was.listed)
        erase(watch, mark);
    log_mark(watch, &was, was.listed ? "leave_stop" : "ttt_stop");
}

static void clear(struct ho_watch *watch)
{
    for (int s = 0; watch->marked && s < slot_count(watch); s++) {
        stop_ttt(watch, &watch->marks[s]);
        erase(watch, &watch->marks[s]);
    }
    for (int s = 0; watch->held && s < slot_count(watch); s++)
        watch->held[s] = NAN;
    ho_timer_stop(&watch->ttt);
    ho_timer_stop(&watch->repeat);
    watch->reports_sent = 0;
    watch->unsent = false;
    watch->resets++;
}

static ho_time first_due(const struct ho_watch *watch)
{
    ho_time first = HO_NEVER;

    for (int s = 0; watch->marked && s < slot_count(watch); s++)
        if (watch->marks[s].cell)
            first = ho_earlier(first, watch->marks[s].due);
    return first;
}

static void await_first_due(struct ho_watch *watch)
{
    ho_timer_at(ho_ue_queue(watch->ue), &watch->ttt, first_due(watch), HO_PHASE_TIMER);
}

/* Returns whether the timer has to be set again. */
static bool judge(struct ho_watch *watch, int slot, double margin, double hysteresis)
{
    struct ho_mark *mark = &watch->marks[slot];
    const struct ho_cell *cell = watch->ue->view.cells[slot];
    ho_time now = ho_now(watch->ue->world);

    if (mark->cell && mark->cell != cell) {
        stop_ttt(watch, mark);
        erase(watch, mark);
    }
    if (mark->listed ? margin >= -hysteresis : !(margin > hysteresis)) {
        stop_ttt(watch, mark);
        return false;
    }
    if (mark->cell && mark->due != HO_NEVER)
        return false;
    if (!mark->cell) {
        *mark = (struct ho_mark){ .cell = cell, .entered = now };
        watch->marked++;
    }
    mark->due = now + ho_ms(watch->trigger.ttt_ms * ho_speed_scale(watch->ue));
    log_mark(watch, mark, mark->listed ? "leave_start" : "ttt_start");
    return true;
}

const float *ho_watch_values(const struct ho_watch *watch)
{
    return watch->id ? watch->ue->meter.filtered[watch->trigger.quantity] : watch->held;
}

/* Another carrier gives a result only now and then. A candidate has no value until its first, and
 * keeps each until the next. */
static void hold_values(struct ho_watch *watch)
{
    const struct ho_ue *ue = watch->ue;
    const float *raw_dbm = ue->meter.raw_dbm;
    const float *filtered = ue->meter.filtered[watch->trigger.quantity];

    for (int s = 0; s < slot_count(watch); s++)
        if (isnan(filtered[s]) ||
            (s != ue->link.slot && !ho_handover_prepared(ue, ue->view.cells[s])))
            watch->held[s] = NAN;
        else if (!isnan(raw_dbm[s]))
            watch->held[s] = watch->trigger.unfiltered ? raw_dbm[s] : filtered[s];
}

static double offset_db(const struct ho_cell *cell)
{
    return cell->cio_db + cell->carrier->offset_db;
}

/* In single precision, as measurements are, so that a level which equals one is equal. */
static double threshold(const struct ho_trigger *t, bool second)
{
    if (t->quantity == HO_RSRP)
        return (float)(second ? t->threshold2_dbm : t->threshold_dbm);
    return (float)(second ? t->threshold2_db : t->threshold_db);
}

/* A neighbour's margin is its lead over `bar`, but at most `cap`. */
struct hurdle {
    double bar, cap;
};

static struct hurdle hurdle_of(const struct ho_watch *watch, double serving)
{
    const struct ho_trigger *t = &watch->trigger;

    if (t->event == HO_A3)
        return (struct hurdle){ serving + offset_db(watch->ue->link.cell) + t->offset_db,
                                INFINITY };
    if (t->event == HO_A4 || t->event == HO_B1)
        return (struct hurdle){ threshold(t, false), INFINITY };
    return (struct hurdle){ threshold(t, true), threshold(t, false) - serving };
}

/* No cell of the carrier can enter with a value below this, even with the greatest offset. */
HO_INLINE float least_to_enter(const struct ho_watch *watch, struct hurdle hurdle,
                               const struct ho_carrier *carrier)
{
    const double rounding_db = 0.001;

    return (float)(hurdle.bar + watch->trigger.hysteresis_db - rounding_db -
                   carrier->most_offset_db);
}

static bool judge_neighbours(struct ho_watch *watch, struct hurdle hurdle)
{
    struct ho_ue *ue = watch->ue;
    const float *values = ho_watch_values(watch);
    double hysteresis_db = watch->trigger.hysteresis_db;
    enum ho_event event = watch->trigger.event;
    /* TS 36.331, 5.5.4.7, has no cell offset for another RAT's cells; TS 38.331 has. */
    bool with_cio = ue->link.cell->carrier->rat != HO_LTE || (event != HO_B1 && event != HO_B2);
    unsigned resets = watch->resets;
    bool started = false;

    HO_EACH (each, ue->world->carriers) {
        const struct ho_carrier *carrier = *each;
        float least = least_to_enter(watch, hurdle, carrier);

        if (!ho_trigger_covers(&watch->trigger, ue->link.cell->carrier, carrier))
            continue;
        for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++) {
            if (s == ue->link.slot || (watch->id && !(values[s] > least) && !watch->marks[s].cell))
                continue;

            const struct ho_cell *cell = ue->view.cells[s];
            double lead =
                values[s] + (with_cio ? cell->cio_db : 0) + carrier->offset_db - hurdle.bar;

            if (!watch->id && isfinite(values[s]) && ho_handover_prepared(ue, cell)->unconditional)
                lead = INFINITY;
            if (!watch->marks[s].cell && !(lead > hysteresis_db))
                continue;
            started |= judge(watch, s, lead < hurdle.cap || isnan(lead) ? lead : hurdle.cap,
                             hysteresis_db);
            if (watch->resets != resets)
                return false;
        }
    }
    return started;
}

static bool test(struct ho_watch *watch)
{
    const struct ho_trigger *t = &watch->trigger;
    struct ho_ue *ue = watch->ue;
    int slot = ue->link.slot;
    double serving = ho_watch_values(watch)[slot];

    if (isnan(serving))
        return false;
    switch (t->event) {
    case HO_A1:
        return judge(watch, slot, serving - threshold(t, false), t->hysteresis_db);
    case HO_A2:
        return judge(watch, slot, threshold(t, false) - serving, t->hysteresis_db);
    case HO_H1:
        return judge(watch, slot, ho_ue_position(ue).z - t->threshold_m, t->hysteresis_m);
    case HO_H2:
        return judge(watch, slot, t->threshold_m - ho_ue_position(ue).z, t->hysteresis_m);
    default:
        return judge_neighbours(watch, hurdle_of(watch, serving));
    }
}

static bool may_repeat(const struct ho_watch *watch)
{
    return !watch->trigger.report_amount || watch->reports_sent < watch->trigger.report_amount;
}

static bool has_news(const struct ho_watch *watch)
{
    return watch->trigger.event == HO_PERIODIC || watch->listed;
}

/* Every report counts towards the amount and restarts the interval, a leaving one too (5.5.5). */
static void report(struct ho_watch *watch, enum ho_reason reason)
{
    const struct ho_trigger *trigger = &watch->trigger;
    unsigned resets = watch->resets;

    watch->owed = reason;
    if (reason != HO_LEAVE && !has_news(watch)) {
        watch->unsent = false;
        return;
    }

    bool sent = ho_report_send(watch, reason);

    if (watch->resets != resets)
        return;
    watch->unsent = !sent;
    if (!sent || !has_news(watch) || (reason == HO_LEAVE && !watch->reports_sent))
        return;
    watch->reports_sent++;
    ho_timer_stop(&watch->repeat);
    if (trigger->report_interval_ms > 0 && may_repeat(watch))
        ho_timer_in(ho_ue_queue(watch->ue), &watch->repeat, ho_ms(trigger->report_interval_ms));
}

static void repeat(struct ho_timer *timer)
{
    struct ho_watch *watch = HO_OWNER(timer, struct ho_watch, repeat);

    /* Cells that enter or leave at this instant go first, and may make this report needless. */
    if (first_due(watch) == ho_now(watch->ue->world))
        ho_timer_in(ho_ue_queue(watch->ue), timer, 0);
    else
        report(watch, watch->unsent ? watch->owed : HO_REPEAT);
}

static void expire(struct ho_timer *timer)
{
    struct ho_watch *watch = HO_OWNER(timer, struct ho_watch, ttt);
    int before = watch->listed, needed = watch->trigger.triggering_cells;
    unsigned resets = watch->resets;
    bool entered = false, left = false;

    for (int s = 0; s < slot_count(watch); s++) {
        struct ho_mark *mark = &watch->marks[s], was = *mark;

        if (!was.cell || was.due > ho_now(watch->ue->world))
            continue;
        erase(watch, mark);
        if (!was.listed) {
            *mark = (struct ho_mark){ was.cell, was.entered, HO_NEVER, true, false };
            watch->marked++;
            watch->listed++;
        }
        entered |= !was.listed;
        left |= was.listed && (was.reported || !needed); /* TS 38.331, 5.5.4.1 */
        log_mark(watch, &was, was.listed ? "leave_expiry" : "ttt_expiry");
    }
    if (watch->resets != resets)
        return;
    await_first_due(watch);
    if (!watch->listed) {
        ho_timer_stop(&watch->repeat);
        watch->reports_sent = 0;
    }
    if (entered && (!needed || (before < needed && watch->listed >= needed))) {
        watch->reports_sent = 0;
        if (watch->id && ho_event_has_neighbours(watch->trigger.event))
            ho_monitor_report_triggered(watch->ue);
        report(watch, HO_ENTER);
    } else if (left && watch->trigger.report_on_leave)
        report(watch, HO_LEAVE);
}

/* Whether no neighbour could enter. */
HO_INLINE bool out_of_reach(const struct ho_watch *watch)
{
    const struct ho_ue *ue = watch->ue;
    const float *values = ho_watch_values(watch);
    int serving = ue->link.slot;
    struct hurdle hurdle = hurdle_of(watch, values[serving]);
    _Alignas(64) ho_lanes near = { 0 };

    HO_EACH (each, ue->world->carriers) {
        const struct ho_carrier *carrier = *each;
        float least = least_to_enter(watch, hurdle, carrier);
        int end = carrier->first_slot + carrier->slot_count;

        for (int s = carrier->first_slot; s < end; s += HO_LANES) {
            HO_EACH_LANE (i)
                near[i] += (float)((values[s + i] > least) & (s + i != serving) & (s + i < end));
        }
    }
    return ho_lanes_fold(near, ho_addf) == 0;
}

static bool gaps_may_change(const struct ho_ue *ue)
{
    return !isnan(ue->world->measurement->s_measure_dbm) ||
           ho_gaps_serving_poor(ue) != ue->gaps.serving_poor;
}

HO_VECTOR bool ho_watches_quiet(const struct ho_ue *ue)
{
    if (gaps_may_change(ue))
        return false;
    for (int id = 0; ue->link.cell && id < ue->watches.end; id++) {
        const struct ho_watch *watch = ue->watches.by_id[id];

        if (watch && watch->active &&
            !(id && !watch->marked && !watch->unsent &&
              ho_event_has_neighbours(watch->trigger.event) && out_of_reach(watch)))
            return false;
    }
    return true;
}

void ho_watches_prefetch(const struct ho_ue *ue)
{
    const struct ho_watch *watch = ue->watches.by_id[1];

    ho_prefetch(ue->meter.filtered[HO_RSRP], sizeof(ho_lanes));
    ho_prefetch(ue->view.cells, HO_LANES * sizeof *ue->view.cells);
    if (watch) {
        ho_prefetch(watch, sizeof *watch);
        ho_prefetch(watch->marks, HO_LANES * sizeof *watch->marks);
    }
}

void ho_watches_tick(struct ho_ue *ue)
{
    if (!ue->meter.fresh)
        return;
    if (gaps_may_change(ue))
        ho_gaps_review(ue);
    for (int id = 0; ue->link.cell && id < ue->watches.end; id++) {
        struct ho_watch *watch = ue->watches.by_id[id];

        if (!watch || !watch->active)
            continue;
        if (!id)
            hold_values(watch);
        if (watch->trigger.event != HO_PERIODIC) {
            if (test(watch))
                await_first_due(watch);
        } else if (!ho_timer_running(&watch->repeat) && may_repeat(watch))
            ho_timer_in(ho_ue_queue(ue), &watch->repeat, 0);
        if (watch->unsent)
            ho_timer_in(ho_ue_queue(ue), &watch->repeat, 0);
    }
}

void ho_watches_clear(struct ho_ue *ue)
{
    for (int id = 0; id < ue->watches.end; id++)
        if (ue->watches.by_id[id])
            clear(ue->watches.by_id[id]);
}

void ho_watches_forget_candidate(struct ho_ue *ue, const struct ho_cell *cell)
{
    struct ho_watch *watch = ue->watches.by_id[0];

    for (int s = 0; s < slot_count(watch); s++) {
        if (ue->view.cells[s] == cell)
            watch->held[s] = NAN;
        if (watch->marks[s].cell == cell) {
            stop_ttt(watch, &watch->marks[s]);
            erase(watch, &watch->marks[s]);
        }
    }
}

void ho_trigger_configure(struct ho_ue *ue, int id, const struct ho_trigger *trigger)
{
    struct ho_scope *scope = &ue->world->sim->scope;
    struct ho_watch *watch = ue->watches.by_id[id];

    ho_guest_forbid(ue->world, "changes a UE's triggers during the run, and they are fixed there");
    if (!ue->present || (!watch && !trigger))
        return;
    if (!watch) {
        watch = ue->watches.by_id[id] = ho_alloc_aligned(scope, sizeof *watch);
        *watch = (struct ho_watch){ .ue = ue, .id = id, .ttt.fire = expire, .repeat.fire = repeat };
        watch->marks = ho_alloc(scope, slot_count(watch) * sizeof *watch->marks);
        watch->held = id ? NULL : ho_alloc(scope, slot_count(watch) * sizeof *watch->held);
        ue->watches.end = id < ue->watches.end ? ue->watches.end : id + 1;
    }
    clear(watch);
    watch->active = trigger != NULL;
    if (trigger)
        watch->trigger = *trigger;
    if (ue->watches.opened)
        ho_survey_trigger(ue->world, ue->object.id, id, trigger);
    ho_gaps_review(ue);
}

void ho_watches_open(struct ho_ue *ue)
{
    if (ho_kind_has_candidates(ue->world->handover->kind))
        ho_trigger_configure(ue, 0, &ue->world->handover->execution);
    ho_controller_welcome(ue);
    ue->watches.opened = true;
}

void ho_watches_close(struct ho_ue *ue)
{
    for (int id = 0; id < ue->watches.end; id++)
        if (ue->watches.by_id[id]) {
            ho_free(&ue->world->sim->scope, ue->watches.by_id[id]->marks);
            ho_free(&ue->world->sim->scope, ue->watches.by_id[id]->held);
        }
    ue->watches.end = 0;
}

bool ho_watches_could_cover(const struct ho_ue *ue, const struct ho_carrier *carrier, bool poor)
{
    bool needed = poor || carrier == ue->gaps.home || !ue->world->measurement->gaps;

    for (int id = 1; id < ue->watches.end; id++) {
        const struct ho_watch *watch = ue->watches.by_id[id];

        if (watch && watch->active && ho_trigger_covers(&watch->trigger, ue->gaps.home, carrier) &&
            (needed || watch->trigger.carriers != HO_CARRIERS_NEEDED))
            return true;
    }
    for (const struct ho_attempt *attempt = ue->handovers.first; attempt; attempt = attempt->next)
        if (attempt->state == HO_PREPARED && attempt->target->carrier == carrier)
            return true;
    return false;
}

bool ho_watches_cover(const struct ho_ue *ue, const struct ho_carrier *carrier)
{
    return ho_watches_could_cover(ue, carrier, ue->gaps.serving_poor);
}
