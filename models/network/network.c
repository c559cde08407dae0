#include "models/network/network.h"

#include "core/lua/script.h"
#include "models/geometry/geo.h"
#include "models/network/ground_plan.h"
#include "models/network/memory_limit.h"
#include "models/network/place_files.h"
#include "models/network/replay.h"
#include "models/network/sampling.h"
#include "models/network/ue.h"
#include "models/rrc/admission.h"
#include "models/rrc/predictor_host.h"
#include "models/rrc/secondary.h"
#include "models/traffic/source.h"

enum { USUAL_DURATION_S = 60 };

static void end_warmup(struct ho_timer *timer)
{
    HO_EACH (stack, HO_OWNER(timer, struct ho_network, warmup_end)->present)
        ho_ue_restart_totals(*stack);
}

static void settle(void *user_plane)
{
    ho_user_plane_settle(user_plane);
}

/* A UE in DRX looks only when it wakes: TS 38.133, tables 8.1.2.2-1 and 9.2.5.2-1. */
static void relax_for_drx(struct ho_network *network)
{
    struct ho_sim *sim = network->scenario.sim;
    struct ho_measurement *measurement = network->ran.measurement;
    struct ho_link_failure *link_failure = network->ran.link_failure;
    double cycle_ms = network->mac.drx->cycle_ms;
    bool is_short = cycle_ms <= 320;

    if (isnan(cycle_ms))
        return;
    for (int fr2 = 0; fr2 < 2; fr2++) {
        double beams = fr2 ? 8 : 1;

        if (isnan(link_failure->out_window_ms))
            link_failure->out_window[fr2] = ho_later(
                link_failure->out_window[fr2], ho_ms((is_short ? 15 : 10) * beams * cycle_ms));
        if (isnan(link_failure->in_window_ms))
            link_failure->in_window[fr2] = ho_later(
                link_failure->in_window[fr2], ho_ms(ceil((is_short ? 7.5 : 5) * beams) * cycle_ms));
    }
    if (ho_script_sets(sim, &ho_measurement_module, "period_ms"))
        return;
    measurement->period_ms = fmax(measurement->period_ms, (is_short ? 8 : 5) * cycle_ms);
    ho_measurement_module.make(sim, measurement);
}

static bool has_fluids(const struct ho_scenario *scenario)
{
    HO_EACH (ue, scenario->ues)
        HO_EACH (traffic, (*ue)->traffic)
            if (((const struct ho_traffic_model *)ho_module_of(*traffic))->fluid)
                return true;
    return false;
}

static bool outgrows_caches(const struct ho_scenario *scenario)
{
    int64_t flows = 0;

    HO_EACH (ue, scenario->ues)
        flows += (*ue)->traffic.count;
    return ho_later(flows, scenario->ues.count) >= HO_ITEMS_BEYOND_CACHE;
}

static double usual_duration_s(const struct ho_scenario *scenario)
{
    double last_s = 0;

    HO_EACH (ue, scenario->ues) {
        if (isnan((*ue)->stop_s))
            return USUAL_DURATION_S;
        last_s = fmax(last_s, (*ue)->stop_s);
    }
    return scenario->ues.count ? last_s : USUAL_DURATION_S;
}

void ho_network_connect(struct ho_network *network)
{
    struct ho_scenario *scenario = &network->scenario;
    struct ho_sim *sim = scenario->sim;
    struct ho_ran *ran = &network->ran;

    *ran = (struct ho_ran){
        .sim = sim,
        .scenario = scenario,
        .radio = &network->radio,
        .mac = &network->mac,
        .pair_offsets = ran->pair_offsets, /* the script may have set some */
        .ues = ho_alloc(&sim->scope, scenario->ues.count * sizeof(struct ho_rrc *)),
        .cells = ho_alloc(&sim->scope, scenario->cells.count * sizeof *ran->cells),
        .outlets = { ho_outlet(&sim->bus, &ho_event_topic), ho_outlet(&sim->bus, &ho_report_topic),
                     ho_outlet(&sim->bus, &ho_sample_topic),
                     ho_outlet(&sim->bus, &ho_measurement_topic),
                     ho_outlet(&sim->bus, &ho_handover_topic),
                     ho_outlet(&sim->bus, &ho_failure_topic) },
    };
    ran->measurement = ho_script_section(sim, &ho_measurement_module);
    ran->handover = ho_script_section(sim, &ho_handover_module);
    ran->link_failure = ho_script_section(sim, &ho_link_failure_module);
    ran->carrier_aggregation = ho_script_section(sim, &ho_carrier_aggregation_module);
    ran->dual_connectivity = ho_script_section(sim, &ho_dual_connectivity_module);
    ho_replay_set_scg_carriers(scenario, ho_script_section(sim, &ho_dual_connectivity_module));
    ho_secondary_prepare(ran);
    ho_pair_offsets_read(&ran->pair_offsets, sim);
    network->core = (struct ho_core_network){ scenario,
                                              &network->mac,
                                              ho_script_section(sim, &ho_downlink_module),
                                              ho_script_section(sim, &ho_rlc_module),
                                              ran->link_failure,
                                              ran->dual_connectivity,
                                              ho_outlet(&sim->bus, &ho_packet_topic),
                                              ran->handover->status_report };
    network->radio = (struct ho_radio){ .scenario = scenario,
                                        .measurement = ran->measurement,
                                        .link_failure = ran->link_failure,
                                        .up = &ho_rrc_from_phy,
                                        .has_ltm = ho_any_ue_has(ran, HO_LTM) };
    network->radio.beam_management = ho_script_section(sim, &ho_beam_management_module);
    network->mac = (struct ho_mac){ .scenario = scenario,
                                    .up = &ho_rrc_from_mac,
                                    .header_bytes = network->core.rlc->header_bytes,
                                    .settle = settle };
    network->mac.uplink = ho_script_section(sim, &ho_uplink_module);
    network->mac.random_access = ho_script_section(sim, &ho_random_access_module);
    network->mac.drx = ho_script_section(sim, &ho_drx_module);
    network->stacks = ho_alloc_aligned(&sim->scope, scenario->ues.count * sizeof *network->stacks);
    HO_EACH (ue, scenario->ues)
        ho_ue_wire(network, *ue);
}

void ho_network_prepare(struct ho_network *network, struct ho_stand_in agent)
{
    struct ho_scenario *scenario = &network->scenario;
    struct ho_sim *sim = scenario->sim;
    struct ho_simulation *simulation = scenario->simulation;

    ho_network_connect(network);
    ho_replay_set_thresholds(scenario, network->ran.link_failure);
    relax_for_drx(network);
    if (!scenario->cells.count)
        ho_refuse(sim, NULL, "the scenario has no cell");
    if (isnan(simulation->duration_s))
        simulation->duration_s = usual_duration_s(scenario);
    if (simulation->warmup_s > 0 && simulation->warmup_s >= simulation->duration_s)
        ho_refuse(sim, simulation, "simulation.warmup_s (%g) leaves nothing of duration_s (%g)",
                  simulation->warmup_s, simulation->duration_s);
    scenario->end = ho_seconds(simulation->duration_s);
    scenario->warmup = ho_seconds(simulation->warmup_s);
    scenario->sample_interval = ho_ms(network->ran.measurement->sample_ms);
    scenario->period = ho_ms(network->ran.measurement->period_ms);

    ho_buildings_read(scenario);
    ho_terrain_read(scenario);
    ho_radio_prepare(&network->radio);
    network->mac.activity = network->radio.activity;
    ho_mac_prepare(&network->mac, has_fluids(scenario),
                   !network->ran.has_secondaries && !ho_any_ue_has(&network->ran, HO_DAPS));
    if (outgrows_caches(scenario))
        sim->queue.prefetch = ho_source_prefetch;
    ho_handover_prepare(&network->ran);
    ho_policy_prepare(&network->ran, agent);
    ho_predictor_prepare(&network->ran);
    ho_sampling_prepare(network);
    for (int i = 0; i < scenario->ues.count; i++)
        ho_ue_start(&network->stacks[i]);
    ho_check_memory(network);
}

void ho_network_start(struct ho_network *network)
{
    struct ho_sim *sim = network->scenario.sim;
    struct ho_origin_record origin;

    if (ho_geo_find_origin(sim, &origin))
        ho_publish(ho_outlet(&sim->bus, &ho_origin_topic), &origin);
    HO_EACH (cell, network->scenario.cells)
        ho_cell_publish(sim, *cell);
    ho_ground_plan_publish(&network->radio);
    ho_policy_publish_triggers(&network->ran);
    ho_pair_offsets_start(&network->ran.pair_offsets, sim);
    ho_sampling_start(network);
    network->warmup_end.fire = end_warmup;
    ho_timer_at(&sim->queue, &network->warmup_end, network->scenario.warmup, HO_PHASE_SCRIPT);
}

void ho_network_finish(struct ho_network *network)
{
    /* The run's end stops every timer, which the trace must not show as events. */
    network->ran.outlets.event = &network->scenario.sim->bus.unheard;
    for (int i = 0; i < network->scenario.ues.count; i++)
        if (!network->stacks[i].rrc.leaving)
            ho_ue_finish(&network->stacks[i], false);
    ho_policy_finish(&network->ran);
    if (network->ran.predictor_host)
        ho_prediction_finish(&network->ran);
}
