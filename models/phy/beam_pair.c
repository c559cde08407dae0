#include "models/phy/beam_pair.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/antenna/panels.h"
#include "models/phy/phy.h"

int ho_count_beams(const struct ho_cell *cell)
{
    const struct ho_antenna_model *model = cell->levels.count ? NULL : ho_module_of(cell->antenna);

    return model && model->count_beams ? model->count_beams(cell->antenna) : 1;
}

/* Multiplies `ratio` by the gain of each lane's beam over that of its best. */
HO_INLINE void scale_by_cell(const struct ho_emitter *emitter, const struct ho_directions *to,
                             const ho_lanes beam, const ho_lanes best, ho_lanes ratio)
{
    const struct ho_antenna_model *model = emitter ? ho_module_of(emitter->antenna) : NULL;
    _Alignas(64) ho_lanes gain, best_gain;

    if (!model || !model->beam_gain)
        return;
    model->beam_gain(emitter, to->bearing_deg, to->elevation_deg, beam, gain);
    model->beam_gain(emitter, to->bearing_deg, to->elevation_deg, best, best_gain);
    HO_EACH_LANE (i)
        ratio[i] *= gain[i] / ho_maxf(best_gain[i], 1e-30F);
}

HO_INLINE void scale_by_ue(int panels, const ho_lanes arrival_deg, int beam, ho_lanes ratio)
{
    _Alignas(64) ho_lanes beams, best, gain, best_gain;

    if (!panels)
        return;
    HO_EACH_LANE (i)
        beams[i] = (float)beam;
    ho_panels_best(panels, arrival_deg, best);
    ho_panels_gain(panels, arrival_deg, beams, gain);
    ho_panels_gain(panels, arrival_deg, best, best_gain);
    HO_EACH_LANE (i)
        ratio[i] *= gain[i] / best_gain[i];
}

HO_INLINE void scale_over_block(const struct ho_tracked_cells *tracked, int index, float beam,
                                ho_lanes ratio)
{
    _Alignas(64) ho_lanes beams, differs;

    HO_EACH_LANE (i) {
        beams[i] = beam;
        ratio[i] = 1;
        differs[i] = (float)(tracked->beam[index][i] != beam);
    }
    if (ho_lanes_fold(differs, ho_maxf) > 0)
        scale_by_cell(ho_tracked_emitter(tracked, index), &tracked->directions[index], beams,
                      tracked->beam[index], ratio);
}

HO_VECTOR void ho_beam_shortfall_db(const struct ho_phy *phy, int index, float beam,
                                    ho_lanes loss_db)
{
    scale_over_block(&phy->tracked, index, beam, loss_db);
    HO_EACH_LANE (i)
        loss_db[i] = -ho_to_db(loss_db[i]);
}

HO_VECTOR void ho_compute_beam_loss(struct ho_link *link)
{
    const struct ho_tracked_cells *tracked = &link->phy->tracked;
    _Alignas(64) ho_lanes ratio, arrival_deg;

    scale_over_block(tracked, link->index, (float)link->beams->serving.cell, ratio);
    HO_EACH_LANE (i)
        arrival_deg[i] =
            ho_arrival_deg(tracked->track, i, tracked->directions[link->index].bearing_deg[i]);
    scale_by_ue(ho_panels_for(tracked, link->index), arrival_deg, link->beams->serving.ue, ratio);
    HO_EACH_LANE (i)
        link->beams->loss_db[i] = ratio[i] == 1 ? 0 : -ho_to_db(ratio[i]);
}

static struct ho_path_sample *sample_at(const struct ho_link *link, int64_t number)
{
    return &link->beams->path[number & link->beams->mask];
}

static int64_t latest(const struct ho_link *link)
{
    return ho_latest_sample(link->phy->radio->scenario);
}

struct ho_beam_pair ho_sample_beams(struct ho_link *link)
{
    const struct ho_tracked_cells *tracked = &link->phy->tracked;
    int lane = ho_current_lane(link->phy->radio->scenario),
        panels = ho_panels_for(tracked, link->index);
    const struct ho_directions *to = &tracked->directions[link->index];
    _Alignas(64)
        ho_lanes arrival_deg = { ho_arrival_deg(tracked->track, lane, to->bearing_deg[lane]) },
                 ue_beam = { 1 };

    if (panels)
        ho_panels_best(panels, arrival_deg, ue_beam);
    *sample_at(link, latest(link)) = (struct ho_path_sample){
        ho_tracked_dbm(link->phy)[link->index],
        to->bearing_deg[lane],
        to->elevation_deg[lane],
        arrival_deg[0],
        { (int)tracked->beam[link->index][lane], (int)ue_beam[0] },
    };
    return sample_at(link, latest(link))->best;
}

static int64_t window_start(const struct ho_link *link)
{
    return ho_later(latest(link) + 1 - ho_l1_window_samples(link->phy, link->index),
                    link->beams->first_sample);
}

HO_VECTOR float ho_beam_l1_rsrp_dbm(const struct ho_link *link, struct ho_beam_pair pair)
{
    const struct ho_tracked_cells *tracked = &link->phy->tracked;
    int64_t first = window_start(link), last = latest(link);
    _Alignas(64) ho_lanes sum_mw = { 0 };

    for (int64_t n = first; n <= last; n += HO_LANES) {
        _Alignas(64) ho_lanes mw, arrival_deg, best, beam;
        _Alignas(64) struct ho_directions to;

        for (int i = 0; i < HO_LANES; i++) {
            const struct ho_path_sample *sample = sample_at(link, ho_earlier(n + i, last));

            mw[i] = n + i <= last ? sample->dbm : -INFINITY;
            to.bearing_deg[i] = sample->bearing_deg;
            to.elevation_deg[i] = sample->elevation_deg;
            arrival_deg[i] = sample->arrival_deg;
            best[i] = (float)sample->best.cell;
            beam[i] = (float)pair.cell;
        }
        HO_EACH_LANE (i)
            mw[i] = ho_from_db(mw[i]);
        scale_by_cell(ho_tracked_emitter(tracked, link->index), &to, beam, best, mw);
        scale_by_ue(ho_panels_for(tracked, link->index), arrival_deg, pair.ue, mw);
        HO_EACH_LANE (i)
            sum_mw[i] += mw[i];
    }
    return ho_to_db(ho_lanes_fold(sum_mw, ho_addf) / (float)(last + 1 - first));
}

struct ho_beam_pair ho_best_measured_pair(const struct ho_link *link, int cell_beam)
{
    struct ho_beam_pair best = { cell_beam ? cell_beam : link->beams->serving.cell,
                                 link->beams->serving.ue },
                        tried = best;
    float best_dbm = ho_beam_l1_rsrp_dbm(link, best);

    for (int64_t n = window_start(link); n <= latest(link); n++) {
        struct ho_beam_pair pair = sample_at(link, n)->best;

        pair.cell = cell_beam ? cell_beam : pair.cell;
        if (pair.cell == tried.cell && pair.ue == tried.ue)
            continue;

        float dbm = ho_beam_l1_rsrp_dbm(link, tried = pair);

        best = dbm > best_dbm ? pair : best;
        best_dbm = ho_maxf(dbm, best_dbm);
    }
    return best;
}

int ho_strongest_beams(const struct ho_link *link, int *beams, int most)
{
    const struct ho_path_sample *now = sample_at(link, latest(link));
    int count = ho_count_beams(link->cell);
    _Alignas(64) ho_lanes beam, best, ratio, kept = { 0 };
    _Alignas(64) struct ho_directions to;

    for (int first = 0; first < count; first += HO_LANES) {
        HO_EACH_LANE (i) {
            to.bearing_deg[i] = now->bearing_deg;
            to.elevation_deg[i] = now->elevation_deg;
            beam[i] = (float)(first + i < count ? first + i + 1 : 1);
            best[i] = (float)now->best.cell;
            ratio[i] = 1;
        }
        scale_by_cell(ho_tracked_emitter(&link->phy->tracked, link->index), &to, beam, best, ratio);
        for (int i = 0; i < HO_LANES && first + i < count; i++)
            for (int place = first + i < most ? first + i : most; place >= 0; place--) {
                bool rises = place && ratio[i] > kept[place - 1];

                if (place < most) {
                    kept[place] = rises ? kept[place - 1] : ratio[i];
                    beams[place] = rises ? beams[place - 1] : first + i + 1;
                }
                if (!rises)
                    break;
            }
    }
    return count < most ? count : most;
}
