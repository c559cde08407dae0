/* A UE's attempts taken together: which may start, and which an event concerns. */
#include "models/rrc/handover.h"

#include "models/network/ue.h"
#include "models/rrc/attempt.h"
#include "models/run/ns3/mirror.h"

static bool is_unused_candidate(const struct ho_attempt *attempt)
{
    return ho_kind_has_candidates(attempt->kind) && attempt->state <= HO_PREPARED;
}

struct ho_attempt *ho_handover_under_way(const struct ho_ue *ue)
{
    for (struct ho_attempt *a = ue->handovers.first; a; a = a->next)
        if (a->state <= HO_EXECUTING && !is_unused_candidate(a))
            return a;
    return NULL;
}

struct ho_attempt *ho_handover_prepared(const struct ho_ue *ue, const struct ho_cell *cell)
{
    for (struct ho_attempt *a = ue->handovers.first; a; a = a->next)
        if (a->state == HO_PREPARED && a->target == cell)
            return a;
    return NULL;
}

static struct ho_attempt *candidate_for(const struct ho_ue *ue, const struct ho_cell *cell)
{
    for (struct ho_attempt *a = ue->handovers.first; a; a = a->next)
        if (is_unused_candidate(a) && a->target == cell)
            return a;
    return NULL;
}

/* The cells that one decision prepares, its target first. */
struct shortlist {
    struct ho_cell *cells[HO_MAX_NEIGHBOURS];
    int count;
};

/* The reserves are the cells that have entered and are listed after the target: those before it
 * the policy has passed over. Only A3 compares carriers; under other events the policy chose one.
 */
static struct shortlist shortlist(const struct ho_ue *ue, struct ho_cell *target,
                                  const struct ho_report *report)
{
    struct shortlist list = { { target }, 1 };
    bool after_target = false;

    for (int i = 0; i < report->count && list.count < ue->world->handover->max_candidates; i++) {
        struct ho_cell *cell = ue->world->cells.at[report->neighbours[i].cell - 1];

        if (after_target && report->neighbours[i].entered != HO_NEVER && cell != ue->link.cell &&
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

static void make_room_for_candidate(struct ho_ue *ue, const struct shortlist *kept)
{
    struct ho_attempt *oldest = NULL;
    int count = 0;

    for (struct ho_attempt *a = ue->handovers.first; a; a = a->next) {
        count += is_unused_candidate(a);
        if (!oldest && is_unused_candidate(a) && !is_on(kept, a->target))
            oldest = a;
    }
    if (count >= ue->world->handover->max_candidates)
        ho_attempt_step(oldest, HO_ON_REPLACED);
}

/* Conditional handover only gains if a candidate is prepared before it is needed. */
static void note_if_late(struct ho_ue *ue, const struct ho_report *report)
{
    struct ho_handover *p = ue->world->handover;
    const struct ho_trigger *asked = &ue->watches.by_id[report->trigger]->trigger;
    double lead_db = asked->offset_db + asked->hysteresis_db;

    if (p->noted_late || p->condition || asked->event != HO_A3 || asked->quantity != HO_RSRP ||
        lead_db < p->execute_offset_db)
        return;
    p->noted_late = true;
    ho_note(ue->world->sim,
            ho_format(&ue->world->sim->scope,
                      "candidates are prepared at a lead of %g dB and used at %g dB "
                      "(handover.execute_offset_db), so none is ready early; lower the policy's "
                      "offset to gain from conditional handover",
                      lead_db, p->execute_offset_db));
}

static enum ho_kind kind_for(const struct ho_ue *ue, const struct ho_cell *target, bool by_script)
{
    enum ho_kind kind = ue->world->handover->kind;

    if (by_script && ho_kind_has_candidates(kind))
        return HO_BASIC; /* an ordinary command, which takes priority */
    if (kind == HO_DAPS && ue->link.cell->carrier->fr2 && target->carrier->fr2)
        return HO_BASIC; /* TS 38.300 has no DAPS within FR2 */
    return kind;
}

static ho_time entered(const struct ho_report *report, const struct ho_cell *target)
{
    for (int i = 0; i < report->count; i++)
        if (report->neighbours[i].cell == target->object.id &&
            report->neighbours[i].entered != HO_NEVER)
            return report->neighbours[i].entered;
    return report->serving.entered;
}

static void begin(struct ho_ue *ue, struct ho_cell *target, enum ho_kind kind,
                  const struct ho_report *report)
{
    struct ho_attempt *attempt = ho_attempt_new(ue, target, kind);

    attempt->record.event = report ? ho_event_name(report->event) : "script";
    if (report) {
        attempt->record.entered_ms = ho_to_ms(entered(report, target));
        attempt->record.report_ms = ho_to_ms(report->sent);
        if (kind == HO_CONDITIONAL)
            note_if_late(ue, report);
    }
    ho_view_slot(ue, target);
    ho_attempt_step(attempt, HO_ON_DECISION);
}

static void prepare_candidates(struct ho_ue *ue, struct ho_cell *target, enum ho_kind kind,
                               const struct ho_report *report)
{
    struct shortlist list = shortlist(ue, target, report);

    for (int i = 0; i < list.count; i++)
        if (!candidate_for(ue, list.cells[i])) {
            make_room_for_candidate(ue, &list);
            begin(ue, list.cells[i], kind, report);
        }
    /* A lead over the serving cell says nothing about a change of layer that the policy wants. */
    candidate_for(ue, target)->unconditional |= !ue->world->handover->condition &&
                                                report->event != HO_A3 &&
                                                target->carrier != ue->link.cell->carrier;
}

void ho_handover_order(struct ho_ue *ue, struct ho_cell *target, const struct ho_report *report)
{
    const struct ho_attempt *other = ho_handover_under_way(ue);

    if (ue->world->guest) {
        ho_guest_order(ue, target, report);
        return;
    }
    if (target == (other ? other->target : ue->link.cell))
        return;
    if (other || !ue->link.cell) {
        ue->handovers.refused++;
        ho_ue_event(ue, "handover_refused", other ? other->source : NULL, target,
                    other ? "busy" : "no_cell");
        return;
    }

    enum ho_kind kind = kind_for(ue, target, !report);

    if (report && ho_kind_has_candidates(kind)) {
        prepare_candidates(ue, target, kind, report);
        return;
    }

    struct ho_attempt *candidate = candidate_for(ue, target);

    if (candidate) /* or the UE would compete with itself for a place */
        ho_attempt_step(candidate, HO_ON_REPLACED);
    begin(ue, target, kind, report);
}

void ho_handover_tell(struct ho_ue *ue, enum ho_attempt_event event)
{
    for (struct ho_attempt *a = ue->handovers.first, *next; a; a = next) {
        next = a->next;
        ho_attempt_step(a, event);
    }
}

bool ho_handover_condition(struct ho_ue *ue, const struct ho_reading *candidate)
{
    struct ho_attempt *attempt =
        ho_handover_prepared(ue, ho_cell_by_id(ue->world, candidate->cell));

    if (ho_handover_under_way(ue))
        return false;
    /* In LTM it is the network that decides, so the L1 report has to reach it. */
    if (attempt->kind == HO_LTM && !ho_monitor_reaches_source(ue)) {
        if (!attempt->message_lost)
            ho_ue_event(ue, "message_lost", attempt->source, attempt->target, "l1_report");
        attempt->message_lost = true;
        return false;
    }
    attempt->record.condition_ms = ho_to_ms(candidate->entered);
    attempt->record.trigger_ms = ho_to_ms(ho_now(ue->world));
    ho_vicinity_mark(ue);
    ho_attempt_step(attempt, HO_ON_CONDITION);
    return true;
}

bool ho_handover_recover(struct ho_ue *ue, const struct ho_cell *cell)
{
    struct ho_attempt *attempt = ho_handover_prepared(ue, cell);

    if (!attempt || !ue->world->handover->recovery)
        return false;
    attempt->record.event = "recovery";
    attempt->record.trigger_ms = ho_to_ms(ho_now(ue->world));
    ho_vicinity_mark(ue);
    ho_attempt_step(attempt, HO_ON_SELECTED);
    return true;
}
