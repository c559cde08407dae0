/* One attempt, from its decision to its outcome (TS 38.300, 9.2.3). The table at the end is the
 * whole procedure; the actions above it only send messages, run timers and keep the record. */
#include "models/distribution/distribution.h"
#include "models/rrc/admission.h"
#include "models/rrc/attempt.h"
#include "models/rrc/policy_host.h"
#include "models/rrc/secondary_change.h"
#include "models/rrc/speed_scaling.h"
#include "models/traffic/vicinity.h"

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
    [HO_ON_DUAL_RESPONSE] = "random_access_response",
    [HO_ON_READY] = "ready",
    [HO_ON_GRANT] = "uplink_grant",
    [HO_ON_COMPLETE] = "handover_complete",
    [HO_ON_PATH_SWITCH] = "path_switch_request",
    [HO_ON_PATH_SWITCHED] = "path_switch_acknowledge",
    [HO_ON_RELEASE] = "context_release",
    [HO_ON_DECISION] = "decision",
    [HO_ON_CONDITION] = "condition_met",
    [HO_ON_L1_REPORT] = "condition_met",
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
    return a->rrc->ran->handover;
}

static ho_time now(const struct ho_attempt *a)
{
    return ho_rrc_now(a->rrc);
}

static ho_time draw(struct ho_attempt *a, const struct ho_delay *delay)
{
    return ho_delay_draw(a->rrc->ran->sim, delay, &a->rrc->handovers.rng);
}

static void release_target(struct ho_attempt *a)
{
    if (a->reserved && ho_kind_has_candidates(a->rrc->handovers.kind))
        a->rrc->handovers.reserved += now(a) - a->reserved_at;
    if (a->reserved)
        ho_release_place(a->rrc->ran, a->target);
    a->reserved = false;
}

static void release_resources(struct ho_attempt *a)
{
    ho_message_withdraw(&a->message);
    ho_attempt_stop_t304(a);
    release_target(a);
}

static void publish(void *self)
{
    struct ho_attempt *a = self;

    a->record.ue = a->rrc->ue->object.id;
    a->record.source = a->source->object.id;
    a->record.target = ho_cell_id(a->target);
    ho_publish(a->rrc->ran->outlets.handover, &a->record);
    ho_policy_tell_outcome(a->rrc->ran, &a->record);
}

static void set_outcome(struct ho_attempt *a, const char *outcome, const char *cause)
{
    release_resources(a);
    a->record.outcome = outcome;
    a->record.cause = cause;
}

/* Preparation. */

static void request(void *self)
{
    struct ho_attempt *a = self;

    if (!ho_kind_has_candidates(a->kind)) /* a candidate is an attempt once it is chosen */
        ho_vicinity_mark(a->rrc->user_plane);
    ho_plan_preparation(a);
    ho_attempt_send(a, HO_ON_REQUEST, a->delays[0]);
}

static void admit(void *self)
{
    struct ho_attempt *a = self;

    a->reserved = !a->target->off && ho_cell_has_room(a->rrc->ran, a->target);
    a->reserved_at = now(a);
    if (a->reserved)
        ho_reserve_place(a->rrc->ran, a->target);
    else
        a->record.cause = a->target->off ? "cell_off" : "admission";
    ho_attempt_send(a, a->reserved ? HO_ON_ACKNOWLEDGE : HO_ON_REJECT, a->delays[1]);
}

static void command(void *self)
{
    struct ho_attempt *a = self;

    if (a->air_command)
        ho_attempt_signal(a, HO_ON_COMMAND);
    else
        ho_attempt_send(a, HO_ON_COMMAND, a->delays[2]);
}

static void record_source(struct ho_attempt *a)
{
    a->record.t310_running = ho_timer_running(&a->rrc->rlf.t310);
    a->record.source_sinr_db = ho_pcell_link(a->rrc)->sinr_db;
}

static void receive_command(struct ho_attempt *a)
{
    a->record.command_ms = ho_to_ms(now(a));
    if (a->kind != HO_LTM) /* whose command is the cell switch, which may never come */
        record_source(a);
}

static void store_candidate(void *self)
{
    ((struct ho_attempt *)self)->message.lost = false;
    receive_command(self);
    ho_gaps_review(((struct ho_attempt *)self)->rrc);
}

static void order_switch(void *self)
{
    ho_attempt_send(self, HO_ON_CELL_SWITCH, draw(self, &settings(self)->cell_switch_ms));
}

/* Execution. */

static void start_access(struct ho_attempt *a)
{
    ho_handover_tell(a->rrc, HO_ON_OTHER_EXECUTES);
    ho_plan_execution(a);
    a->started = now(a);
    ho_attempt_start_t304(a);
    if (a->rachless)
        ho_attempt_send(a, HO_ON_GRANT, a->delays[0]);
    else
        ho_attempt_send(a, a->air_execution ? HO_ON_READY : HO_ON_PREAMBLE, a->delays[0]);
}

static void start_random_access(void *self)
{
    struct ho_attempt *a = self;

    ho_random_access_start(ho_plane_open_target(a->rrc->user_plane, a->target),
                           HO_ACCESS_FOR_HANDOVER);
}

static void leave_source(void *self)
{
    struct ho_attempt *a = self;
    struct ho_rrc *rrc = a->rrc;

    a->executed = now(a);
    a->record.execute_ms = ho_to_ms(a->executed);
    ho_attempt_locate(a);
    ho_secondaries_suspend(rrc, "handover");
    ho_rlf_suspend(rrc, a->target);
    if (!ho_pcell(rrc)) /* a recovery: the source is long gone */
        return;

    enum ho_forwarding forwarding =
        a->kind == HO_DAPS ? HO_FORWARD_LOSSLESS : settings(a)->forwarding;
    ho_time trip = draw(a, &settings(a)->forward_ms);

    ho_plane_detach(rrc->user_plane,
                    &(struct ho_departure){
                        forwarding, "handover", trip, a->record.attempt,
                        .late = a->kind == HO_CONDITIONAL && !settings(a)->early_forwarding,
                        .keeps_source = a->event == HO_ON_COMPLETE,
                        .keeps_rlc_for = a->kind == HO_LTM && a->source->site == a->target->site
                                             ? a->target
                                             : NULL });
    ho_rrc_leave(rrc);
    if (forwarding == HO_FORWARD_TRUE || forwarding == HO_FORWARD_LOSSLESS)
        ho_timer_in(ho_rrc_queue(rrc), &a->status_transfer, trip);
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

static void execute_command(void *self)
{
    receive_command(self);
    execute(self);
}

static void execute_cell_switch(void *self)
{
    record_source(self);
    execute(self);
}

static void access_beside_source(void *self)
{
    struct ho_attempt *a = self;

    receive_command(a);
    ho_secondaries_suspend(a->rrc, "handover");
    ho_meas_clear(a->rrc);
    ho_rlf_stop_t312(a->rrc); /* T310 runs on: TS 38.331, 5.3.5.5.2 */
    start_access(a);
}

static void respond(void *self)
{
    struct ho_attempt *a = self;

    if (!a->air_execution)
        ho_attempt_send(a, HO_ON_RESPONSE, a->delays[1]);
}

static void confirm(void *self)
{
    struct ho_attempt *a = self;

    if (a->event != HO_ON_GRANT && !a->contended)
        ho_attempt_stop_t304(a);
    else if (a->event == HO_ON_GRANT && a->air_execution)
        ho_mac_link_synchronise(ho_plane_open_target(a->rrc->user_plane, a->target), now(a));
    if (a->air_execution)
        ho_attempt_signal(a, HO_ON_COMPLETE);
    else
        ho_attempt_send(a, HO_ON_COMPLETE, a->delays[2]);
}

static void move_uplink_and_confirm(void *self)
{
    confirm(self);
    ho_plane_move_uplink(((struct ho_attempt *)self)->rrc->user_plane);
}

static void leave_and_confirm(void *self)
{
    leave_source(self);
    confirm(self);
}

static void record_success(struct ho_attempt *a)
{
    struct ho_rrc *rrc = a->rrc;
    struct ho_handovers *history = &rrc->handovers;

    a->record.complete_ms = ho_to_ms(now(a));
    a->record.interruption_ms = ho_to_ms(now(a) - a->executed);
    a->record.previous = ho_cell_id(history->from);
    a->record.stay_ms = history->from ? ho_to_ms(now(a) - history->completed) : NAN;
    if (history->from != a->target)
        ho_speed_count(rrc);
    history->from = a->source;
    history->started = a->started;
    history->completed = now(a);
}

static void join_target(void *self)
{
    struct ho_attempt *a = self;
    struct ho_rrc *rrc = a->rrc;

    set_outcome(a, "success", NULL);
    ho_rrc_join(rrc, a->target);
    a->epoch = rrc->epoch;
    a->record.no_data_ms = ho_to_ms(rrc->user_plane->no_data);
    a->record.target_sinr_db = ho_pcell_link(rrc)->sinr_db;
    record_success(a);
    ho_rlf_resume(rrc);
    publish(a);
    ho_handover_tell(rrc, HO_ON_OTHER_COMPLETES);
    ho_attempt_send(a, HO_ON_PATH_SWITCH, draw(a, &settings(a)->path_switch_ms));
}

static void leave_and_join(void *self)
{
    leave_source(self);
    join_target(self);
}

static void switch_path(void *self)
{
    struct ho_attempt *a = self;

    if (a->epoch == a->rrc->epoch)
        ho_plane_switch_path(a->rrc->user_plane);
    ho_attempt_send(a, HO_ON_PATH_SWITCHED, draw(a, &settings(a)->path_switch_ms));
}

static void release_source(void *self)
{
    ho_attempt_send(self, HO_ON_RELEASE, draw(self, &settings(self)->forward_ms));
}

/* After DAPS, the UE lets go of its source only now. */
static void finish_release(void *self)
{
    struct ho_attempt *a = self;
    const struct ho_l2 *l2 = a->rrc->user_plane->l2;

    if (a->epoch == a->rrc->epoch && l2 && l2->other_is_source)
        ho_plane_close_other(a->rrc->user_plane);
}

/* The other outcomes. */

static void reject(void *self)
{
    set_outcome(self, "rejected", ((struct ho_attempt *)self)->record.cause);
    publish(self);
}

/* The UE still has the configuration of a candidate that it failed to reach, and may recover on it
 * (TS 38.331, 5.3.7.3). That would be another attempt, which takes over the place in the target. */
static void keep_candidate(struct ho_attempt *a)
{
    if (!ho_kind_has_candidates(a->kind) || !settings(a)->recovery)
        return;

    struct ho_attempt *kept = ho_attempt_new(a->rrc, a->target, a->kind);

    kept->source = a->source;
    kept->reserved = a->reserved;
    kept->reserved_at = a->reserved_at;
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
    set_outcome(a, "failed", "t304");
    if (a->rrc->handovers.kind == HO_LTM &&
        a->kind != HO_LTM) /* LTM recovers only its own switches */
        ho_handover_tell(a->rrc, HO_ON_REESTABLISH);
    ho_rlf_access_failed(a->rrc, a->source, a->target, "t304", a->executed);
}

static void fail_completion(void *self)
{
    struct ho_attempt *a = self;

    set_outcome(a, "failed", "rlc");
    if (a->rrc->handovers.kind ==
        HO_CONDITIONAL) /* random access succeeded, which ends candidates */
        ho_handover_tell(a->rrc, HO_ON_REESTABLISH);
    ho_rlf_access_failed(a->rrc, a->source, a->target, "rlc", a->executed);
}

static void leave_and_fail(void *self)
{
    leave_source(self);
    fail_completion(self);
}

static void fall_back(void *self)
{
    struct ho_attempt *a = self;

    set_outcome(a, "failed", "t304");
    ho_plane_close_other(a->rrc->user_plane);
    publish(a);
    ho_rlf_fell_back(a->rrc, a->target);
}

static void fail_with_source(void *self)
{
    struct ho_attempt *a = self;

    keep_candidate(a);
    set_outcome(a, "failed", a->rrc->rlf.expired);
    publish(a);
}

static void publish_recovered(void *self)
{
    struct ho_attempt *a = self;

    a->record.interruption_ms = ho_to_ms(now(a) - a->executed);
    if (a->kind != HO_EXTERNAL)
        a->record.no_data_ms = ho_to_ms(a->rrc->user_plane->no_data);
    publish(a);
}

static void abandon(void *self)
{
    struct ho_attempt *a = self;

    set_outcome(a, a->event == HO_ON_END ? "unfinished" : "cancelled", event_names[a->event]);
    publish(a);
}

static void drop_candidate(void *self)
{
    struct ho_attempt *a = self;

    release_resources(a);
    ho_meas_forget_candidate(a->rrc, a->target);
    ho_gaps_review(a->rrc);
    if (a->event != HO_ON_END)
        ho_attempt_note(a, "candidate_release", event_names[a->event]);
}

/* LTM's candidates outlive a switch, and are then the new cell's. */
static void change_source(void *self)
{
    struct ho_attempt *a = self;

    a->unconditional = false; /* the policy wanted it in place of the old cell */
    if (ho_pcell(a->rrc) == a->target)
        ho_attempt_step(a, HO_ON_REPLACED);
    else
        a->source = ho_pcell(a->rrc);
}

/* Another simulator's handovers, of which only these steps are seen. */

static void follow_decision(void *self)
{
    ((struct ho_attempt *)self)->record.t310_running = HO_NO_INTEGER;
}

static void follow_command(void *self)
{
    struct ho_attempt *a = self;

    a->record.command_ms = a->record.execute_ms = ho_to_ms(a->executed = now(a));
    ho_attempt_locate(a);
    a->record.source_sinr_db = ho_pcell_link(a->rrc)->sinr_db;
    a->rrc->ran->external->move(a->rrc, NULL);
}

static void follow_completion(void *self)
{
    struct ho_attempt *a = self;

    set_outcome(a, "success", NULL);
    record_success(a);
    a->rrc->ran->external->move(a->rrc, a->target);
    publish(a);
}

static void follow_failure(void *self)
{
    set_outcome(self, "failed", "t304");
}

/* clang-format off */
#define BASIC       (HO_BIT(HO_BASIC) | HO_BIT(HO_RACHLESS))
#define DAPS        HO_BIT(HO_DAPS)
#define CONDITIONAL HO_BIT(HO_CONDITIONAL)
#define LTM         HO_BIT(HO_LTM)
#define CANDIDATE   (CONDITIONAL | LTM)
#define OWN         (BASIC | DAPS | CANDIDATE)
#define EXTERNAL    HO_BIT(HO_EXTERNAL)
#define ALL         (OWN | EXTERNAL)

#define IN(state)   HO_BIT(HO_##state)
#define PREPARING   HO_IN_PREPARATION
#define UNUSED      (PREPARING | IN(PREPARED))
#define UNDER_WAY   (PREPARING | IN(ORDERED) | IN(DUAL) | IN(EXECUTING))

static const struct ho_edge edges[] = {
    { OWN,         IN(NEW),        HO_ON_DECISION,        HO_REQUESTED,  request },
    { CANDIDATE,   IN(NEW),        HO_ON_KEPT,            HO_PREPARED,   NULL },
    { OWN,         IN(REQUESTED),  HO_ON_REQUEST,         HO_ANSWERED,   admit },
    { OWN,         IN(ANSWERED),   HO_ON_REJECT,          HO_DONE,       reject },
    { OWN,         IN(ANSWERED),   HO_ON_ACKNOWLEDGE,     HO_COMMANDED,  command },

    { BASIC,       IN(COMMANDED),  HO_ON_COMMAND,         HO_EXECUTING,  execute_command },
    { DAPS,        IN(COMMANDED),  HO_ON_COMMAND,         HO_DUAL,       access_beside_source },
    { CANDIDATE,   IN(COMMANDED),  HO_ON_COMMAND,         HO_PREPARED,   store_candidate },
    { CONDITIONAL, IN(PREPARED),   HO_ON_CONDITION,       HO_EXECUTING,  execute },
    { CANDIDATE,   IN(PREPARED),   HO_ON_SELECTED,        HO_EXECUTING,  recover },
    { LTM,         IN(PREPARED),   HO_ON_CONDITION,       HO_EXECUTING,  execute_cell_switch },
    { LTM,         IN(PREPARED),   HO_ON_L1_REPORT,       HO_ORDERED,    order_switch },
    { LTM,         IN(ORDERED),    HO_ON_CELL_SWITCH,     HO_EXECUTING,  execute_cell_switch },

    { DAPS,        IN(DUAL),       HO_ON_PREAMBLE,        HO_DUAL,       respond },
    { DAPS,        IN(DUAL),       HO_ON_RESPONSE,        HO_EXECUTING,  leave_and_confirm },
    { DAPS,        IN(DUAL),       HO_ON_SOURCE_FAILS,    HO_EXECUTING,  leave_source },
    { DAPS,        IN(DUAL),       HO_ON_T304,            HO_DONE,       fall_back },
    { DAPS,        IN(DUAL),       HO_ON_READY,           HO_DUAL,       start_random_access },
    { DAPS,        IN(DUAL),       HO_ON_DUAL_RESPONSE,   HO_DUAL,       move_uplink_and_confirm },
    { DAPS,        IN(DUAL),       HO_ON_COMPLETE,        HO_SWITCHING,  leave_and_join },
    { DAPS,        IN(DUAL),       HO_ON_RLC_FAILURE,     HO_RECOVERING, leave_and_fail },

    { OWN,         IN(EXECUTING),  HO_ON_READY,           HO_EXECUTING,  start_random_access },
    { OWN,         IN(EXECUTING),  HO_ON_PREAMBLE,        HO_EXECUTING,  respond },
    { OWN,         IN(EXECUTING),  HO_ON_RESPONSE,        HO_EXECUTING,  confirm },
    { OWN,         IN(EXECUTING),  HO_ON_GRANT,           HO_EXECUTING,  confirm },
    { OWN,         IN(EXECUTING),  HO_ON_COMPLETE,        HO_SWITCHING,  join_target },
    { OWN,         IN(EXECUTING),  HO_ON_T304,            HO_RECOVERING, fail_access },
    { OWN,         IN(EXECUTING),  HO_ON_RLC_FAILURE,     HO_RECOVERING, fail_completion },
    { ALL,         IN(RECOVERING), HO_ON_RECOVERED,       HO_DONE,       publish_recovered },

    { OWN,         IN(SWITCHING),  HO_ON_PATH_SWITCH,     HO_SWITCHING,  switch_path },
    { OWN,         IN(SWITCHING),  HO_ON_PATH_SWITCHED,   HO_SWITCHING,  release_source },
    { OWN,         IN(SWITCHING),  HO_ON_RELEASE,         HO_DONE,       finish_release },

    { EXTERNAL,    IN(NEW),        HO_ON_DECISION,        HO_COMMANDED,  follow_decision },
    { EXTERNAL,    IN(COMMANDED),  HO_ON_REJECT,          HO_DONE,       reject },
    { EXTERNAL,    IN(COMMANDED),  HO_ON_COMMAND,         HO_EXECUTING,  follow_command },
    { EXTERNAL,    IN(EXECUTING),  HO_ON_COMPLETE,        HO_DONE,       follow_completion },
    { EXTERNAL,    IN(EXECUTING),  HO_ON_T304,            HO_RECOVERING, follow_failure },

    { CANDIDATE,   PREPARING,      HO_ON_SOURCE_FAILS,    HO_DONE,       drop_candidate },
    { CANDIDATE,   PREPARING,      HO_ON_OTHER_EXECUTES,  HO_DONE,       drop_candidate },
    { CANDIDATE,   UNUSED,         HO_ON_REPLACED,        HO_DONE,       drop_candidate },
    { CANDIDATE,   IN(PREPARED),   HO_ON_REESTABLISH,     HO_DONE,       drop_candidate },
    { CONDITIONAL, IN(PREPARED),   HO_ON_OTHER_COMPLETES, HO_DONE,       drop_candidate },
    { LTM,         IN(PREPARED),   HO_ON_OTHER_COMPLETES, HO_PREPARED,   change_source },
    { ALL,         PREPARING | IN(ORDERED), HO_ON_SOURCE_FAILS, HO_DONE, fail_with_source },

    { CANDIDATE,   UNUSED,         HO_ON_DEPARTURE,       HO_DONE,       drop_candidate },
    { ALL,         UNDER_WAY,      HO_ON_DEPARTURE,       HO_DONE,       abandon },
    { ALL,         IN(RECOVERING), HO_ON_DEPARTURE,       HO_DONE,       publish },
    { OWN,         IN(SWITCHING),  HO_ON_DEPARTURE,       HO_DONE,       NULL },
    { CANDIDATE,   UNUSED,         HO_ON_END,             HO_DONE,       drop_candidate },
    { ALL,         UNDER_WAY,      HO_ON_END,             HO_DONE,       abandon },
    { ALL,         IN(RECOVERING), HO_ON_END,             HO_DONE,       publish },
    { OWN,         IN(SWITCHING),  HO_ON_END,             HO_DONE,       NULL },

    { OWN, IN(PREPARED) | IN(DUAL) | IN(EXECUTING) | IN(SWITCHING) | IN(RECOVERING), HO_ON_OTHER_EXECUTES, HO_IGNORED, NULL },
    { OWN, PREPARING | IN(SWITCHING),      HO_ON_OTHER_COMPLETES, HO_IGNORED, NULL },
    { OWN, IN(PREPARED) | IN(SWITCHING),   HO_ON_SOURCE_FAILS,    HO_IGNORED, NULL },
    { OWN, IN(RECOVERING) | IN(SWITCHING), HO_ON_REESTABLISH,     HO_IGNORED, NULL },
    { ALL, UNUSED | IN(SWITCHING),         HO_ON_RECOVERED,       HO_IGNORED, NULL },
};
/* clang-format on */

const struct ho_machine ho_handover_machine = {
    "handover", HO_KINDS "|external", state_names, event_names, edges, HO_COUNT(edges),
};
