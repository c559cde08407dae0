#include "models/rrc/policy_host.h"

#include "core/lua/script.h"
#include "models/distribution/distribution.h"
#include "models/rrc/measurement_trace.h"
#include "models/rrc/policy_services.h"
#include "models/rrc/report.h"
#include "models/rrc/secondary_change.h"
#include "models/rrc/standard_delays.h"

struct ho_report_in_transit {
    struct ho_message message;
    bool by_air;
    struct ho_rrc *rrc;
    int64_t epoch;
    struct ho_report report;
    struct ho_report_in_transit *next_spare;
};

static void keep_latest(struct ho_policy_host *c, const struct ho_report *report)
{
    struct ho_report **latest = &c->latest[report->ue - 1];

    if (!*latest)
        *latest = ho_alloc(&c->host.sim->scope, sizeof *report);
    **latest = *report;
}

static void carry_out(struct ho_policy_host *policy_host, const struct ho_report *report,
                      int target)
{
    struct ho_ran *ran = policy_host->ran;

    if (target < 0 || target > ran->scenario->cells.count)
        ho_refuse(ran->sim, policy_host->policy, "%s chose cell %d, which does not exist",
                  ho_module_path(&policy_host->model->module).text, target);
    if (target != HO_STAY)
        ho_handover_order(ran->ues[report->ue - 1], ho_cell_by_id(ran->scenario, target), report);
}

static void decide(struct ho_timer *timer)
{
    struct ho_policy_host *c = HO_OWNER(timer, struct ho_policy_host, decider);

    if (c->model->decide_all)
        c->model->decide_all(c->policy, &c->host, c->inbox.at, c->targets.at, c->inbox.count);
    for (int i = 0; i < c->inbox.count; i++) {
        if (!c->model->decide_all)
            c->targets.at[i] = c->model->decide(c->policy, &c->host, &c->inbox.at[i]);
        carry_out(c, &c->inbox.at[i], c->targets.at[i]);
    }
    c->inbox.count = c->targets.count = 0;
}

/* Traces what became of the report. `transit` may then be used again. */
static void end_transit(struct ho_report_in_transit *transit, const char *kind)
{
    const struct ho_report *report = &transit->report;
    const struct ho_rrc *rrc = transit->rrc;
    struct ho_policy_host *c = rrc->ran->policy_host;

    if (!rrc->leaving && report->event != HO_PERIODIC) /* those would repeat the reports table */
        ho_rrc_event(rrc, kind, ho_cell_by_id(rrc->ran->scenario, report->serving.cell),
                     ho_cell_by_id(rrc->ran->scenario, report->neighbours[0].cell),
                     ho_event_name(report->event));
    transit->next_spare = c->spare_transits;
    c->spare_transits = transit;
}

static void lose(struct ho_message *message)
{
    struct ho_report_in_transit *transit = HO_OWNER(message, struct ho_report_in_transit, message);
    const struct ho_meas_id *meas = ho_meas_id(transit->rrc, transit->report.trigger);

    end_transit(transit, HO_MEAS_KIND(meas, "report_lost"));
}

static void add_to_inbox(struct ho_policy_host *c, const struct ho_report *report)
{
    struct ho_sim *sim = c->host.sim;

    if (c->latest)
        keep_latest(c, report);
    HO_PUSH(&sim->scope, c->inbox, *report);
    HO_PUSH(&sim->scope, c->targets, HO_STAY);
    if (!ho_timer_running(&c->decider))
        ho_timer_at(&sim->queue, &c->decider, sim->queue.now, HO_PHASE_LAST);
}

static void receive(struct ho_timer *timer)
{
    struct ho_report_in_transit *transit =
        HO_OWNER(timer, struct ho_report_in_transit, message.timer);
    struct ho_rrc *rrc = transit->rrc;
    const struct ho_report *report = &transit->report;
    const struct ho_meas_id *meas = ho_meas_id(rrc, report->trigger);
    bool in_time = transit->epoch == rrc->epoch;

    if (transit->by_air)
        ho_report_publish(rrc->ran, report);
    if (in_time && report->trigger <= HO_MAX_TRIGGERS)
        add_to_inbox(rrc->ran->policy_host, report);
    end_transit(transit, in_time ? HO_MEAS_KIND(meas, "measurement_report")
                                 : HO_MEAS_KIND(meas, "report_too_late"));
    if (in_time && report->trigger > HO_MAX_TRIGGERS)
        ho_rules_decide(rrc, report);
}

bool ho_reports_by_air(const struct ho_rrc *rrc, enum ho_group group)
{
    return ho_signals_by_air(rrc->ran, group == HO_SCG ? ho_pscell(rrc) : ho_pcell(rrc)) &&
           !ho_delay_is_set(&rrc->ran->handover->report_delay_ms) &&
           !rrc->ran->policy_host->host.reports_in_step;
}

void ho_policy_post_report(struct ho_rrc *rrc, enum ho_group group, const struct ho_report *report)
{
    struct ho_ran *ran = rrc->ran;
    struct ho_report_in_transit *transit = ran->policy_host->spare_transits;

    if (!transit)
        transit = ho_alloc(&ran->sim->scope, sizeof *transit);
    ran->policy_host->spare_transits = transit->next_spare;
    *transit = (struct ho_report_in_transit){ { .timer.fire = receive, .dropped = lose },
                                              ho_reports_by_air(rrc, group),
                                              rrc,
                                              rrc->epoch,
                                              *report,
                                              NULL };
    if (transit->by_air) {
        ho_srb_send(rrc->user_plane, group, HO_UPLINK,
                    ho_report_bytes((group == HO_SCG ? ho_pscell(rrc) : ho_pcell(rrc))->carrier),
                    &transit->message);
        return;
    }
    ho_report_publish(ran, report);
    ho_timer_in(ho_rrc_queue(rrc), &transit->message.timer, ho_report_delay(rrc));
}

void ho_policy_prepare(struct ho_ran *ran, struct ho_stand_in agent)
{
    struct ho_policy_host *c = ran->policy_host = ho_alloc(&ran->sim->scope, sizeof *c);

    c->ran = ran;
    c->policy = agent.self ? agent.self : ran->scenario->simulation->policy;
    c->model = agent.self ? agent.model : ho_module_of(c->policy);
    c->decider.fire = decide;
    ho_policy_offer_services(c);
    if (ran->sim->registry->plugins || ran->sim->script->has_callbacks)
        c->latest = ho_alloc(&ran->sim->scope, c->host.ue_count * sizeof(struct ho_report *));
    if (agent.self || !c->model->load)
        ho_policy_start(ran);
}

static bool has_trigger_on_rsrp(const struct ho_policy_host *c)
{
    for (int i = 0; i < c->trigger_count; i++)
        if (c->triggers[i].quantity == HO_RSRP)
            return true;
    return false;
}

void ho_policy_start(struct ho_ran *ran)
{
    struct ho_policy_host *c = ran->policy_host;

    if (c->model->start)
        c->model->start(c->policy, &c->host);
    if (c->model->triggers)
        c->trigger_count = c->model->triggers(c->policy, c->triggers);
    if (c->trigger_count < 0 || c->trigger_count > HO_MAX_TRIGGERS)
        ho_refuse(ran->sim, c->policy, "%s: `triggers` must return their number, up to %d, not %d",
                  ho_object_path(c->policy).text, HO_MAX_TRIGGERS, c->trigger_count);
    for (int i = 0; i < c->trigger_count; i++)
        ho_policy_check_trigger(c, &c->triggers[i]);
}

void ho_policy_publish_triggers(struct ho_ran *ran)
{
    const struct ho_policy_host *c = ran->policy_host;
    struct ho_trigger execution = ho_execution_trigger(ran->handover, ran->handover->kind);

    if (ran->predictor_host && c->trigger_count && !has_trigger_on_rsrp(c))
        ho_note(ran->sim, "only RSRP is predicted, and none of the policy's triggers goes by it");
    if (ho_kind_has_candidates(ran->handover->kind))
        ho_publish_trigger(ran, 0, 0, &execution);
    for (int i = 0; i < c->trigger_count; i++) {
        struct ho_trigger trigger =
            ho_preparation_trigger(ran->handover, ran->handover->kind, c->triggers[i]);

        ho_publish_trigger(ran, 0, i + 1, &trigger);
    }
}

struct ho_host *ho_policy_interface(struct ho_ran *ran)
{
    return &ran->policy_host->host;
}

void ho_policy_configure_ue(struct ho_rrc *rrc)
{
    const struct ho_policy_host *policy_host = rrc->ran->policy_host;

    rrc->handovers.rng = ho_run_rng(rrc->ran->sim, "delays", rrc->ue->object.id, 0);
    for (int i = 0; i < policy_host->trigger_count; i++) {
        struct ho_trigger trigger = ho_preparation_trigger(rrc->ran->handover, rrc->handovers.kind,
                                                           policy_host->triggers[i]);

        ho_meas_configure(rrc, i + 1, &trigger);
        if (trigger.prepares_early && rrc->handovers.kind != (enum ho_kind)rrc->ran->handover->kind)
            ho_publish_trigger(rrc->ran, rrc->ue->object.id, i + 1, &trigger);
    }
}

void ho_policy_tell_connection(struct ho_rrc *rrc)
{
    struct ho_policy_host *c = rrc->ran->policy_host;

    if (c->model->connect)
        c->model->connect(c->policy, &c->host, rrc->ue->object.id, ho_pcell(rrc)->object.id);
}

void ho_policy_tell_outcome(struct ho_ran *ran, const struct ho_handover_record *handover)
{
    struct ho_policy_host *c = ran->policy_host;

    if (c->model->outcome)
        c->model->outcome(c->policy, &c->host, handover);
}

void ho_policy_tell_failure(struct ho_ran *ran, const struct ho_failure_record *failure)
{
    struct ho_policy_host *c = ran->policy_host;

    if (c->model->failure)
        c->model->failure(c->policy, &c->host, failure);
}

void ho_policy_tell_secondary_change(struct ho_ran *ran,
                                     const struct ho_secondary_change_record *change)
{
    struct ho_policy_host *c = ran->policy_host;

    if (c->model->secondary_change)
        c->model->secondary_change(c->policy, &c->host, change);
}

void ho_policy_finish(struct ho_ran *ran)
{
    struct ho_policy_host *c = ran->policy_host;

    if (c->model->finish)
        c->model->finish(c->policy, &c->host);
}
