/* The window is summed relative to its first sample, so a steady level comes out exactly and
 * meets a threshold as it would on paper. Here the lanes are cells, not times. */
#include "models/phy/l1_measurement.h"

#include "models/channel/replay_interference.h"
#include "models/phy/phy.h"

#include <string.h>

/* RSSI is taken in the symbols with reference signals, which even an idle cell sends on 2 of a
 * block's 12 subcarriers (TS 36.214, 5.1.3). */
#define REFERENCE_SHARE (2.0F / 12)

void ho_l1_lay_out(struct ho_phy *phy, struct ho_slab *slab)
{
    int count = ho_padded_count(phy->radio);
    struct ho_l1 *l1 = &phy->l1;

    l1->raw_dbm = ho_carve(slab, count, sizeof(float));
    l1->reference_dbm = ho_carve(slab, count, sizeof(float));
    l1->sum = ho_carve(slab, count, sizeof(double));
    l1->blended_sum = ho_carve(slab, phy->radio->sampling.consolidates ? count : 0, sizeof(double));
    l1->channel_mw = ho_carve(slab, phy->radio->channel_count, sizeof(double));
}

void ho_l1_forget(struct ho_phy *phy, int index)
{
    phy->l1.raw_dbm[index] = NAN;
    phy->l1.sum[index] = NAN;
    if (phy->radio->sampling.consolidates)
        phy->l1.blended_sum[index] = NAN;
}

void ho_l1_open(struct ho_phy *phy)
{
    phy->l1.gathered = phy->radio->scenario->samples_taken;
    phy->l1.errors = ho_rng(phy->radio->scenario->sim->seed, "measurement error", phy->ue, 0);
    for (int index = 0; index < phy->radio->tracked_count; index++)
        ho_l1_forget(phy, index);
}

/* With `blend_db`, of the consolidated beams; without, of the best. */
HO_INLINE void add_samples(struct ho_phy *phy, double *sum, const float *blend_db, int first,
                           int end)
{
    const struct ho_l1 *l1 = &phy->l1;
    ptrdiff_t row_length = phy->radio->row_length;
    bool of_power = phy->radio->measurement->average == HO_AVERAGE_LINEAR;

    for (int s = 0; s < row_length; s += HO_LANES) {
        const float *dbm = phy->tracked.dbm + s;
        _Alignas(64) ho_lanes value, added = { 0 };

        if (!l1->count) {
            HO_EACH_LANE (i) {
                l1->reference_dbm[s + i] = ho_maxf(dbm[first * row_length + i], -200);
                sum[s + i] = 0;
            }
        }
        for (ptrdiff_t row = first * row_length; row < end * row_length; row += row_length) {
            HO_EACH_LANE (i)
                value[i] = dbm[row + i] - l1->reference_dbm[s + i];
            if (blend_db) {
                HO_EACH_LANE (i)
                    value[i] += blend_db[row + s + i];
            }
            if (of_power) {
                HO_EACH_LANE (i)
                    value[i] = ho_from_db(value[i]);
            }
            HO_EACH_LANE (i)
                added[i] += value[i];
        }
        HO_EACH_LANE (i)
            sum[s + i] += added[i];
    }
}

/* Each beam is filtered before the best is taken (TS 38.300, 9.2.4), so one beam must stand for all
 * these samples. That differs from their mean only where the best has changed among them. */
static void hold_one_beam(struct ho_phy *phy, int index, int first, int end)
{
    const float *beam = phy->tracked.beam[index];
    bool of_power = phy->radio->measurement->average == HO_AVERAGE_LINEAR;
    double most = -INFINITY;

    if (!ho_layer_of(phy->tracked.cells[index]->carrier)->manages_beams)
        return;
    for (int held = first; held < end; held++) {
        _Alignas(64) ho_lanes loss_db;
        double change = 0;

        if (held > first && beam[held] == beam[held - 1])
            continue;
        ho_beam_shortfall_db(phy, index, beam[held], loss_db);
        for (int lane = first; lane < end; lane++) {
            float db = phy->tracked.dbm[lane * phy->radio->row_length + index] -
                       phy->l1.reference_dbm[index];

            change += of_power ? ho_from_db(db - loss_db[lane]) - ho_from_db(db) : -loss_db[lane];
        }
        most = fmax(most, change);
    }
    phy->l1.sum[index] += most;
}

HO_VECTOR void ho_l1_gather(struct ho_phy *phy, int64_t until)
{
    struct ho_l1 *l1 = &phy->l1;
    const struct ho_radio *radio = phy->radio;

    if (phy->radio->measurement->instant || until <= l1->gathered)
        return;

    int first = (int)(l1->gathered % HO_LANES), end = first + (int)(until - l1->gathered);

    add_samples(phy, l1->sum, NULL, first, end);
    for (int s = 0; radio->manages_beams && s < radio->tracked_count; s++)
        if (phy->tracked.beam[s][first] != phy->tracked.beam[s][end - 1])
            hold_one_beam(phy, s, first, end);
    if (radio->sampling.consolidates)
        add_samples(phy, l1->blended_sum, phy->tracked.blend_db, first, end);
    for (int g = 0; g < radio->channel_count; g++)
        for (int lane = first; lane < end; lane++)
            l1->channel_mw[g] += phy->tracked.untracked_mw[g][lane];
    l1->gathered = until;
    l1->count += end - first;
}

/* Sets the raw values to the window's mean, or without one to the latest sample. */
HO_INLINE void average(struct ho_phy *phy, const double *sum, const float *blend_db)
{
    const struct ho_radio *radio = phy->radio;
    struct ho_l1 *l1 = &phy->l1;
    ptrdiff_t row = (ptrdiff_t)ho_current_lane(radio->scenario) * radio->row_length;
    double count = l1->count;

    for (int s = 0; s < radio->tracked_count; s += HO_LANES) {
        const float *base_dbm = count > 0 ? l1->reference_dbm + s : phy->tracked.dbm + row + s;
        _Alignas(64) ho_lanes more_db = { 0 };

        if (count > 0) {
            HO_EACH_LANE (i)
                more_db[i] = (float)(sum[s + i] / count);
        } else if (blend_db)
            memcpy(more_db, blend_db + row + s, sizeof more_db);
        if (count > 0 && radio->measurement->average == HO_AVERAGE_LINEAR) {
            HO_EACH_LANE (i)
                more_db[i] = ho_to_db(more_db[i]) + 0 * more_db[i]; /* keeps NaN */
        }
        HO_EACH_LANE (i)
            l1->raw_dbm[s + i] = base_dbm[i] + more_db[i];
    }
}

/* In doubles, since a cell's own power is taken out again. */
HO_INLINE double sum_of_channel(const float *mw, const int *channels, int channel)
{
    _Alignas(64) ho_lanes kept;
    double half[8], quarter[4];

    HO_EACH_LANE (i)
        kept[i] = mw[i] * (float)(channels[i] == channel);
#pragma omp simd
    for (int i = 0; i < 8; i++)
        half[i] = (double)kept[i] + kept[i + 8];
#pragma omp simd
    for (int i = 0; i < 4; i++)
        quarter[i] = half[i] + half[i + 4];
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

/* RSSI is one figure for a channel: all that its cells send (TS 36.214, 5.1.3). The carrier's
 * scale of interference spares the serving cell, or on another channel the strongest. */
HO_INLINE float rssi_mw(const struct ho_phy *phy, const struct ho_freq_layer *layer, int channel,
                        const float *mw, float total_mw)
{
    const int *channels = phy->tracked.channels;
    bool serves = phy->links->cell && channels[phy->links->index] == channel;
    float scale = layer->carrier.interference_scale, own_mw = serves ? mw[phy->links->index] : 0;
    float noise_mw = layer->carrier.noise_mw;

    if (phy->tracked.logged) {
        scale = phy->tracked.logged[layer->carrier.object.id - 1]
                    .scale[ho_current_lane(phy->radio->scenario)];
        noise_mw = phy->tracked.logged[layer->carrier.object.id - 1]
                       .noise_mw[ho_current_lane(phy->radio->scenario)];
    }
    for (int i = 0; !serves && scale != 1 && i < layer->tracked_count; i++)
        if (channels[layer->first_tracked + i] == channel)
            own_mw = ho_maxf(own_mw, mw[layer->first_tracked + i]);
    return own_mw + scale * ho_maxf(total_mw - own_mw, 0) + noise_mw;
}

/* Turns each cell's own part of its channel's interference into the others', and its own part of
 * the RSSI into the whole. */
HO_INLINE void take_from_channel(struct ho_phy *phy, const struct ho_freq_layer *layer, int channel,
                                 float *restrict mw, float *restrict rssi)
{
    struct ho_l1 *l1 = &phy->l1;
    const int *channels = phy->tracked.channels;
    int end = layer->first_tracked + layer->tracked_count;
    double total_mw = phy->tracked.untracked_mw[channel][ho_current_lane(phy->radio->scenario)];

    if (l1->count) {
        total_mw = l1->channel_mw[channel] / l1->count;
        l1->channel_mw[channel] = 0;
    }

    double sent_mw = total_mw;

    for (int s = layer->first_tracked; s < end; s += HO_LANES) {
        double part_mw = sum_of_channel(mw + s, channels + s, channel);

        total_mw += part_mw;
        sent_mw += phy->radio->follows_load || layer->manages_beams
                       ? sum_of_channel(rssi + s, channels + s, channel)
                       : part_mw;
    }

    float received_mw = rssi_mw(phy, layer, channel, rssi, (float)sent_mw);

    for (int s = layer->first_tracked; s < end; s += HO_LANES) {
        HO_EACH_LANE (i) {
            bool within = (channels[s + i] == channel) & (s + i < end);
            float own_mw = mw[s + i], others_mw = (float)(total_mw - own_mw), old_mw = rssi[s + i];

            mw[s + i] = within ? others_mw : own_mw;
            rssi[s + i] = within ? received_mw : old_mw;
        }
    }
}

HO_INLINE void close_window(struct ho_phy *phy, const struct ho_scratch *scratch)
{
    struct ho_l1 *l1 = &phy->l1;
    const struct ho_radio *radio = phy->radio;
    const float *activity = radio->activity;
    const int *ids = phy->tracked.ids;

    average(phy, l1->sum, NULL);
    for (int s = 0; s < radio->tracked_count; s += HO_LANES) {
        _Alignas(64) ho_lanes mw, active;

        HO_EACH_LANE (i) {
            mw[i] = ho_from_db(l1->raw_dbm[s + i]) * (float)(ids[s + i] != 0);
            active[i] = activity[ids[s + i]];
        }
        for (int i = 0; radio->manages_beams && i < HO_LANES; i++)
            active[i] *= phy->tracked.beam_share[s + i];
        HO_EACH_LANE (i)
            scratch->others_mw[s + i] = active[i] * mw[i];
        HO_EACH_LANE (i)
            scratch->rssi_mw[s + i] = (active[i] + (1 - active[i]) * REFERENCE_SHARE) * mw[i];
    }
    if (radio->sampling.consolidates) /* only now, since it is the best beams that interfere */
        average(phy, l1->blended_sum, phy->tracked.blend_db);
    HO_EACH (layer, radio->scenario->layers)
        for (int g = 0; g < (*layer)->channel_ends.count; g++)
            take_from_channel(phy, *layer, (*layer)->first_channel + g, scratch->others_mw,
                              scratch->rssi_mw);
    l1->count = 0;
}

HO_INLINE void draw_errors(struct ho_phy *phy, float sigma_db, int first, ho_lanes error_db)
{
    phy->l1.errors.index = (uint64_t)(ho_now(phy->radio->scenario) / phy->radio->scenario->period);
    ho_normal_lanes(&phy->l1.errors, 0, phy->tracked.ids + first, error_db);
    HO_EACH_LANE (i)
        error_db[i] *= sigma_db;
}

HO_VECTOR float *const *ho_l1_measure(struct ho_phy *phy, const struct ho_freq_layer *layer,
                                      int thread)
{
    const struct ho_scratch *scratch = phy->radio->scratch[thread];
    struct ho_l1 *l1 = &phy->l1;
    int end = layer->first_tracked + layer->tracked_count;
    float scale = layer->carrier.interference_scale, floor_mw = layer->carrier.noise_mw;
    double sigma_db = isnan(layer->carrier.error_db) ? phy->radio->measurement->error_db
                                                     : layer->carrier.error_db;

    if (phy->tracked.logged) {
        scale = phy->tracked.logged[layer->carrier.object.id - 1]
                    .scale[ho_current_lane(phy->radio->scenario)];
        floor_mw = phy->tracked.logged[layer->carrier.object.id - 1]
                       .noise_mw[ho_current_lane(phy->radio->scenario)];
    }
    for (int s = layer->first_tracked; s < end; s += HO_LANES) {
        _Alignas(64) ho_lanes value[HO_QUANTITIES], noise_mw, error_db = { 0 };

        if (sigma_db > 0)
            draw_errors(phy, (float)sigma_db, s, error_db);
        HO_EACH_LANE (i) {
            float exact_dbm = l1->raw_dbm[s + i];

            value[HO_RSRP][i] = exact_dbm + error_db[i];
            l1->raw_dbm[s + i] = s + i < end ? value[HO_RSRP][i] : exact_dbm;
            noise_mw[i] = scale * scratch->others_mw[s + i] + floor_mw;
        }
        /* As one loop, GCC 12 does not vectorise these. */
        HO_EACH_LANE (i)
            value[HO_RSRQ][i] = value[HO_RSRP][i] - ho_to_db(12 * scratch->rssi_mw[s + i]);
        HO_EACH_LANE (i)
            value[HO_SINR][i] = value[HO_RSRP][i] - ho_to_db(noise_mw[i]);
        for (int q = 0; q < HO_QUANTITIES; q++)
            memcpy(scratch->values[q] + s, value[q], sizeof value[q]);
    }
    return scratch->values;
}

void ho_l1_prefetch(const struct ho_phy *phy)
{
    const struct ho_radio *radio = phy->radio;
    const struct ho_scenario *scenario = radio->scenario;
    int64_t first = scenario->samples_taken - 1 - scenario->period / scenario->sample_interval;

    ho_prefetch(phy->l1.raw_dbm,
                (size_t)((char *)(phy->l1.channel_mw + 1) - (char *)phy->l1.raw_dbm));
    for (int64_t n = ho_later(first, radio->block_first); n < scenario->samples_taken; n++)
        __builtin_prefetch(phy->tracked.dbm + n % HO_LANES * radio->row_length);
}

HO_VECTOR bool ho_l1_tick(struct ho_phy *phy, int thread)
{
    const struct ho_scenario *scenario = phy->radio->scenario;
    struct ho_l1 *l1 = &phy->l1;
    bool sampled_now =
        (scenario->samples_taken - 1) * scenario->sample_interval == ho_now(scenario);

    ho_l1_gather(phy, scenario->samples_taken - sampled_now);
    l1->fresh =
        phy->radio->measurement->instant ? l1->gathered < scenario->samples_taken : l1->count > 0;
    if (l1->fresh)
        close_window(phy, phy->radio->scratch[thread]);
    return l1->fresh;
}
