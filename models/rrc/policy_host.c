#include "models/rrc/policy_host.h"

#include "models/distribution/distribution.h"
#include "models/network/ue.h"
#include "models/phy/rate/rate.h"
#include "models/rrc/measurement_trace.h"
#include "models/run/ns3/mirror.h"

/* A report on its way. */
struct letter {
    struct ho_timer timer;
    struct ho_ue *ue;
    int64_t epoch;
    struct ho_report report;
    struct letter *next_spare;
};

struct ho_controller {
    struct ho_host host;
    struct ho_world *world;
    void *policy;
    const struct ho_policy_model *model;
    struct ho_trigger triggers[HO_MAX_TRIGGERS];
    int trigger_count;

    struct letter *spare_letters;
    struct ho_timer decider;
    HO_LIST(struct ho_report) inbox; /* of this instant */
    HO_LIST(int) targets;
};

static struct ho_world *world_of(struct ho_host *host)
{
    return HO_OWNER(host, struct ho_controller, host)->world;
}

/* Policies in C are users' code too, and their commonest slip is to count from 0. */
static void check_id(struct ho_host *host, const char *what, int id, int count)
{
    const void *policy = world_of(host)->controller->policy;

    if (id < 1 || id > count)
        ho_refuse(host->sim, policy, "%s named %s %d, but they count from 1 to %d",
                  ho_module_path(ho_module_of(policy)).text, what, id, count);
}

static struct ho_ue *ue_of(struct ho_host *host, int id)
{
    check_id(host, "UE", id, world_of(host)->ues.count);
    return world_of(host)->ues.at[id - 1];
}

static struct ho_cell *cell_of(struct ho_host *host, int id)
{
    check_id(host, "cell", id, world_of(host)->cells.count);
    return ho_cell_by_id(world_of(host), id);
}

/* Whether all that its event reads is a number. */
static bool has_numbers(const struct ho_trigger *t)
{
    bool power = t->quantity == HO_RSRP;
    double sum = t->ttt_ms + t->report_interval_ms;

    if (t->event >= HO_H1)
        sum += t->hysteresis_m + t->threshold_m;
    else if (t->event == HO_A3)
        sum += t->hysteresis_db + t->offset_db;
    else if (t->event != HO_PERIODIC)
        sum += t->hysteresis_db + (power ? t->threshold_dbm : t->threshold_db);
    if (t->event == HO_A5 || t->event == HO_B2)
        return !isnan(sum) && !isnan(power ? t->threshold2_dbm : t->threshold2_db);
    return !isnan(sum);
}

static void check_trigger(const struct ho_controller *c, const struct ho_trigger *trigger)
{
    if (trigger && !has_numbers(trigger))
        ho_refuse(
            c->world->sim, c->policy,
            "%s set a trigger with a time, threshold, offset or hysteresis that is not a number",
            ho_module_path(ho_module_of(c->policy)).text);
    if (trigger && (trigger->ttt_ms < 0 || trigger->report_interval_ms < 0))
        ho_refuse(c->world->sim, c->policy,
                  "%s set a trigger whose ttt_ms or report_interval_ms is negative",
                  ho_module_path(ho_module_of(c->policy)).text);
}

static void configure(struct ho_host *host, int ue, int number, const struct ho_trigger *trigger)
{
    check_id(host, "trigger", number, HO_MAX_TRIGGERS);
    check_trigger(world_of(host)->controller, trigger);
    ho_trigger_configure(ue_of(host, ue), number, trigger);
}

static struct ho_cell_facts cell_facts(struct ho_host *host, int id)
{
    const struct ho_cell *cell = cell_of(host, id);

    return (struct ho_cell_facts){
        .rat = cell->carrier->rat,
        .freq_mhz = cell->carrier->freq_mhz,
        .bandwidth_mhz = cell->carrier->bandwidth_mhz,
        .power_dbm = cell->power_dbm,
        .load = cell->load,
        .noise_dbm = ho_to_db(cell->carrier->noise_mw),
        .position_m = { cell->x_m, cell->y_m, cell->z_m },
        .served = cell->served.count,
    };
}

static enum ho_traffic_class traffic_class(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->traffic_class;
}

static bool is_greedy(struct ho_host *host, int ue)
{
    return isinf(ue_of(host, ue)->bearer.offered_mbps);
}

static double rate_mbps(struct ho_host *host, int id, double sinr_db)
{
    const struct ho_carrier *carrier = cell_of(host, id)->carrier;
    const struct ho_rate_model *model = ho_module_of(carrier->rate);
    struct ho_link_block block = { .sinr = { ho_from_db((float)sinr_db) },
                                   .sinr_db = { (float)sinr_db } };

    model->rate(carrier->rate, carrier, &block);
    if (!isfinite(block.mbps[0]) && !isnan(sinr_db))
        ho_refuse(host->sim, carrier->rate, "%s gave a rate that is not a number, for %g dB",
                  ho_module_path(&model->module).text, sinr_db);
    return block.mbps[0];
}

static ho_time first_result(struct ho_host *host, int ue, const struct ho_trigger *trigger)
{
    ho_guest_forbid(world_of(host), "needs measurement gaps");
    return ho_gaps_first_result(ue_of(host, ue), trigger);
}

static bool above_s_measure(struct ho_host *host, int ue)
{
    return ue_of(host, ue)->meter.idle;
}

static bool route(struct ho_host *host, int id, struct ho_vector *places_m, int count)
{
    const struct ho_world *world = world_of(host);
    const struct ho_ue *ue = ue_of(host, id);
    struct ho_leg leg = ue->leg;

    for (int i = 0; ue->files_route && i < count; i++)
        places_m[i] = ho_leg_seek(&leg, ho_to_seconds(ho_now(world) + i * world->period));
    return ue->files_route;
}

static void *memory(struct ho_host *host, int id)
{
    struct ho_world *world = world_of(host);
    struct ho_ue *ue = ue_of(host, id);

    if (!world->controller->model->ue_size)
        ho_refuse(host->sim, world->controller->policy,
                  "%s asks for a UE's memory, but has no `ue_size`",
                  ho_module_path(ho_module_of(world->controller->policy)).text);
    if (!ue->policy_memory)
        ue->policy_memory = ho_alloc(&host->sim->scope, world->controller->model->ue_size);
    return ue->policy_memory;
}

static void carry_out(struct ho_controller *controller, const struct ho_report *report, int target)
{
    struct ho_world *world = controller->world;

    if (target < 0 || target > world->cells.count)
        ho_refuse(world->sim, controller->policy, "%s chose cell %d, which does not exist",
                  ho_module_path(&controller->model->module).text, target);
    if (target != HO_STAY)
        ho_handover_order(world->ues.at[report->ue - 1], ho_cell_by_id(world, target), report);
}

static void decide(struct ho_timer *timer)
{
    struct ho_controller *c = HO_OWNER(timer, struct ho_controller, decider);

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
    struct letter *letter = HO_OWNER(timer, struct letter, timer);
    struct ho_ue *ue = letter->ue;
    struct ho_world *world = ue->world;
    struct ho_controller *controller = world->controller;

    letter->next_spare = controller->spare_letters;
    controller->spare_letters = letter;

    const struct ho_report *report = &letter->report;
    bool in_time = letter->epoch == ue->link.epoch;

    if (in_time) {
        HO_PUSH(&world->sim->scope, controller->inbox, *report);
        HO_PUSH(&world->sim->scope, controller->targets, HO_STAY);
        if (!ho_timer_running(&controller->decider))
            ho_timer_at(&world->sim->queue, &controller->decider, ho_now(world), HO_PHASE_LAST);
    }
    if (ue->present && report->event != HO_PERIODIC) /* those would repeat the reports table */
        ho_ue_event(ue, in_time ? "measurement_report" : "report_too_late",
                    ho_cell_by_id(world, report->serving.cell),
                    ho_cell_by_id(world, report->neighbours[0].cell), ho_event_name(report->event));
}

void ho_controller_post(struct ho_ue *ue, const struct ho_report *report)
{
    struct ho_world *world = ue->world;
    struct letter *letter = world->controller->spare_letters;

    if (!letter)
        letter = ho_alloc(&world->sim->scope, sizeof *letter);
    world->controller->spare_letters = letter->next_spare;
    *letter = (struct letter){ { .fire = receive }, ue, ue->link.epoch, *report, NULL };
    ho_timer_in(ho_ue_queue(ue), &letter->timer,
                ho_delay_draw(world->sim, &world->handover->report_delay_ms, &ue->handovers.rng));
}

void ho_controller_prepare(struct ho_world *world)
{
    struct ho_controller *c = world->controller = ho_alloc(&world->sim->scope, sizeof *c);

    c->host = (struct ho_host){
        .sim = world->sim,
        .cell_count = world->cells.count,
        .ue_count = world->ues.count,
        .threads = world->threads,
        .period = world->period,
        .qout_db = world->link_failure->enabled ? world->link_failure->qout_db : -INFINITY,
        .route = route,
        .configure = configure,
        .cell = cell_facts,
        .traffic_class = traffic_class,
        .is_greedy = is_greedy,
        .rate_mbps = rate_mbps,
        .first_result = first_result,
        .memory = memory,
        .above_s_measure = above_s_measure,
    };
    c->world = world;
    c->policy = world->agent.self ? world->agent.self : world->simulation->policy;
    c->model = world->agent.self ? world->agent.model : ho_module_of(c->policy);
    c->decider.fire = decide;
    if (world->agent.self || !c->model->load)
        ho_controller_start(world);
}

void ho_controller_start(struct ho_world *world)
{
    struct ho_controller *c = world->controller;

    if (c->model->start)
        c->model->start(c->policy, &c->host);
    if (c->model->triggers)
        c->trigger_count = c->model->triggers(c->policy, c->triggers);
    if (c->trigger_count < 0 || c->trigger_count > HO_MAX_TRIGGERS)
        ho_refuse(world->sim, c->policy,
                  "%s: `triggers` must return their number, up to %d, not %d",
                  ho_module_path(ho_module_of(c->policy)).text, HO_MAX_TRIGGERS, c->trigger_count);
    for (int i = 0; i < c->trigger_count; i++)
        check_trigger(c, &c->triggers[i]);
}

void ho_controller_publish(struct ho_world *world)
{
    const struct ho_controller *c = world->controller;

    if (ho_kind_has_candidates(world->handover->kind))
        ho_survey_trigger(world, 0, 0, &world->handover->execution);
    for (int i = 0; i < c->trigger_count; i++)
        ho_survey_trigger(world, 0, i + 1, &c->triggers[i]);
}

struct ho_host *ho_controller_host(struct ho_world *world)
{
    return &world->controller->host;
}

void ho_controller_welcome(struct ho_ue *ue)
{
    const struct ho_controller *controller = ue->world->controller;

    ue->handovers.rng = ho_run_rng(ue->world->sim, "delays", ue->object.id, 0);
    for (int i = 0; i < controller->trigger_count; i++)
        ho_trigger_configure(ue, i + 1, &controller->triggers[i]);
}

void ho_controller_connect(struct ho_ue *ue)
{
    struct ho_controller *c = ue->world->controller;

    if (c->model->connect)
        c->model->connect(c->policy, &c->host, ue->object.id, ue->link.cell->object.id);
}

void ho_controller_outcome(struct ho_world *world, const struct ho_handover_record *handover)
{
    struct ho_controller *c = world->controller;

    if (c->model->outcome)
        c->model->outcome(c->policy, &c->host, handover);
}

void ho_controller_failure(struct ho_world *world, const struct ho_failure_record *failure)
{
    struct ho_controller *c = world->controller;

    if (c->model->failure)
        c->model->failure(c->policy, &c->host, failure);
}

void ho_controller_finish(struct ho_world *world)
{
    struct ho_controller *c = world->controller;

    if (c->model->finish)
        c->model->finish(c->policy, &c->host);
}
