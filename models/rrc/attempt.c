#include "models/rrc/attempt.h"

#include "models/network/ue.h"

void ho_attempt_note(const struct ho_attempt *a, const char *kind, const char *detail)
{
    ho_ue_event(a->ue, kind, a->source, a->target, detail);
}

void ho_attempt_send(struct ho_attempt *a, enum ho_attempt_event message, ho_time delay)
{
    a->message = message;
    a->message_lost = false;
    ho_timer_in(ho_ue_queue(a->ue), &a->courier, delay);
}

void ho_attempt_start_t304(struct ho_attempt *a)
{
    ho_timer_at(ho_ue_queue(a->ue), &a->t304, a->started + ho_ms(a->ue->world->handover->t304_ms),
                HO_PHASE_TIMER);
    ho_attempt_note(a, "t304_start", NULL);
}

void ho_attempt_stop_t304(struct ho_attempt *a)
{
    if (ho_timer_stop(&a->t304))
        ho_attempt_note(a, "t304_stop", NULL);
}

static void retire(struct ho_attempt *a)
{
    struct ho_attempt **link = &a->ue->handovers.first;

    while (*link != a)
        link = &(*link)->next;
    *link = a->next;
    ho_timer_stop(&a->courier);
    ho_timer_stop(&a->status_transfer);
    a->next = a->ue->world->spare_attempts;
    a->ue->world->spare_attempts = a;
}

void ho_attempt_step(struct ho_attempt *a, enum ho_attempt_event event)
{
    const struct ho_edge *edge = ho_machine_edge(&ho_handover_machine, a->kind, a->state, event);

    if (!edge)
        return;
    if (event <= HO_ON_T304)
        ho_attempt_note(a, ho_handover_machine.events[event],
                        event == HO_ON_REJECT ? a->record.cause : NULL);
    a->state = edge->next;
    a->event = event;
    if (edge->act)
        edge->act(a);
    if (edge->next == HO_DONE)
        retire(a);
}

static bool gets_through(const struct ho_attempt *a)
{
    if (a->message == HO_ON_COMMAND || a->message == HO_ON_CELL_SWITCH)
        return ho_monitor_reaches_source(a->ue);
    if (a->message >= HO_ON_PREAMBLE && a->message <= HO_ON_COMPLETE)
        return ho_monitor_reaches_target(a->ue, a->target);
    return true;
}

/* A message lost over the air is repeated, as RLC and random access do, until a timer ends it.
 * Once random access has stopped T304, only RLC's limit does (TS 38.331, 5.3.10.3). */
static void deliver(struct ho_timer *timer)
{
    struct ho_attempt *a = HO_OWNER(timer, struct ho_attempt, courier);

    if (gets_through(a)) {
        ho_attempt_step(a, a->message);
        return;
    }
    if (!a->message_lost)
        ho_attempt_note(a, "message_lost", ho_handover_machine.events[a->message]);
    a->message_lost = true;
    if (a->message == HO_ON_COMPLETE && !ho_timer_running(&a->t304) &&
        a->retransmissions++ == a->ue->world->handover->max_retransmissions)
        ho_attempt_step(a, HO_ON_RLC_FAILURE);
    else
        ho_timer_in(ho_ue_queue(a->ue), timer, ho_ms(a->ue->world->handover->retry_ms));
}

static void expire_t304(struct ho_timer *timer)
{
    ho_attempt_step(HO_OWNER(timer, struct ho_attempt, t304), HO_ON_T304);
}

static void transfer_status(struct ho_timer *timer)
{
    ho_attempt_note(HO_OWNER(timer, struct ho_attempt, status_transfer), "status_transfer", NULL);
}

struct ho_handover_record ho_attempt_record(enum ho_kind kind, ho_time decided)
{
    return (struct ho_handover_record){
        .kind = (const char *[]){ "basic", "rachless", "conditional", "daps", "ltm" }[kind],
        .entered_ms = NAN,
        .report_ms = NAN,
        .decision_ms = ho_to_ms(decided),
        .command_ms = NAN,
        .condition_ms = NAN,
        .trigger_ms = NAN,
        .execute_ms = NAN,
        .complete_ms = NAN,
        .interruption_ms = NAN,
        .no_data_ms = NAN,
        .stay_ms = NAN,
        .source_sinr_db = NAN,
        .target_sinr_db = NAN,
    };
}

struct ho_attempt *ho_attempt_new(struct ho_ue *ue, struct ho_cell *target, enum ho_kind kind)
{
    struct ho_world *world = ue->world;
    struct ho_attempt *a = world->spare_attempts, **last = &ue->handovers.first;

    if (!a)
        a = ho_alloc(&world->sim->scope, sizeof *a);
    world->spare_attempts = a->next;
    *a = (struct ho_attempt){
        .ue = ue,
        .source = ue->link.cell,
        .target = target,
        .kind = kind,
        .courier.fire = deliver,
        .t304.fire = expire_t304,
        .status_transfer.fire = transfer_status,
        .record = ho_attempt_record(kind, ho_now(world)),
    };
    while (*last)
        last = &(*last)->next;
    return *last = a;
}
