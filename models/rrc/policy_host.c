#include "models/rrc/policy_host.h"

#include "models/distribution/distribution.h"
#include "models/rrc/admission.h"
#include "models/rrc/measurement_trace.h"
#include "models/rrc/report.h"
#include "models/rrc/secondary_change.h"
#include "models/rrc/standard_delays.h"

#include <string.h>

struct report_in_transit {
    struct ho_message message;
    bool by_air;
    struct ho_rrc *rrc;
    int64_t epoch;
    struct ho_report report;
    struct report_in_transit *next_spare;
};

struct policy_timer {
    struct ho_timer timer;
    struct ho_policy_host *owner;
    int tag;
    struct policy_timer *next_spare;
};

struct ho_policy_host {
    struct ho_host host;
    struct ho_ran *ran;
    void *policy;
    const struct ho_policy_model *model;
    struct ho_trigger triggers[HO_MAX_TRIGGERS];
    int trigger_count;

    struct report_in_transit *spare_transits;
    struct policy_timer *spare_timers;
    struct ho_report **latest; /* by UE, from the first report on */
    struct ho_timer decider;
    HO_LIST(struct ho_report) inbox; /* of this instant */
    HO_LIST(int) targets;
};

static struct ho_ran *ran_of(struct ho_host *host)
{
    return HO_OWNER(host, struct ho_policy_host, host)->ran;
}

/* Policies in C are users' code too, and their commonest mistake is to count from 0. */
static void check_id(struct ho_host *host, const char *what, int id, int count)
{
    const void *policy = ran_of(host)->policy_host->policy;

    if (id < 1 || id > count)
        ho_refuse(host->sim, policy, "%s named %s %d, but they count from 1 to %d",
                  ho_module_path(ho_module_of(policy)).text, what, id, count);
}

static struct ho_rrc *ue_of(struct ho_host *host, int id)
{
    check_id(host, "UE", id, ran_of(host)->scenario->ues.count);
    return ran_of(host)->ues[id - 1];
}

static struct ho_cell *cell_of(struct ho_host *host, int id)
{
    check_id(host, "cell", id, ran_of(host)->scenario->cells.count);
    return ho_cell_by_id(ran_of(host)->scenario, id);
}

/* Whether all that its event reads is a number. */
static bool has_numbers(const struct ho_trigger *t)
{
    double sum = t->ttt_ms + t->report_interval_ms;

    if (t->event != HO_PERIODIC)
        sum += (ho_event_is_on_height(t->event) ? t->hysteresis_m : t->hysteresis_db) +
               (ho_event_is_on_lead(t->event) ? t->offset_db : ho_trigger_threshold(t));
    return !isnan(t->event == HO_A5 || t->event == HO_B2 ? sum + ho_trigger_threshold2(t) : sum);
}

static void check_trigger(const struct ho_policy_host *c, const struct ho_trigger *trigger)
{
    if (trigger && !has_numbers(trigger))
        ho_refuse(
            c->ran->sim, c->policy,
            "%s set a trigger with a time, threshold, offset or hysteresis that is not a number",
            ho_module_path(ho_module_of(c->policy)).text);
    if (trigger && (trigger->ttt_ms < 0 || trigger->report_interval_ms < 0))
        ho_refuse(c->ran->sim, c->policy,
                  "%s set a trigger whose ttt_ms or report_interval_ms is negative",
                  ho_module_path(ho_module_of(c->policy)).text);
}

static void configure(struct ho_host *host, int ue, int number, const struct ho_trigger *trigger)
{
    check_id(host, "trigger", number, HO_MAX_TRIGGERS);
    check_trigger(ran_of(host)->policy_host, trigger);
    ho_meas_configure(ue_of(host, ue), number, trigger);
}

static struct ho_cell_facts cell_facts(struct ho_host *host, int id)
{
    const struct ho_cell *cell = cell_of(host, id);

    return (struct ho_cell_facts){
        .rat = cell->carrier->rat,
        .freq_mhz = cell->carrier->freq_mhz,
        .bandwidth_mhz = cell->carrier->bandwidth_mhz,
        .power_dbm = cell->power_dbm,
        .load = ho_mac_cell(ran_of(host)->mac, cell)->airtime.load,
        .noise_dbm = ho_to_db(cell->carrier->noise_mw),
        .position_m = { cell->x_m, cell->y_m, cell->z_m },
        .served = ho_cell_context(ran_of(host), cell)->served,
        .scg_only = cell->carrier->scg_only,
        .aggregated = ho_is_aggregated(ran_of(host), cell->carrier),
        .beams = ho_count_beams(cell),
    };
}

static enum ho_traffic_class traffic_class(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->ue->traffic_class;
}

static bool is_greedy(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->user_plane->greedy_count > 0;
}

static int antennas_for(struct ho_host *host, const struct ho_cell *cell)
{
    return cell->levels.count ? 1 : ran_of(host)->least_antennas;
}

/* The cells that are like the first go through the rate model in one block. */
static void rate_alike(struct ho_host *host, const struct ho_cell *cells[HO_LANES], int first,
                       const float *sinr_db, float *mbps, int count)
{
    const struct ho_carrier *carrier = cells[first]->carrier;
    _Alignas(64) struct ho_link_block block = { .antennas = antennas_for(host, cells[first]) };

    memcpy(block.sinr_db, sinr_db, count * sizeof *sinr_db);
    ho_rate_with_antennas(carrier, &block);
    for (int i = first; i < count; i++) {
        if (!cells[i] || cells[i]->carrier != carrier ||
            antennas_for(host, cells[i]) != block.antennas)
            continue;
        if (!isfinite(block.mbps[i]) && !isnan(sinr_db[i]))
            ho_refuse(host->sim, carrier->rate, "%s gave a rate that is not a number, for %g dB",
                      ho_module_path(ho_module_of(carrier->rate)).text, sinr_db[i]);
        mbps[i] = block.mbps[i];
        cells[i] = NULL;
    }
}

static void rates_mbps(struct ho_host *host, const int *ids, const float *sinr_db, float *mbps,
                       int count)
{
    for (int done = 0; done < count; done += HO_LANES) {
        const struct ho_cell *cells[HO_LANES];
        int part = count - done < HO_LANES ? count - done : HO_LANES;

        for (int i = 0; i < part; i++) {
            cells[i] = ids[done + i] ? cell_of(host, ids[done + i]) : NULL;
            mbps[done + i] = 0;
        }
        for (int i = 0; i < part; i++)
            if (cells[i])
                rate_alike(host, cells, i, sinr_db + done, mbps + done, part);
    }
}

static double rate_mbps(struct ho_host *host, int id, double sinr_db)
{
    float mbps;

    check_id(host, "cell", id, host->cell_count);
    rates_mbps(host, &id, &(float){ (float)sinr_db }, &mbps, 1);
    return mbps;
}

static ho_time first_result(struct ho_host *host, int ue, const struct ho_trigger *trigger)
{
    ho_require_own_network(ran_of(host)->scenario, "needs measurement gaps");
    return ho_gaps_first_result(ue_of(host, ue), trigger);
}

static bool above_s_measure(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->l3.above_s_measure;
}

static bool route(struct ho_host *host, int id, struct ho_vector *places_m, int count)
{
    const struct ho_ran *ran = ran_of(host);
    const struct ho_rrc *rrc = ue_of(host, id);
    struct ho_leg leg = *rrc->leg;

    for (int i = 0; rrc->ue->files_route && i < count; i++)
        places_m[i] =
            ho_leg_seek(&leg, ho_to_seconds(ho_now(ran->scenario) + i * ran->scenario->period));
    return rrc->ue->files_route;
}

static void *memory(struct ho_host *host, int id)
{
    struct ho_ran *ran = ran_of(host);
    struct ho_rrc *rrc = ue_of(host, id);

    if (!ran->policy_host->model->ue_size)
        ho_refuse(host->sim, ran->policy_host->policy,
                  "%s asks for a UE's memory, but has no `ue_size`",
                  ho_module_path(ho_module_of(ran->policy_host->policy)).text);
    if (!rrc->policy_memory)
        rrc->policy_memory = ho_alloc(&host->sim->scope, ran->policy_host->model->ue_size);
    return rrc->policy_memory;
}

static void set_beam(struct ho_host *host, int ue, int beam)
{
    ho_rrc_choose_beam(ue_of(host, ue), beam, ran_of(host)->policy_host->policy);
}

static void add_secondary(struct ho_host *host, int ue, int cell)
{
    ho_secondary_choose(ue_of(host, ue), cell_of(host, cell), true,
                        (struct ho_motive){ .event = "policy" }, ran_of(host)->policy_host->policy);
}

static void release_secondary(struct ho_host *host, int ue, int cell)
{
    ho_secondary_choose(ue_of(host, ue), cell_of(host, cell), false,
                        (struct ho_motive){ .event = "policy" }, ran_of(host)->policy_host->policy);
}

static int secondaries(struct ho_host *host, int ue,
                       struct ho_secondary_reading cells[HO_MAX_SECONDARIES])
{
    const struct ho_rrc *rrc = ue_of(host, ue);
    int count = 0;

    HO_EACH_SECONDARY (each, rrc)
        if (each->serving.link.cell) {
            cells[count].role = ho_role_of(each);
            ho_read_cell(rrc, each->serving.link.index, &cells[count++].reading);
        }
    return count;
}

static void set_offset(struct ho_host *host, int cell, int neighbour, double db)
{
    ho_pair_offset_set(&ran_of(host)->pair_offsets, host->sim, ran_of(host)->policy_host->policy,
                       cell_of(host, cell)->object.id, cell_of(host, neighbour)->object.id, db);
}

static double offset_db(struct ho_host *host, int cell, int neighbour)
{
    return ho_pair_offset_db(&ran_of(host)->pair_offsets, cell_of(host, cell),
                             cell_of(host, neighbour));
}

static const struct ho_report *latest_report(struct ho_host *host, int ue)
{
    struct ho_report **latest = ran_of(host)->policy_host->latest;

    check_id(host, "UE", ue, host->ue_count);
    return latest ? latest[ue - 1] : NULL;
}

static void keep_latest(struct ho_policy_host *c, const struct ho_report *report)
{
    if (!c->latest)
        c->latest = ho_alloc(&c->host.sim->scope, c->host.ue_count * sizeof(struct ho_report *));
    if (!c->latest[report->ue - 1])
        c->latest[report->ue - 1] = ho_alloc(&c->host.sim->scope, sizeof *report);
    *c->latest[report->ue - 1] = *report;
}

static void expire(struct ho_timer *timer)
{
    struct policy_timer *own = HO_OWNER(timer, struct policy_timer, timer);
    struct ho_policy_host *c = own->owner;

    own->next_spare = c->spare_timers;
    c->spare_timers = own;
    c->model->timer(c->policy, &c->host, own->tag);
}

static void set_timer(struct ho_host *host, ho_time delay, int tag)
{
    struct ho_policy_host *c = ran_of(host)->policy_host;
    struct policy_timer *own = c->spare_timers;

    if (!c->model->timer || delay < 0)
        ho_refuse(host->sim, c->policy, "%s set a timer, but %s",
                  ho_module_path(ho_module_of(c->policy)).text,
                  delay < 0 ? "with a negative delay" : "has no `timer` to call");
    if (delay > ho_seconds(HO_MAX_S)) /* no run lasts so long */
        return;
    if (!own)
        own = ho_alloc(&host->sim->scope, sizeof *own);
    c->spare_timers = own->next_spare;
    *own = (struct policy_timer){ { .fire = expire }, c, tag, NULL };
    ho_timer_in(&host->sim->queue, &own->timer, delay);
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

static void receive(struct ho_timer *timer)
{
    struct report_in_transit *transit = HO_OWNER(timer, struct report_in_transit, message.timer);
    struct ho_rrc *rrc = transit->rrc;
    struct ho_ran *ran = rrc->ran;
    struct ho_policy_host *policy_host = ran->policy_host;

    transit->next_spare = policy_host->spare_transits;
    policy_host->spare_transits = transit;

    const struct ho_report *report = &transit->report;
    const struct ho_meas_id *meas = ho_meas_id(rrc, report->trigger);
    bool in_time = transit->epoch == rrc->epoch && !transit->message.dropped;

    if (transit->by_air && !transit->message.dropped)
        ho_report_publish(ran, report);
    if (in_time && report->trigger <= HO_MAX_TRIGGERS) {
        keep_latest(policy_host, report);
        HO_PUSH(&ran->sim->scope, policy_host->inbox, *report);
        HO_PUSH(&ran->sim->scope, policy_host->targets, HO_STAY);
        if (!ho_timer_running(&policy_host->decider))
            ho_timer_at(&ran->sim->queue, &policy_host->decider, ho_now(ran->scenario),
                        HO_PHASE_LAST);
    }
    if (rrc->present && report->event != HO_PERIODIC) /* those would repeat the reports table */
        ho_rrc_event(rrc,
                     transit->message.dropped ? HO_MEAS_KIND(meas, "report_lost")
                                              : (in_time ? HO_MEAS_KIND(meas, "measurement_report")
                                                         : HO_MEAS_KIND(meas, "report_too_late")),
                     ho_cell_by_id(ran->scenario, report->serving.cell),
                     ho_cell_by_id(ran->scenario, report->neighbours[0].cell),
                     ho_event_name(report->event));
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
    struct report_in_transit *transit = ran->policy_host->spare_transits;

    if (!transit)
        transit = ho_alloc(&ran->sim->scope, sizeof *transit);
    ran->policy_host->spare_transits = transit->next_spare;
    *transit = (struct report_in_transit){
        { .timer.fire = receive }, ho_reports_by_air(rrc, group), rrc, rrc->epoch, *report, NULL
    };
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

    c->host = (struct ho_host){
        .sim = ran->sim,
        .cell_count = ran->scenario->cells.count,
        .ue_count = ran->scenario->ues.count,
        .threads = ran->scenario->threads.count,
        .period = ran->scenario->period,
        .qout_db = ran->link_failure->enabled ? ran->link_failure->qout_db : -INFINITY,
        .ping_pong = ho_ms(ran->scenario->simulation->ping_pong_ms),
        .route = route,
        .configure = configure,
        .cell = cell_facts,
        .traffic_class = traffic_class,
        .is_greedy = is_greedy,
        .rate_mbps = rate_mbps,
        .rates_mbps = rates_mbps,
        .first_result = first_result,
        .memory = memory,
        .above_s_measure = above_s_measure,
        .set_beam = set_beam,
        .add_secondary = add_secondary,
        .release_secondary = release_secondary,
        .secondaries = secondaries,
        .has_candidates = ho_any_ue_has(ran, HO_CONDITIONAL) || ho_any_ue_has(ran, HO_LTM),
        .set_offset = set_offset,
        .offset_db = offset_db,
        .latest_report = latest_report,
        .set_timer = set_timer,
    };
    c->host.execution_lead_db =
        c->host.has_candidates && ran->handover->execution.event == HO_A3
            ? ran->handover->execution.offset_db + ran->handover->execution.hysteresis_db
            : NAN;
    c->ran = ran;
    c->policy = agent.self ? agent.self : ran->scenario->simulation->policy;
    c->model = agent.self ? agent.model : ho_module_of(c->policy);
    c->decider.fire = decide;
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
                  ho_module_path(ho_module_of(c->policy)).text, HO_MAX_TRIGGERS, c->trigger_count);
    for (int i = 0; i < c->trigger_count; i++)
        check_trigger(c, &c->triggers[i]);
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
