/* One change of a secondary cell, from its decision to its outcome (TS 37.340, 7.7 and 10). The
 * table at the end is the whole procedure. */
#include "models/rrc/admission.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/report.h"
#include "models/rrc/secondary_change.h"
#include "models/rrc/standard_delays.h"

#include <string.h>

static const char *const state_names[] = {
    "new",      "requested", "answered",  "commanded", "prepared", "executing",
    "accessed", "confirmed", "reporting", "waiting",   "done",
};

static const char *const event_names[] = {
    [HO_CHANGE_ON_REQUEST] = "sn_request",
    [HO_CHANGE_ON_ACKNOWLEDGE] = "sn_acknowledge",
    [HO_CHANGE_ON_REJECT] = "secondary_reject",
    [HO_CHANGE_ON_COMMAND] = "secondary_command",
    [HO_CHANGE_ON_PREAMBLE] = "scg_preamble",
    [HO_CHANGE_ON_RESPONSE] = "scg_random_access_response",
    [HO_CHANGE_ON_RECONFIGURED] = "reconfiguration_complete",
    [HO_CHANGE_ON_CONFIRMATION] = "sn_reconfiguration_complete",
    [HO_CHANGE_ON_SCG_INFORMATION] = "scg_failure_information",
    [HO_CHANGE_ON_MCG_INFORMATION] = "mcg_failure_information",
    [HO_CHANGE_ON_DECISION] = "secondary_decision",
    [HO_CHANGE_ON_CONDITION] = "scg_condition_met",
    [HO_CHANGE_ON_READY] = "secondary_ready",
    [HO_CHANGE_ON_T304] = "scg_t304_expiry",
    [HO_CHANGE_ON_SCG_FAILURE] = "scg_failure",
    [HO_CHANGE_ON_MCG_FAILURE] = "mcg_failure",
    [HO_CHANGE_ON_PCELL_LEFT] = "pcell_left",
    [HO_CHANGE_ON_PCELL_JOINED] = "pcell_joined",
    [HO_CHANGE_ON_CANCEL] = "cancel",
};

static double now_ms(const struct ho_change *c)
{
    return ho_to_ms(ho_rrc_now(c->rrc));
}

static void note(const struct ho_change *c, const char *kind, const char *detail)
{
    ho_publish_event(c->rrc, kind, c->source ? c->source : ho_pcell(c->rrc), c->target, detail,
                     c->record.attempt);
}

/* Messages. */

static void send(struct ho_change *c, enum ho_change_event message, ho_time delay)
{
    ho_message_send(&c->message, c->rrc, message, delay);
}

/* From the UE to the master node. */
static void send_up(struct ho_change *c, enum ho_change_event message, int bytes)
{
    const struct ho_ran *ran = c->rrc->ran;

    if (ho_signals_by_air(ran, ho_signalling_cell(c->rrc)))
        ho_message_signal(&c->message, c->rrc, message, HO_UPLINK, bytes);
    else if (ho_signalling_group(c->rrc) == HO_SCG)
        send(c, message, ho_report_delay(c->rrc) + ho_ms(ran->dual_connectivity->xn_ms));
    else
        send(c, message, ho_report_delay(c->rrc));
}

static bool gets_through(const struct ho_change *c)
{
    switch (c->message.event) {
    case HO_CHANGE_ON_COMMAND:
    case HO_CHANGE_ON_RECONFIGURED:
    case HO_CHANGE_ON_SCG_INFORMATION:
    case HO_CHANGE_ON_MCG_INFORMATION:
        return c->message.on_srb || ho_reaches_source(c->rrc);
    case HO_CHANGE_ON_PREAMBLE:
    case HO_CHANGE_ON_RESPONSE:
        return ho_reaches_target(c->rrc, c->target);
    default:
        return true;
    }
}

/* A lost message is repeated until a timer or a failure ends the change. */
static void deliver(struct ho_timer *timer)
{
    struct ho_change *c = HO_OWNER(timer, struct ho_change, message.transit.timer);

    if (gets_through(c))
        ho_change_step(c, c->message.event);
    else if (ho_message_retry(&c->message, c->rrc))
        note(c, "secondary_message_lost", event_names[c->message.event]);
}

static void stop_t304(struct ho_change *c)
{
    if (ho_timer_stop(&c->t304))
        note(c, "scg_t304_stop", NULL);
}

static void withdraw(struct ho_change *c)
{
    ho_message_withdraw(&c->message);
    stop_t304(c);
}

/* Preparation. */

static void request(void *self)
{
    struct ho_change *c = self;

    c->record.decision_ms = now_ms(c);
    ho_change_plan_preparation(c);
    send(c, HO_CHANGE_ON_REQUEST, c->delays[0]);
}

static void reserve(struct ho_change *c)
{
    c->reserved = true;
    ho_reserve_place(c->rrc->ran, c->target);
}

static void admit(void *self)
{
    struct ho_change *c = self;

    if (c->target && (c->target->off || !ho_cell_has_room(c->rrc->ran, c->target)))
        c->record.cause = c->target->off ? "cell_off" : "admission";
    else if (c->target)
        reserve(c);
    send(c, c->record.cause ? HO_CHANGE_ON_REJECT : HO_CHANGE_ON_ACKNOWLEDGE, c->delays[1]);
}

static void reject(void *self)
{
    struct ho_change *c = self;

    c->record.outcome = "rejected";
    c->secondary->rejected = c->target;
}

static void command(void *self)
{
    enum { RELEASE_BYTES = 10 };
    struct ho_change *c = self;

    if (c->by_air)
        ho_message_signal(&c->message, c->rrc, HO_CHANGE_ON_COMMAND, HO_DOWNLINK,
                          c->target ? ho_command_bytes(c->target->carrier) : RELEASE_BYTES);
    else
        send(c, HO_CHANGE_ON_COMMAND, c->delays[2]);
}

static void receive_command(void *self)
{
    ((struct ho_change *)self)->record.command_ms = now_ms(self);
}

/* Execution. */

static void leave_source(struct ho_change *c, const char *reason)
{
    c->record.execute_ms = now_ms(c);
    ho_cancel_changes(c->secondary, c, reason);
    ho_secondary_leave(c->secondary, reason);
}

static void succeed(struct ho_change *c)
{
    c->record.outcome = "success";
    c->record.complete_ms = now_ms(c);
}

static void leave_scell(void *self)
{
    struct ho_change *c = self;

    receive_command(c);
    leave_source(c, NULL);
    ho_change_plan_execution(c);
    send(c, HO_CHANGE_ON_READY, c->delays[0]);
}

static void join_scell(void *self)
{
    struct ho_change *c = self;

    succeed(c);
    if (c->target)
        ho_secondary_join(c->secondary, c->target);
}

static void release_scg(void *self)
{
    struct ho_change *c = self;

    receive_command(c);
    ho_groups_blame(c->rrc->user_plane, c->record.attempt);
    leave_source(c, "scg_release");
    ho_groups_release_scg(c->rrc->user_plane);
    succeed(c);
}

static void start_access(void *self)
{
    struct ho_change *c = self;

    ho_change_plan_execution(c);
    ho_timer_in(ho_rrc_queue(c->rrc), &c->t304, ho_ms(c->rrc->ran->handover->t304_ms));
    note(c, "scg_t304_start", NULL);
    send(c, c->by_air ? HO_CHANGE_ON_READY : HO_CHANGE_ON_PREAMBLE, c->delays[0]);
}

static void execute(void *self)
{
    struct ho_change *c = self;

    if (c->source)
        ho_groups_blame(c->rrc->user_plane, c->record.attempt);
    leave_source(c, "scg_change");
    ho_groups_close_scg(c->rrc->user_plane);
    start_access(c);
}

static void execute_command(void *self)
{
    receive_command(self);
    execute(self);
}

static void start_random_access(void *self)
{
    struct ho_change *c = self;

    ho_random_access_start(ho_groups_open_scg(c->rrc->user_plane, c->target),
                           HO_ACCESS_FOR_HANDOVER);
}

/* The completion goes through the MCG, beside random access to the PSCell (10.2.1). */
static void access_and_complete(void *self)
{
    start_random_access(self);
    send_up(self, HO_CHANGE_ON_RECONFIGURED, HO_COMPLETE_BYTES);
}

static void tell_secondary_node(void *self)
{
    struct ho_change *c = self;

    send(c, HO_CHANGE_ON_CONFIRMATION, ho_ms(c->rrc->ran->dual_connectivity->xn_ms));
}

static void respond(void *self)
{
    struct ho_change *c = self;

    if (!c->by_air)
        send(c, HO_CHANGE_ON_RESPONSE, c->delays[1]);
}

static void await_confirmation(void *self)
{
    struct ho_change *c = self;

    stop_t304(c);
    if (!c->by_air)
        send(c, HO_CHANGE_ON_CONFIRMATION, c->delays[2]);
}

static void join_pscell(void *self)
{
    struct ho_change *c = self;

    succeed(c);
    ho_secondary_join(c->secondary, c->target);
}

/* Both groups pause in a handover, after which the UE makes for the PSCell that it had, or for the
 * one that it was about to change to (10.7). */
static void await_handover(void *self)
{
    struct ho_change *c = self;

    withdraw(c);
    c->with_handover = true;
    c->record.decision_ms = fmin(c->record.decision_ms, now_ms(c));
    c->record.command_ms = fmin(c->record.command_ms, now_ms(c));
    if (!c->reserved)
        reserve(c);
    if (isnan(c->record.execute_ms))
        leave_source(c, "handover");
}

/* Failures. */

static void fail_access(void *self)
{
    struct ho_change *c = self;

    c->record.outcome = "failed";
    c->record.cause = "t304";
}

static void inform_master(struct ho_change *c, enum ho_group group)
{
    c->record.report_ms = now_ms(c);
    ho_user_plane_settle(c->rrc->user_plane);
    ho_groups_suspend(c->rrc->user_plane, group);
    send_up(c, group == HO_SCG ? HO_CHANGE_ON_SCG_INFORMATION : HO_CHANGE_ON_MCG_INFORMATION,
            ho_report_bytes(ho_pcell(c->rrc)->carrier));
}

static void suspend_scg(void *self)
{
    struct ho_change *c = self;

    c->record.outcome = "failed";
    if (ho_pscell(c->rrc))
        ho_groups_blame(c->rrc->user_plane, c->record.attempt);
    leave_source(c, "scg_failure");
    ho_l3_forget(c->rrc, ho_track_cell(c->rrc->phy, c->source)); /* or it would be added again */
    inform_master(c, HO_SCG);
}

static void give_up_scg(void *self)
{
    struct ho_change *c = self;

    c->record.decision_ms = c->record.complete_ms = now_ms(c);
    ho_user_plane_settle(c->rrc->user_plane);
    ho_groups_release_scg(c->rrc->user_plane);
}

/* The information has the UE's measurements, from which the master will choose. */
static void suspend_mcg(void *self)
{
    struct ho_change *c = self;

    c->target = ho_best_measured_pcell(c->rrc);
    if (c->target)
        ho_pin_cell(c->rrc->phy, c->target);
    inform_master(c, HO_MCG);
}

static void order_handover(void *self)
{
    struct ho_change *c = self;

    c->record.decision_ms = now_ms(c);
    if (c->target)
        ho_handover_order(c->rrc, c->target, NULL);
}

static void end_recovery(void *self)
{
    struct ho_change *c = self;

    receive_command(c);
    succeed(c);
}

static void cancel(void *self)
{
    struct ho_change *c = self;

    if (!strcmp(c->record.cause, "end"))
        c->record.outcome = "unfinished";
    else
        c->record.outcome =
            c->variant == HO_MCG_RECOVERY && strcmp(c->record.cause, "departure") != 0
                ? "failed"
                : "cancelled";
}

static void drop_candidate(void *self)
{
    struct ho_change *c = self;

    note(c, "scg_candidate_release", c->record.cause);
}

/* clang-format off */
#define SCELL       HO_BIT(HO_SCELL_CHANGE)
#define PSCELL      HO_BIT(HO_PSCELL_CHANGE)
#define CONDITIONAL HO_BIT(HO_CONDITIONAL_CHANGE)
#define RELEASE     HO_BIT(HO_SCG_RELEASE)
#define KEEP        HO_BIT(HO_SCG_KEEP)
#define FAILURE     HO_BIT(HO_SCG_FAILURE)
#define RECOVERY    HO_BIT(HO_MCG_RECOVERY)
#define DECIDED     (SCELL | PSCELL | CONDITIONAL | RELEASE)
#define NEW_PSCELL  (PSCELL | CONDITIONAL)
#define ACCESS      (NEW_PSCELL | KEEP)

#define IN(state)   HO_BIT(HO_CHANGE_##state)
#define ON(event)   HO_CHANGE_ON_##event
#define TO(state)   HO_CHANGE_##state
#define PREPARING   (IN(REQUESTED) | IN(ANSWERED) | IN(COMMANDED))
#define ACCESSING   (IN(EXECUTING) | IN(ACCESSED) | IN(CONFIRMED))
#define UNDER_WAY   (PREPARING | ACCESSING | IN(WAITING))

static const struct ho_edge edges[] = {
    { DECIDED,     IN(NEW),        ON(DECISION),        TO(REQUESTED), request },
    { DECIDED,     IN(REQUESTED),  ON(REQUEST),         TO(ANSWERED),  admit },
    { DECIDED & ~RELEASE, IN(ANSWERED), ON(REJECT),     TO(DONE),      reject },
    { DECIDED,     IN(ANSWERED),   ON(ACKNOWLEDGE),     TO(COMMANDED), command },

    { SCELL,       IN(COMMANDED),  ON(COMMAND),         TO(EXECUTING), leave_scell },
    { SCELL,       IN(EXECUTING),  ON(READY),           TO(DONE),      join_scell },
    { RELEASE,     IN(COMMANDED),  ON(COMMAND),         TO(DONE),      release_scg },

    { PSCELL,      IN(COMMANDED),  ON(COMMAND),         TO(EXECUTING), execute_command },
    { CONDITIONAL, IN(COMMANDED),  ON(COMMAND),         TO(PREPARED),  receive_command },
    { CONDITIONAL, IN(PREPARED),   ON(CONDITION),       TO(EXECUTING), execute },
    { KEEP,        IN(NEW),        ON(PCELL_LEFT),      TO(WAITING),   await_handover },
    { PSCELL,      IN(ANSWERED) | IN(COMMANDED), ON(PCELL_LEFT), TO(WAITING), await_handover },
    { ACCESS,      ACCESSING,      ON(PCELL_LEFT),      TO(WAITING),   await_handover },
    { ACCESS,      IN(WAITING),    ON(PCELL_JOINED),    TO(CONFIRMED), start_access },

    { NEW_PSCELL,  IN(EXECUTING),  ON(READY),           TO(EXECUTING), access_and_complete },
    { NEW_PSCELL,  IN(EXECUTING),  ON(PREAMBLE),        TO(EXECUTING), respond },
    { NEW_PSCELL,  IN(EXECUTING),  ON(RECONFIGURED),    TO(EXECUTING), tell_secondary_node },
    { NEW_PSCELL,  IN(EXECUTING),  ON(RESPONSE),        TO(ACCESSED),  await_confirmation },
    { NEW_PSCELL,  IN(EXECUTING),  ON(CONFIRMATION),    TO(CONFIRMED), NULL },
    { NEW_PSCELL,  IN(ACCESSED),   ON(RECONFIGURED),    TO(ACCESSED),  tell_secondary_node },
    { NEW_PSCELL,  IN(ACCESSED),   ON(CONFIRMATION),    TO(DONE),      join_pscell },
    { ACCESS,      IN(CONFIRMED),  ON(READY),           TO(CONFIRMED), start_random_access },
    { ACCESS,      IN(CONFIRMED),  ON(PREAMBLE),        TO(CONFIRMED), respond },
    { ACCESS,      IN(CONFIRMED),  ON(RESPONSE),        TO(DONE),      join_pscell },
    { ACCESS,      IN(EXECUTING) | IN(CONFIRMED), ON(T304), TO(DONE),  fail_access },

    { FAILURE,     IN(NEW),        ON(SCG_FAILURE),     TO(REPORTING), suspend_scg },
    { FAILURE,     IN(REPORTING),  ON(SCG_INFORMATION), TO(DONE),      give_up_scg },
    { FAILURE,     IN(REPORTING),  ON(CANCEL),          TO(DONE),      NULL },
    { RECOVERY,    IN(NEW),        ON(MCG_FAILURE),     TO(REPORTING), suspend_mcg },
    { RECOVERY,    IN(REPORTING),  ON(MCG_INFORMATION), TO(WAITING),   order_handover },
    { RECOVERY,    IN(REPORTING) | IN(WAITING), ON(PCELL_LEFT), TO(DONE), end_recovery },
    { RECOVERY,    IN(REPORTING) | IN(WAITING), ON(CANCEL),     TO(DONE), cancel },

    { CONDITIONAL, PREPARING | IN(PREPARED), ON(CANCEL), TO(DONE),     drop_candidate },
    { DECIDED | KEEP, UNDER_WAY,   ON(CANCEL),          TO(DONE),      cancel },
};
/* clang-format on */

const struct ho_machine ho_secondary_machine = {
    "secondary",
    "scell_change|scg_change|conditional_scg_change|scg_release|scg_keep|scg_failure|mcg_recovery",
    state_names,
    event_names,
    edges,
    HO_COUNT(edges),
};

/* A change's life. */

static const char *kind_of(const struct ho_secondary_cell *secondary, const struct ho_cell *target)
{
    static const char *const kinds[][3] = { { "scg_release", "scg_add", "scg_change" },
                                            { "scell_release", "scell_add", "scell_change" } };

    return kinds[secondary->carrier != NULL]
                [target ? 1 + (secondary->serving.link.cell != NULL) : 0];
}

static struct ho_secondary_change_record new_record(const struct ho_secondary_cell *secondary,
                                                    const struct ho_cell *target,
                                                    struct ho_motive motive)
{
    const struct ho_report *report = motive.report;

    return (struct ho_secondary_change_record){
        .ue = secondary->rrc->ue->object.id,
        .kind = kind_of(secondary, target),
        .source = ho_cell_id(secondary->serving.link.cell),
        .target = ho_cell_id(target),
        .pcell = ho_cell_id(ho_pcell(secondary->rrc)),
        .event = report ? ho_event_name(report->event) : motive.event,
        .entered_ms = report ? ho_to_ms(ho_report_entered(report, ho_cell_id(target))) : NAN,
        .report_ms = report ? ho_to_ms(report->sent) : NAN,
        .decision_ms = NAN,
        .command_ms = NAN,
        .trigger_ms = NAN,
        .execute_ms = NAN,
        .complete_ms = NAN,
        .execution_ms = NAN,
        .attempt = ++secondary->rrc->ran->attempts,
    };
}

static void publish(struct ho_ran *ran, const struct ho_secondary_change_record *record)
{
    ho_publish(ho_outlet(&ran->sim->bus, &ho_secondary_change_topic), record);
    ho_policy_tell_secondary_change(ran, record);
}

void ho_change_publish_at_once(const struct ho_secondary_cell *secondary,
                               const struct ho_cell *target, const char *event)
{
    struct ho_secondary_change_record record =
        new_record(secondary, target, (struct ho_motive){ .event = event });

    record.decision_ms = record.execute_ms = record.complete_ms =
        ho_to_ms(ho_rrc_now(secondary->rrc));
    record.outcome = "success";
    publish(secondary->rrc->ran, &record);
}

static void expire_t304(struct ho_timer *timer)
{
    struct ho_change *c = HO_OWNER(timer, struct ho_change, t304);
    struct ho_rrc *rrc = c->rrc;
    struct ho_cell *target = c->target;

    ho_change_step(c, HO_CHANGE_ON_T304);
    ho_scg_fail(rrc, target, "t304");
}

struct ho_change *ho_change_new(struct ho_secondary_cell *secondary, enum ho_change_variant variant,
                                struct ho_cell *target, struct ho_motive motive)
{
    struct ho_rrc *rrc = secondary->rrc;
    struct ho_change *c = rrc->ran->spare_changes, **last = &rrc->secondaries->changes;

    if (!c)
        c = ho_alloc(&rrc->ran->sim->scope, sizeof *c);
    rrc->ran->spare_changes = c->next;
    *c = (struct ho_change){ .rrc = rrc,
                             .secondary = secondary,
                             .source = secondary->serving.link.cell,
                             .target = target,
                             .variant = variant,
                             .message.transit.timer.fire = deliver,
                             .t304.fire = expire_t304,
                             .record = new_record(secondary, target, motive) };
    c->record.conditional = variant == HO_CONDITIONAL_CHANGE;
    if (variant >= HO_SCG_KEEP)
        c->record.kind =
            (const char *[]){ "scg_keep", "scg_failure", "mcg_recovery" }[variant - HO_SCG_KEEP];
    if (target && !secondary->carrier) {
        ho_pin_cell(rrc->phy, target);
        ho_track_cell(rrc->phy, target);
    }
    while (*last)
        last = &(*last)->next;
    return *last = c;
}

static void retire(struct ho_change *c)
{
    struct ho_rrc *rrc = c->rrc;
    struct ho_change **place = &rrc->secondaries->changes;
    struct ho_secondary_change_record record = c->record;

    while (*place != c)
        place = &(*place)->next;
    *place = c->next;
    withdraw(c);
    if (c->reserved)
        ho_release_place(rrc->ran, c->target);
    if (c->target && !c->secondary->carrier)
        ho_unpin_cell(rrc->phy, c->target);
    record.source = ho_cell_id(c->source);
    record.target = ho_cell_id(c->target);
    record.execution_ms = ho_to_ms(ho_ms(record.complete_ms - record.execute_ms));
    c->next = rrc->ran->spare_changes;
    rrc->ran->spare_changes = c;
    if (record.outcome)
        publish(rrc->ran, &record);
}

void ho_change_step(struct ho_change *c, enum ho_change_event event)
{
    enum {
        UNTRACED = HO_BIT(ON(PCELL_LEFT)) | HO_BIT(ON(PCELL_JOINED)) | HO_BIT(ON(CANCEL)),
        BETWEEN_NODES = HO_BIT(ON(REQUEST)) | HO_BIT(ON(ACKNOWLEDGE)),
    };
    const struct ho_edge *edge =
        ho_machine_edge(&ho_secondary_machine, c->variant, c->state, event);
    struct ho_rrc *rrc = c->rrc;
    const char *reason = c->with_handover ? "handover" : "scg_change";

    if (!(HO_BIT(event) & (c->variant == HO_SCELL_CHANGE ? UNTRACED | BETWEEN_NODES : UNTRACED)))
        note(c, event_names[event], c->record.cause ? c->record.cause : c->record.kind);
    c->state = edge->next;
    if (edge->act)
        edge->act(c);
    if (edge->next == HO_CHANGE_DONE)
        retire(c);
    if (edge->act == join_pscell)
        ho_restore_scells(rrc, reason);
    if (event == HO_CHANGE_ON_CANCEL) /* whatever cancels it has not finished */
        return;
    ho_rules_review(rrc);
    ho_gaps_review(rrc);
}
