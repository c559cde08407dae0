#include "models/phy/link.h"

#include "models/channel/replay_interference.h"
#include "models/config/finite.h"
#include "models/phy/beam_interference.h"
#include "models/phy/frame.h"
#include "models/phy/phy.h"
#include "models/phy/rate/mcs.h"

#include <string.h>

const float *ho_most_sinr_db(const struct ho_phy *phy, int thread)
{
    const float rounding_db = 0.01F;
    const struct ho_tracked_cells *tracked = &phy->tracked;
    const struct ho_radio *radio = phy->radio;
    const float *dbm = ho_tracked_dbm(phy);
    float *sinr_db = radio->scratch[thread]->values[HO_SINR];
    double *total_mw = radio->scratch[thread]->channel_mw;

    for (int g = 0; g < radio->channel_count; g++)
        total_mw[g] = tracked->untracked_mw[g][ho_current_lane(radio->scenario)];
    for (int s = 0; s < radio->tracked_count; s++)
        total_mw[tracked->channels[s]] += radio->activity[tracked->ids[s]] * ho_from_db(dbm[s]);
    for (int s = 0; s < radio->tracked_count; s++) {
        const struct ho_freq_layer *layer = ho_layer_of(tracked->cells[s]->carrier);
        float others_mw = (float)(total_mw[tracked->channels[s]] -
                                  radio->activity[tracked->ids[s]] * ho_from_db(dbm[s]));

        if (layer->manages_beams) /* they may all point away */
            others_mw = 0;
        sinr_db[s] =
            dbm[s] + rounding_db + ho_to_db((float)phy->antennas) -
            ho_to_db(layer->carrier.interference_scale * others_mw + layer->carrier.noise_mw);
    }
    return sinr_db;
}

/* For the block of tracked cells from `first` on. */
HO_INLINE void weigh_interferers(const struct ho_phy *phy, const struct ho_freq_layer *layer,
                                 int index, const float *activity, int first, ho_lanes weight)
{
    const struct ho_tracked_cells *tracked = &phy->tracked;

    HO_EACH_LANE (i)
        weight[i] = activity[tracked->ids[first + i]] *
                    (float)((tracked->channels[first + i] == tracked->channels[index]) &
                            (first + i != index));
    if (layer->manages_beams)
        ho_weigh_by_beams(phy, index, first, weight);
}

HO_INLINE float weighted_mw(const ho_lanes weight, const float *dbm)
{
    _Alignas(64) ho_lanes mw;

    HO_EACH_LANE (i)
        mw[i] = weight[i] * ho_from_db(dbm[i]);
    return ho_lanes_fold(mw, ho_addf);
}

/* What turns the powers into an SINR: the carrier's figures, or a log's. */
struct receiver {
    float gain, scale, noise_mw;
    const struct ho_interference *logged;
};

HO_INLINE struct receiver receiver_of(const struct ho_phy *phy, int index)
{
    const struct ho_cell *cell = phy->tracked.cells[index];

    return (struct receiver){ (float)ho_antennas_for(phy, cell), cell->carrier->interference_scale,
                              cell->carrier->noise_mw,
                              phy->tracked.logged
                                  ? &phy->tracked.logged[cell->carrier->object.id - 1]
                                  : NULL };
}

HO_INLINE float sinr_of(struct receiver r, bool logged, int lane, float own_dbm, float others_mw)
{
    return r.gain * ho_from_db(own_dbm) /
           (logged ? r.logged->scale[lane] * others_mw + r.logged->noise_mw[lane]
                   : r.scale * others_mw + r.noise_mw);
}

/* The linear SINR from the cell of that index, in the lanes from `first` until `end`. The other
 * lanes are spoilt. */
HO_VECTOR static void compute_sinr(const struct ho_phy *phy, int index, int first, int end,
                                   ho_lanes sinr)
{
    const struct ho_tracked_cells *tracked = &phy->tracked;
    const struct ho_freq_layer *layer = ho_layer_of(tracked->cells[index]->carrier);
    ptrdiff_t row_length = phy->radio->row_length;
    struct receiver receiver = receiver_of(phy, index);
    _Alignas(64) ho_lanes own_dbm = { 0 }, others_mw, weight;

    /* Lanes are set by selection: a vector that is read after a store to one lane stalls. */
    memcpy(others_mw, tracked->untracked_mw[tracked->channels[index]], sizeof others_mw);
    for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count;
         s += HO_LANES) {
        weigh_interferers(phy, layer, index, phy->radio->activity, s, weight);
        for (int lane = first; lane < end; lane++) {
            const float *dbm = tracked->dbm + lane * row_length;
            float sum_mw = weighted_mw(weight, dbm + s), level_dbm = dbm[index];

            HO_EACH_LANE (i) {
                others_mw[i] += i == lane ? sum_mw : 0;
                own_dbm[i] = i == lane ? level_dbm : own_dbm[i];
            }
        }
    }
    if (receiver.logged) {
        HO_EACH_LANE (i)
            sinr[i] = sinr_of(receiver, true, i, own_dbm[i], others_mw[i]);
        return;
    }
    HO_EACH_LANE (i)
        sinr[i] = sinr_of(receiver, false, i, own_dbm[i], others_mw[i]);
}

void ho_link_lay_out(struct ho_link *link, struct ho_slab *slab)
{
    const struct ho_radio *radio = link->phy->radio;
    ho_time window = 0;
    int size = HO_LANES;

    HO_EACH (layer, radio->scenario->layers) {
        const struct ho_carrier *carrier = &(*layer)->carrier;
        const struct ho_formats *formats = carrier->formats[HO_DOWNLINK];

        window = ho_later(window, ho_later(radio->link_failure->out_window[carrier->fr2],
                                           radio->link_failure->in_window[carrier->fr2]));
        if ((*layer)->manages_beams)
            window = ho_later(window, radio->beam_management->failure_window[carrier->fr2]);
        if (formats)
            window = ho_later(window, formats->settings->cqi_period + formats->settings->cqi_delay +
                                          carrier->slot);
    }
    while (size < window / radio->sampling.interval + 2 + HO_LANES)
        size *= 2;
    link->block = ho_carve(slab, 1, sizeof *link->block);
    link->history_mask = size - 1;
    link->history = ho_carve(slab, size, sizeof(float));
    if (!radio->manages_beams)
        return;
    for (size = 1; size < ho_longest_l1_window(radio);)
        size *= 2;
    link->beams = ho_carve(slab, 1, sizeof *link->beams + (size_t)size * sizeof *link->beams->path);
    if (slab->memory)
        link->beams->mask = size - 1;
}

/* Samples that are past, or already under way on this cell, keep what they were. */
HO_INLINE void remember(struct ho_link *link, int lane)
{
    const struct ho_radio *radio = link->phy->radio;
    float *history = link->history + (radio->block_first & link->history_mask);
    int taken = (int)(radio->scenario->samples_taken - radio->block_first);
    int first = taken - (link->joined == ho_now(radio->scenario));

    if (link->cell->carrier->interference != HO_INTERFERENCE_LOAD) {
        HO_EACH_LANE (i)
            history[i] = i >= first ? link->block->sinr[i] : history[i];
    } else if (taken)
        history[lane] = link->block->sinr[lane];
}

HO_VECTOR void ho_link_compute(struct ho_link *link)
{
    if (!link->cell)
        return;

    const struct ho_scenario *scenario = link->phy->radio->scenario;
    const struct ho_carrier *carrier = link->cell->carrier;
    struct ho_link_block *block = link->block;
    int lane = ho_current_lane(scenario);

    if (carrier->interference == HO_INTERFERENCE_LOAD) /* later loads are not known yet */
        compute_sinr(link->phy, link->index, lane, lane + 1, block->sinr);
    else
        compute_sinr(link->phy, link->index, 0, HO_LANES, block->sinr);
    if (ho_link_manages_beams(link)) {
        ho_compute_beam_loss(link);
        HO_EACH_LANE (i)
            block->sinr[i] *= ho_from_db(-link->beams->loss_db[i]);
    }
    HO_EACH_LANE (i)
        block->sinr_db[i] = ho_to_db(block->sinr[i]);
    remember(link, lane);
    block->antennas = ho_antennas_for(link->phy, link->cell);
    ho_downlink_rate(carrier, block);
    if (ho_has_plugins(scenario))
        ho_check_lanes(link->phy->tracked.track, carrier->rate, "a rate", block->mbps, INFINITY);
}

void ho_link_sample(struct ho_link *link)
{
    int lane = ho_current_lane(link->phy->radio->scenario);

    if (!link->cell)
        return;
    link->sinr = link->block->sinr[lane];
    link->sinr_db = link->block->sinr_db[lane];
    link->alone_mbps = link->block->mbps[lane];
    if (link->beams && ho_link_manages_beams(link))
        link->beam_loss_db = link->beams->loss_db[lane];
}

/* Among the beams with which its cell interferes. */
static void count_beam(const struct ho_link *link, float weight)
{
    const struct ho_radio *radio = link->phy->radio;

    if (link->cell && link->beam && ho_link_manages_beams(link))
        ho_beam_mix_add(&radio->scenario->sim->scope,
                        &radio->cell_beams[link->cell->object.id].served, link->beam, weight);
}

void ho_link_set_beams(struct ho_link *link, struct ho_beam_pair pair)
{
    count_beam(link, -1);
    link->beam = pair.cell;
    link->beams->serving = pair;
    count_beam(link, 1);
    ho_link_compute(link);
    ho_link_sample(link);
}

/* Random access, or an LTM command, has found the best beams. */
void ho_link_join(struct ho_link *link, struct ho_cell *cell)
{
    const struct ho_scenario *scenario = link->phy->radio->scenario;

    link->index = ho_track_cell(link->phy, cell);
    link->cell = cell;
    link->joined = ho_now(scenario);
    if (ho_link_manages_beams(link)) {
        link->beams->first_sample = ho_latest_sample(scenario);
        ho_link_set_beams(link, ho_sample_beams(link));
        return;
    }
    ho_link_compute(link);
    ho_link_sample(link);
    if (ho_layer_of(cell->carrier)->has_beams && link->sinr > 0)
        link->beam = ho_best_beam(link->phy, link->index);
}

void ho_link_leave(struct ho_link *link)
{
    count_beam(link, -1);
    link->cell = NULL;
    link->sinr = link->alone_mbps = link->beam_loss_db = 0;
    link->sinr_db = -INFINITY;
    link->beam = 0;
}

HO_VECTOR float ho_sinr_db_with(const struct ho_phy *phy, int index, const float *activity)
{
    const struct ho_tracked_cells *tracked = &phy->tracked;
    const struct ho_freq_layer *layer = ho_layer_of(tracked->cells[index]->carrier);
    int lane = ho_current_lane(phy->radio->scenario);
    const float *dbm = ho_tracked_dbm(phy);
    float others_mw = tracked->untracked_mw[tracked->channels[index]][lane];
    _Alignas(64) ho_lanes weight;

    for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count;
         s += HO_LANES) {
        weigh_interferers(phy, layer, index, activity, s, weight);
        others_mw += weighted_mw(weight, dbm + s);
    }

    struct receiver receiver = receiver_of(phy, index);

    return ho_to_db(sinr_of(receiver, receiver.logged, lane, dbm[index], others_mw));
}

float ho_cell_sinr_db(struct ho_phy *phy, const struct ho_cell *cell)
{
    return ho_sinr_db_with(phy, ho_track_cell(phy, cell), phy->radio->activity);
}

float ho_link_past_sinr_db(const struct ho_link *link, ho_time t)
{
    const struct ho_scenario *scenario = link->phy->radio->scenario;
    int64_t sample = t / scenario->sample_interval;

    return t < link->joined || sample >= scenario->samples_taken - 1
               ? link->sinr_db
               : ho_to_db(link->history[sample & link->history_mask]);
}

void ho_link_prefetch_past(const struct ho_link *link)
{
    __builtin_prefetch(
        &link->history[(link->phy->radio->scenario->samples_taken - 2) & link->history_mask]);
}

HO_VECTOR void ho_downlink_rate(const struct ho_carrier *carrier, struct ho_link_block *block)
{
    const struct ho_rate_model *model = ho_module_of(carrier->rate);
    float share = carrier->frame->share[HO_DOWNLINK];

    model->rate(carrier->rate, carrier, block);
    HO_EACH_LANE (i)
        block->mbps[i] *= share;
}

HO_VECTOR void ho_rate_with_antennas(const struct ho_carrier *carrier, struct ho_link_block *block)
{
    float gain_db = ho_to_db((float)block->antennas);

    HO_EACH_LANE (i) {
        block->sinr_db[i] += gain_db;
        block->sinr[i] = ho_from_db(block->sinr_db[i]);
    }
    ho_downlink_rate(carrier, block);
}

float ho_rate_mbps(const struct ho_carrier *carrier, float sinr_db, int antennas)
{
    _Alignas(64) struct ho_link_block block = { .sinr = { ho_from_db(sinr_db) },
                                                .sinr_db = { sinr_db },
                                                .antennas = antennas };

    ho_downlink_rate(carrier, &block);
    return block.mbps[0];
}

float ho_cell_snr_db(struct ho_phy *phy, const struct ho_cell *cell)
{
    int index = ho_track_cell(phy, cell);

    return ho_tracked_dbm(phy)[index] -
           ho_to_db(cell->carrier->noise_mw / (float)ho_antennas_for(phy, cell));
}

double ho_link_mean_sinr(const struct ho_link *link, ho_time now, ho_time window)
{
    const struct ho_scenario *scenario = link->phy->radio->scenario;
    ho_time step = scenario->sample_interval;

    if (window == 0)
        return link->sinr;
    if (now - window < link->joined)
        return NAN;

    int64_t first = (now - window) / step, last = scenario->samples_taken - 1;
    const float *history = link->history;
    int mask = link->history_mask;
    float whole[2] = { 0 }; /* two sums, which do not wait for each other */

    if (first >= last)
        return history[last & mask];
    for (int64_t n = first + 1; n < last; n += 2) {
        whole[0] += history[n & mask];
        whole[1] += n + 1 < last ? history[(n + 1) & mask] : 0;
    }
    return (history[first & mask] * (double)((first + 1) * step - (now - window)) +
            (whole[0] + whole[1]) * (double)step +
            history[last & mask] * (double)(now - last * step)) /
           (double)window;
}
