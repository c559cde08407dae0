#include "models/rrc/meas_id.h"

#include "models/rrc/event_conditions.h"
#include "models/rrc/measurement_trace.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/report.h"
#include "models/rrc/secondary_change.h"
#include "models/rrc/speed_scaling.h"

static int tracked_count(const struct ho_meas_id *meas)
{
    return meas->rrc->ran->radio->tracked_count;
}

static struct ho_meas_id **place_of(struct ho_rrc *rrc, int id)
{
    return id <= HO_MAX_TRIGGERS ? &rrc->meas_config.by_id[id]
                                 : &rrc->meas_config.of_rules[id - HO_PSCELL_CONDITION_ID];
}

struct ho_meas_id *ho_meas_id(const struct ho_rrc *rrc, int id)
{
    return *place_of((struct ho_rrc *)rrc, id);
}

const struct ho_link *ho_meas_serving(const struct ho_meas_id *meas)
{
    const struct ho_rrc *rrc = meas->rrc;
    const struct ho_secondary_cell *secondary = NULL;

    if (ho_trigger_is_of_pcell(&meas->trigger))
        return ho_pcell_link(rrc);
    if (meas->trigger.serving != HO_OF_PSCELL)
        secondary = ho_secondary_on(rrc, meas->trigger.carrier);
    else if (ho_pscell(rrc))
        secondary = rrc->secondaries->cells;
    return secondary ? &secondary->serving.link : NULL;
}

bool ho_meas_is_condition(const struct ho_meas_id *meas)
{
    return !meas->id || meas->id == HO_PSCELL_CONDITION_ID;
}

static bool covers(const struct ho_meas_id *meas, const struct ho_carrier *carrier, bool poor)
{
    const struct ho_rrc *rrc = meas->rrc;
    const struct ho_link *serving = ho_meas_serving(meas);
    const struct ho_carrier *home =
        serving && serving->cell ? serving->cell->carrier : rrc->gaps.home;

    return serving && ho_trigger_covers(&meas->trigger, home, carrier) &&
           (poor || carrier == home || !rrc->ran->measurement->gaps ||
            meas->trigger.carriers != HO_CARRIERS_NEEDED);
}

/* A secondary cell's carrier is always measured, which must not wake a trigger that waits for the
 * PCell to be poor. */
bool ho_meas_id_covers(const struct ho_meas_id *meas, const struct ho_carrier *carrier)
{
    return covers(meas, carrier,
                  meas->rrc->gaps.serving_poor || !ho_secondary_on(meas->rrc, carrier));
}

static void trace_entry(struct ho_meas_id *meas, const struct ho_cell_entry *entry,
                        const char *kind)
{
    struct ho_rrc *rrc = meas->rrc;
    const struct ho_cell *serving = ho_meas_serving(meas)->cell;
    const char *own = !meas->id && rrc->handovers.kind == HO_LTM ? "l1" : "execution";

    ho_rrc_event(rrc, kind, serving, entry->cell == serving ? NULL : entry->cell,
                 ho_meas_is_condition(meas) ? own : ho_event_name(meas->trigger.event));
}

static void erase(struct ho_meas_id *meas, struct ho_cell_entry *entry)
{
    if (!entry->cell)
        return;
    meas->entry_count--;
    meas->listed -= entry->listed;
    *entry = (struct ho_cell_entry){ .due = HO_NEVER };
}

static void stop_ttt(struct ho_meas_id *meas, struct ho_cell_entry *entry)
{
    struct ho_cell_entry was = *entry;

    if (!was.cell || was.due == HO_NEVER)
        return;
    entry->due = HO_NEVER;
    if (!was.listed)
        erase(meas, entry);
    trace_entry(meas, &was,
                was.listed ? HO_MEAS_KIND(meas, "leave_stop") : HO_MEAS_KIND(meas, "ttt_stop"));
}

static void clear(struct ho_meas_id *meas)
{
    for (int s = 0; meas->entry_count && s < tracked_count(meas); s++) {
        stop_ttt(meas, &meas->entries[s]);
        erase(meas, &meas->entries[s]);
    }
    for (int s = 0; meas->held && s < tracked_count(meas); s++)
        meas->held[s] = NAN;
    ho_timer_stop(&meas->ttt);
    ho_timer_stop(&meas->repeat);
    meas->reports_sent = 0;
    meas->unsent = false;
    meas->resets++;
}

static ho_time first_due(const struct ho_meas_id *meas)
{
    ho_time first = HO_NEVER;

    for (int s = 0; meas->entry_count && s < tracked_count(meas); s++)
        if (meas->entries[s].cell)
            first = ho_earlier(first, meas->entries[s].due);
    return first;
}

static void await_first_due(struct ho_meas_id *meas)
{
    ho_timer_at(ho_rrc_queue(meas->rrc), &meas->ttt, first_due(meas), HO_PHASE_TIMER);
}

/* Returns whether the timer has to be set again. */
static bool update_entry(struct ho_meas_id *meas, int index, double margin, double hysteresis)
{
    struct ho_cell_entry *entry = &meas->entries[index];
    const struct ho_cell *cell = meas->rrc->phy->tracked.cells[index];
    ho_time now = ho_rrc_now(meas->rrc);

    if (entry->cell && entry->cell != cell) {
        stop_ttt(meas, entry);
        erase(meas, entry);
    }
    if (entry->listed ? margin >= -hysteresis : !(margin > hysteresis)) {
        stop_ttt(meas, entry);
        return false;
    }
    if (entry->cell && entry->due != HO_NEVER)
        return false;
    if (!entry->cell) {
        *entry = (struct ho_cell_entry){ .cell = cell, .entered = now };
        meas->entry_count++;
    }
    entry->due = now + ho_ms(meas->trigger.ttt_ms * ho_speed_scale(meas->rrc));
    trace_entry(meas, entry,
                entry->listed ? HO_MEAS_KIND(meas, "leave_start")
                              : HO_MEAS_KIND(meas, "ttt_start"));
    return true;
}

const float *ho_meas_values(const struct ho_meas_id *meas)
{
    return meas->id ? meas->rrc->l3.filtered[meas->trigger.quantity] : meas->held;
}

/* Another carrier gives a result only now and then. A candidate has no value until its first, and
 * keeps each until the next. */
static void hold_value(struct ho_meas_id *meas, int index, bool at_tick)
{
    const struct ho_rrc *rrc = meas->rrc;
    float raw_dbm = rrc->phy->l1.raw_dbm[index],
          filtered = rrc->l3.filtered[meas->trigger.quantity][index];
    bool needs_gaps = rrc->ran->measurement->gaps &&
                      rrc->phy->tracked.cells[index]->carrier != ho_pcell(rrc)->carrier;

    if (meas->trigger.unfiltered && !needs_gaps)
        meas->held[index] = ho_l1_rsrp_dbm(rrc->phy, index);
    else if (at_tick && (isnan(filtered) || !isnan(raw_dbm)))
        meas->held[index] = meas->trigger.unfiltered && !isnan(filtered) ? raw_dbm : filtered;
}

static void hold_values(struct ho_meas_id *meas, bool at_tick)
{
    struct ho_rrc *rrc = meas->rrc;

    hold_value(meas, ho_pcell_link(rrc)->index, at_tick);
    for (const struct ho_attempt *a = rrc->handovers.first; a; a = a->next)
        if (a->state == HO_PREPARED)
            hold_value(meas, ho_track_cell(rrc->phy, a->target), at_tick);
}

HO_INLINE struct ho_condition condition_of(const struct ho_meas_id *meas,
                                           const struct ho_link *serving)
{
    return ho_condition_of(&meas->trigger, ho_meas_values(meas)[serving->index],
                           ho_cell_offset_db(serving->cell));
}

/* No cell of the carrier can enter with a value below this, even with the greatest offset. */
HO_INLINE float least_to_enter(const struct ho_meas_id *meas, struct ho_condition condition,
                               const struct ho_cell *serving, const struct ho_freq_layer *layer)
{
    const double rounding_db = 0.001;

    return (float)(condition.bar + meas->trigger.hysteresis_db - rounding_db -
                   layer->most_offset_db -
                   ho_most_pair_offset_db(&meas->rrc->ran->pair_offsets, serving));
}

/* A condition counts only the candidates that are prepared. */
static double level_as_candidate(const struct ho_meas_id *meas, const struct ho_cell *cell,
                                 double level)
{
    if (meas->id)
        return ho_prepared_pscell(meas->rrc, cell) ? level : NAN;

    const struct ho_attempt *candidate = ho_handover_prepared(meas->rrc, cell);

    return !candidate ? NAN : (candidate->unconditional ? INFINITY : level);
}

static bool test_neighbours(struct ho_meas_id *meas, const struct ho_link *serving)
{
    struct ho_rrc *rrc = meas->rrc;
    struct ho_condition condition = condition_of(meas, serving);
    const float *values = ho_meas_values(meas);
    double hysteresis_db = meas->trigger.hysteresis_db;
    bool with_cio = ho_condition_counts_cio(meas->trigger.event, serving->cell->carrier->rat);
    unsigned resets = meas->resets;
    bool started = false;

    HO_EACH (each, rrc->ran->scenario->layers) {
        const struct ho_freq_layer *layer = *each;
        float least = least_to_enter(meas, condition, serving->cell, layer);

        if (!ho_trigger_covers(&meas->trigger, serving->cell->carrier, &layer->carrier))
            continue;

        bool withheld = rrc->secondaries && !ho_meas_id_covers(meas, &layer->carrier);

        for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count; s++) {
            if (s == serving->index ||
                (!meas->entries[s].cell && (meas->id ? !(values[s] > least) : isnan(values[s]))))
                continue;

            const struct ho_cell *cell = rrc->phy->tracked.cells[s];
            double cio_db =
                cell->cio_db + ho_pair_offset_db(&rrc->ran->pair_offsets, serving->cell, cell);
            double level = values[s] + (with_cio ? cio_db : 0) + cell->carrier->offset_db;

            if (withheld)
                level = NAN;
            else if (ho_meas_is_condition(meas) && isfinite(values[s]))
                level = level_as_candidate(meas, cell, level);

            double margin = ho_condition_margin(condition, level);

            if (!meas->entries[s].cell && !(margin > hysteresis_db))
                continue;
            started |= update_entry(meas, s, margin, hysteresis_db);
            if (meas->resets != resets)
                return false;
        }
    }
    return started;
}

static bool test(struct ho_meas_id *meas)
{
    const struct ho_trigger *t = &meas->trigger;
    struct ho_rrc *rrc = meas->rrc;
    const struct ho_link *link = ho_meas_serving(meas);
    double serving = ho_meas_values(meas)[link->index];

    if (isnan(serving))
        return false;
    if (ho_event_has_neighbours(t->event))
        return test_neighbours(meas, link);

    bool on_height = ho_event_is_on_height(t->event);
    struct ho_condition condition = ho_condition_of(t, serving, 0);

    return update_entry(
        meas, link->index,
        ho_condition_margin(condition, on_height ? ho_rrc_position(rrc).z : serving),
        on_height ? t->hysteresis_m : t->hysteresis_db);
}

static bool may_repeat(const struct ho_meas_id *meas)
{
    return !meas->trigger.report_amount || meas->reports_sent < meas->trigger.report_amount;
}

static bool has_cells_to_report(const struct ho_meas_id *meas)
{
    return meas->trigger.event == HO_PERIODIC || meas->listed;
}

/* Every report counts towards the amount and restarts the interval, a leaving one too (5.5.5). */
static void report(struct ho_meas_id *meas, enum ho_reason reason)
{
    const struct ho_trigger *trigger = &meas->trigger;
    unsigned resets = meas->resets;

    meas->owed = reason;
    if (reason != HO_LEAVE && !has_cells_to_report(meas)) {
        meas->unsent = false;
        return;
    }

    bool sent = ho_report_send(meas, reason);

    if (meas->resets != resets)
        return;
    meas->unsent = !sent;
    if (!sent || !has_cells_to_report(meas) || (reason == HO_LEAVE && !meas->reports_sent))
        return;
    meas->reports_sent++;
    ho_timer_stop(&meas->repeat);
    if (trigger->report_interval_ms > 0 && may_repeat(meas))
        ho_timer_in(ho_rrc_queue(meas->rrc), &meas->repeat, ho_ms(trigger->report_interval_ms));
}

static void repeat(struct ho_timer *timer)
{
    struct ho_meas_id *meas = HO_OWNER(timer, struct ho_meas_id, repeat);

    /* Cells that enter or leave at this instant go first, and may make this report needless. */
    if (first_due(meas) == ho_rrc_now(meas->rrc))
        ho_timer_in(ho_rrc_queue(meas->rrc), timer, 0);
    else
        report(meas, meas->unsent ? meas->owed : HO_REPEAT);
}

static void expire(struct ho_timer *timer)
{
    struct ho_meas_id *meas = HO_OWNER(timer, struct ho_meas_id, ttt);
    int before = meas->listed, needed = meas->trigger.triggering_cells;
    unsigned resets = meas->resets;
    bool entered = false, left = false;

    for (int s = 0; s < tracked_count(meas); s++) {
        struct ho_cell_entry *entry = &meas->entries[s], was = *entry;

        if (!was.cell || was.due > ho_rrc_now(meas->rrc))
            continue;
        erase(meas, entry);
        if (!was.listed) {
            *entry = (struct ho_cell_entry){ was.cell, was.entered, HO_NEVER, true, false };
            meas->entry_count++;
            meas->listed++;
        }
        entered |= !was.listed;
        left |= was.listed && (was.reported || !needed); /* TS 38.331, 5.5.4.1 */
        trace_entry(meas, &was,
                    was.listed ? HO_MEAS_KIND(meas, "leave_expiry")
                               : HO_MEAS_KIND(meas, "ttt_expiry"));
    }
    if (meas->resets != resets)
        return;
    await_first_due(meas);
    if (!meas->listed) {
        ho_timer_stop(&meas->repeat);
        meas->reports_sent = 0;
    }
    if (entered && (!needed || (before < needed && meas->listed >= needed))) {
        meas->reports_sent = 0;
        if (meas->id && ho_meas_is_for_handover(meas) &&
            ho_event_has_neighbours(meas->trigger.event))
            ho_rlf_report_triggered(meas->rrc);
        report(meas, HO_ENTER);
    } else if (left && meas->trigger.report_on_leave)
        report(meas, HO_LEAVE);
}

/* Whether no neighbour could enter. */
HO_INLINE bool none_can_enter(const struct ho_meas_id *meas, const struct ho_link *link)
{
    const struct ho_rrc *rrc = meas->rrc;
    const float *values = ho_meas_values(meas);
    int serving = link->index;
    struct ho_condition condition = condition_of(meas, link);
    _Alignas(64) ho_lanes near = { 0 };

    HO_EACH (each, rrc->ran->scenario->layers) {
        const struct ho_freq_layer *layer = *each;
        float least = least_to_enter(meas, condition, link->cell, layer);
        int end = layer->first_tracked + layer->tracked_count;

        if (rrc->secondaries &&
            !ho_trigger_covers(&meas->trigger, link->cell->carrier, &layer->carrier))
            continue;
        for (int s = layer->first_tracked; s < end; s += HO_LANES) {
            HO_EACH_LANE (i)
                near[i] += (float)((values[s + i] > least) & (s + i != serving) & (s + i < end));
        }
    }
    return ho_lanes_fold(near, ho_addf) == 0;
}

static bool gaps_may_change(const struct ho_rrc *rrc)
{
    return !isnan(rrc->ran->measurement->s_measure_dbm) ||
           ho_gaps_serving_poor(rrc) != rrc->gaps.serving_poor;
}

HO_INLINE bool is_quiet(const struct ho_meas_id *meas)
{
    const struct ho_trigger *t = &meas->trigger;
    const struct ho_link *link = ho_meas_serving(meas);

    if (!link)
        return true;
    if (!meas->id || meas->entry_count || meas->unsent)
        return false;
    if (ho_event_has_neighbours(t->event))
        return none_can_enter(meas, link);
    return (t->event == HO_A1 || t->event == HO_A2) &&
           !(ho_condition_margin(ho_condition_of(t, 0, 0), ho_meas_values(meas)[link->index]) >
             t->hysteresis_db);
}

HO_VECTOR bool ho_meas_quiet(const struct ho_rrc *rrc)
{
    if (gaps_may_change(rrc))
        return false;
    for (int id = 0; ho_pcell(rrc) && id < rrc->meas_config.end; id++) {
        const struct ho_meas_id *meas = ho_meas_id(rrc, id);

        if (meas && meas->active && !is_quiet(meas))
            return false;
    }
    return true;
}

void ho_meas_prefetch(const struct ho_rrc *rrc)
{
    const struct ho_meas_id *meas = rrc->meas_config.by_id[1];

    ho_prefetch(rrc->l3.filtered[HO_RSRP], sizeof(ho_lanes));
    ho_prefetch(rrc->phy->tracked.cells, HO_LANES * sizeof *rrc->phy->tracked.cells);
    if (meas) {
        ho_prefetch(meas, sizeof *meas);
        ho_prefetch(meas->entries, HO_LANES * sizeof *meas->entries);
    }
}

void ho_meas_evaluate(struct ho_rrc *rrc)
{
    if (!rrc->phy->l1.fresh || rrc->rlf.state == HO_MCG_FAILED)
        return;
    if (gaps_may_change(rrc))
        ho_gaps_review(rrc);
    for (int id = 0; ho_pcell(rrc) && id < rrc->meas_config.end; id++) {
        struct ho_meas_id *meas = ho_meas_id(rrc, id);

        if (!meas || !meas->active || !ho_meas_serving(meas))
            continue;
        if (!id)
            hold_values(meas, true);
        if (meas->trigger.event != HO_PERIODIC) {
            if (test(meas))
                await_first_due(meas);
        } else if (!ho_timer_running(&meas->repeat) && may_repeat(meas))
            ho_timer_in(ho_rrc_queue(rrc), &meas->repeat, 0);
        if (meas->unsent)
            ho_timer_in(ho_rrc_queue(rrc), &meas->repeat, 0);
    }
}

const float *ho_meas_evaluate_candidates(struct ho_rrc *rrc)
{
    struct ho_meas_id *meas = rrc->meas_config.by_id[0];

    if (!meas->trigger.unfiltered || rrc->rlf.state == HO_MCG_FAILED)
        return meas->held;
    hold_values(meas, false);
    if (test(meas))
        await_first_due(meas);
    if (meas->unsent)
        ho_timer_in(ho_rrc_queue(rrc), &meas->repeat, 0);
    return meas->held;
}

void ho_meas_clear(struct ho_rrc *rrc)
{
    for (int id = 0; id < rrc->meas_config.end; id++)
        if (ho_meas_id(rrc, id))
            clear(ho_meas_id(rrc, id));
}

void ho_meas_clear_about(struct ho_rrc *rrc, const struct ho_link *serving)
{
    for (int id = 1; id < rrc->meas_config.end; id++)
        if (ho_meas_id(rrc, id) && ho_meas_serving(ho_meas_id(rrc, id)) == serving)
            clear(ho_meas_id(rrc, id));
}

void ho_meas_forget_candidate(struct ho_rrc *rrc, const struct ho_cell *cell)
{
    struct ho_meas_id *meas = rrc->meas_config.by_id[0];

    for (int s = 0; s < tracked_count(meas); s++) {
        if (rrc->phy->tracked.cells[s] == cell)
            meas->held[s] = NAN;
        if (meas->entries[s].cell == cell) {
            stop_ttt(meas, &meas->entries[s]);
            erase(meas, &meas->entries[s]);
        }
    }
}

void ho_meas_configure(struct ho_rrc *rrc, int id, const struct ho_trigger *trigger)
{
    struct ho_scope *scope = &rrc->ran->sim->scope;
    struct ho_meas_id *meas = ho_meas_id(rrc, id);

    ho_require_own_network(rrc->ran->scenario,
                           "changes a UE's triggers during the run, and they are fixed there");
    if (!rrc->present || (!meas && !trigger))
        return;
    if (!meas) {
        meas = *place_of(rrc, id) = ho_alloc_aligned(scope, sizeof *meas);
        *meas =
            (struct ho_meas_id){ .rrc = rrc, .id = id, .ttt.fire = expire, .repeat.fire = repeat };
        meas->entries = ho_alloc(scope, tracked_count(meas) * sizeof *meas->entries);
        meas->held = id ? NULL : ho_alloc(scope, tracked_count(meas) * sizeof *meas->held);
        rrc->meas_config.end = id < rrc->meas_config.end ? rrc->meas_config.end : id + 1;
    }
    clear(meas);
    meas->active = trigger != NULL;
    if (trigger)
        meas->trigger = *trigger;
    if (rrc->meas_config.opened)
        ho_publish_trigger(rrc->ran, rrc->ue->object.id, id, trigger);
    ho_gaps_review(rrc);
}

void ho_meas_open(struct ho_rrc *rrc)
{
    enum ho_kind usual = rrc->ran->handover->kind,
                 kind = rrc->ue->handover_kind < 0 ? usual : (enum ho_kind)rrc->ue->handover_kind;
    struct ho_trigger execution = ho_execution_trigger(rrc->ran->handover, kind);

    rrc->handovers.kind = kind;
    if (ho_kind_has_candidates(kind))
        ho_meas_configure(rrc, 0, &execution);
    if (kind != usual && (ho_kind_has_candidates(kind) || ho_kind_has_candidates(usual)))
        ho_publish_trigger(rrc->ran, rrc->ue->object.id, 0,
                           ho_kind_has_candidates(kind) ? &execution : NULL);
    ho_policy_configure_ue(rrc);
    rrc->meas_config.opened = true;
}

void ho_meas_close(struct ho_rrc *rrc)
{
    for (int id = 0; id < rrc->meas_config.end; id++)
        if (ho_meas_id(rrc, id)) {
            ho_free(&rrc->ran->sim->scope, ho_meas_id(rrc, id)->entries);
            ho_free(&rrc->ran->sim->scope, ho_meas_id(rrc, id)->held);
        }
    rrc->meas_config.end = 0;
}

bool ho_meas_could_cover(const struct ho_rrc *rrc, const struct ho_carrier *carrier, bool poor)
{
    for (int id = 1; id < rrc->meas_config.end; id++) {
        const struct ho_meas_id *meas = ho_meas_id(rrc, id);

        if (meas && meas->active && ho_meas_is_for_handover(meas) && covers(meas, carrier, poor))
            return true;
    }
    for (const struct ho_attempt *attempt = rrc->handovers.first; attempt; attempt = attempt->next)
        if (attempt->state == HO_PREPARED && attempt->target->carrier == carrier)
            return true;
    return false;
}

bool ho_meas_covers(const struct ho_rrc *rrc, const struct ho_carrier *carrier)
{
    for (int id = 1; rrc->secondaries && id < rrc->meas_config.end; id++) {
        const struct ho_meas_id *meas = ho_meas_id(rrc, id);

        if (meas && meas->active && covers(meas, carrier, rrc->gaps.serving_poor))
            return true;
    }
    return ho_meas_could_cover(rrc, carrier, rrc->gaps.serving_poor);
}
