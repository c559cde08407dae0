/* The window is summed relative to its first sample, so a steady level comes out exactly and
 * meets a threshold as it would on paper. Here the lanes are slots, not times. */
#include "models/phy/l1_measurement.h"

#include "models/channel/replay/interference.h"
#include "models/network/ue.h"
#include "models/phy/radio.h"
#include "models/topics.h"

#include <string.h>

void ho_meter_lay_out(struct ho_ue *ue, struct ho_slab *slab, int slots)
{
    struct ho_meter *meter = &ue->meter;

    meter->raw_dbm = ho_carve(slab, slots, sizeof(float));
    for (int q = 0; q < HO_QUANTITIES; q++)
        meter->filtered[q] = ho_carve(slab, slots, sizeof(float));
    meter->reference_dbm = ho_carve(slab, slots, sizeof(float));
    meter->sum = ho_carve(slab, slots, sizeof(double));
    meter->blended_sum = ho_carve(slab, ue->world->radio->consolidates ? slots : 0, sizeof(double));
    meter->group_mw = ho_carve(slab, ue->world->radio->group_count, sizeof(double));
}

static void unmeasure(struct ho_meter *meter, int slot)
{
    meter->raw_dbm[slot] = NAN;
    for (int q = 0; q < HO_QUANTITIES; q++)
        meter->filtered[q][slot] = NAN;
}

void ho_meter_forget(struct ho_ue *ue, int slot)
{
    unmeasure(&ue->meter, slot);
    ue->meter.sum[slot] = NAN;
    if (ue->world->radio->consolidates)
        ue->meter.blended_sum[slot] = NAN;
}

void ho_meter_open(struct ho_ue *ue)
{
    ue->meter.gathered = ue->world->samples_taken;
    ue->meter.errors = ho_run_rng(ue->world->sim, "measurement error", ue->object.id, 0);
    for (int slot = 0; slot < ue->world->radio->slot_count; slot++)
        ho_meter_forget(ue, slot);
}

/* With `blend_db`, of the consolidated beams; without, of the best. */
HO_INLINE void add_samples(struct ho_ue *ue, double *sum, const float *blend_db, int first, int end)
{
    const struct ho_meter *meter = &ue->meter;
    ptrdiff_t row_length = ue->world->radio->row_length;
    bool of_power = ue->world->measurement->average == HO_AVERAGE_LINEAR;

    for (int s = 0; s < row_length; s += HO_LANES) {
        const float *dbm = ue->view.dbm + s;
        _Alignas(64) ho_lanes value, added = { 0 };

        if (!meter->count) {
            HO_EACH_LANE (i) {
                meter->reference_dbm[s + i] = ho_maxf(dbm[first * row_length + i], -200);
                sum[s + i] = 0;
            }
        }
        for (ptrdiff_t row = first * row_length; row < end * row_length; row += row_length) {
            HO_EACH_LANE (i)
                value[i] = dbm[row + i] - meter->reference_dbm[s + i];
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

HO_VECTOR void ho_meter_gather(struct ho_ue *ue, int64_t until)
{
    struct ho_meter *meter = &ue->meter;
    const struct ho_radio *radio = ue->world->radio;

    if (ue->world->measurement->instant || until <= meter->gathered)
        return;

    int first = (int)(meter->gathered % HO_LANES), end = first + (int)(until - meter->gathered);

    add_samples(ue, meter->sum, NULL, first, end);
    if (radio->consolidates)
        add_samples(ue, meter->blended_sum, ue->view.blend_db, first, end);
    for (int g = 0; g < radio->group_count; g++)
        for (int lane = first; lane < end; lane++)
            meter->group_mw[g] += ue->view.rest_mw[g][lane];
    meter->gathered = until;
    meter->count += end - first;
}

/* Sets the raw values to the window's mean, or without one to the latest sample. */
HO_INLINE void average(struct ho_ue *ue, const double *sum, const float *blend_db)
{
    const struct ho_world *world = ue->world;
    struct ho_meter *meter = &ue->meter;
    ptrdiff_t row = (ptrdiff_t)ho_current_lane(world) * world->radio->row_length;
    double count = meter->count;

    for (int s = 0; s < world->radio->slot_count; s += HO_LANES) {
        const float *base_dbm = count > 0 ? meter->reference_dbm + s : ue->view.dbm + row + s;
        _Alignas(64) ho_lanes more_db = { 0 };

        if (count > 0) {
            HO_EACH_LANE (i)
                more_db[i] = (float)(sum[s + i] / count);
        } else if (blend_db)
            memcpy(more_db, blend_db + row + s, sizeof more_db);
        if (count > 0 && world->measurement->average == HO_AVERAGE_LINEAR) {
            HO_EACH_LANE (i)
                more_db[i] = ho_to_db(more_db[i]) + 0 * more_db[i]; /* keeps NaN */
        }
        HO_EACH_LANE (i)
            meter->raw_dbm[s + i] = base_dbm[i] + more_db[i];
    }
}

/* In doubles, since a cell's own power is taken out again. */
HO_INLINE double sum_of_group(const float *mw, const int *groups, int group)
{
    _Alignas(64) ho_lanes kept;
    double half[8], quarter[4];

    HO_EACH_LANE (i)
        kept[i] = mw[i] * (float)(groups[i] == group);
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
HO_INLINE float rssi_mw(const struct ho_ue *ue, const struct ho_carrier *carrier, int group,
                        const float *mw, float total_mw)
{
    const int *groups = ue->view.groups;
    bool serves = ue->link.cell && groups[ue->link.slot] == group;
    float scale = carrier->interference_scale, own_mw = serves ? mw[ue->link.slot] : 0;
    float noise_mw = carrier->noise_mw;

    if (ue->view.logged) {
        scale = ue->view.logged[carrier->object.id - 1].scale[ho_current_lane(ue->world)];
        noise_mw = ue->view.logged[carrier->object.id - 1].noise_mw[ho_current_lane(ue->world)];
    }
    for (int i = 0; !serves && scale != 1 && i < carrier->slot_count; i++)
        if (groups[carrier->first_slot + i] == group)
            own_mw = ho_maxf(own_mw, mw[carrier->first_slot + i]);
    return own_mw + scale * ho_maxf(total_mw - own_mw, 0) + noise_mw;
}

/* Turns each cell's own part of its group's interference into the others', and sets its RSSI. */
HO_INLINE void take_from_group(struct ho_ue *ue, const struct ho_carrier *carrier, int group,
                               float *restrict mw, float *restrict rssi)
{
    struct ho_meter *meter = &ue->meter;
    const int *groups = ue->view.groups;
    int end = carrier->first_slot + carrier->slot_count;
    double total_mw = ue->view.rest_mw[group][ho_current_lane(ue->world)];

    if (meter->count) {
        total_mw = meter->group_mw[group] / meter->count;
        meter->group_mw[group] = 0;
    }
    for (int s = carrier->first_slot; s < end; s += HO_LANES)
        total_mw += sum_of_group(mw + s, groups + s, group);

    float received_mw = rssi_mw(ue, carrier, group, mw, (float)total_mw);

    for (int s = carrier->first_slot; s < end; s += HO_LANES) {
        HO_EACH_LANE (i) {
            bool within = (groups[s + i] == group) & (s + i < end);
            float own_mw = mw[s + i], others_mw = (float)(total_mw - own_mw), old_mw = rssi[s + i];

            mw[s + i] = within ? others_mw : own_mw;
            rssi[s + i] = within ? received_mw : old_mw;
        }
    }
}

HO_INLINE void close_window(struct ho_ue *ue, const struct ho_scratch *scratch)
{
    struct ho_meter *meter = &ue->meter;
    const struct ho_world *world = ue->world;
    const float *activity = world->activity;
    const int *ids = ue->view.ids;

    average(ue, meter->sum, NULL);
    for (int s = 0; s < world->radio->slot_count; s += HO_LANES) {
        HO_EACH_LANE (i)
            scratch->others_mw[s + i] = activity[ids[s + i]] * ho_from_db(meter->raw_dbm[s + i]);
    }
    if (world->radio->consolidates) /* only now, since it is the best beams that interfere */
        average(ue, meter->blended_sum, ue->view.blend_db);
    HO_EACH (carrier, world->carriers)
        for (int g = 0; g < (*carrier)->group_ends.count; g++)
            take_from_group(ue, *carrier, (*carrier)->first_group + g, scratch->others_mw,
                            scratch->rssi_mw);
    meter->count = 0;
}

HO_INLINE void draw_errors(struct ho_ue *ue, float sigma_db, int first, ho_lanes error_db)
{
    ue->meter.errors.index = (uint64_t)(ho_now(ue->world) / ue->world->period);
    ho_normal_lanes(&ue->meter.errors, 0, ue->view.ids + first, error_db);
    HO_EACH_LANE (i)
        error_db[i] *= sigma_db;
}

/* The first value seeds the filter, and so does the first after the signal was lost. */
HO_INLINE void filter(float *filtered, const ho_lanes value, float weight, int count)
{
    HO_EACH_LANE (i) {
        float old = filtered[i], blend = old + weight * (value[i] - old);
        float next = ((old > -INFINITY) & (weight < 1)) ? blend : value[i];

        filtered[i] = i < count ? next : old;
    }
}

HO_INLINE void measure(struct ho_ue *ue, const struct ho_carrier *carrier,
                       const struct ho_scratch *scratch, float weight)
{
    struct ho_meter *meter = &ue->meter;
    int end = carrier->first_slot + carrier->slot_count;
    float scale = carrier->interference_scale, floor_mw = carrier->noise_mw;
    double sigma_db =
        isnan(carrier->error_db) ? ue->world->measurement->error_db : carrier->error_db;

    if (ue->view.logged) {
        scale = ue->view.logged[carrier->object.id - 1].scale[ho_current_lane(ue->world)];
        floor_mw = ue->view.logged[carrier->object.id - 1].noise_mw[ho_current_lane(ue->world)];
    }
    for (int s = carrier->first_slot; s < end; s += HO_LANES) {
        _Alignas(64) ho_lanes value[HO_QUANTITIES], noise_mw, error_db = { 0 };

        if (sigma_db > 0)
            draw_errors(ue, (float)sigma_db, s, error_db);
        HO_EACH_LANE (i) {
            float exact_dbm = meter->raw_dbm[s + i];

            value[HO_RSRP][i] = exact_dbm + error_db[i];
            meter->raw_dbm[s + i] = s + i < end ? value[HO_RSRP][i] : exact_dbm;
            noise_mw[i] = scale * scratch->others_mw[s + i] + floor_mw;
        }
        /* As one loop, GCC 12 does not vectorise these. */
        HO_EACH_LANE (i)
            value[HO_RSRQ][i] = value[HO_RSRP][i] - ho_to_db(12 * scratch->rssi_mw[s + i]);
        HO_EACH_LANE (i)
            value[HO_SINR][i] = value[HO_RSRP][i] - ho_to_db(noise_mw[i]);
        for (int q = 0; q < HO_QUANTITIES; q++)
            filter(meter->filtered[q] + s, value[q], weight, end - s);
    }
}

static void apply_s_measure(struct ho_ue *ue)
{
    struct ho_meter *meter = &ue->meter;

    meter->idle = ue->link.cell &&
                  meter->filtered[HO_RSRP][ue->link.slot] >= ue->world->measurement->s_measure_dbm;
    for (int s = 0; meter->idle && s < ue->world->radio->slot_count; s++)
        if (s != ue->link.slot)
            unmeasure(meter, s);
}

void ho_meter_prefetch(const struct ho_ue *ue)
{
    const struct ho_world *world = ue->world;
    ptrdiff_t row_length = world->radio->row_length;
    int64_t first = world->samples_taken - 1 - world->period / world->sample_interval;

    ho_prefetch(ue->meter.raw_dbm, (5 + HO_QUANTITIES) * sizeof(ho_lanes)); /* up to `group_mw` */
    for (int64_t n = ho_later(first, world->radio->block_first); n < world->samples_taken; n++)
        __builtin_prefetch(ue->view.dbm + n % HO_LANES * row_length);
}

HO_VECTOR void ho_meter_tick(struct ho_ue *ue, int thread)
{
    const struct ho_world *world = ue->world;
    struct ho_meter *meter = &ue->meter;
    const struct ho_scratch *scratch = world->radio->scratch[thread];
    bool sampled_now = (world->samples_taken - 1) * world->sample_interval == ho_now(world);

    ho_meter_gather(ue, world->samples_taken - sampled_now);
    meter->fresh =
        world->measurement->instant ? meter->gathered < world->samples_taken : meter->count > 0;
    if (!meter->fresh)
        return;
    close_window(ue, scratch);

    HO_EACH (each, world->carriers) {
        const struct ho_carrier *carrier = *each;
        int first = carrier->first_slot, end = first + carrier->slot_count;

        if (!world->measurement->gaps || carrier == ue->gaps.home || !ue->gaps.home)
            measure(ue, carrier, scratch, world->measurement->filter_weight[carrier->fr2]);
        else if (ue->link.cell ? !(ue->gaps.open && ho_watches_cover(ue, carrier))
                               : ho_gaps_lapsed(ue, carrier))
            for (int s = first; s < end; s++)
                unmeasure(meter, s);
        else if (ue->gaps.open && ho_gaps_next_result(ue, carrier) <= ho_now(world))
            measure(
                ue, carrier, scratch,
                ho_filter_weight(world->measurement, carrier->fr2, ho_gaps_interval(ue, carrier)));
        else
            for (int s = first; s < end; s++)
                meter->raw_dbm[s] = NAN;
    }
    if (ue->gaps.open)
        ue->gaps.served_until = ho_now(world);
    apply_s_measure(ue);
}

void ho_meter_publish(struct ho_ue *ue)
{
    const struct ho_world *world = ue->world;
    const struct ho_meter *meter = &ue->meter;

    if (!meter->fresh || !ho_heard(world->outlets.measurement))
        return;
    for (int s = 0; s < world->radio->slot_count; s++)
        if (!isnan(meter->raw_dbm[s]))
            ho_publish(world->outlets.measurement,
                       &(struct ho_measurement_record){
                           ho_to_ms(ho_now(world)), ue->object.id, ue->view.cells[s]->object.id,
                           meter->raw_dbm[s], meter->filtered[HO_RSRP][s] });
}
