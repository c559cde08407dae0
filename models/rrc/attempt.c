#include "models/rrc/attempt.h"

#include "models/rrc/rrc.h"
#include "models/rrc/standard_delays.h"

/* Sets of events. */
enum {
    FROM_SOURCE = HO_BIT(HO_ON_COMMAND) | HO_BIT(HO_ON_CELL_SWITCH),
    WITH_TARGET = HO_BIT(HO_ON_PREAMBLE) | HO_BIT(HO_ON_RESPONSE) | HO_BIT(HO_ON_GRANT) |
                  HO_BIT(HO_ON_COMPLETE),
    UNTRACED = HO_BIT(HO_ON_REPLACED) | HO_BIT(HO_ON_OTHER_EXECUTES) |
               HO_BIT(HO_ON_OTHER_COMPLETES) | HO_BIT(HO_ON_SOURCE_FAILS) |
               HO_BIT(HO_ON_REESTABLISH) | HO_BIT(HO_ON_RECOVERED) | HO_BIT(HO_ON_DEPARTURE) |
               HO_BIT(HO_ON_END),
};

void ho_attempt_note(const struct ho_attempt *a, const char *kind, const char *detail)
{
    ho_publish_event(a->rrc, kind, a->source, a->target, detail, a->record.attempt);
}

void ho_attempt_send(struct ho_attempt *a, enum ho_attempt_event message, ho_time delay)
{
    ho_message_send(&a->message, a->rrc, message, delay);
}

void ho_attempt_signal(struct ho_attempt *a, enum ho_attempt_event message)
{
    if (message == HO_ON_COMMAND)
        ho_message_signal(&a->message, a->rrc, message, HO_DOWNLINK,
                          ho_command_bytes(a->target->carrier));
    else
        ho_message_signal(&a->message, a->rrc, message, HO_UPLINK, HO_COMPLETE_BYTES);
}

void ho_attempt_start_t304(struct ho_attempt *a)
{
    ho_timer_at(ho_rrc_queue(a->rrc), &a->t304, a->started + ho_ms(a->rrc->ran->handover->t304_ms),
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
    struct ho_attempt **link = &a->rrc->handovers.first;

    while (*link != a)
        link = &(*link)->next;
    *link = a->next;
    ho_message_withdraw(&a->message);
    ho_timer_stop(&a->status_transfer);
    a->next = a->rrc->ran->spare_attempts;
    a->rrc->ran->spare_attempts = a;
}

void ho_attempt_step(struct ho_attempt *a, enum ho_attempt_event event)
{
    const struct ho_edge *edge = ho_machine_edge(&ho_handover_machine, a->kind, a->state, event);

    if (!edge)
        return;
    if (!(HO_BIT(event) & UNTRACED))
        ho_attempt_note(a, ho_handover_machine.events[event],
                        event == HO_ON_REJECT ? a->record.cause : NULL);
    a->state = edge->next;
    a->event = event;
    if (a->pinned && !(HO_BIT(a->state) & HO_BEFORE_OUTCOME)) {
        a->pinned = false;
        ho_unpin_cell(a->rrc->phy, a->target);
    }
    if (edge->act)
        edge->act(a);
    if (edge->next == HO_DONE)
        retire(a);
}

static bool gets_through(const struct ho_attempt *a)
{
    if (a->message.on_srb || (a->air_execution && a->message.event == HO_ON_GRANT))
        return true;
    if (HO_BIT(a->message.event) & FROM_SOURCE)
        return ho_reaches_source(a->rrc);
    if (HO_BIT(a->message.event) & WITH_TARGET)
        return ho_reaches_target(a->rrc, a->target);
    return true;
}

/* A lost message is repeated until a timer ends the attempt. Once random access has stopped T304,
 * only RLC's limit does (TS 38.331, 5.3.10.3). */
static void deliver(struct ho_timer *timer)
{
    struct ho_attempt *a = HO_OWNER(timer, struct ho_attempt, message.transit.timer);

    if (gets_through(a)) {
        ho_attempt_step(a, a->message.event);
        return;
    }
    if (ho_message_retry(&a->message, a->rrc))
        ho_attempt_note(a, "message_lost", ho_handover_machine.events[a->message.event]);
    if (a->message.event == HO_ON_COMPLETE && !ho_timer_running(&a->t304) &&
        a->retransmissions++ == a->rrc->ran->handover->max_retransmissions) {
        ho_message_withdraw(&a->message);
        ho_attempt_step(a, HO_ON_RLC_FAILURE);
    }
}

static void expire_t304(struct ho_timer *timer)
{
    ho_attempt_step(HO_OWNER(timer, struct ho_attempt, t304), HO_ON_T304);
}

static void transfer_status(struct ho_timer *timer)
{
    ho_attempt_note(HO_OWNER(timer, struct ho_attempt, status_transfer), "status_transfer", NULL);
}

static struct ho_handover_record new_record(struct ho_ran *ran, enum ho_kind kind)
{
    return (struct ho_handover_record){
        .kind =
            (const char *[]){ "basic", "rachless", "conditional", "daps", "ltm", "basic" }[kind],
        .attempt = ++ran->attempts,
        .entered_ms = NAN,
        .report_ms = NAN,
        .decision_ms = ho_to_ms(ho_now(ran->scenario)),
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

void ho_attempt_locate(struct ho_attempt *a)
{
    struct ho_vector at = ho_rrc_position(a->rrc);

    a->record.x_m = at.x;
    a->record.y_m = at.y;
    a->record.z_m = at.z;
}

struct ho_attempt *ho_attempt_new(struct ho_rrc *rrc, struct ho_cell *target, enum ho_kind kind)
{
    struct ho_ran *ran = rrc->ran;
    struct ho_attempt *a = ran->spare_attempts, **last = &rrc->handovers.first;

    if (!a)
        a = ho_alloc_aligned(&ran->sim->scope, sizeof *a);
    ran->spare_attempts = a->next;
    *a = (struct ho_attempt){
        .rrc = rrc,
        .source = ho_pcell(rrc),
        .target = target,
        .kind = kind,
        .synchronised = HO_NEVER,
        .message.transit.timer.fire = deliver,
        .t304.fire = expire_t304,
        .status_transfer.fire = transfer_status,
        .record = new_record(ran, kind),
        .pinned = kind != HO_EXTERNAL,
    };
    ho_attempt_locate(a);
    if (a->pinned)
        ho_pin_cell(rrc->phy, target);
    while (*last)
        last = &(*last)->next;
    return *last = a;
}
