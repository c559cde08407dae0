/* A UE's attempts taken together: which may start, and which an event concerns. */
#include "models/rrc/handover.h"

#include "models/rrc/attempt.h"
#include "models/rrc/report.h"
#include "models/rrc/secondary_change.h"
#include "models/traffic/vicinity.h"

bool ho_any_ue_has(const struct ho_ran *ran, enum ho_kind kind)
{
    HO_EACH (ue, ran->scenario->ues)
        if (((*ue)->handover_kind < 0 ? ran->handover->kind : (*ue)->handover_kind) == (int)kind)
            return true;
    return false;
}

static bool is_unused_candidate(const struct ho_attempt *attempt)
{
    return ho_kind_has_candidates(attempt->kind) && HO_BIT(attempt->state) & HO_BEFORE_USE;
}

struct ho_attempt *ho_handover_under_way(const struct ho_rrc *rrc)
{
    for (struct ho_attempt *a = rrc->handovers.first; a; a = a->next)
        if (HO_BIT(a->state) & HO_BEFORE_OUTCOME && !is_unused_candidate(a))
            return a;
    return NULL;
}

struct ho_attempt *ho_handover_prepared(const struct ho_rrc *rrc, const struct ho_cell *cell)
{
    for (struct ho_attempt *a = rrc->handovers.first; a; a = a->next)
        if (a->state == HO_PREPARED && a->target == cell)
            return a;
    return NULL;
}

static struct ho_attempt *candidate_for(const struct ho_rrc *rrc, const struct ho_cell *cell)
{
    for (struct ho_attempt *a = rrc->handovers.first; a; a = a->next)
        if (is_unused_candidate(a) && a->target == cell)
            return a;
    return NULL;
}

/* The cells that one decision prepares, its target first. */
struct shortlist {
    struct ho_cell *cells[HO_MAX_NEIGHBOURS];
    int count;
};

/* Further candidates are the cells that have entered and are listed after the target: those before
 * it the policy has passed over. Only A3 compares carriers; under other events the policy chose
 * one.
 */
static struct shortlist shortlist(const struct ho_rrc *rrc, struct ho_cell *target,
                                  const struct ho_report *report)
{
    struct shortlist list = { { target }, 1 };
    bool after_target = false;

    for (int i = 0; i < report->count && list.count < rrc->ran->handover->max_candidates; i++) {
        struct ho_cell *cell = ho_cell_by_id(rrc->ran->scenario, report->neighbours[i].cell);

        if (after_target && report->neighbours[i].entered != HO_NEVER && cell != ho_pcell(rrc) &&
            (report->event == HO_A3 || cell->carrier == target->carrier))
            list.cells[list.count++] = cell;
        after_target |= report->neighbours[i].cell == target->object.id;
    }
    return list;
}

static bool is_on(const struct shortlist *list, const struct ho_cell *cell)
{
    for (int i = 0; i < list->count; i++)
        if (list->cells[i] == cell)
            return true;
    return false;
}

static void make_room_for_candidate(struct ho_rrc *rrc, const struct shortlist *kept)
{
    struct ho_attempt *oldest = NULL;
    int count = 0;

    for (struct ho_attempt *a = rrc->handovers.first; a; a = a->next) {
        count += is_unused_candidate(a);
        if (!oldest && is_unused_candidate(a) && !is_on(kept, a->target))
            oldest = a;
    }
    if (count >= rrc->ran->handover->max_candidates)
        ho_attempt_step(oldest, HO_ON_REPLACED);
}

/* A candidate only gains if it is prepared before it is needed. */
static void note_if_late(struct ho_rrc *rrc, const struct ho_report *report)
{
    struct ho_handover *p = rrc->ran->handover;
    const struct ho_trigger *asked = &rrc->meas_config.by_id[report->trigger]->trigger;
    double lead_db = asked->offset_db + asked->hysteresis_db;

    if (p->noted_late || p->condition || asked->event != HO_A3 || asked->quantity != HO_RSRP ||
        lead_db < p->execute_offset_db)
        return;
    p->noted_late = true;
    ho_note(rrc->ran->sim,
            ho_format(&rrc->ran->sim->scope,
                      "candidates are prepared at a lead of %g dB and used at %g dB "
                      "(handover.execute_offset_db), so none is ready early; lower the policy's "
                      "offset to gain from candidates",
                      lead_db, p->execute_offset_db));
}

static enum ho_kind kind_for(const struct ho_rrc *rrc, const struct ho_cell *target, bool by_script)
{
    enum ho_kind kind = rrc->handovers.kind;

    if (rrc->ran->external)
        return HO_EXTERNAL;
    if (rrc->rlf.state == HO_MCG_FAILED || (by_script && ho_kind_has_candidates(kind)))
        return HO_BASIC; /* an ordinary command, which takes priority */
    if (kind != HO_DAPS || !ho_pcell(rrc)->carrier->fr2 || !target->carrier->fr2)
        return kind;
    if (!rrc->ran->handover->noted_daps)
        ho_note(rrc->ran->sim, "DAPS cannot be used from one FR2 cell to another (TS 38.300, "
                               "9.2.3.1), so those handovers are basic ones");
    rrc->ran->handover->noted_daps = true;
    return HO_BASIC;
}

static void begin(struct ho_rrc *rrc, struct ho_cell *target, enum ho_kind kind,
                  const struct ho_report *report)
{
    struct ho_attempt *attempt = ho_attempt_new(rrc, target, kind);

    attempt->record.event = report ? ho_event_name(report->event) : "script";
    if (rrc->rlf.state == HO_MCG_FAILED)
        attempt->record.event = "recovery";
    if (report) {
        attempt->record.entered_ms = ho_to_ms(ho_report_entered(report, target->object.id));
        attempt->record.report_ms = ho_to_ms(report->sent);
        if (ho_kind_has_candidates(kind))
            note_if_late(rrc, report);
    }
    if (attempt->pinned)
        ho_track_cell(rrc->phy, target);
    ho_attempt_step(attempt, HO_ON_DECISION);
}

static void prepare_candidates(struct ho_rrc *rrc, struct ho_cell *target, enum ho_kind kind,
                               const struct ho_report *report)
{
    struct shortlist list = shortlist(rrc, target, report);

    for (int i = 0; i < list.count; i++)
        if (!candidate_for(rrc, list.cells[i])) {
            make_room_for_candidate(rrc, &list);
            begin(rrc, list.cells[i], kind, report);
        }
    /* If the policy chose another carrier by a rule of its own, the target may never lead by the
     * execution offset, so it is used without that condition. */
    candidate_for(rrc, target)->unconditional |= !rrc->ran->handover->condition &&
                                                 report->event != HO_A3 &&
                                                 target->carrier != ho_pcell(rrc)->carrier;
}

void ho_handover_order(struct ho_rrc *rrc, struct ho_cell *target, const struct ho_report *report)
{
    const struct ho_attempt *other = ho_handover_under_way(rrc);

    if (target->carrier->scg_only && target->carrier != rrc->gaps.home) {
        ho_secondary_add(rrc, target, (struct ho_motive){ "script", report });
        return;
    }
    if (target == (other ? other->target : ho_pcell(rrc)))
        return;

    const char *refusal = other ? "busy" : (ho_pcell(rrc) ? NULL : "no_cell");

    if (!refusal && rrc->ran->external)
        refusal = rrc->ran->external->hand_over(rrc, target);
    if (refusal) {
        rrc->handovers.refused++;
        ho_rrc_event(rrc, "handover_refused", other ? other->source : ho_pcell(rrc), target,
                     refusal);
        return;
    }

    enum ho_kind kind = kind_for(rrc, target, !report);

    if (report && ho_kind_has_candidates(kind)) {
        prepare_candidates(rrc, target, kind, report);
        return;
    }

    struct ho_attempt *candidate = candidate_for(rrc, target);

    if (candidate) /* or the UE would compete with itself for a place */
        ho_attempt_step(candidate, HO_ON_REPLACED);
    begin(rrc, target, kind, report);
}

void ho_handover_tell(struct ho_rrc *rrc, enum ho_attempt_event event)
{
    for (struct ho_attempt *a = rrc->handovers.first, *next; a; a = next) {
        next = a->next;
        ho_attempt_step(a, event);
    }
}

bool ho_handover_condition(struct ho_rrc *rrc, const struct ho_reading *candidate)
{
    struct ho_attempt *attempt =
        ho_handover_prepared(rrc, ho_cell_by_id(rrc->ran->scenario, candidate->cell));
    bool reports = attempt->kind == HO_LTM && !rrc->ran->handover->conditional_ltm;

    if (ho_handover_under_way(rrc))
        return false;
    /* In LTM it is the network that decides, so the L1 report has to reach it. */
    if (reports && !ho_reaches_source(rrc)) {
        if (!attempt->message.lost)
            ho_attempt_note(attempt, "message_lost", "l1_report");
        attempt->message.lost = true;
        return false;
    }
    attempt->record.condition_ms = ho_to_ms(candidate->entered);
    attempt->record.trigger_ms = ho_to_ms(ho_rrc_now(rrc));
    ho_vicinity_mark(rrc->user_plane);
    ho_attempt_step(attempt, reports ? HO_ON_L1_REPORT : HO_ON_CONDITION);
    return true;
}

bool ho_handover_recover(struct ho_rrc *rrc, const struct ho_cell *cell)
{
    struct ho_attempt *attempt = ho_handover_prepared(rrc, cell);

    if (!attempt || !rrc->ran->handover->recovery)
        return false;
    attempt->record.event = "recovery";
    attempt->record.trigger_ms = ho_to_ms(ho_rrc_now(rrc));
    ho_vicinity_mark(rrc->user_plane);
    ho_attempt_step(attempt, HO_ON_SELECTED);
    return true;
}

ho_time ho_candidate_time(const struct ho_rrc *rrc)
{
    ho_time total = rrc->handovers.reserved;

    for (const struct ho_attempt *a = rrc->handovers.first; a; a = a->next)
        total += a->reserved && ho_kind_has_candidates(rrc->handovers.kind)
                     ? ho_rrc_now(rrc) - a->reserved_at
                     : 0;
    return total;
}
