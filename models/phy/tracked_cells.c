#include "models/phy/tracked_cells.h"

#include "models/channel/replay_interference.h"
#include "models/phy/beam_interference.h"
#include "models/phy/far_sites.h"
#include "models/phy/phy.h"

#include <assert.h>
#include <string.h>

/* A cell this far above the weakest tracked one, or half-way to the strongest, takes its place. */
#define SWAP_MARGIN_DB 8

static void lay_out_scans(struct ho_phy *phy, struct ho_slab *slab)
{
    const struct ho_radio *radio = phy->radio;

    phy->tracked.scans = ho_carve(slab, radio->scenario->layers.count, sizeof(struct ho_scan));
    for (int c = 0; c < radio->scenario->layers.count; c++) {
        const struct ho_freq_layer *layer = radio->scenario->layers.at[c];
        struct ho_scan scan = { .near = ho_carve(slab, HO_WIDE_FOR_EACH_NEAR * layer->near_count,
                                                 sizeof(int)) };

        scan.far_mw =
            ho_carve(slab, layer->near_count ? layer->channel_ends.count : 0, sizeof(ho_lanes));
        if (slab->memory)
            phy->tracked.scans[c] = scan;
    }
}

static int most_pins(const struct ho_phy *phy)
{
    return phy->links->next ? 2 * HO_MOST_PINS : HO_MOST_PINS;
}

void ho_phy_lay_out(struct ho_phy *phy, struct ho_slab *slab)
{
    const struct ho_radio *radio = phy->radio;
    struct ho_tracked_cells *tracked = &phy->tracked;
    int levels = HO_LANES * (radio->row_length + 1), carriers = radio->scenario->layers.count;

    tracked->ids = ho_carve(slab, ho_padded_count(radio), sizeof(int));
    tracked->channels = ho_carve(slab, ho_padded_count(radio), sizeof(int));
    tracked->untracked_mw = ho_carve(slab, radio->channel_count, sizeof(ho_lanes));
    for (struct ho_link *link = phy->links; link; link = link->next)
        ho_link_lay_out(link, slab);
    ho_l1_lay_out(phy, slab);
    tracked->rows = ho_carve(slab, radio->tracked_count, sizeof(int));
    tracked->cells = ho_carve(slab, radio->tracked_count, sizeof(struct ho_cell *));
    tracked->pins = ho_carve(slab, 1 + most_pins(phy), sizeof(int));
    tracked->track = ho_carve(slab, 1, sizeof *tracked->track);
    tracked->legs = ho_carve(slab, 1, sizeof *tracked->legs);
    if (radio->scans)
        lay_out_scans(phy, slab);
    tracked->dbm = ho_carve(slab, levels, sizeof(float));
    tracked->beam = ho_carve(slab, radio->has_beams ? radio->tracked_count : 0, sizeof(ho_lanes));
    tracked->directions = ho_carve(slab, radio->manages_beams ? ho_padded_count(radio) : 0,
                                   sizeof *tracked->directions);
    tracked->beam_share =
        ho_carve(slab, radio->manages_beams ? ho_padded_count(radio) : 0, sizeof(float));
    ho_l1_rsrp_lay_out(phy, slab);
    tracked->blend_db = ho_carve(slab, radio->sampling.consolidates ? levels : 0, sizeof(float));
    if (radio->scenario->replay)
        tracked->logged = ho_carve(slab, carriers, sizeof *tracked->logged);
}

static void assign(struct ho_tracked_cells *tracked, int index, const struct ho_freq_layer *layer,
                   int row)
{
    tracked->cells[index] = layer->cells.at[row];
    tracked->rows[index] = row;
    tracked->ids[index] = layer->rows[row].id;
    tracked->channels[index] = layer->first_channel + layer->rows[row].channel;
}

void ho_phy_open(struct ho_phy *phy, const struct ho_leg *leg)
{
    HO_EACH (layer, phy->radio->scenario->layers)
        for (int i = 0; i < (*layer)->tracked_count; i++)
            assign(&phy->tracked, (*layer)->first_tracked + i, *layer, i);
    *phy->tracked.legs = (struct ho_block_legs){ *leg, *leg };
    ho_l1_open(phy);
    for (int index = 0; index < phy->radio->tracked_count; index++)
        ho_l1_rsrp_forget(phy, index);
}

/* A cell's score is the closest that it comes to the strongest cell at any sample of the block,
 * so whichever is the strongest at some moment is tracked. */
HO_INLINE void score_cells(const struct ho_selection *selection, struct ho_scratch *scratch)
{
    const float silent_db = -1e6F; /* yet above a cell that is not selected */
    _Alignas(64) ho_lanes top_dbm;

    ho_strongest(selection, &scratch->levels, top_dbm);
    for (int r = 0; r < selection->row_count; r++) {
        int row = selection->rows[r];
        _Alignas(64) ho_lanes lead_db;

        HO_EACH_LANE (i)
            lead_db[i] = scratch->levels.dbm[row][i] - top_dbm[i];
        scratch->score[row] = ho_maxf(ho_lanes_fold(lead_db, ho_maxf), silent_db);
    }
}

static void pin(const struct ho_freq_layer *layer, const struct ho_cell *cell,
                struct ho_scratch *scratch)
{
    if (cell && cell->carrier == &layer->carrier)
        scratch->pinned[scratch->pinned_count++] = cell->index;
}

void ho_list_pinned(const struct ho_phy *phy, const struct ho_freq_layer *layer,
                    struct ho_scratch *scratch)
{
    scratch->pinned_count = 0;
    for (const struct ho_link *link = phy->links; link; link = link->next)
        pin(layer, link->cell, scratch);
    pin(layer, phy->tracked.wanted, scratch);
    for (int i = 0; i < phy->tracked.pins->count; i++)
        pin(layer, ho_cell_by_id(phy->radio->scenario, phy->tracked.pins->cells[i]), scratch);
}

void ho_pin_cell(struct ho_phy *phy, const struct ho_cell *cell)
{
    struct ho_pins *pins = phy->tracked.pins;

    assert(pins->count < most_pins(phy));
    pins->cells[pins->count++] = cell->object.id;
}

void ho_unpin_cell(struct ho_phy *phy, const struct ho_cell *cell)
{
    struct ho_pins *pins = phy->tracked.pins;
    int *place = pins->cells;

    while (*place != cell->object.id)
        place++;
    *place = pins->cells[--pins->count];
}

/* The first of the least. The scores end with a block of infinities. */
HO_INLINE int find_weakest(const float *scores, int count)
{
    _Alignas(64) ho_lanes least, place;

    HO_EACH_LANE (i) {
        least[i] = scores[i];
        place[i] = (float)i;
    }
    for (int first = HO_LANES; first < count; first += HO_LANES) {
        HO_EACH_LANE (i) {
            float before = place[i];

            place[i] = scores[first + i] < least[i] ? (float)(first + i) : before;
            least[i] = ho_minf(scores[first + i], least[i]);
        }
    }

    float score = ho_lanes_fold(least, ho_minf);

    HO_EACH_LANE (i)
        place[i] += least[i] == score ? 0 : (float)count;
    return (int)ho_lanes_fold(place, ho_minf);
}

/* Cells that stay among the strongest keep their indexes, and so their filters and timers. */
HO_INLINE void choose_cells(struct ho_phy *phy, const struct ho_freq_layer *layer,
                            const struct ho_selection *selection, struct ho_scratch *scratch)
{
    struct ho_tracked_cells *tracked = &phy->tracked;
    int first = layer->first_tracked, count = layer->tracked_count;
    float *scores = scratch->tracked_scores;

    ho_list_pinned(phy, layer, scratch);
    for (int p = 0; p < scratch->pinned_count; p++)
        scratch->score[scratch->pinned[p]] = INFINITY;
    for (int s = 0; s < count; s++) {
        scores[s] = scratch->score[tracked->rows[first + s]];
        scratch->score[tracked->rows[first + s]] = -INFINITY; /* so it is not chosen twice */
    }
    HO_EACH_LANE (i)
        scores[count + i] = INFINITY;

    int weakest = find_weakest(scores, count);

    for (int r = 0; r < selection->row_count; r++) {
        int row = selection->rows[r];

        if (!(scratch->score[row] > scores[weakest]))
            continue;
        scores[weakest] = scratch->score[row];
        assign(tracked, first + weakest, layer, row);
        ho_l1_forget(phy, first + weakest);
        ho_l1_rsrp_forget(phy, first + weakest);
        phy->radio->up->replace(phy, first + weakest);
        weakest = find_weakest(scores, count);
    }
}

HO_INLINE void copy(ho_lanes to, const ho_lanes from)
{
    HO_EACH_LANE (i)
        to[i] = from[i];
}

/* Moves the tracked cells' levels out of the link budget. */
HO_INLINE void take_tracked(struct ho_phy *phy, const struct ho_freq_layer *layer,
                            struct ho_scratch *scratch)
{
    struct ho_tracked_cells *tracked = &phy->tracked;

    for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count; s++) {
        int row = tracked->rows[s];

        HO_EACH_LANE (i) {
            scratch->kept_dbm[s - layer->first_tracked][i] = scratch->levels.dbm[row][i];
            scratch->levels.dbm[row][i] = -INFINITY;
        }
        if (layer->has_beams)
            copy(tracked->beam[s], scratch->levels.beam[row]);
        if (layer->manages_beams && layer->emitters[row])
            tracked->directions[s] = scratch->levels.directions[layer->rows[row].mast];
    }
}

/* After that, whether another cell has become strong enough to be tracked. */
HO_INLINE bool is_overtaken(const struct ho_freq_layer *layer, const struct ho_selection *selection,
                            const struct ho_scratch *scratch)
{
    _Alignas(64) ho_lanes weakest_dbm, top_dbm, untracked_dbm;

    if (layer->cells.count == layer->tracked_count)
        return false;
    HO_EACH_LANE (i) {
        weakest_dbm[i] = INFINITY;
        top_dbm[i] = -INFINITY;
    }
    for (int s = 0; s < layer->tracked_count; s++) {
        HO_EACH_LANE (i) {
            weakest_dbm[i] = ho_minf(weakest_dbm[i], scratch->kept_dbm[s][i]);
            top_dbm[i] = ho_maxf(top_dbm[i], scratch->kept_dbm[s][i]);
        }
    }
    ho_strongest(selection, &scratch->levels, untracked_dbm);
    HO_EACH_LANE (i)
        untracked_dbm[i] = untracked_dbm[i] > ho_maxf(ho_minf(weakest_dbm[i] + SWAP_MARGIN_DB,
                                                              (weakest_dbm[i] + top_dbm[i]) / 2),
                                                      HO_SILENT_DBM);
    return ho_lanes_fold(untracked_dbm, ho_maxf) > 0;
}

HO_INLINE void sum_untracked(struct ho_phy *phy, const struct ho_freq_layer *layer,
                             const struct ho_selection *selection, const struct ho_scratch *scratch)
{
    ho_lanes *untracked_mw = phy->tracked.untracked_mw + layer->first_channel;

    memset(untracked_mw, 0, layer->channel_ends.count * sizeof *untracked_mw);
    for (const int *row = selection->rows, *end = row + selection->row_count; row < end;) {
        int channel = layer->rows[*row].channel;
        _Alignas(64) ho_lanes sum_mw;

        copy(sum_mw, untracked_mw[channel]);
        for (; row < end && layer->rows[*row].channel == channel; row++) {
            float activity = phy->radio->activity[layer->rows[*row].id];
            const float *dbm = scratch->levels.dbm[*row];

            HO_EACH_LANE (i)
                sum_mw[i] += activity * ho_from_db(dbm[i]);
        }
        copy(untracked_mw[channel], sum_mw);
    }
}

HO_INLINE void set_column(float *restrict column, int row_length, const float *restrict lanes)
{
#pragma GCC unroll 16
    for (int i = 0; i < HO_LANES; i++)
        column[(ptrdiff_t)i * row_length] = lanes[i];
}

HO_VECTOR static void keep_strongest(struct ho_phy *phy, const struct ho_freq_layer *layer,
                                     const struct ho_selection *selection, bool choose_again,
                                     struct ho_scratch *scratch)
{
    const struct ho_radio *radio = phy->radio;
    struct ho_tracked_cells *tracked = &phy->tracked;
    int first = layer->first_tracked, end = first + layer->tracked_count;

    take_tracked(phy, layer, scratch);
    if (choose_again || is_overtaken(layer, selection, scratch)) {
        for (int s = first; s < end; s++) {
            copy(scratch->levels.dbm[tracked->rows[s]], scratch->kept_dbm[s - first]);
            scratch->score[tracked->rows[s]] = -INFINITY;
        }
        score_cells(selection, scratch);
        choose_cells(phy, layer, selection, scratch);
        take_tracked(phy, layer, scratch);
    }
    if (layer->cells.count > layer->tracked_count)
        sum_untracked(phy, layer, selection, scratch);
    for (int s = first; s < end; s++)
        set_column(tracked->dbm + s, radio->row_length, scratch->kept_dbm[s - first]);
    for (int s = first; radio->sampling.consolidates && layer->has_beams && s < end; s++)
        set_column(tracked->blend_db + s, radio->row_length,
                   scratch->levels.blend_db[tracked->rows[s]]);
}

/* A log may have thousands of cells, of which the UE hears a few, mostly tracked already. */
static bool keep_logged(struct ho_phy *phy, const struct ho_freq_layer *layer,
                        struct ho_scratch *scratch)
{
    struct ho_tracked_cells *tracked = &phy->tracked;

    if (tracked->wanted ||
        !ho_replay_tracked(layer, tracked->track, tracked->cells + layer->first_tracked,
                           scratch->kept_dbm))
        return false;
    for (int s = 0; s < layer->tracked_count; s++)
        set_column(tracked->dbm + layer->first_tracked + s, phy->radio->row_length,
                   scratch->kept_dbm[s]);
    memset(tracked->untracked_mw + layer->first_channel, 0,
           layer->channel_ends.count * sizeof(ho_lanes));
    return true;
}

static void refresh_carrier(struct ho_phy *phy, const struct ho_freq_layer *layer,
                            struct ho_scratch *scratch)
{
    struct ho_tracked_cells *tracked = &phy->tracked;
    struct ho_scan *scan = layer->near_count ? &tracked->scans[layer->carrier.object.id - 1] : NULL;
    struct ho_selection selection = scan ? ho_far_select(phy, layer, scan, scratch) : layer->whole;

    /* After a scan, cells that are no longer near must stop being tracked. */
    bool choose_again = (tracked->wanted && tracked->wanted->carrier == &layer->carrier) ||
                        (scan && scan->first_sample == tracked->track->first_sample);

    ho_link_budget(layer, &selection, tracked->track, &scratch->levels);
    keep_strongest(phy, layer, &selection, choose_again, scratch);
    if (scan && scan->near_count)
        ho_far_add(phy->radio, layer, scan, tracked->untracked_mw + layer->first_channel);
    for (int g = 0; layer->manages_beams && g < layer->channel_ends.count; g++) {
        HO_EACH_LANE (i)
            tracked->untracked_mw[layer->first_channel + g][i] *= layer->sweep_share;
    }
}

void ho_phy_prefetch_block(const struct ho_phy *phy)
{
    const char *end = (const char *)(phy->tracked.dbm + HO_LANES * HO_LANES);

    for (const char *at = (const char *)phy->tracked.ids; at < end; at += sizeof(ho_lanes))
        __builtin_prefetch(at);
}

void ho_phy_prefetch_levels(const struct ho_phy *phy)
{
    __builtin_prefetch(phy->tracked.ids);
    __builtin_prefetch(phy->tracked.channels);
    __builtin_prefetch(phy->tracked.untracked_mw);
    __builtin_prefetch(ho_tracked_dbm(phy));
}

void ho_phy_refresh(struct ho_phy *phy, int thread)
{
    const struct ho_radio *radio = phy->radio;
    struct ho_scratch *scratch = radio->scratch[thread];
    struct ho_tracked_cells *tracked = &phy->tracked;

    if (!tracked->wanted) /* or the levels stay, and a sum in two parts would round differently */
        ho_l1_gather(phy, radio->scenario->samples_taken);
    if (tracked->track->first_sample == radio->block_first)
        tracked->legs->after = tracked->legs->before;
    else
        tracked->legs->before = tracked->legs->after;
    ho_track_fill(tracked->track, &phy->radio->sampling, phy->ue, &tracked->legs->after,
                  radio->block_first, 1);
    HO_EACH (layer, radio->scenario->layers)
        if (!radio->scenario->replay || !keep_logged(phy, *layer, scratch))
            refresh_carrier(phy, *layer, scratch);
    for (int c = 0; tracked->logged && c < radio->scenario->layers.count; c++)
        ho_replay_interference(radio->scenario->layers.at[c], tracked->track, radio->activity,
                               &tracked->logged[c]);
    if (radio->manages_beams)
        ho_renew_beam_shares(phy);
    for (struct ho_link *link = phy->links; link; link = link->next)
        ho_link_compute(link);
}

static int find_index(const struct ho_tracked_cells *tracked, const struct ho_cell *cell)
{
    const struct ho_freq_layer *layer = ho_layer_of(cell->carrier);

    for (int s = layer->first_tracked; s < layer->first_tracked + layer->tracked_count; s++)
        if (tracked->cells[s] == cell)
            return s;
    return -1;
}

int ho_track_cell(struct ho_phy *phy, const struct ho_cell *cell)
{
    if (find_index(&phy->tracked, cell) < 0) {
        phy->tracked.wanted = cell;
        ho_phy_refresh(phy, ho_thread_number(&phy->radio->scenario->sim->scope));
        phy->tracked.wanted = NULL;
    }
    return find_index(&phy->tracked, cell);
}

const float *ho_tracked_dbm(const struct ho_phy *phy)
{
    return phy->tracked.dbm +
           (ptrdiff_t)ho_current_lane(phy->radio->scenario) * phy->radio->row_length;
}

int ho_best_beam(const struct ho_phy *phy, int index)
{
    return phy->radio->has_beams && ho_layer_of(phy->tracked.cells[index]->carrier)->has_beams
               ? (int)phy->tracked.beam[index][ho_current_lane(phy->radio->scenario)]
               : 1;
}
