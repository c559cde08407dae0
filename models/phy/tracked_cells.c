#include "models/phy/tracked_cells.h"

#include "models/channel/replay/interference.h"
#include "models/network/ue.h"
#include "models/phy/far_sites.h"

#include <string.h>

/* A cell this far above the weakest one that has a slot, or half-way to the strongest, gets one. */
#define SWAP_MARGIN_DB 8

void *ho_carve(struct ho_slab *slab, int count, size_t size)
{
    void *part = slab->memory ? slab->memory + slab->used : NULL;

    slab->used += (count * size + sizeof(ho_lanes) - 1) / sizeof(ho_lanes) * sizeof(ho_lanes);
    return part;
}

static void lay_out_scans(struct ho_ue *ue, struct ho_slab *slab)
{
    const struct ho_world *world = ue->world;

    ue->view.scans = ho_carve(slab, world->carriers.count, sizeof(struct ho_scan));
    for (int c = 0; c < world->carriers.count; c++) {
        const struct ho_carrier *carrier = world->carriers.at[c];
        struct ho_scan scan = { .near = ho_carve(slab, HO_WIDE_FOR_EACH_NEAR * carrier->near_count,
                                                 sizeof(int)) };

        scan.far_mw =
            ho_carve(slab, carrier->near_count ? carrier->group_ends.count : 0, sizeof(ho_lanes));
        if (slab->memory)
            ue->view.scans[c] = scan;
    }
}

static size_t lay_out(struct ho_ue *ue, char *memory)
{
    const struct ho_radio *radio = ue->world->radio;
    struct ho_view *view = &ue->view;
    struct ho_slab slab = { .memory = memory };

    /* A carrier's lanes may start at any slot, so its last block can overhang. */
    int slots = radio->row_length + (ue->world->carriers.count > 1 ? HO_LANES : 0);
    int levels = HO_LANES * (radio->row_length + 1);

    view->ids = ho_carve(&slab, slots, sizeof(int));
    view->groups = ho_carve(&slab, slots, sizeof(int));
    view->rest_mw = ho_carve(&slab, radio->group_count, sizeof(ho_lanes));
    ue->link.block = ho_carve(&slab, 1, sizeof *ue->link.block);
    ho_monitor_lay_out(ue, &slab);
    ho_meter_lay_out(ue, &slab, slots);
    ho_vicinity_lay_out(ue, &slab);
    view->rows = ho_carve(&slab, radio->slot_count, sizeof(int));
    view->cells = ho_carve(&slab, radio->slot_count, sizeof(struct ho_cell *));
    view->track = ho_carve(&slab, 1, sizeof *view->track);
    view->legs = ho_carve(&slab, 1, sizeof *view->legs);
    if (radio->scans)
        lay_out_scans(ue, &slab);
    view->dbm = ho_carve(&slab, levels, sizeof(float));
    view->beam = ho_carve(&slab, radio->has_beams ? radio->slot_count : 0, sizeof(ho_lanes));
    view->blend_db = ho_carve(&slab, radio->consolidates ? levels : 0, sizeof(float));
    if (ue->world->replay)
        view->logged = ho_carve(&slab, ue->world->carriers.count, sizeof *view->logged);
    return slab.used;
}

static void assign(struct ho_view *view, int slot, const struct ho_carrier *carrier, int row)
{
    view->cells[slot] = carrier->cells.at[row];
    view->rows[slot] = row;
    view->ids[slot] = carrier->rows[row].id;
    view->groups[slot] = carrier->first_group + carrier->rows[row].channel;
}

size_t ho_view_bytes(struct ho_ue *ue)
{
    return lay_out(ue, NULL);
}

void ho_view_open(struct ho_ue *ue)
{
    struct ho_radio *radio = ue->world->radio;
    size_t size = lay_out(ue, NULL);

    lay_out(ue, radio->spare_views.count
                    ? memset(radio->spare_views.at[--radio->spare_views.count], 0, size)
                    : ho_alloc_aligned(&ue->world->sim->scope, size));
    HO_EACH (carrier, ue->world->carriers)
        for (int i = 0; i < (*carrier)->slot_count; i++)
            assign(&ue->view, (*carrier)->first_slot + i, *carrier, i);
    *ue->view.legs = (struct ho_block_legs){ ue->leg, ue->leg };
    ho_meter_open(ue);
}

void ho_view_close(struct ho_ue *ue)
{
    HO_PUSH(&ue->world->sim->scope, ue->world->radio->spare_views, (void *)ue->view.ids);
    lay_out(ue, NULL);
}

/* A cell's score is the closest that it comes to the strongest cell at any sample of the block,
 * so whichever is the strongest at some moment has a slot. */
HO_INLINE void score_cells(const struct ho_selection *selection, struct ho_scratch *scratch)
{
    const float silent_db = -1e6F; /* yet above a cell that is not selected */
    _Alignas(64) ho_lanes top_dbm;

    ho_strongest(selection, scratch, top_dbm);
    for (int r = 0; r < selection->row_count; r++) {
        int row = selection->rows[r];
        _Alignas(64) ho_lanes lead_db;

        HO_EACH_LANE (i)
            lead_db[i] = scratch->dbm[row][i] - top_dbm[i];
        scratch->score[row] = ho_maxf(ho_lanes_fold(lead_db, ho_maxf), silent_db);
        scratch->slot[row] = -1;
    }
}

static void pin(const struct ho_carrier *carrier, const struct ho_cell *cell,
                struct ho_scratch *scratch)
{
    if (cell && cell->carrier == carrier)
        scratch->pinned[scratch->pinned_count++] = cell->index;
}

void ho_view_list_pinned(const struct ho_ue *ue, const struct ho_carrier *carrier,
                         struct ho_scratch *scratch)
{
    scratch->pinned_count = 0;
    pin(carrier, ue->link.cell, scratch);
    pin(carrier, ue->view.wanted, scratch);
    pin(carrier, ue->monitor.selected, scratch);
    for (const struct ho_attempt *attempt = ue->handovers.first; attempt; attempt = attempt->next)
        if (attempt->state <= HO_EXECUTING) /* finished ones could outnumber the slots */
            pin(carrier, attempt->target, scratch);
}

static bool is_weaker(const struct ho_view *view, const float *score, int a, int b)
{
    float own = score[view->rows[a]], other = score[view->rows[b]];

    return (own < other) | ((own == other) & (a < b));
}

/* The slots are a heap with the weakest on top, but for the one at `at`, which may have to sink. */
static void sink(const struct ho_view *view, struct ho_scratch *scratch, int count, int at)
{
    int *heap = scratch->heap, slot = heap[at];

    for (int child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_weaker(view, scratch->score, heap[child + 1], heap[child]);
        if (!is_weaker(view, scratch->score, heap[child], slot))
            break;
        heap[at] = heap[child];
    }
    heap[at] = slot;
}

/* Cells that stay among the strongest keep their slots, and so their filters and timers. */
static void choose_cells(struct ho_ue *ue, const struct ho_carrier *carrier,
                         const struct ho_selection *selection, struct ho_scratch *scratch)
{
    struct ho_view *view = &ue->view;

    ho_view_list_pinned(ue, carrier, scratch);
    for (int p = 0; p < scratch->pinned_count; p++)
        scratch->score[scratch->pinned[p]] = INFINITY;
    for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++)
        scratch->slot[view->rows[s]] = scratch->heap[s - carrier->first_slot] = s;
    for (int at = carrier->slot_count / 2 - 1; at >= 0; at--)
        sink(view, scratch, carrier->slot_count, at);

    int weakest = scratch->heap[0];
    float bar = scratch->score[view->rows[weakest]];

    for (int r = 0; r < selection->row_count; r++) {
        int c = selection->rows[r];

        if (!((scratch->slot[c] < 0) & (scratch->score[c] > bar)))
            continue;
        scratch->slot[view->rows[weakest]] = -1;
        scratch->slot[c] = weakest;
        assign(view, weakest, carrier, c);
        ho_meter_forget(ue, weakest);
        sink(view, scratch, carrier->slot_count, 0);
        weakest = scratch->heap[0];
        bar = scratch->score[view->rows[weakest]];
    }
}

HO_INLINE void copy(ho_lanes to, const ho_lanes from)
{
    HO_EACH_LANE (i)
        to[i] = from[i];
}

/* Moves the slots' rows aside, and sums those that are left. Returns false if one of these is now
 * so strong that the slots should be dealt again. */
HO_INLINE bool take_rows(struct ho_ue *ue, const struct ho_carrier *carrier,
                         const struct ho_selection *selection, struct ho_scratch *scratch)
{
    struct ho_view *view = &ue->view;
    ho_lanes *rest_mw = view->rest_mw + carrier->first_group;
    _Alignas(64) ho_lanes weakest_dbm, top_dbm, rest_dbm;

    HO_EACH_LANE (i) {
        weakest_dbm[i] = INFINITY;
        top_dbm[i] = rest_dbm[i] = -INFINITY;
    }
    for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++) {
        int row = view->rows[s];

        HO_EACH_LANE (i) {
            float dbm = scratch->kept_dbm[s - carrier->first_slot][i] = scratch->dbm[row][i];

            weakest_dbm[i] = ho_minf(weakest_dbm[i], dbm);
            top_dbm[i] = ho_maxf(top_dbm[i], dbm);
            scratch->dbm[row][i] = -INFINITY;
        }
        if (carrier->has_beams)
            copy(view->beam[s], scratch->beam[row]);
    }
    if (carrier->cells.count == carrier->slot_count)
        return true;
    memset(rest_mw, 0, carrier->group_ends.count * sizeof *rest_mw);
    for (const int *row = selection->rows, *end = row + selection->row_count; row < end;) {
        int channel = carrier->rows[*row].channel;
        _Alignas(64) ho_lanes sum_mw;

        copy(sum_mw, rest_mw[channel]);
        for (; row < end && carrier->rows[*row].channel == channel; row++) {
            float activity = ue->world->activity[carrier->rows[*row].id];
            const float *dbm = scratch->dbm[*row];

            HO_EACH_LANE (i) {
                sum_mw[i] += activity * ho_from_db(dbm[i]);
                rest_dbm[i] = ho_maxf(rest_dbm[i], dbm[i]);
            }
        }
        copy(rest_mw[channel], sum_mw);
    }
    HO_EACH_LANE (i)
        rest_dbm[i] = rest_dbm[i] >
                      ho_minf(weakest_dbm[i] + SWAP_MARGIN_DB, (weakest_dbm[i] + top_dbm[i]) / 2);
    return ho_lanes_fold(rest_dbm, ho_maxf) == 0;
}

HO_INLINE void set_column(float *restrict column, int row_length, const float *restrict lanes)
{
#pragma GCC unroll 16
    for (int i = 0; i < HO_LANES; i++)
        column[(ptrdiff_t)i * row_length] = lanes[i];
}

HO_VECTOR static void keep(struct ho_ue *ue, const struct ho_carrier *carrier,
                           const struct ho_selection *selection, bool deal,
                           struct ho_scratch *scratch)
{
    const struct ho_radio *radio = ue->world->radio;
    struct ho_view *view = &ue->view;
    int first = carrier->first_slot, end = first + carrier->slot_count;

    if (!take_rows(ue, carrier, selection, scratch) || deal) {
        for (int s = first; s < end; s++) {
            copy(scratch->dbm[view->rows[s]], scratch->kept_dbm[s - first]);
            scratch->score[view->rows[s]] = -INFINITY;
        }
        score_cells(selection, scratch);
        choose_cells(ue, carrier, selection, scratch);
        take_rows(ue, carrier, selection, scratch);
    }
    for (int s = first; s < end; s++)
        set_column(view->dbm + s, radio->row_length, scratch->kept_dbm[s - first]);
    for (int s = first; radio->consolidates && carrier->has_beams && s < end; s++)
        set_column(view->blend_db + s, radio->row_length, scratch->blend_db[view->rows[s]]);
}

/* A log may have thousands of cells, of which the UE hears a few that mostly have their slots. */
static bool keep_logged(struct ho_ue *ue, const struct ho_carrier *carrier,
                        struct ho_scratch *scratch)
{
    struct ho_view *view = &ue->view;

    if (view->wanted || !ho_replay_slots(carrier, view->track, view->cells + carrier->first_slot,
                                         scratch->kept_dbm))
        return false;
    for (int s = 0; s < carrier->slot_count; s++)
        set_column(view->dbm + carrier->first_slot + s, ue->world->radio->row_length,
                   scratch->kept_dbm[s]);
    memset(view->rest_mw + carrier->first_group, 0, carrier->group_ends.count * sizeof(ho_lanes));
    return true;
}

static void refresh_carrier(struct ho_ue *ue, const struct ho_carrier *carrier,
                            struct ho_scratch *scratch)
{
    struct ho_view *view = &ue->view;
    struct ho_scan *scan = carrier->near_count ? &view->scans[carrier->object.id - 1] : NULL;
    struct ho_selection selection =
        scan ? ho_far_select(ue, carrier, scan, scratch) : carrier->whole;

    /* After a scan, cells that are no longer near must give up their slots. */
    bool deal = (view->wanted && view->wanted->carrier == carrier) ||
                (scan && scan->first_sample == view->track->first_sample);

    ho_link_budget(carrier, &selection, view->track, scratch);
    keep(ue, carrier, &selection, deal, scratch);
    if (scan && scan->near_count)
        ho_far_add(ue->world, carrier, scan, view->rest_mw + carrier->first_group);
}

void ho_view_prefetch(const struct ho_ue *next, const struct ho_ue *after)
{
    const char *end = (const char *)(next->view.dbm + HO_LANES * HO_LANES);

    ho_prefetch(&after->handovers, sizeof(ho_lanes));
    ho_prefetch(&after->link, offsetof(struct ho_ue, watches) - offsetof(struct ho_ue, link));
    for (const char *at = (const char *)next->view.ids; at < end; at += sizeof(ho_lanes))
        __builtin_prefetch(at);
}

void ho_view_refresh(struct ho_ue *ue, int thread)
{
    const struct ho_world *world = ue->world;
    struct ho_scratch *scratch = world->radio->scratch[thread];
    struct ho_view *view = &ue->view;

    ho_meter_gather(ue, world->samples_taken);
    if (view->track->first_sample == world->radio->block_first)
        view->legs->after = view->legs->before;
    else
        view->legs->before = view->legs->after;
    ho_track_fill(view->track, world, ue->object.id, &view->legs->after, world->radio->block_first,
                  1);
    HO_EACH (carrier, world->carriers)
        if (!world->replay || !keep_logged(ue, *carrier, scratch))
            refresh_carrier(ue, *carrier, scratch);
    for (int c = 0; view->logged && c < world->carriers.count; c++)
        ho_replay_interference(world->carriers.at[c], view->track, &view->logged[c]);
    ho_link_compute(ue);
}

static int find_slot(const struct ho_view *view, const struct ho_cell *cell)
{
    const struct ho_carrier *carrier = cell->carrier;

    for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count; s++)
        if (view->cells[s] == cell)
            return s;
    return -1;
}

int ho_view_slot(struct ho_ue *ue, const struct ho_cell *cell)
{
    if (find_slot(&ue->view, cell) < 0) {
        ue->view.wanted = cell;
        ho_view_refresh(ue, 0);
        ue->view.wanted = NULL;
    }
    return find_slot(&ue->view, cell);
}

const float *ho_view_dbm(const struct ho_ue *ue)
{
    return ue->view.dbm + (ptrdiff_t)ho_current_lane(ue->world) * ue->world->radio->row_length;
}

const float *ho_view_most_sinr_db(const struct ho_ue *ue)
{
    const float rounding_db = 0.01F;
    const struct ho_view *view = &ue->view;
    const struct ho_world *world = ue->world;
    const float *dbm = ho_view_dbm(ue);
    float *sinr_db = world->radio->scratch[0]->sinr_db;
    double *total_mw = world->radio->scratch[0]->group_mw;

    for (int g = 0; g < world->radio->group_count; g++)
        total_mw[g] = view->rest_mw[g][ho_current_lane(world)];
    for (int s = 0; s < world->radio->slot_count; s++)
        total_mw[view->groups[s]] += world->activity[view->ids[s]] * ho_from_db(dbm[s]);
    for (int s = 0; s < world->radio->slot_count; s++) {
        const struct ho_carrier *carrier = view->cells[s]->carrier;
        float others_mw =
            (float)(total_mw[view->groups[s]] - world->activity[view->ids[s]] * ho_from_db(dbm[s]));

        sinr_db[s] = dbm[s] + rounding_db -
                     ho_to_db(carrier->interference_scale * others_mw + carrier->noise_mw);
    }
    return sinr_db;
}

HO_VECTOR void ho_view_sinr(const struct ho_ue *ue, int slot, int first, int end, ho_lanes sinr)
{
    const struct ho_view *view = &ue->view;
    const struct ho_carrier *carrier = ho_cell_by_id(ue->world, view->ids[slot])->carrier;
    const float *activity = ue->world->activity;
    ptrdiff_t row_length = ue->world->radio->row_length;
    int group = view->groups[slot];
    float scale = carrier->interference_scale, noise_mw = carrier->noise_mw;
    _Alignas(64) ho_lanes own_dbm = { 0 }, others_mw;

    /* Lanes are set by selection: a vector that is read after a store to one lane stalls. */
    copy(others_mw, view->rest_mw[group]);
    for (int s = carrier->first_slot; s < carrier->first_slot + carrier->slot_count;
         s += HO_LANES) {
        _Alignas(64) ho_lanes weight, mw;

        HO_EACH_LANE (i)
            weight[i] = activity[view->ids[s + i]] *
                        (float)((view->groups[s + i] == group) & (s + i != slot));
        for (int lane = first; lane < end; lane++) {
            const float *dbm = view->dbm + lane * row_length + s;

            HO_EACH_LANE (i)
                mw[i] = weight[i] * ho_from_db(dbm[i]);

            float sum_mw = ho_lanes_fold(mw, ho_addf), level_dbm = dbm[slot - s];

            HO_EACH_LANE (i) {
                others_mw[i] += i == lane ? sum_mw : 0;
                own_dbm[i] = i == lane ? level_dbm : own_dbm[i];
            }
        }
    }
    if (view->logged) {
        const struct ho_interference *logged = &view->logged[carrier->object.id - 1];

        HO_EACH_LANE (i)
            sinr[i] =
                ho_from_db(own_dbm[i]) / (logged->scale[i] * others_mw[i] + logged->noise_mw[i]);
        return;
    }
    HO_EACH_LANE (i)
        sinr[i] = ho_from_db(own_dbm[i]) / (scale * others_mw[i] + noise_mw);
}
