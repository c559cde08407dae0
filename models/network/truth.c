#include "models/policy/truth.h"
#include "models/channel/replay_interference.h"
#include "models/config/finite.h"
#include "models/network/network.h"
#include "models/phy/uplink.h"
#include "models/rrc/attempt.h"

#include <string.h>

/* For interference at the cell, which depends on what other UEs will send. */
#define UPLINK_MARGIN_DB 3

struct look_ahead {
    struct ho_track track;
    struct ho_truth truth;
    struct ho_network *network;
    const struct ho_scenario *scenario;
    struct ho_leg leg;      /* after the block */
    ho_time looked;         /* when the rows were filled */
    struct ho_heard *heard; /* by carrier: the cells whose rows are worked out */
};

struct ho_truth *ho_truth_open(struct ho_host *host)
{
    struct ho_scope *scope = &host->sim->scope;
    struct ho_network *network = ho_network_of(host->sim);
    const struct ho_scenario *scenario = &network->scenario;
    struct look_ahead *look_ahead = ho_alloc_aligned(scope, sizeof *look_ahead);
    size_t size = host->cell_count * sizeof(ho_lanes);

    ho_require_own_network(scenario, "reads the true channel");
    look_ahead->network = network;
    look_ahead->scenario = scenario;
    look_ahead->truth = (struct ho_truth){ scenario->sample_interval,
                                           scenario->warmup,
                                           scenario->end,
                                           ho_ms(scenario->simulation->ping_pong_ms),
                                           network->ran.link_failure,
                                           ho_alloc_aligned(scope, size),
                                           ho_alloc_aligned(scope, size),
                                           ho_alloc_aligned(scope, size),
                                           ho_alloc(scope, host->cell_count * sizeof(int)),
                                           0 };
    look_ahead->heard = ho_alloc(scope, scenario->layers.count * sizeof *look_ahead->heard);
    return &look_ahead->truth;
}

/* The others' power is the sum before a cell plus the sum after it. Taking the cell from the total
 * would lose the rest to rounding. */
HO_VECTOR static void work_out_channel(struct ho_truth *truth, const struct ho_freq_layer *layer,
                                       const struct ho_interference *interference, const int *cells,
                                       int count)
{
    const struct look_ahead *look_ahead = HO_OWNER(truth, struct look_ahead, truth);
    _Alignas(64) ho_lanes before_mw = { 0 }, after_mw = { 0 };
    _Alignas(64) struct ho_link_block block;

    for (int c = 0; c < count; c++) {
        int row = layer->cells.at[cells[c]]->object.id - 1;
        float activity = look_ahead->network->radio.activity[row + 1];

        HO_EACH_LANE (i) {
            truth->sinr_db[row][i] = before_mw[i];
            before_mw[i] += activity * ho_from_db(truth->rsrp_dbm[row][i]);
        }
    }
    for (int c = count - 1; c >= 0; c--) {
        int row = layer->cells.at[cells[c]]->object.id - 1;
        float activity = look_ahead->network->radio.activity[row + 1];

        block.antennas = ho_antennas_for(&look_ahead->network->stacks[look_ahead->track.ue - 1].phy,
                                         layer->cells.at[cells[c]]);
        HO_EACH_LANE (i) {
            float own_mw = ho_from_db(truth->rsrp_dbm[row][i]),
                  others_mw = layer->sweep_share * (truth->sinr_db[row][i] + after_mw[i]);

            block.sinr[i] = (float)block.antennas * own_mw /
                            (interference->scale[i] * others_mw + interference->noise_mw[i]);
            block.sinr_db[i] = ho_to_db(block.sinr[i]);
            after_mw[i] += activity * own_mw;
        }
        ho_downlink_rate(&layer->carrier, &block);
        if (ho_has_plugins(look_ahead->scenario))
            ho_check_lanes(&look_ahead->track, layer->carrier.rate, "a rate", block.mbps, INFINITY);
        HO_EACH_LANE (i) {
            truth->sinr_db[row][i] = block.sinr_db[i];
            truth->rate_mbps[row][i] = block.mbps[i];
        }
        truth->usable[truth->usable_count] = row + 1;
        truth->usable_count += ho_lanes_fold(block.mbps, ho_maxf) > 0;
    }
}

/* A long log has many cells, of which a UE hears few, so after the first look only those count. */
static void hear(struct look_ahead *look_ahead, const struct ho_freq_layer *layer,
                 struct ho_heard *heard)
{
    const struct ho_scenario *scenario = look_ahead->scenario;
    struct ho_scratch *scratch = look_ahead->network->radio.scratch[0];
    ho_lanes *rsrp_dbm = look_ahead->truth.rsrp_dbm;

    if (heard->scope && scenario->replay &&
        ho_replay_heard(layer, &look_ahead->track, heard, rsrp_dbm))
        return;
    heard->scope = &scenario->sim->scope;
    heard->cells.count = 0;
    ho_link_budget(layer, &layer->whole, &look_ahead->track, &scratch->levels);
    for (int c = 0; c < layer->cells.count; c++) {
        HO_PUSH(heard->scope, heard->cells, c);
        memcpy(rsrp_dbm[layer->rows[c].id - 1], scratch->levels.dbm[c], sizeof(ho_lanes));
    }
}

static void look(struct look_ahead *look_ahead, const struct ho_ue_stack *stack,
                 int64_t first_sample)
{
    const struct ho_scenario *scenario = look_ahead->scenario;

    if (look_ahead->track.ue != stack->phy.ue || first_sample <= look_ahead->track.first_sample)
        look_ahead->leg = stack->phy.tracked.legs ? stack->phy.tracked.legs->before : stack->leg;
    look_ahead->looked = ho_now(scenario);
    ho_track_fill(&look_ahead->track, &look_ahead->network->radio.sampling, stack->phy.ue,
                  &look_ahead->leg, first_sample, 1);
    look_ahead->truth.usable_count = 0;
    HO_EACH (layer, scenario->layers) {
        struct ho_heard *heard = &look_ahead->heard[layer - scenario->layers.at];
        struct ho_interference interference;
        int next = 0;

        hear(look_ahead, *layer, heard);
        ho_replay_interference(*layer, &look_ahead->track, look_ahead->network->radio.activity,
                               &interference);
        HO_EACH (end, (*layer)->channel_ends) {
            int first = next;

            while (next < heard->cells.count && heard->cells.at[next] < *end)
                next++;
            work_out_channel(&look_ahead->truth, *layer, &interference, heard->cells.at + first,
                             next - first);
        }
    }
}

int ho_truth_at(struct ho_truth *truth, int ue, ho_time t)
{
    struct look_ahead *look_ahead = HO_OWNER(truth, struct look_ahead, truth);
    int64_t sample = t / truth->sample_interval, first_sample = sample - sample % HO_LANES;

    /* Blocks start where the run's own do, so the values are the very same. */
    if (look_ahead->track.ue != ue || look_ahead->track.first_sample != first_sample ||
        look_ahead->looked != ho_now(look_ahead->scenario))
        look(look_ahead, &look_ahead->network->stacks[ue - 1], first_sample);
    return (int)(sample - first_sample);
}

float ho_truth_best_dbm(struct ho_truth *truth, int ue, ho_time t, enum ho_rat rat)
{
    int lane = ho_truth_at(truth, ue, t);
    float best_dbm = -INFINITY;

    HO_EACH (cell, HO_OWNER(truth, struct look_ahead, truth)->scenario->cells)
        if ((*cell)->carrier->rat == (int)rat)
            best_dbm = ho_maxf(best_dbm, truth->rsrp_dbm[(*cell)->object.id - 1][lane]);
    return best_dbm;
}

static const struct ho_scenario *scenario_of(const struct ho_truth *truth)
{
    return HO_OWNER(truth, struct look_ahead, truth)->scenario;
}

/* On one resource block at full power, against noise alone. */
static float uplink_sinr_db(const struct look_ahead *look_ahead, const struct ho_cell *cell,
                            float rsrp_dbm)
{
    const struct ho_uplink *uplink = look_ahead->network->ran.mac->uplink;

    return (float)look_ahead->scenario->ues.at[look_ahead->track.ue - 1]->power_dbm -
           ho_coupling_loss_db(cell, rsrp_dbm) + ho_to_db((float)uplink->receive_antennas) -
           ho_uplink_noise_dbm(uplink, cell->carrier);
}

struct ho_margins ho_truth_margins(const struct ho_truth *truth, int cell, int lane)
{
    const struct look_ahead *look_ahead = HO_OWNER(truth, struct look_ahead, truth);
    const struct ho_cell *own = ho_cell_by_id(look_ahead->scenario, cell);
    float sinr_db = truth->sinr_db[cell - 1][lane], rsrp_dbm = truth->rsrp_dbm[cell - 1][lane];
    float qout_db = (float)truth->link_failure->qout_db;

    if (!truth->link_failure->lose_signalling)
        return (struct ho_margins){
            INFINITY, ho_maxf(sinr_db, rsrp_dbm - ho_to_db(own->carrier->noise_mw)) - qout_db
        };
    if (ho_signals_by_air(&look_ahead->network->ran, own))
        sinr_db = ho_minf(sinr_db, uplink_sinr_db(look_ahead, own, rsrp_dbm) - UPLINK_MARGIN_DB);
    return (struct ho_margins){ sinr_db - qout_db, sinr_db - qout_db };
}

bool ho_truth_is_fr2(const struct ho_truth *truth, int cell)
{
    return ho_cell_by_id(scenario_of(truth), cell)->carrier->fr2;
}

ho_time ho_truth_arrival(const struct ho_truth *truth, int ue)
{
    return ho_seconds(scenario_of(truth)->ues.at[ue - 1]->start_s);
}

ho_time ho_truth_departure(const struct ho_truth *truth, int ue)
{
    return ho_earlier(ho_seconds(scenario_of(truth)->ues.at[ue - 1]->stop_s), truth->end);
}

int ho_truth_layer(const struct ho_truth *truth, int cell)
{
    return ho_cell_by_id(scenario_of(truth), cell)->carrier->object.id - 1;
}

struct ho_latency ho_truth_latency(const struct ho_truth *truth, int source, int target)
{
    struct ho_ran *ran = &HO_OWNER(truth, struct look_ahead, truth)->network->ran;
    enum ho_kind kind = ran->handover->kind;
    struct ho_attempt attempt = { .rrc = &(struct ho_rrc){ .ran = ran },
                                  .source = ho_cell_by_id(ran->scenario, source),
                                  .target = ho_cell_by_id(ran->scenario, target),
                                  .kind = ho_kind_has_candidates(kind) ? HO_BASIC : kind };
    const ho_time *delays = attempt.delays;

    ho_plan_preparation(&attempt);

    ho_time preparation = delays[0] + delays[1] + delays[2];

    ho_plan_execution(&attempt);

    struct ho_latency latency = { .command = preparation,
                                  .access = preparation + delays[0],
                                  .by_air = attempt.air_command || attempt.air_execution };

    /* Typically half a period until the occasion, and then two round trips. */
    if (attempt.air_execution) {
        const struct ho_carrier *carrier = attempt.target->carrier;
        ho_time round_trip =
            (carrier->frame->cell_reaction + carrier->frame->grant_to_data - 1) * carrier->slot;
        ho_time random_access =
            kind == HO_RACHLESS ? 0 : ho_ms(ran->mac->random_access->period_ms / 2) + round_trip;

        attempt.delays[0] += random_access + round_trip;
        attempt.delays[1] = attempt.delays[2] = 0;
    }

    ho_time access = delays[0] + delays[1];

    latency.preparation = preparation + (kind == HO_DAPS ? access : 0);
    latency.interruption = delays[2] + (kind == HO_DAPS ? 0 : access);
    return latency;
}

void ho_truth_order(struct ho_truth *truth, int ue, int target)
{
    const struct ho_scenario *scenario = scenario_of(truth);

    ho_handover_order(ho_rrc_of(scenario->sim, ue), ho_cell_by_id(scenario, target), NULL);
}

bool ho_truth_may_err(const struct ho_truth *truth)
{
    const struct ho_scenario *scenario = scenario_of(truth);

    HO_EACH (layer, scenario->layers)
        if ((*layer)->carrier.interference == HO_INTERFERENCE_LOAD)
            return true;
    return ho_network_of(scenario->sim)->radio.manages_beams;
}

bool ho_truth_is_whole(const struct ho_truth *truth)
{
    const struct ho_network *network = ho_network_of(scenario_of(truth)->sim);

    return !network->radio.switches && !network->radio.scans && !ho_truth_may_err(truth) &&
           !ho_kind_has_candidates(network->ran.handover->kind) &&
           !network->ran.handover->has_own_kinds && !network->ran.has_secondaries &&
           network->ran.handover->timing == HO_TIMING_BUDGET;
}
