/* One attempt, from its decision to its outcome (TS 38.300, 9.2.3). The table at the end is the
 * whole procedure; the actions above it only send messages, run timers and keep the record. */
#include "models/distribution/distribution.h"
#include "models/network/ue.h"
#include "models/rrc/attempt.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/speed_scaling.h"

static const char *const state_names[] = {
    [HO_NEW] = "new",
    [HO_REQUESTED] = "requested",
    [HO_ANSWERED] = "answered",
    [HO_COMMANDED] = "commanded",
    [HO_PREPARED] = "prepared",
    [HO_ORDERED] = "ordered",
    [HO_DUAL] = "dual",
    [HO_EXECUTING] = "executing",
    [HO_SWITCHING] = "switching",
    [HO_RECOVERING] = "recovering",
    [HO_DONE] = "done",
};

static const char *const event_names[] = {
    [HO_ON_REQUEST] = "handover_request",
    [HO_ON_ACKNOWLEDGE] = "handover_acknowledge",
    [HO_ON_REJECT] = "handover_reject",
    [HO_ON_COMMAND] = "handover_command",
    [HO_ON_CELL_SWITCH] = "cell_switch_command",
    [HO_ON_PREAMBLE] = "preamble",
    [HO_ON_RESPONSE] = "random_access_response",
    [HO_ON_GRANT] = "uplink_grant",
    [HO_ON_COMPLETE] = "handover_complete",
    [HO_ON_PATH_SWITCH] = "path_switch_request",
    [HO_ON_PATH_SWITCHED] = "path_switch_acknowledge",
    [HO_ON_RELEASE] = "context_release",
    [HO_ON_DECISION] = "decision",
    [HO_ON_CONDITION] = "condition_met",
    [HO_ON_SELECTED] = "candidate_selected",
    [HO_ON_KEPT] = "candidate_kept",
    [HO_ON_RLC_FAILURE] = "rlc_failure",
    [HO_ON_T304] = "t304_expiry",
    [HO_ON_REPLACED] = "replaced",
    [HO_ON_OTHER_EXECUTES] = "other_executes",
    [HO_ON_OTHER_COMPLETES] = "other_completes",
    [HO_ON_SOURCE_FAILS] = "source_fails",
    [HO_ON_REESTABLISH] = "reestablish",
    [HO_ON_RECOVERED] = "recovered",
    [HO_ON_DEPARTURE] = "departure",
    [HO_ON_END] = "end",
};

static const struct ho_handover *settings(const struct ho_attempt *a)
{
    return a->ue->world->handover;
}

static ho_time now(const struct ho_attempt *a)
{
    return ho_now(a->ue->world);
}

static ho_time draw(struct ho_attempt *a, const struct ho_delay *delay)
{
    return ho_delay_draw(a->ue->world->sim, delay, &a->ue->handovers.rng);
}

static void release_target(struct ho_attempt *a)
{
    a->target->admitted -= a->reserved;
    a->reserved = false;
}

static void stand_down(struct ho_attempt *a)
{
    ho_timer_stop(&a->courier);
    ho_attempt_stop_t304(a);
    release_target(a);
}

static void publish(void *self)
{
    struct ho_attempt *a = self;

    a->record.ue = a->ue->object.id;
    a->record.source = a->source->object.id;
    a->record.target = a->target->object.id;
    ho_publish(a->ue->world->outlets.handover, &a->record);
    ho_controller_outcome(a->ue->world, &a->record);
}

static void settle(struct ho_attempt *a, const char *outcome, const char *cause)
{
    stand_down(a);
    a->record.outcome = outcome;
    a->record.cause = cause;
}

/* Preparation. */

static void request(void *self)
{
    struct ho_attempt *a = self;

    if (!ho_kind_has_candidates(a->kind)) /* a candidate is an attempt once it is chosen */
        ho_vicinity_mark(a->ue);
    ho_plan_preparation(a);
    ho_attempt_send(a, HO_ON_REQUEST, a->delays[0]);
}

static void admit(void *self)
{
    struct ho_attempt *a = self;

    a->reserved = !a->target->off && ho_cell_has_room(a->target);
    a->target->admitted += a->reserved;
    if (!a->reserved)
        a->record.cause = a->target->off ? "cell_off" : "admission";
    ho_attempt_send(a, a->reserved ? HO_ON_ACKNOWLEDGE : HO_ON_REJECT, a->delays[1]);
}

static void command(void *self)
{
    ho_attempt_send(self, HO_ON_COMMAND, ((struct ho_attempt *)self)->delays[2]);
}

static void record_source(struct ho_attempt *a)
{
    a->record.t310_running = ho_timer_running(&a->ue->monitor.t310);
    a->record.source_sinr_db = a->ue->link.sinr_db;
}

static void receive_command(struct ho_attempt *a)
{
    a->record.command_ms = ho_to_ms(now(a));
    if (a->kind != HO_LTM) /* whose command is the cell switch, which may never come */
        record_source(a);
}

static void store_candidate(void *self)
{
    ((struct ho_attempt *)self)->message_lost = false;
    receive_command(self);
    ho_gaps_review(((struct ho_attempt *)self)->ue);
}

static void order_switch(void *self)
{
    ho_attempt_send(self, HO_ON_CELL_SWITCH, draw(self, &settings(self)->cell_switch_ms));
}

/* Execution. */

static void start_access(struct ho_attempt *a)
{
    ho_handover_tell(a->ue, HO_ON_OTHER_EXECUTES);
    ho_plan_execution(a);
    a->started = now(a);
    ho_attempt_start_t304(a);
    ho_attempt_send(a, a->kind == HO_RACHLESS || a->kind == HO_LTM ? HO_ON_GRANT : HO_ON_PREAMBLE,
                    a->delays[0]);
}

static void leave_source(void *self)
{
    struct ho_attempt *a = self;
    struct ho_ue *ue = a->ue;

    a->executed = now(a);
    a->record.execute_ms = ho_to_ms(a->executed);
    ho_monitor_suspend(ue);
    if (!ue->link.cell) /* a recovery: the source is long gone */
        return;

    enum ho_forwarding forwarding =
        a->kind == HO_DAPS ? HO_FORWARD_LOSSLESS : settings(a)->forwarding;
    ho_time trip = draw(a, &settings(a)->forward_ms);

    ho_bearer_detach(ue, forwarding, trip, "handover");
    ho_link_leave(ue);
    if (forwarding == HO_FORWARD_TRUE || forwarding == HO_FORWARD_LOSSLESS)
        ho_timer_in(ho_ue_queue(ue), &a->status_transfer, trip);
}

static void execute(void *self)
{
    start_access(self);
    leave_source(self);
}

/* Nothing is left of an early synchronisation, so LTM too needs random access (TS 38.300, 9.2.7).
 */
static void recover(void *self)
{
    ((struct ho_attempt *)self)->kind = HO_BASIC;
    execute(self);
}

static void obey(void *self)
{
    receive_command(self);
    execute(self);
}

static void obey_switch(void *self)
{
    record_source(self);
    execute(self);
}

static void obey_and_stay(void *self)
{
    struct ho_attempt *a = self;

    receive_command(a);
    ho_watches_clear(a->ue);
    ho_monitor_stop_t312(a->ue); /* T310 runs on: TS 38.331, 5.3.5.5.2 */
    start_access(a);
}

static void respond(void *self)
{
    ho_attempt_send(self, HO_ON_RESPONSE, ((struct ho_attempt *)self)->delays[1]);
}

static void confirm(void *self)
{
    struct ho_attempt *a = self;

    if (a->event == HO_ON_RESPONSE)
        ho_attempt_stop_t304(a);
    ho_attempt_send(a, HO_ON_COMPLETE, a->delays[2]);
}

static void leave_and_confirm(void *self)
{
    leave_source(self);
    confirm(self);
}

static void join_target(void *self)
{
    struct ho_attempt *a = self;
    struct ho_ue *ue = a->ue;
    struct ho_handovers *history = &ue->handovers;

    settle(a, "success", NULL);
    ho_link_join(ue, a->target);
    a->epoch = ue->link.epoch;
    a->record.complete_ms = ho_to_ms(now(a));
    a->record.interruption_ms = ho_to_ms(now(a) - a->executed);
    a->record.no_data_ms = ho_to_ms(ue->link.no_data);
    a->record.target_sinr_db = ue->link.sinr_db;
    a->record.previous = ho_cell_id(history->from);
    a->record.stay_ms = history->from ? ho_to_ms(now(a) - history->completed) : NAN;
    if (history->from != a->target)
        ho_speed_count(ue);
    history->from = a->source;
    history->started = a->started;
    history->completed = now(a);
    ho_monitor_resume(ue);
    publish(a);
    ho_handover_tell(ue, HO_ON_OTHER_COMPLETES);
    ho_attempt_send(a, HO_ON_PATH_SWITCH, draw(a, &settings(a)->path_switch_ms));
}

static void switch_path(void *self)
{
    struct ho_attempt *a = self;

    if (a->epoch == a->ue->link.epoch)
        ho_bearer_switch_path(a->ue);
    ho_attempt_send(a, HO_ON_PATH_SWITCHED, draw(a, &settings(a)->path_switch_ms));
}

static void release_source(void *self)
{
    ho_attempt_send(self, HO_ON_RELEASE, draw(self, &settings(self)->forward_ms));
}

/* The other outcomes. */

static void reject(void *self)
{
    settle(self, "rejected", ((struct ho_attempt *)self)->record.cause);
    publish(self);
}

/* The UE still has the configuration of a candidate that it failed to reach, and may recover on it
 * (TS 38.331, 5.3.7.3). That would be another attempt, which takes over the place in the target. */
static void keep_candidate(struct ho_attempt *a)
{
    if (!ho_kind_has_candidates(a->kind) || !settings(a)->recovery)
        return;

    struct ho_attempt *kept = ho_attempt_new(a->ue, a->target, a->kind);

    kept->source = a->source;
    kept->reserved = a->reserved;
    a->reserved = false;
    kept->record.event = a->record.event;
    kept->record.decision_ms = a->record.decision_ms;
    kept->record.command_ms = a->record.command_ms;
    ho_attempt_step(kept, HO_ON_KEPT);
}

static void fail_access(void *self)
{
    struct ho_attempt *a = self;

    keep_candidate(a);
    settle(a, "failed", "t304");
    if (settings(a)->kind == HO_LTM && a->kind != HO_LTM) /* LTM recovers only its own switches */
        ho_handover_tell(a->ue, HO_ON_REESTABLISH);
    ho_monitor_access_failed(a->ue, a->source, a->target, "t304", a->executed);
}

static void fail_completion(void *self)
{
    struct ho_attempt *a = self;

    settle(a, "failed", "rlc");
    if (settings(a)->kind == HO_CONDITIONAL) /* random access succeeded, which ends candidates */
        ho_handover_tell(a->ue, HO_ON_REESTABLISH);
    ho_monitor_access_failed(a->ue, a->source, a->target, "rlc", a->executed);
}

static void fall_back(void *self)
{
    struct ho_attempt *a = self;

    settle(a, "failed", "t304");
    publish(a);
    ho_monitor_fell_back(a->ue, a->target);
}

static void fail_with_source(void *self)
{
    struct ho_attempt *a = self;

    keep_candidate(a);
    settle(a, "failed", a->ue->monitor.expired);
    publish(a);
}

static void publish_recovered(void *self)
{
    struct ho_attempt *a = self;

    a->record.interruption_ms = ho_to_ms(now(a) - a->executed);
    a->record.no_data_ms = ho_to_ms(a->ue->link.no_data);
    publish(a);
}

static void cut_short(void *self)
{
    struct ho_attempt *a = self;

    settle(a, a->event == HO_ON_END ? "unfinished" : "cancelled", event_names[a->event]);
    publish(a);
}

static void drop_candidate(void *self)
{
    struct ho_attempt *a = self;

    stand_down(a);
    ho_watches_forget_candidate(a->ue, a->target);
    ho_gaps_review(a->ue);
    if (a->event != HO_ON_END)
        ho_attempt_note(a, "candidate_release", event_names[a->event]);
}

/* LTM's candidates outlive a switch, and are then the new cell's. */
static void change_source(void *self)
{
    struct ho_attempt *a = self;

    a->unconditional = false; /* the policy wanted it in place of the old cell */
    if (a->ue->link.cell == a->target)
        ho_attempt_step(a, HO_ON_REPLACED);
    else
        a->source = a->ue->link.cell;
}

/* clang-format off */
#define BASIC       (HO_BIT(HO_BASIC) | HO_BIT(HO_RACHLESS))
#define DAPS        HO_BIT(HO_DAPS)
#define CONDITIONAL HO_BIT(HO_CONDITIONAL)
#define LTM         HO_BIT(HO_LTM)
#define CANDIDATE   (CONDITIONAL | LTM)
#define ALL         (BASIC | DAPS | CANDIDATE)

#define IN(state)   HO_BIT(HO_##state)
#define PREPARING   (IN(REQUESTED) | IN(ANSWERED) | IN(COMMANDED))
#define UNUSED      (PREPARING | IN(PREPARED))
#define UNDER_WAY   (PREPARING | IN(ORDERED) | IN(DUAL) | IN(EXECUTING))

static const struct ho_edge edges[] = {
    { ALL,         IN(NEW),        HO_ON_DECISION,        HO_REQUESTED,  request },
    { CANDIDATE,   IN(NEW),        HO_ON_KEPT,            HO_PREPARED,   NULL },
    { ALL,         IN(REQUESTED),  HO_ON_REQUEST,         HO_ANSWERED,   admit },
    { ALL,         IN(ANSWERED),   HO_ON_REJECT,          HO_DONE,       reject },
    { ALL,         IN(ANSWERED),   HO_ON_ACKNOWLEDGE,     HO_COMMANDED,  command },

    { BASIC,       IN(COMMANDED),  HO_ON_COMMAND,         HO_EXECUTING,  obey },
    { DAPS,        IN(COMMANDED),  HO_ON_COMMAND,         HO_DUAL,       obey_and_stay },
    { CANDIDATE,   IN(COMMANDED),  HO_ON_COMMAND,         HO_PREPARED,   store_candidate },
    { CONDITIONAL, IN(PREPARED),   HO_ON_CONDITION,       HO_EXECUTING,  execute },
    { CANDIDATE,   IN(PREPARED),   HO_ON_SELECTED,        HO_EXECUTING,  recover },
    { LTM,         IN(PREPARED),   HO_ON_CONDITION,       HO_ORDERED,    order_switch },
    { LTM,         IN(ORDERED),    HO_ON_CELL_SWITCH,     HO_EXECUTING,  obey_switch },

    { DAPS,        IN(DUAL),       HO_ON_PREAMBLE,        HO_DUAL,       respond },
    { DAPS,        IN(DUAL),       HO_ON_RESPONSE,        HO_EXECUTING,  leave_and_confirm },
    { DAPS,        IN(DUAL),       HO_ON_SOURCE_FAILS,    HO_EXECUTING,  leave_source },
    { DAPS,        IN(DUAL),       HO_ON_T304,            HO_DONE,       fall_back },

    { ALL,         IN(EXECUTING),  HO_ON_PREAMBLE,        HO_EXECUTING,  respond },
    { ALL,         IN(EXECUTING),  HO_ON_RESPONSE,        HO_EXECUTING,  confirm },
    { ALL,         IN(EXECUTING),  HO_ON_GRANT,           HO_EXECUTING,  confirm },
    { ALL,         IN(EXECUTING),  HO_ON_COMPLETE,        HO_SWITCHING,  join_target },
    { ALL,         IN(EXECUTING),  HO_ON_T304,            HO_RECOVERING, fail_access },
    { ALL,         IN(EXECUTING),  HO_ON_RLC_FAILURE,     HO_RECOVERING, fail_completion },
    { ALL,         IN(RECOVERING), HO_ON_RECOVERED,       HO_DONE,       publish_recovered },

    { ALL,         IN(SWITCHING),  HO_ON_PATH_SWITCH,     HO_SWITCHING,  switch_path },
    { ALL,         IN(SWITCHING),  HO_ON_PATH_SWITCHED,   HO_SWITCHING,  release_source },
    { ALL,         IN(SWITCHING),  HO_ON_RELEASE,         HO_DONE,       NULL },

    { CANDIDATE,   PREPARING,      HO_ON_SOURCE_FAILS,    HO_DONE,       drop_candidate },
    { CANDIDATE,   PREPARING,      HO_ON_OTHER_EXECUTES,  HO_DONE,       drop_candidate },
    { CANDIDATE,   UNUSED,         HO_ON_REPLACED,        HO_DONE,       drop_candidate },
    { CANDIDATE,   IN(PREPARED),   HO_ON_REESTABLISH,     HO_DONE,       drop_candidate },
    { CONDITIONAL, IN(PREPARED),   HO_ON_OTHER_COMPLETES, HO_DONE,       drop_candidate },
    { LTM,         IN(PREPARED),   HO_ON_OTHER_COMPLETES, HO_PREPARED,   change_source },
    { ALL,         PREPARING | IN(ORDERED), HO_ON_SOURCE_FAILS, HO_DONE, fail_with_source },

    { CANDIDATE,   UNUSED,         HO_ON_DEPARTURE,       HO_DONE,       drop_candidate },
    { ALL,         UNDER_WAY,      HO_ON_DEPARTURE,       HO_DONE,       cut_short },
    { ALL,         IN(RECOVERING), HO_ON_DEPARTURE,       HO_DONE,       publish },
    { ALL,         IN(SWITCHING),  HO_ON_DEPARTURE,       HO_DONE,       NULL },
    { CANDIDATE,   UNUSED,         HO_ON_END,             HO_DONE,       drop_candidate },
    { ALL,         UNDER_WAY,      HO_ON_END,             HO_DONE,       cut_short },
    { ALL,         IN(RECOVERING), HO_ON_END,             HO_DONE,       publish },
    { ALL,         IN(SWITCHING),  HO_ON_END,             HO_DONE,       NULL },
};
/* clang-format on */

const struct ho_machine ho_handover_machine = {
    "handover", HO_KINDS, state_names, event_names, edges, HO_COUNT(edges),
};
