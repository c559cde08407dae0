/* The guest's world: cells and UEs that stand for the other simulator's, and their totals. */
#include "models/run/ns3/mirror.h"

#include "core/base/file.h"
#include "core/lua/script.h"
#include "models/phy/radio.h"
#include "models/rrc/policy_host.h"

#include <string.h>

void ho_guest_forbid(struct ho_world *world, const char *need)
{
    if (world->guest)
        ho_refuse(world->sim, world->simulation->policy, "%s cannot run in %s: it %s",
                  ho_module_path(ho_module_of(world->simulation->policy)).text,
                  world->guest->simulator.name, need);
}

static void check_script(struct ho_world *world)
{
    const struct ho_simulation *simulation = world->simulation;
    const char *host = world->guest->simulator.name;

    HO_EACH (instances, world->sim->instances)
        HO_EACH (made, instances->made)
            if ((*made)->called && (*made)->module->role != HO_PART && *made != &simulation->object)
                ho_refuse(world->sim, *made,
                          "%s has no effect in %s, which has the network; keep only the policy",
                          ho_module_path((*made)->module).text, host);
    if (!isnan(simulation->duration_s) || !isnan(simulation->vicinity_ms))
        ho_refuse(world->sim, simulation, "simulation.%s has no effect in %s",
                  isnan(simulation->duration_s) ? "vicinity_ms" : "duration_s", host);
}

static void check_policy(struct ho_world *world)
{
    const void *policy = world->simulation->policy;
    const struct ho_policy_model *model = ho_module_of(policy);

    if (model->is_bound)
        ho_guest_forbid(world, "is a bound, which reads the true channel ahead of time");
    if (model->connect && !model->triggers)
        ho_guest_forbid(world, "sets each UE's triggers during the run, and they are fixed there");
    if (model->load && !((const struct ho_learned *)policy)->model)
        ho_guest_forbid(world, ho_format(&world->sim->scope,
                                         "cannot train there; give it a file from `hosim train` as "
                                         "policy.%s.model",
                                         model->module.name));
}

static struct ho_carrier *carrier_of(struct ho_world *world, const struct ho_guest_cell *cell)
{
    HO_EACH (known, world->carriers)
        if ((*known)->freq_mhz == cell->freq_mhz &&
            (*known)->resource_blocks == cell->resource_blocks)
            return *known;

    struct ho_carrier *carrier = ho_script_blank(world->sim, &ho_carrier_module);

    carrier->freq_mhz = cell->freq_mhz;
    carrier->resource_blocks = cell->resource_blocks;
    carrier->bandwidth_mhz = cell->resource_blocks == 6 ? 1.4 : cell->resource_blocks / 5.0;
    carrier->noise_figure_db = world->guest->simulator.noise_figure_db;
    return ho_object_add(world->sim, carrier);
}

static void populate(struct ho_world *world)
{
    const struct ho_simulator *simulator = &world->guest->simulator;

    for (int i = 0; i < simulator->cell_count; i++) {
        const struct ho_guest_cell *given = &simulator->cells[i];
        struct ho_cell *cell = ho_script_blank(world->sim, &ho_cell_module);

        cell->carrier = carrier_of(world, given);
        cell->x_m = given->x_m;
        cell->y_m = given->y_m;
        cell->z_m = given->z_m;
        cell->azimuth_deg = given->azimuth_deg;
        cell->power_dbm = given->power_dbm;
        ho_object_add(world->sim, cell);
    }
    ho_number_sites(world);
    for (int i = 0; i < simulator->ue_count; i++) {
        struct ho_ue *ue = ho_script_default(world->sim, &ho_ue_module);

        ue->present = true;
        ho_guest_ue(ue)->rsrp_dbm = ho_guest_ue(ue)->sinr_db = NAN;
        ho_guest_ue(ue)->levels =
            ho_alloc(&world->sim->scope, simulator->cell_count * sizeof(double));
        for (int c = 0; c < simulator->cell_count; c++)
            ho_guest_ue(ue)->levels[c] = NAN;
    }
}

/* The run's parameters are the policy's and the simulator's. Those of hosim's own models would be
 * untrue, so they count as listed already, and an override of one is refused as unread. */
static void list_simulator(struct ho_world *world)
{
    struct ho_sim *sim = world->sim;
    const struct ho_simulator *simulator = &world->guest->simulator;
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

void ho_guest_prepare(struct ho_world *world)
{
    struct ho_guest *guest = world->guest;
    struct ho_scope *scope = &world->sim->scope;

    check_script(world);
    check_policy(world);
    guest->ues = ho_alloc(scope, guest->simulator.ue_count * sizeof *guest->ues);
    guest->blocks_used = ho_alloc(scope, guest->simulator.cell_count * sizeof *guest->blocks_used);
    populate(world);
    list_simulator(world);
    ho_world_connect(world);
    world->link_failure->qout_db = guest->simulator.qout_db;
    world->end = HO_NEVER;
    world->warmup = ho_seconds(world->simulation->warmup_s);
    world->period = ho_ms(guest->simulator.period_ms);
    ho_controller_prepare(world);
}

struct ho_vector ho_guest_position(struct ho_ue *ue)
{
    const struct ho_simulator *simulator = &ue->world->guest->simulator;
    struct ho_guest_place place = simulator->locate(simulator->context, ue->object.id);
    const double *v = place.velocity_mps;

    ue->leg.velocity_mps = (struct ho_vector){ v[0], v[1], v[2] };
    return (struct ho_vector){ place.at_m[0], place.at_m[1], place.at_m[2] };
}

void ho_guest_link(struct ho_guest *guest, int ue, int cell, double rsrp_dbm, double sinr_db)
{
    const struct ho_world *world = &guest->run->world;
    struct ho_guest_ue *own = &guest->ues[ue - 1];

    if (cell != ho_cell_id(world->ues.at[ue - 1]->link.cell))
        return;
    own->rsrp_dbm = rsrp_dbm;
    own->sinr_db = sinr_db;
    if (isfinite(sinr_db) && ho_now(world) >= world->warmup) {
        own->sinr_db_sum += sinr_db;
        own->sinr_count++;
    }
}

void ho_guest_airtime(struct ho_guest *guest, int cell, int resource_blocks)
{
    guest->blocks_used[cell - 1] += resource_blocks;
}

static void publish_sample(struct ho_ue *ue)
{
    struct ho_vector at = ho_guest_position(ue);
    struct ho_sample_record sample = {
        .t_ms = ho_to_ms(ho_now(ue->world)),
        .ue = ue->object.id,
        .x_m = at.x,
        .y_m = at.y,
        .z_m = at.z,
        .cell = ho_cell_id(ue->link.cell),
        .beam = ue->link.cell != NULL,
        .rsrp_dbm = ho_guest_ue(ue)->rsrp_dbm,
        .sinr_db = ho_guest_ue(ue)->sinr_db,
        .rate_mbps = NAN,
    };

    ho_guest_survey(ue, &sample);
    ho_publish(ue->world->outlets.sample, &sample);
}

static void tick(struct ho_timer *timer)
{
    struct ho_world *world = HO_OWNER(timer, struct ho_world, ticker);
    double period_ms = ho_to_ms(world->period);

    HO_EACH (each, world->cells) {
        struct ho_cell *cell = *each;
        int64_t *used = &world->guest->blocks_used[cell->object.id - 1];
        double share = (double)*used / (period_ms * cell->carrier->resource_blocks);

        cell->load +=
            (float)((1 - exp(-period_ms / cell->carrier->load_filter_ms)) * (share - cell->load));
        *used = 0;
    }
    HO_EACH (ue, world->ues)
        publish_sample(*ue);
    ho_timer_at(&world->sim->queue, timer, ho_now(world) + world->period, HO_PHASE_TICK);
}

void ho_guest_start(struct ho_world *world)
{
    HO_EACH (cell, world->cells)
        ho_cell_publish(*cell);
    ho_controller_publish(world);
    world->ticker.fire = tick;
    ho_timer_at(&world->sim->queue, &world->ticker, 0, HO_PHASE_TICK);
}

void ho_guest_finish(struct ho_world *world)
{
    HO_EACH (each, world->ues) {
        struct ho_ue *ue = *each;
        const struct ho_guest_ue *own = ho_guest_ue(ue);

        ho_guest_cut_short(ue);
        ho_publish(ho_outlet(&world->sim->bus, &ho_ue_topic),
                   &(struct ho_ue_record){
                       .ue = ue->object.id,
                       .distance_m = NAN,
                       .connected_ms = ho_to_ms(ho_guest_connected(ue)),
                       .outage_ms = NAN,
                       .gap_ms = NAN,
                       .no_data_ms = NAN,
                       .mean_sinr_db = own->sinr_db_sum / (double)own->sinr_count,
                       .mean_rate_mbps = NAN,
                       .present_ms = ho_to_ms(ho_later(ho_now(world) - world->warmup, 0)),
                       .refused_handovers = ue->handovers.refused,
                   });
    }
    ho_controller_finish(world);
}

bool ho_guest_advance(struct ho_guest *guest, int64_t now)
{
    return ho_run_until(guest->run, now);
}

bool ho_guest_do(struct ho_guest *guest, ho_time now, void (*job)(void *), void *argument)
{
    return ho_guest_advance(guest, now) && ho_try(&guest->run->sim.scope, job, argument) &&
           ho_guest_advance(guest, now);
}
