#include "models/network/ue.h"

#include "models/config/finite.h"
#include "models/network/lua_methods.h"
#include "models/network/topics.h"
#include "models/rrc/secondary_change.h"
#include "models/traffic/vicinity.h"

#include <string.h>

HO_PARAMS_OF(struct ho_ue, HO_UE_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *ue = self;

    if (ue->object.id > HO_MAX_UES)
        ho_refuse(sim, ue, "more than the limit of %d UEs", HO_MAX_UES);
    ho_check_numbers(sim, ue);
    if (ue->stop_s < ue->start_s)
        ho_refuse(sim, ue, "ue.stop_s (%g) is before its start_s (%g)", ue->stop_s, ue->start_s);
    HO_PUSH(&sim->scope, sim->scenario->ues, ue);
}

void ho_ue_wire(struct ho_network *network, const struct ho_ue *ue)
{
    struct ho_ue_stack *stack = &network->stacks[ue->object.id - 1];
    struct ho_serving_cell *pcell = &stack->pcell;

    *stack = (struct ho_ue_stack){
        .network = network,
        .user_plane = { .ue = ue,
                        .core = &network->core,
                        .queue = &network->scenario.sim->queue,
                        .claim = &pcell->claim,
                        .resumed = HO_NEVER },
        .phy = { .radio = &network->radio,
                 .ue = ue->object.id,
                 .antennas = ue->receive_antennas,
                 .links = &pcell->link,
                 .user = &stack->rrc },
        .rrc = { .ran = &network->ran,
                 .phy = &stack->phy,
                 .primary = pcell,
                 .ue = ue,
                 .user_plane = &stack->user_plane,
                 .leg = &stack->leg },
    };
    ho_serving_cell_wire(pcell, &stack->rrc);
    ho_secondary_wire(&stack->rrc);
    if (!network->ran.least_antennas || ue->receive_antennas < network->ran.least_antennas)
        network->ran.least_antennas = ue->receive_antennas;
    network->ran.ues[ue->object.id - 1] = &stack->rrc;
}

static size_t lay_out(struct ho_ue_stack *stack, char *memory)
{
    struct ho_slab slab = { .memory = memory };

    ho_l3_lay_out(&stack->rrc, &slab);
    ho_phy_lay_out(&stack->phy, &slab);
    ho_vicinity_lay_out(&stack->user_plane, &slab);
    return slab.used;
}

size_t ho_ue_bytes(struct ho_ue_stack *stack)
{
    return lay_out(stack, NULL);
}

void ho_ue_open(struct ho_ue_stack *stack, int thread)
{
    struct ho_network *network = stack->network;
    size_t size = ho_ue_bytes(stack);
    int kind = stack->rrc.secondaries != NULL;

    lay_out(stack,
            network->spare_slabs[kind].count
                ? memset(network->spare_slabs[kind].at[--network->spare_slabs[kind].count], 0, size)
                : ho_alloc_aligned(&network->scenario.sim->scope, size));
    ho_phy_open(&stack->phy, &stack->leg);
    for (int index = 0; index < network->radio.tracked_count; index++)
        ho_l3_forget(&stack->rrc, index);
    ho_phy_refresh(&stack->phy, thread);
}

static double odometer_m(struct ho_ue_stack *stack)
{
    return ho_leg_odometer_m(&stack->leg, ho_to_seconds(ho_rrc_now(&stack->rrc)));
}

void ho_ue_restart_totals(struct ho_ue_stack *stack)
{
    ho_user_plane_restart_totals(&stack->user_plane);
    stack->counted_from_m = odometer_m(stack);
    stack->rrc.handovers.refused = 0;
    stack->rrc.handovers.reserved -= ho_candidate_time(&stack->rrc);
    if (stack->rrc.secondaries)
        stack->rrc.secondaries->scg_time -= ho_scg_time(&stack->rrc);
}

static void publish_totals(struct ho_ue_stack *stack)
{
    const struct ho_scenario *scenario = &stack->network->scenario;
    struct ho_user_plane *plane = &stack->user_plane;
    const struct ho_link_totals *totals = &plane->totals;

    if (!stack->rrc.present || ho_now(scenario) < scenario->warmup)
        ho_ue_restart_totals(stack);

    ho_time span = ho_now(scenario) - plane->counted_from;

    ho_publish(ho_outlet(&scenario->sim->bus, &ho_ue_topic),
               &(struct ho_ue_record){
                   .ue = plane->ue->object.id,
                   .distance_m = odometer_m(stack) - stack->counted_from_m,
                   .connected_ms = ho_to_ms(totals->connected),
                   .outage_ms = ho_to_ms(totals->outage),
                   .gap_ms = ho_to_ms(totals->gaps),
                   .mean_sinr_db = totals->sinr_db_ns / (double)totals->heard,
                   .mean_rate_mbps = totals->mbps_ns / (double)span,
                   .present_ms = ho_to_ms(span),
                   .name = plane->ue->name,
                   .refused_handovers = stack->rrc.handovers.refused,
                   .no_data_ms = ho_to_ms(totals->no_data),
                   .candidate_ms = ho_to_ms(ho_candidate_time(&stack->rrc)),
                   .scg_ms = ho_to_ms(ho_scg_time(&stack->rrc)),
               });
    for (int i = 0; i < plane->flow_count; i++)
        ho_flow_publish(&plane->flows[i], span);
    ho_vicinity_publish(plane);
}

void ho_ue_finish(struct ho_ue_stack *stack, bool departed)
{
    struct ho_rrc *rrc = &stack->rrc;

    rrc->leaving = true;
    if (rrc->present) {
        ho_user_plane_settle(&stack->user_plane);
        ho_handover_tell(rrc, departed ? HO_ON_DEPARTURE : HO_ON_END);
        ho_secondaries_suspend(rrc, departed ? "departure" : "end");
        ho_rlf_close(rrc);
        ho_user_plane_close(&stack->user_plane, departed);
        ho_rrc_leave(rrc);
    }
    publish_totals(stack);
    rrc->present = false;
}

static void depart(struct ho_timer *timer)
{
    struct ho_ue_stack *stack = HO_OWNER(timer, struct ho_ue_stack, presence);
    struct ho_network *network = stack->network;
    struct ho_ue_stack *last = network->present.at[--network->present.count];

    network->present.at[last->present_index = stack->present_index] = last;
    ho_rrc_event(&stack->rrc, "departure", ho_pcell(&stack->rrc), NULL, NULL);
    ho_ue_finish(stack, true);
    ho_meas_close(&stack->rrc);
    HO_PUSH(&network->scenario.sim->scope, network->spare_slabs[stack->rrc.secondaries != NULL],
            (void *)stack->rrc.l3.filtered[0]);
    lay_out(stack, NULL);
}

static void arrive(struct ho_timer *timer)
{
    struct ho_ue_stack *stack = HO_OWNER(timer, struct ho_ue_stack, presence);
    struct ho_network *network = stack->network;
    struct ho_rrc *rrc = &stack->rrc;

    rrc->present = true;
    stack->present_index = network->present.count;
    HO_PUSH(&network->scenario.sim->scope, network->present, stack);
    stack->user_plane.settled = ho_rrc_now(rrc);
    if (!stack->phy.tracked.ids)
        ho_ue_open(stack, 0);
    ho_user_plane_open(&stack->user_plane);
    ho_ue_restart_totals(stack);
    ho_meas_open(rrc);
    ho_rlf_open(rrc);
    ho_secondaries_open(rrc);
    timer->fire = depart;
    ho_timer_at(ho_rrc_queue(rrc), timer, ho_seconds(rrc->ue->stop_s), HO_PHASE_LAST);
}

void ho_ue_start(struct ho_ue_stack *stack)
{
    struct ho_sim *sim = stack->network->scenario.sim;

    stack->leg = ho_leg_first(sim, stack->rrc.ue);
    stack->presence.fire = arrive;
    ho_timer_at(&sim->queue, &stack->presence, ho_seconds(stack->rrc.ue->start_s),
                HO_PHASE_ARRIVAL);
}

static const char *ignores(const void *self, const char *name)
{
    const params *ue = self;

    if (!ho_is_building(ue->indoor) && !strcmp(name, "indoor_depth_m"))
        return "unless ue.indoor is a building";
    if (ue->indoor == HO_OUTDOORS && !strcmp(name, "wall_sigma_db"))
        return "without ue.indoor";
    return !ue->panels && ho_choice_find("heading_deg|turn_deg_per_s", name) >= 0
               ? "without ue.panels"
               : NULL;
}

HO_MODULE(ho_module, ue_module) = {
    HO_NAMED("ue", NULL),
    .doc = "A phone, car or drone. Methods: `handover(cell)`, `serving()`, `position()`, "
           "`configure(number, trigger)`, `set_beam(number)`, `add_secondary(cell)`, "
           "`release_secondary(cell)`, `pscell()`, `scells()`, `latest_report()`.",
    .role = HO_ENTITY,
    .make = make,
    .ignores = ignores,
    .methods = ho_ue_methods,
};
