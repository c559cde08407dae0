#include "models/phy/beam_interference.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/antenna/panels.h"
#include "models/phy/phy.h"

enum { BEST_LANE = HO_LANES - 1 };

void ho_beam_mix_add(struct ho_scope *scope, struct ho_beam_mix *mix, int beam, float weight)
{
    mix->total += weight;
    for (int pass = 0; pass < 2; pass++) /* its own lane, or else a free one */
        HO_EACH (vector, mix->vectors)
            for (int i = 0; i < BEST_LANE; i++)
                if (pass ? vector->weight[i] == 0 : vector->beam[i] == (float)beam) {
                    vector->beam[i] = (float)beam;
                    vector->weight[i] += weight;
                    return;
                }
    HO_PUSH(scope, mix->vectors, (struct ho_weighted_beams){ { (float)beam }, { weight } });
}

/* The mean gain of the mix, or of all beams if it is empty, over that of the best beam. */
HO_INLINE float share_towards(const struct ho_emitter *emitter, const struct ho_beam_mix *mix,
                              float bearing_deg, float elevation_deg, float best_beam)
{
    const struct ho_antenna_model *model = emitter ? ho_module_of(emitter->antenna) : NULL;

    if (!model || !model->beam_gain)
        return 1;

    bool sweeps = mix->total == 0;
    float total = sweeps ? (float)model->count_beams(emitter->antenna) : mix->total;
    int vectors = sweeps ? ((int)total + BEST_LANE - 1) / BEST_LANE : mix->vectors.count;
    _Alignas(64) ho_lanes bearings_deg, elevations_deg, beam, weight, gain = { 0 }, sum = { 0 };

    HO_EACH_LANE (i) {
        bearings_deg[i] = bearing_deg;
        elevations_deg[i] = elevation_deg;
    }
    for (int v = 0; v < vectors; v++) {
        if (sweeps) {
            HO_EACH_LANE (i) {
                beam[i] = (float)(v * BEST_LANE + i + 1);
                weight[i] = (float)((i < BEST_LANE) & (beam[i] <= total));
            }
        } else {
            HO_EACH_LANE (i) {
                beam[i] = mix->vectors.at[v].beam[i];
                weight[i] = mix->vectors.at[v].weight[i];
            }
        }
        HO_EACH_LANE (i)
            beam[i] = weight[i] > 0 ? beam[i] : best_beam;
        model->beam_gain(emitter, bearings_deg, elevations_deg, beam, gain);
        HO_EACH_LANE (i)
            sum[i] += weight[i] * gain[i];
    }
    return ho_lanes_fold(sum, ho_addf) / (total * ho_maxf(gain[BEST_LANE], 1e-30F));
}

HO_INLINE float share_of(const struct ho_tracked_cells *tracked, int index, int lane,
                         const struct ho_beam_mix *mix)
{
    return share_towards(
        ho_tracked_emitter(tracked, index), mix, tracked->directions[index].bearing_deg[lane],
        tracked->directions[index].elevation_deg[lane], tracked->beam[index][lane]);
}

HO_VECTOR void ho_renew_beam_shares(struct ho_phy *phy)
{
    const struct ho_radio *radio = phy->radio;
    struct ho_tracked_cells *tracked = &phy->tracked;
    int now =
        radio->scenario->samples_taken > radio->block_first ? ho_current_lane(radio->scenario) : 0;
    int middle = now - now % HO_SAMPLES_A_SHARE + HO_SAMPLES_A_SHARE / 2;

    HO_EACH (layer, radio->scenario->layers)
        for (int s = (*layer)->first_tracked; s < (*layer)->first_tracked + (*layer)->tracked_count;
             s++)
            tracked->beam_share[s] =
                (*layer)->manages_beams
                    ? share_of(tracked, s, middle, &radio->cell_beams[tracked->ids[s]].served)
                    : 1;
}

/* The UE's own beam points at the cell of that index. */
HO_INLINE void weigh_by_panels(const struct ho_tracked_cells *tracked, int index, int first,
                               int lane, ho_lanes weight)
{
    int panels = ho_panels_for(tracked, index);
    _Alignas(64) ho_lanes angle_deg, beam, best, gain, best_gain;

    if (!panels)
        return;
    HO_EACH_LANE (i)
        angle_deg[i] =
            ho_arrival_deg(tracked->track, lane, tracked->directions[index].bearing_deg[lane]);
    ho_panels_best(panels, angle_deg, beam);
    HO_EACH_LANE (i)
        angle_deg[i] =
            ho_arrival_deg(tracked->track, lane, tracked->directions[first + i].bearing_deg[lane]);
    ho_panels_best(panels, angle_deg, best);
    ho_panels_gain(panels, angle_deg, beam, gain);
    ho_panels_gain(panels, angle_deg, best, best_gain);
    HO_EACH_LANE (i)
        weight[i] *= gain[i] / best_gain[i];
}

HO_VECTOR void ho_weigh_by_beams(const struct ho_phy *phy, int index, int first, ho_lanes weight)
{
    const struct ho_tracked_cells *tracked = &phy->tracked;
    int lane = ho_current_lane(phy->radio->scenario);
    _Alignas(64) ho_lanes in_slot = { 0 };

    for (int i = 0; phy->radio->sends_on_beams && i < HO_LANES; i++) {
        const struct ho_beam_mix *slot =
            &phy->radio->cell_beams[tracked->ids[first + i]].slot[HO_DOWNLINK];
        float sent = ho_minf(slot->total, weight[i]);

        if (sent > 0) {
            in_slot[i] = sent * share_of(tracked, first + i, lane, slot);
            weight[i] -= sent;
        }
    }
    HO_EACH_LANE (i)
        weight[i] = weight[i] * tracked->beam_share[first + i] + in_slot[i];
    weigh_by_panels(tracked, index, first, lane, weight);
}

HO_VECTOR void ho_weigh_uplink_by_beams(const struct ho_phy *phy, int index, int first,
                                        ho_lanes weight)
{
    const struct ho_tracked_cells *tracked = &phy->tracked;
    int lane = ho_current_lane(phy->radio->scenario);

    for (int i = 0; i < HO_LANES; i++) {
        const struct ho_beam_mix *slot =
            &phy->radio->cell_beams[tracked->ids[first + i]].slot[HO_UPLINK];

        weight[i] *=
            weight[i] > 0 && slot->total > 0 ? share_of(tracked, first + i, lane, slot) : 0;
    }
    weigh_by_panels(tracked, index, first, lane, weight);
}

/* Around the horizon, where the cells that are not tracked are seen, weighted by power. */
static float sweep_share(const struct ho_emitter *emitter)
{
    enum { DIRECTIONS = 45 * HO_LANES };
    _Alignas(64) struct ho_path path = { 0 };
    _Alignas(64) ho_lanes dbm, beam = { 0 };
    double swept_mw = 0, best_mw = 0;

    for (int first = 0; first < DIRECTIONS; first += HO_LANES) {
        HO_EACH_LANE (i)
            path.bearing_deg[i] = (float)(first + i) * 360 / DIRECTIONS - 180;
        emitter->radiate(emitter, &path, dbm, beam);
        for (int i = 0; i < HO_LANES; i++) {
            float mw = ho_from_db(dbm[i] - emitter->peak_dbm);

            best_mw += mw;
            swept_mw += mw * share_towards(emitter, &(struct ho_beam_mix){ 0 }, path.bearing_deg[i],
                                           0, beam[i]);
        }
    }
    return best_mw > 0 ? (float)(swept_mw / best_mw) : 1;
}

void ho_beam_interference_prepare(struct ho_radio *radio, struct ho_freq_layer *layer)
{
    enum { MOST_SAMPLED = 32 };
    int step = 1 + layer->cells.count / MOST_SAMPLED, count = 0;
    const struct ho_emitter *last = NULL;
    float share = 1, sum = 0;

    layer->manages_beams = layer->has_beams && !radio->beam_management->ideal;
    for (int row = 0; layer->manages_beams && row < layer->cells.count; row += step) {
        const struct ho_emitter *emitter = layer->emitters[row];

        if (!emitter ||
            !((const struct ho_antenna_model *)ho_module_of(emitter->antenna))->beam_gain)
            share = 1;
        else if (!last || last->antenna != emitter->antenna)
            share = sweep_share(emitter);
        last = emitter;
        sum += share;
        count++;
    }
    layer->sweep_share = count ? sum / (float)count : 1;
    radio->manages_beams |= layer->manages_beams;
    if (radio->manages_beams && !radio->cell_beams)
        radio->cell_beams =
            ho_alloc(&radio->scenario->sim->scope,
                     (radio->scenario->cells.count + 1) * sizeof *radio->cell_beams);
}
