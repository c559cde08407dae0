/* Cells and UEs that stand for ns-3's, and their totals. */
#include "core/base/file.h"
#include "core/lua/script.h"
#include "models/network/topics.h"
#include "models/run/ns3/bridge.h"

#include <string.h>

static void check_script(struct ho_scenario *scenario)
{
    const struct ho_simulation *simulation = scenario->simulation;
    const char *host = ho_ns3_of(scenario)->simulator.name;

    HO_EACH (instances, scenario->sim->instances)
        HO_EACH (made, instances->made)
            if ((*made)->called && (*made)->module->role != HO_PART && *made != &simulation->object)
                ho_refuse(scenario->sim, *made,
                          "%s has no effect in %s, which has the network; keep only the policy",
                          ho_module_path((*made)->module).text, host);
    if (!isnan(simulation->duration_s) || !isnan(simulation->vicinity_ms))
        ho_refuse(scenario->sim, simulation, "simulation.%s has no effect in %s",
                  isnan(simulation->duration_s) ? "vicinity_ms" : "duration_s", host);
}

static void check_policy(struct ho_scenario *scenario)
{
    const void *policy = scenario->simulation->policy;
    const struct ho_policy_model *model = ho_module_of(policy);

    if (model->is_bound)
        ho_require_own_network(scenario, "is a bound, which reads the true channel ahead of time");
    if (model->connect && !model->triggers)
        ho_require_own_network(scenario,
                               "sets each UE's triggers during the run, and they are fixed there");
    if (model->load && !((const struct ho_learned *)policy)->model)
        ho_require_own_network(scenario,
                               ho_format(&scenario->sim->scope,
                                         "cannot train there; give it a file from `hosim train` as "
                                         "policy.%s.model",
                                         model->module.name));
}

static struct ho_carrier *carrier_of(struct ho_scenario *scenario, const struct ho_ns3_cell *cell)
{
    HO_EACH (known, scenario->layers)
        if ((*known)->carrier.freq_mhz == cell->freq_mhz &&
            (*known)->carrier.resource_blocks == cell->resource_blocks)
            return &(*known)->carrier;

    struct ho_carrier *carrier = ho_script_blank(scenario->sim, &ho_carrier_module);

    carrier->freq_mhz = cell->freq_mhz;
    carrier->resource_blocks = cell->resource_blocks;
    carrier->bandwidth_mhz = cell->resource_blocks == 6 ? 1.4 : cell->resource_blocks / 5.0;
    carrier->noise_figure_db = ho_ns3_of(scenario)->simulator.noise_figure_db;
    return ho_object_add(scenario->sim, carrier);
}

static void populate(struct ho_scenario *scenario)
{
    const struct ho_ns3_simulator *simulator = &ho_ns3_of(scenario)->simulator;

    for (int i = 0; i < simulator->cell_count; i++) {
        const struct ho_ns3_cell *given = &simulator->cells[i];
        struct ho_cell *cell = ho_script_blank(scenario->sim, &ho_cell_module);

        cell->carrier = carrier_of(scenario, given);
        cell->x_m = given->x_m;
        cell->y_m = given->y_m;
        cell->z_m = given->z_m;
        cell->azimuth_deg = given->azimuth_deg;
        cell->power_dbm = given->power_dbm;
        ho_object_add(scenario->sim, cell);
    }
    ho_number_sites(scenario);
    for (int i = 0; i < simulator->ue_count; i++)
        ho_script_default(scenario->sim, &ho_ue_module);
}

/* The run's parameters are the policy's and the simulator's. Those of hosim's own models would be
 * untrue, so they count as listed already, and an override of one is refused as unread. */
static void list_simulator(struct ho_scenario *scenario)
{
    struct ho_sim *sim = scenario->sim;
    const struct ho_ns3_simulator *simulator = &ho_ns3_of(scenario)->simulator;
    const char *fault = ho_file_hash(sim, simulator->program, false);
    const char *facts[][2] = { { "simulator.name", simulator->name },
                               { "simulator.arguments", simulator->arguments } };

    if (fault)
        ho_raise(&sim->scope, HO_FAILED, "%s: %s", simulator->program, fault);
    for (const struct ho_module *const *m = sim->registry->modules; *m; m++)
        if ((*m)->role == HO_SECTION && *m != &ho_simulation_module)
            ((struct ho_object *)ho_script_section(sim, *m))->listed = true;
    HO_EACH (object, sim->objects)
        (*object)->listed = true;
    for (int i = 0; i < HO_COUNT(facts); i++) {
        const char *text = ho_format(&sim->scope, "%s", facts[i][1]);

        ho_publish(ho_outlet(&sim->bus, &ho_parameter_topic),
                   &(struct ho_parameter_record){ facts[i][0], { text, NAN }, 0 });
        sim->input_hash = ho_hash_text(sim->input_hash, text);
        sim->script->setting_hash = ho_hash_text(sim->script->setting_hash, text);
        sim->world_input_hash = ho_hash_text(sim->world_input_hash, text);
    }
}

static void prepare(struct ho_network *network, struct ho_stand_in agent)
{
    struct ho_scenario *scenario = &network->scenario;
    struct ho_ns3 *bridge = ho_ns3_of(scenario);
    struct ho_scope *scope = &scenario->sim->scope;
    int cell_count = bridge->simulator.cell_count;

    scenario->other_simulator = bridge->simulator.name;
    check_script(scenario);
    check_policy(scenario);
    bridge->ues = ho_alloc(scope, bridge->simulator.ue_count * sizeof *bridge->ues);
    bridge->blocks_used = ho_alloc(scope, cell_count * sizeof *bridge->blocks_used);
    populate(scenario);
    list_simulator(scenario);
    ho_network_connect(network);
    network->ran.handover->timing = HO_TIMING_BUDGET; /* so a report that ns-3 brings has arrived */
    network->ran.least_antennas = 1;
    network->ran.external = &ho_ns3_ran;
    network->ran.link_failure->qout_db = bridge->simulator.qout_db;
    for (int i = 0; i < scenario->ues.count; i++) {
        network->stacks[i].rrc.present = true;
        bridge->ues[i].rsrp_dbm = network->stacks[i].pcell.link.sinr_db = NAN;
        bridge->ues[i].levels = ho_alloc(scope, cell_count * sizeof(double));
        for (int c = 0; c < cell_count; c++)
            bridge->ues[i].levels[c] = NAN;
    }
    scenario->end = HO_NEVER;
    scenario->warmup = ho_seconds(scenario->simulation->warmup_s);
    scenario->sample_interval = scenario->period = ho_ms(bridge->simulator.period_ms);
    ho_mac_prepare(&network->mac, true, false);
    ho_policy_prepare(&network->ran, agent);
}

void ho_ns3_link(struct ho_ns3 *bridge, int ue, int cell, double rsrp_dbm, double sinr_db)
{
    const struct ho_scenario *scenario = bridge->run->sim.scenario;
    struct ho_ns3_ue *own = &bridge->ues[ue - 1];

    if (cell != ho_cell_id(ho_pcell(ho_rrc_of(&bridge->run->sim, ue))))
        return;
    own->rsrp_dbm = rsrp_dbm;
    ho_pcell_link(ho_rrc_of(&bridge->run->sim, ue))->sinr_db = (float)sinr_db;
    if (isfinite(sinr_db) && ho_now(scenario) >= scenario->warmup) {
        own->sinr_db_sum += sinr_db;
        own->sinr_count++;
    }
}

void ho_ns3_airtime(struct ho_ns3 *bridge, int cell, int resource_blocks)
{
    bridge->blocks_used[cell - 1] += resource_blocks;
}

static void publish_sample(struct ho_rrc *rrc)
{
    struct ho_vector at = ho_rrc_position(rrc);
    struct ho_sample_record sample = {
        .t_ms = ho_to_ms(ho_rrc_now(rrc)),
        .ue = rrc->ue->object.id,
        .x_m = at.x,
        .y_m = at.y,
        .z_m = at.z,
        .cell = ho_cell_id(ho_pcell(rrc)),
        .beam = ho_pcell(rrc) != NULL,
        .rsrp_dbm = ho_ns3_ue(rrc)->rsrp_dbm,
        .sinr_db = ho_pcell_link(rrc)->sinr_db,
        .rate_mbps = NAN,
        .uplink_sinr_db = NAN,
        .out_sinr_db = NAN,
        .in_sinr_db = NAN,
    };

    ho_ns3_add_levels(rrc, &sample);
    ho_publish(rrc->ran->outlets.sample, &sample);
}

static void tick(struct ho_timer *timer)
{
    struct ho_network *network = HO_OWNER(timer, struct ho_network, next_tick);
    const struct ho_scenario *scenario = &network->scenario;

    for (int c = 0; c < scenario->cells.count; c++) {
        struct ho_mac_cell *cell = &network->mac.cells[c];
        int64_t *used = &ho_ns3_of(scenario)->blocks_used[c];
        double share =
            (double)*used / (ho_to_ms(scenario->period) * cell->config->carrier->resource_blocks);

        cell->airtime.load += cell->airtime.load_weight * (float)(share - cell->airtime.load);
        *used = 0;
    }
    for (int i = 0; i < scenario->ues.count; i++)
        publish_sample(network->ran.ues[i]);
    ho_timer_at(&scenario->sim->queue, timer, ho_now(scenario) + scenario->period, HO_PHASE_TICK);
}

static void start(struct ho_network *network)
{
    HO_EACH (cell, network->scenario.cells)
        ho_cell_publish(network->ran.sim, *cell);
    ho_policy_publish_triggers(&network->ran);
    ho_pair_offsets_start(&network->ran.pair_offsets, network->ran.sim);
    network->next_tick.fire = tick;
    ho_timer_at(&network->ran.sim->queue, &network->next_tick, 0, HO_PHASE_TICK);
}

static void finish(struct ho_network *network)
{
    const struct ho_scenario *scenario = &network->scenario;

    for (int i = 0; i < scenario->ues.count; i++) {
        struct ho_rrc *rrc = network->ran.ues[i];
        const struct ho_ns3_ue *own = ho_ns3_ue(rrc);

        ho_ns3_close_failure(rrc);
        ho_handover_tell(rrc, HO_ON_END);
        ho_publish(ho_outlet(&scenario->sim->bus, &ho_ue_topic),
                   &(struct ho_ue_record){
                       .ue = rrc->ue->object.id,
                       .distance_m = NAN,
                       .connected_ms = ho_to_ms(ho_ns3_connected(rrc)),
                       .outage_ms = NAN,
                       .gap_ms = NAN,
                       .no_data_ms = NAN,
                       .mean_sinr_db = own->sinr_db_sum / (double)own->sinr_count,
                       .mean_rate_mbps = NAN,
                       .present_ms = ho_to_ms(ho_later(ho_now(scenario) - scenario->warmup, 0)),
                       .refused_handovers = rrc->handovers.refused,
                   });
    }
    ho_policy_finish(&network->ran);
}

const struct ho_backend ho_ns3_backend = { prepare, start, finish };

bool ho_ns3_advance(struct ho_ns3 *bridge, int64_t now)
{
    return ho_run_until(bridge->run, now);
}

bool ho_ns3_do(struct ho_ns3 *bridge, ho_time now, void (*job)(void *), void *argument)
{
    return ho_ns3_advance(bridge, now) && ho_try(&bridge->run->sim.scope, job, argument) &&
           ho_ns3_advance(bridge, now);
}
