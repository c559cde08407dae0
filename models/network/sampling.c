/* Each loop has two halves. The first runs on threads, and finishes the UEs that have nothing to
 * publish or schedule. The second takes the others in order. */
#include "models/network/sampling.h"

#include "models/channel/radio_map/radio_map.h"
#include "models/network/ue.h"
#include "models/phy/beam_interference.h"
#include "models/rrc/ltm.h"
#include "models/rrc/measurement_trace.h"
#include "models/rrc/predictor_host.h"
#include "models/rrc/secondary.h"
#include "models/traffic/vicinity.h"

enum { SAMPLE_NS = 100, UES_AHEAD = 5, UES_IN_CACHE = 256 };

#define AT(member) offsetof(struct ho_ue_stack, member)

/* A thousand UEs outgrow a core's cache, so a loop fetches each one ahead: first its members, and
 * later what they point to. Returns the UE whose turn that is, or NULL. */
HO_INLINE const struct ho_ue_stack *fetch_ahead(const struct ho_network *network, int index,
                                                size_t from, size_t to)
{
    if (network->present.count < UES_IN_CACHE || index + 2 * UES_AHEAD >= network->present.count)
        return NULL;
    ho_prefetch((const char *)network->present.at[index + 2 * UES_AHEAD] + from, to - from);
    return network->present.at[index + UES_AHEAD];
}

static void compute_block(void *context, int index, int thread)
{
    const struct ho_network *network = context;

    if (index + 2 < network->present.count) {
        ho_prefetch(&network->present.at[index + 2]->pcell.link,
                    AT(rrc.meas_config) - AT(pcell.link));
        ho_phy_prefetch_block(&network->present.at[index + 1]->phy);
    }
    ho_phy_refresh(&network->present.at[index]->phy, thread);
}

static void for_each_block(struct ho_network *network, int count, void (*work)(void *, int, int))
{
    ho_in_parallel(&network->scenario.threads, count,
                   (int64_t)network->scenario.cells.count * HO_LANES, work, network);
}

static void open_if_first(void *context, int index, int thread)
{
    struct ho_ue_stack *stack = &((struct ho_network *)context)->stacks[index];

    if (!ho_seconds(stack->rrc.ue->start_s))
        ho_ue_open(stack, thread);
}

static void open_first_ues(struct ho_timer *timer)
{
    struct ho_network *network = HO_OWNER(timer, struct ho_network, first_block);

    for_each_block(network, network->scenario.ues.count, open_if_first);
}

static void check_maps(const struct ho_network *network)
{
    for (int i = 0; ho_radio_maps_missed(&network->scenario) && i < network->present.count; i++)
        ho_radio_maps_check(network->present.at[i]->phy.tracked.track,
                            ho_seconds(network->present.at[i]->user_plane.ue->stop_s));
}

static void begin_block(struct ho_network *network)
{
    bool noted = true;

    ho_radio_begin_block(&network->radio, false);
    for_each_block(network, network->present.count, compute_block);
    HO_EACH (layer, network->scenario.layers)
        noted &= (*layer)->noted_range;
    for (int i = 0; !noted && i < network->present.count; i++)
        ho_link_check_range(&network->present.at[i]->pcell.link,
                            ho_seconds(network->present.at[i]->user_plane.ue->stop_s));
}

HO_INLINE void move_link_to_sample(struct ho_serving_cell *serving)
{
    struct ho_claim *claim = &serving->claim;

    ho_link_sample(&serving->link);
    if (claim->cell && !claim->cell->airtime.receivers)
        claim->mbps = serving->link.alone_mbps;
    else if (claim->cell && claim->cell->mac->share_samples > 1)
        claim->mbps = claim->share * serving->link.alone_mbps;
}

HO_INLINE void move_to_sample(struct ho_ue_stack *stack)
{
    ho_user_plane_settle(&stack->user_plane);
    move_link_to_sample(&stack->pcell);
}

static void share_if_used(const struct ho_serving_cell *serving)
{
    if (serving->claim.cell && serving->claim.cell->airtime.receivers)
        ho_share_soon(serving->claim.cell);
}

void ho_sampling_redo(struct ho_network *network)
{
    ho_radio_begin_block(&network->radio, true);
    for_each_block(network, network->present.count, compute_block);
    HO_EACH (stack, network->present) {
        move_to_sample(*stack);
        share_if_used(&(*stack)->pcell);
        HO_EACH_SECONDARY (each, &(*stack)->rrc) {
            move_link_to_sample(&each->serving);
            share_if_used(&each->serving);
        }
    }
}

HO_INLINE bool has_beams(const struct ho_serving_cell *serving)
{
    return serving->link.phy->radio->has_beams &&
           ho_layer_of(serving->link.cell->carrier)->has_beams;
}

HO_INLINE void compute_if_stale(struct ho_link *link, bool beams_renewed)
{
    if (link->cell && (beams_renewed || link->cell->carrier->interference == HO_INTERFERENCE_LOAD))
        ho_link_compute(link);
}

/* Returns whether the UE has any. */
static bool compute_secondaries(struct ho_rrc *rrc, bool beams_renewed)
{
    bool any = false;

    HO_EACH_SECONDARY (each, rrc) {
        compute_if_stale(&each->serving.link, beams_renewed);
        any |= each->serving.link.cell != NULL;
    }
    return any;
}

static void sample_secondaries(struct ho_rrc *rrc)
{
    HO_EACH_SECONDARY (each, rrc) {
        if (!each->serving.link.cell)
            continue;
        move_link_to_sample(&each->serving);
        if (has_beams(&each->serving))
            ho_beam_manager_sample(&each->serving.beams);
        if (each->carrier)
            ho_scell_sample(each);
        else
            ho_rlm_sample(&each->serving.rlm);
    }
}

static void begin_sample(void *context, int index, int thread)
{
    struct ho_network *network = context;
    struct ho_ue_stack *stack = network->present.at[index];
    const struct ho_ue_stack *next = fetch_ahead(network, index, AT(user_plane.core), AT(phy.l1));
    const struct ho_cell *cell = stack->pcell.link.cell;

    if (next) {
        ho_prefetch(next->pcell.link.block, sizeof(struct ho_link_block) + sizeof(ho_lanes));
        if (network->radio.follows_load)
            ho_phy_prefetch_levels(&next->phy);
        if (next->user_plane.vicinity)
            ho_prefetch(next->user_plane.vicinity, sizeof(ho_lanes));
        if (next->user_plane.fluid_count)
            ho_prefetch(next->user_plane.flows, offsetof(struct ho_flow, stop));
    }

    int64_t sample = ho_latest_sample(&network->scenario);
    bool renews = network->radio.manages_beams && sample % HO_SAMPLES_A_SHARE == 0 &&
                  (sample % HO_LANES || !sample);

    if (renews) /* a new block has done so, but before the first no UE had a beam */
        ho_renew_beam_shares(&stack->phy);
    compute_if_stale(&stack->pcell.link, renews);
    if (network->radio.has_ltm)
        ho_l1_rsrp_sample(&stack->phy);

    bool secondaries = stack->user_plane.groups && compute_secondaries(&stack->rrc, renews);
    bool quiet =
        cell ? !secondaries && !(network->radio.has_ltm && ho_ltm_has_candidates(&stack->rrc)) &&
                   (!has_beams(&stack->pcell) || ho_beam_manager_try_sample(&stack->pcell.beams)) &&
                   ho_rlm_try_sample(&stack->pcell.rlm)
             : !ho_find_cell(&stack->rrc, thread);

    if (quiet) {
        move_to_sample(stack);
        ho_vicinity_sample(&stack->user_plane);
    }
    network->unfinished[index] = !quiet;
}

static void finish_sample(struct ho_ue_stack *stack)
{
    if (stack->user_plane.groups)
        ho_groups_control_flow(&stack->user_plane);
    move_to_sample(stack);
    if (stack->user_plane.groups)
        sample_secondaries(&stack->rrc);
    ho_vicinity_sample(&stack->user_plane);
    if (!stack->pcell.link.cell) {
        ho_select_cell(&stack->rrc);
        return;
    }
    if (has_beams(&stack->pcell))
        ho_beam_manager_sample(&stack->pcell.beams);
    ho_rlm_sample(&stack->pcell.rlm);
    if (ho_ltm_has_candidates(&stack->rrc))
        ho_ltm_sample(&stack->rrc);
}

static void sample(struct ho_timer *timer)
{
    struct ho_network *network = HO_OWNER(timer, struct ho_network, next_sample);
    struct ho_scenario *scenario = &network->scenario;

    if (scenario->samples_taken == network->radio.block_first + HO_LANES)
        begin_block(network);
    if (scenario->samples_taken == network->radio.block_first)
        check_maps(network);
    scenario->samples_taken++;
    ho_in_parallel(&scenario->threads, network->present.count, SAMPLE_NS, begin_sample, network);
    for (int i = 0; i < network->present.count; i++)
        if (network->unfinished[i])
            finish_sample(network->present.at[i]);
    ho_share_sample(&network->mac);
    ho_timer_at(&scenario->sim->queue, timer, scenario->samples_taken * scenario->sample_interval,
                HO_PHASE_SAMPLE);
}

static void begin_tick(void *context, int index, int thread)
{
    struct ho_network *network = context;
    struct ho_rrc *rrc = &network->present.at[index]->rrc;
    const struct ho_ue_stack *next =
        fetch_ahead(network, index, AT(pcell.link), AT(rrc.gaps.timer));

    if (next) {
        ho_phy_prefetch_levels(&next->phy);
        ho_l1_prefetch(&next->phy);
        ho_prefetch(next->rrc.l3.filtered[0], HO_QUANTITIES * sizeof(ho_lanes));
        ho_prefetch(next->rrc.meas_config.by_id[1], offsetof(struct ho_meas_id, trigger.ttt_ms));
    }
    ho_l3_tick(rrc, thread);
    network->unfinished[index] = !ho_meas_quiet(rrc);
}

static void tick(struct ho_timer *timer)
{
    struct ho_network *network = HO_OWNER(timer, struct ho_network, next_tick);
    struct ho_scenario *scenario = &network->scenario;
    enum { FAR = 32 }; /* few UEs are unfinished */
    bool samples = ho_heard(network->ran.outlets.sample),
         measurements = ho_heard(network->ran.outlets.measurement),
         predicts = network->ran.predictor_host;

    ho_in_parallel(&scenario->threads, network->present.count,
                   (predicts ? 200 : 10) * (int64_t)network->radio.tracked_count, begin_tick,
                   network);
    for (int i = 0; i < network->present.count; i++) {
        struct ho_rrc *rrc = &network->present.at[i]->rrc;

        if (i + FAR < network->present.count && network->unfinished[i + FAR])
            ho_prefetch(&network->present.at[i + FAR]->pcell.link, AT(rrc.gaps) - AT(pcell.link));
        if (i + FAR / 2 < network->present.count && network->unfinished[i + FAR / 2])
            ho_meas_prefetch(&network->present.at[i + FAR / 2]->rrc);
        if (samples)
            ho_publish_sample(rrc);
        if (measurements)
            ho_l3_publish(rrc);
        if (predicts)
            ho_predictor_publish(rrc);
        if (network->unfinished[i])
            ho_meas_evaluate(rrc);
    }
    ho_timer_at(&scenario->sim->queue, timer, ho_now(scenario) + scenario->period, HO_PHASE_TICK);
}

void ho_sampling_prepare(struct ho_network *network)
{
    struct ho_sim *sim = network->scenario.sim;

    network->unfinished =
        ho_alloc(&sim->scope, network->scenario.ues.count * sizeof *network->unfinished);
    network->first_block.fire = open_first_ues;
    ho_timer_at(&sim->queue, &network->first_block, 0, HO_PHASE_ARRIVAL);
}

void ho_sampling_start(struct ho_network *network)
{
    network->next_sample.fire = sample;
    network->next_tick.fire = tick;
    ho_timer_at(&network->scenario.sim->queue, &network->next_sample, 0, HO_PHASE_SAMPLE);
    ho_timer_at(&network->scenario.sim->queue, &network->next_tick, 0, HO_PHASE_TICK);
}
