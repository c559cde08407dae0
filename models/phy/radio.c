/* Arranges the cells for the link budget, and decides when it runs. */
#include "models/phy/radio.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/config/finite.h"
#include "models/network/ue.h"
#include "models/phy/far_sites.h"

#include <stdlib.h>
#include <string.h>

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int compare_places(const struct ho_cell *a, const struct ho_cell *b)
{
    if (a->levels.count || b->levels.count) /* a scripted cell is a site of its own */
        return a->levels.count && b->levels.count ? a->object.id - b->object.id
                                                  : a->levels.count - b->levels.count;
    return a->x_m != b->x_m ? compare(a->x_m, b->x_m) : compare(a->y_m, b->y_m);
}

static int by_place(const void *left, const void *right)
{
    const struct ho_cell *a = *(struct ho_cell *const *)left, *b = *(struct ho_cell *const *)right;
    int order = compare_places(a, b);

    return order ? order : a->object.id - b->object.id;
}

static int compare_parts(const void *left, const void *right)
{
    const struct ho_object *a = left, *b = right;

    if (!a || !b)
        return !b - !a;
    return a->module != b->module ? strcmp(a->module->name, b->module->name) : a->id - b->id;
}

static int compare_models(const struct ho_cell *a, const struct ho_cell *b)
{
    int order = compare_parts(a->pathloss, b->pathloss);

    return order ? order : compare_parts(a->shadowing, b->shadowing);
}

static int by_mast(const void *left, const void *right)
{
    const struct ho_cell *a = *(struct ho_cell *const *)left, *b = *(struct ho_cell *const *)right;

    if (compare_models(a, b))
        return compare_models(a, b);
    if (a->site != b->site)
        return a->site - b->site;
    return a->z_m != b->z_m ? compare(a->z_m, b->z_m) : a->object.id - b->object.id;
}

static int by_channel(const void *left, const void *right)
{
    const struct ho_cell *a = *(struct ho_cell *const *)left, *b = *(struct ho_cell *const *)right;

    return a->channel != b->channel ? a->channel - b->channel : a->object.id - b->object.id;
}

static struct ho_cell **sorted(struct ho_world *world, struct ho_cell **cells, int count,
                               int (*order)(const void *, const void *))
{
    size_t size = sizeof(struct ho_cell *);
    struct ho_cell **copy = memcpy(ho_alloc(&world->sim->scope, count * size), cells, count * size);

    qsort(copy, (size_t)count, size, order);
    return copy;
}

void ho_number_sites(struct ho_world *world)
{
    struct ho_cell **cells = sorted(world, world->cells.at, world->cells.count, by_place);
    int sites = 0;

    for (int i = 0; i < world->cells.count; i++)
        cells[i]->site =
            i && !compare_places(cells[i - 1], cells[i]) ? cells[i - 1]->site : cells[i]->object.id;
    HO_EACH (cell, world->cells)
        (*cell)->site = (*cell)->site == (*cell)->object.id
                            ? ++sites
                            : world->cells.at[(*cell)->site - 1]->site;
}

static struct ho_mast *add_mast(struct ho_world *world, const struct ho_cell *cell)
{
    struct ho_mast *mast = ho_alloc(&world->sim->scope, sizeof *mast);
    const struct ho_pathloss_model *pathloss = ho_module_of(cell->pathloss);

    *mast = (struct ho_mast){
        .x_m = (float)(cell->x_m - world->radio->origin_x_m),
        .y_m = (float)(cell->y_m - world->radio->origin_y_m),
        .z_m = (float)cell->z_m,
        .site = cell->site,
        .carrier = cell->carrier,
        .pathloss = cell->pathloss,
        .shadowing = cell->shadowing,
        .wrap = cell->wrap,
        .needs_elevation = pathloss->needs_elevation,
    };
    ho_shadowing_prepare(world->sim, mast);
    HO_PUSH(&world->sim->scope, cell->carrier->masts, mast);
    return mast;
}

static void mount(struct ho_scope *scope, const struct ho_cell *cell, struct ho_mast *mast)
{
    const struct ho_antenna_model *antenna = ho_module_of(cell->antenna);
    struct ho_emitter emitter = {
        .radiate = antenna->radiate,
        .antenna = cell->antenna,
        .row = cell->index,
        .peak_dbm = (float)(cell->power_dbm - cell->extra_loss_db) - cell->carrier->spread_db,
        .azimuth_deg = isnan(cell->azimuth_deg) ? 0 : (float)cell->azimuth_deg,
        .downtilt_deg = isnan(cell->downtilt_deg) ? 0 : (float)cell->downtilt_deg,
    };

    antenna->mount(cell->antenna, cell, &emitter, mast);
    if (isnan(emitter.peak_dbm + emitter.azimuth_deg + emitter.downtilt_deg +
              emitter.lobe.floor_db + emitter.lobe.sidelobe_db + emitter.lobe.db_per_deg2 +
              emitter.lobe.vertical_db_per_deg2))
        ho_refuse(cell->world->sim, cell->antenna, "%s gave cell %d a gain that is not a number",
                  ho_module_path(&antenna->module).text, cell->object.id);
    cell->carrier->has_beams |= antenna->has_beams;
    HO_PUSH(scope, mast->emitters, emitter);
}

static void build_masts(struct ho_world *world, struct ho_carrier *carrier)
{
    struct ho_cell **cells = sorted(world, carrier->cells.at, carrier->cells.count, by_mast);
    const struct ho_cell *last = NULL;
    struct ho_mast *mast = NULL;

    for (int i = 0; i < carrier->cells.count; i++) {
        if (cells[i]->levels.count)
            continue;
        if (!last || compare_models(last, cells[i]) || last->site != cells[i]->site ||
            last->z_m != cells[i]->z_m)
            mast = add_mast(world, cells[i]);
        carrier->rows[cells[i]->index].mast = carrier->masts.count - 1;
        mount(&world->sim->scope, cells[i], mast);
        last = cells[i];
    }

    int *numbers = ho_alloc(&world->sim->scope, carrier->cells.count * sizeof *numbers);

    for (int i = 0; i < carrier->cells.count; i++)
        numbers[i] = i;
    carrier->whole =
        (struct ho_selection){ numbers, numbers, carrier->masts.count, carrier->cells.count };
}

static void group_by_channel(struct ho_scope *scope, struct ho_carrier *carrier)
{
    struct ho_cell **cells = carrier->cells.at;
    int count = carrier->cells.count;

    qsort(cells, (size_t)count, sizeof *cells, by_channel);
    carrier->most_offset_db = (float)carrier->offset_db;
    carrier->rows = ho_alloc(scope, count * sizeof *carrier->rows);
    for (int i = 0; i < count; i++) {
        cells[i]->index = i;
        carrier->rows[i] =
            (struct ho_row_facts){ cells[i]->object.id, carrier->group_ends.count, 0 };
        carrier->most_offset_db =
            ho_maxf(carrier->most_offset_db, (float)(cells[i]->cio_db + carrier->offset_db));
        cells[i]->world->activity[cells[i]->object.id] =
            carrier->interference == HO_INTERFERENCE_LOAD ? (float)carrier->min_load : 1;
        if (i + 1 == count || cells[i + 1]->channel != cells[i]->channel)
            HO_PUSH(scope, carrier->group_ends, i + 1);
    }
}

static void find_unradiated(struct ho_world *world)
{
    HO_EACH (carrier, world->carriers)
        (*carrier)->has_unradiated = false;
    HO_EACH (cell, world->cells)
        (*cell)->carrier->has_unradiated |= ho_cell_is_unradiated(*cell);
}

static struct ho_scratch *make_scratch(struct ho_scope *scope, size_t rows, size_t slots,
                                       size_t groups)
{
    struct ho_scratch *scratch = ho_alloc_aligned(scope, sizeof *scratch);

    scratch->dbm = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->beam = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->blend_db = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->masts = ho_alloc_aligned(scope, rows * sizeof(int));
    scratch->rows = ho_alloc_aligned(scope, rows * sizeof(int));
    scratch->pinned = ho_alloc_aligned(scope, (rows + HO_LANES) * sizeof(int));
    scratch->keys = ho_alloc_aligned(scope, (rows + HO_LANES) * sizeof(float));
    scratch->weights = ho_alloc_aligned(scope, rows * sizeof(float));
    scratch->score = ho_alloc_aligned(scope, rows * sizeof *scratch->score);
    scratch->slot = ho_alloc_aligned(scope, rows * sizeof *scratch->slot);
    scratch->kept_dbm = ho_alloc_aligned(scope, rows * sizeof(ho_lanes));
    scratch->rssi_mw = ho_alloc_aligned(scope, slots * sizeof(float));
    scratch->others_mw = ho_alloc_aligned(scope, slots * sizeof(float));
    scratch->sinr_db = ho_alloc_aligned(scope, slots * sizeof(float));
    scratch->heap = ho_alloc_aligned(scope, slots * sizeof(int));
    scratch->group_mw = ho_alloc_aligned(scope, groups * sizeof(double));
    return scratch;
}

void ho_radio_prepare(struct ho_world *world)
{
    struct ho_scope *scope = &world->sim->scope;
    struct ho_radio *radio = world->radio = ho_alloc(scope, sizeof *radio);
    int tracked = world->measurement->tracked_cells, largest = 0;

    radio->origin_x_m = world->cells.at[0]->x_m;
    radio->origin_y_m = world->cells.at[0]->y_m;
    world->activity = ho_alloc(scope, (world->cells.count + 1) * sizeof *world->activity);
    ho_number_sites(world);
    find_unradiated(world);
    HO_EACH (each, world->carriers) {
        struct ho_carrier *carrier = *each;

        if (!carrier->cells.count)
            continue;
        carrier->first_slot = radio->slot_count;
        carrier->first_group = radio->group_count;
        carrier->slot_count = carrier->cells.count < tracked ? carrier->cells.count : tracked;
        group_by_channel(scope, carrier);
        build_masts(world, carrier);
        ho_far_prepare(world, carrier);
        radio->slot_count += carrier->slot_count;
        radio->group_count += carrier->group_ends.count;
        radio->follows_load |= carrier->interference == HO_INTERFERENCE_LOAD;
        radio->has_beams |= carrier->has_beams;
        largest = carrier->cells.count > largest ? carrier->cells.count : largest;
    }
    radio->row_length = (radio->slot_count + HO_LANES - 1) / HO_LANES * HO_LANES;
    radio->consolidates = radio->has_beams && world->measurement->beams_to_average > 1;
    radio->scratch = ho_alloc(scope, (size_t)world->threads * sizeof(struct ho_scratch *));
    for (int i = 0; i < world->threads; i++)
        radio->scratch[i] =
            make_scratch(scope, (size_t)largest, (size_t)radio->row_length + HO_LANES,
                         (size_t)radio->group_count);
}

static void refresh_view(struct ho_world *world, int index, int thread)
{
    enum { AHEAD = 2 };

    if (index + AHEAD < world->present.count)
        ho_view_prefetch(world->present.at[index + 1], world->present.at[index + AHEAD]);
    ho_view_refresh(world->present.at[index], thread);
}

static void refresh_views(struct ho_world *world)
{
    HO_EACH (carrier, world->carriers)
        ho_far_review(world, *carrier);
    ho_in_parallel(world, world->present.count, (int64_t)world->cells.count * HO_LANES,
                   refresh_view);
}

static void refresh_if_open(struct ho_world *world, int index, int thread)
{
    if (world->ues.at[index]->view.ids)
        ho_view_refresh(world->ues.at[index], thread);
}

void ho_radio_open(struct ho_world *world)
{
    HO_EACH (ue, world->ues)
        if (!ho_seconds((*ue)->start_s))
            ho_view_open(*ue);
    ho_in_parallel(world, world->ues.count, (int64_t)world->cells.count * HO_LANES,
                   refresh_if_open);
}

void ho_radio_welcome(struct ho_ue *ue)
{
    if (ue->view.ids)
        return;
    ho_view_open(ue);
    ho_view_refresh(ue, 0);
}

void ho_radio_sample(struct ho_world *world)
{
    struct ho_radio *radio = world->radio;

    if (world->samples_taken == radio->block_first + HO_LANES) {
        radio->block_first = world->samples_taken;
        refresh_views(world);
        ho_pathloss_check_ranges(world);
    }
    world->samples_taken++;
}

void ho_radio_redo(struct ho_world *world)
{
    world->radio->switches++;
    find_unradiated(world);
    refresh_views(world);
    HO_EACH (ue, world->present)
        ho_link_update(*ue);
}
