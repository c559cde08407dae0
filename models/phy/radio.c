#include "models/phy/radio.h"

#include "models/channel/pathloss/penetration.h"
#include "models/channel/place.h"
#include "models/channel/radio_map/radio_map.h"
#include "models/phy/beam_interference.h"
#include "models/phy/far_sites.h"

static void find_unradiated(const struct ho_scenario *scenario)
{
    HO_EACH (layer, scenario->layers)
        (*layer)->has_unradiated = false;
    HO_EACH (cell, scenario->cells)
        ho_layer_of((*cell)->carrier)->has_unradiated |= ho_cell_is_unradiated(*cell);
}

static struct ho_scratch *make_scratch(struct ho_scope *scope, size_t rows, size_t tracked,
                                       size_t channels)
{
    struct ho_scratch *scratch = ho_alloc_aligned(scope, sizeof *scratch);

    scratch->levels.dbm = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->levels.beam = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->levels.blend_db = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->levels.directions = ho_alloc_aligned(scope, rows * sizeof *scratch->levels.directions);
    scratch->masts = ho_alloc_aligned(scope, rows * sizeof(int));
    scratch->rows = ho_alloc_aligned(scope, rows * sizeof(int));
    scratch->pinned = ho_alloc_aligned(scope, (rows + HO_LANES) * sizeof(int));
    scratch->keys = ho_alloc_aligned(scope, (rows + HO_LANES) * sizeof(float));
    scratch->weights = ho_alloc_aligned(scope, rows * sizeof(float));
    scratch->score = ho_alloc_aligned(scope, rows * sizeof *scratch->score);
    scratch->kept_dbm = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->rssi_mw = ho_alloc_aligned(scope, tracked * sizeof(float));
    scratch->others_mw = ho_alloc_aligned(scope, tracked * sizeof(float));
    for (int q = 0; q < HO_QUANTITIES; q++)
        scratch->values[q] = ho_alloc_aligned(scope, tracked * sizeof(float));
    scratch->tracked_scores = ho_alloc_aligned(scope, tracked * sizeof(float));
    scratch->channel_mw = ho_alloc_aligned(scope, channels * sizeof(double));
    return scratch;
}

void ho_radio_prepare(struct ho_radio *radio)
{
    struct ho_scenario *scenario = radio->scenario;
    struct ho_scope *scope = &scenario->sim->scope;
    int tracked = radio->measurement->tracked_cells, largest = 0;

    radio->sampling = (struct ho_sampling){
        .interval = scenario->sample_interval,
        .seed = scenario->sim->seed,
        .map_seed = scenario->sim->map_seed,
        .origin_x_m = scenario->cells.at[0]->x_m,
        .origin_y_m = scenario->cells.at[0]->y_m,
        .beams_to_average = radio->measurement->beams_to_average,
        .beam_threshold_dbm = radio->measurement->beam_threshold_dbm,
        .scenario = scenario,
    };
    radio->activity = ho_alloc(scope, (scenario->cells.count + 1) * sizeof *radio->activity);
    HO_EACH (cell, scenario->cells) {
        const struct ho_carrier *carrier = (*cell)->carrier;

        radio->activity[(*cell)->object.id] =
            carrier->interference == HO_INTERFERENCE_LOAD ? (float)carrier->min_load : 1;
    }
    HO_EACH (ue, scenario->ues)
        radio->sampling.has_panels |= (*ue)->panels > 0;
    radio->sampling.penetrations = ho_penetration_draw_all(scenario);
    ho_number_sites(scenario);
    ho_radio_maps_prepare(scenario);
    ho_place_prepare(scenario);
    find_unradiated(scenario);
    HO_EACH (each, scenario->layers) {
        struct ho_freq_layer *layer = *each;

        if (!layer->cells.count)
            continue;
        layer->first_tracked = radio->tracked_count;
        layer->first_channel = radio->channel_count;
        layer->tracked_count = layer->cells.count < tracked ? layer->cells.count : tracked;
        ho_layer_prepare(layer, &radio->sampling);
        ho_beam_interference_prepare(radio, layer);
        ho_far_prepare(radio, layer);
        radio->tracked_count += layer->tracked_count;
        radio->channel_count += layer->channel_ends.count;
        radio->follows_load |= layer->carrier.interference == HO_INTERFERENCE_LOAD;
        radio->has_beams |= layer->has_beams;
        largest = layer->cells.count > largest ? layer->cells.count : largest;
    }
    radio->row_length = (radio->tracked_count + HO_LANES - 1) / HO_LANES * HO_LANES;
    radio->sampling.consolidates = radio->has_beams && radio->measurement->beams_to_average > 1;
    radio->scratch = ho_alloc(scope, (size_t)scenario->threads.count * sizeof(struct ho_scratch *));
    for (int i = 0; i < scenario->threads.count; i++)
        radio->scratch[i] =
            make_scratch(scope, (size_t)largest, (size_t)radio->row_length + HO_LANES,
                         (size_t)radio->channel_count);
}

void ho_radio_begin_block(struct ho_radio *radio, bool after_switch)
{
    if (after_switch) {
        radio->switches++;
        find_unradiated(radio->scenario);
    } else
        radio->block_first = radio->scenario->samples_taken;
    HO_EACH (layer, radio->scenario->layers)
        ho_far_review(radio, *layer);
}
