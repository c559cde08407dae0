#include "models/channel/freq_layer.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/place.h"
#include "models/channel/shadowing/shadowing.h"

#include <stdlib.h>
#include <string.h>

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static bool has_no_place(const struct ho_cell *cell)
{
    return cell->levels.count || (cell->map && cell->x_m == 0 && cell->y_m == 0);
}

static int compare_places(const struct ho_cell *a, const struct ho_cell *b)
{
    if (has_no_place(a) || has_no_place(b)) /* each is a site of its own */
        return has_no_place(a) && has_no_place(b) ? a->object.id - b->object.id
                                                  : has_no_place(a) - has_no_place(b);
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

static struct ho_cell **sorted(const struct ho_scenario *scenario, struct ho_cell **cells,
                               int count, int (*order)(const void *, const void *))
{
    size_t size = sizeof(struct ho_cell *);
    struct ho_cell **copy =
        memcpy(ho_alloc(&scenario->sim->scope, count * size), cells, count * size);

    qsort(copy, (size_t)count, size, order);
    return copy;
}

void ho_number_sites(struct ho_scenario *scenario)
{
    struct ho_cell **cells = sorted(scenario, scenario->cells.at, scenario->cells.count, by_place);
    int sites = 0;

    for (int i = 0; i < scenario->cells.count; i++)
        cells[i]->site =
            i && !compare_places(cells[i - 1], cells[i]) ? cells[i - 1]->site : cells[i]->object.id;
    HO_EACH (cell, scenario->cells)
        (*cell)->site = (*cell)->site == (*cell)->object.id
                            ? ++sites
                            : scenario->cells.at[(*cell)->site - 1]->site;
}

static bool needs_elevation(const struct ho_pathloss_model *model)
{
    return model->needs_elevation;
}

static struct ho_mast *add_mast(const struct ho_sampling *sampling, const struct ho_cell *cell)
{
    struct ho_sim *sim = sampling->scenario->sim;
    struct ho_mast *mast = ho_alloc(&sim->scope, sizeof *mast);

    *mast = (struct ho_mast){
        .x_m = (float)(cell->x_m - sampling->origin_x_m),
        .y_m = (float)(cell->y_m - sampling->origin_y_m),
        .z_m = (float)cell->z_m,
        .terrain_m = ho_terrain_under_cell(sampling->scenario, cell),
        .site = cell->site,
        .carrier = cell->carrier,
        .pathloss = cell->pathloss,
        .shadowing = cell->shadowing,
        .wrap = cell->wrap,
        .needs_bearing = sampling->has_panels && cell->carrier->fr2,
        .needs_elevation = ho_pathloss_has(cell->pathloss, needs_elevation),
    };
    ho_shadowing_prepare(sim, mast);
    HO_PUSH(&sim->scope, ho_layer_of(cell->carrier)->masts, mast);
    return mast;
}

static void mount(struct ho_sim *sim, const struct ho_cell *cell, struct ho_mast *mast)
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
        ho_refuse(sim, cell->antenna, "%s gave cell %d a gain that is not a number",
                  ho_module_path(&antenna->module).text, cell->object.id);
    HO_PUSH(&sim->scope, mast->emitters, emitter);
}

static void build_masts(const struct ho_sampling *sampling, struct ho_freq_layer *layer)
{
    const struct ho_scenario *scenario = sampling->scenario;
    struct ho_cell **cells = sorted(scenario, layer->cells.at, layer->cells.count, by_mast);
    const struct ho_cell *last = NULL;
    struct ho_mast *mast = NULL;

    for (int i = 0; i < layer->cells.count; i++) {
        layer->has_beams |=
            ((const struct ho_antenna_model *)ho_module_of(cells[i]->antenna))->has_beams ||
            (sampling->has_panels && layer->carrier.fr2);
        if (cells[i]->levels.count)
            continue;
        if (!last || compare_models(last, cells[i]) || last->site != cells[i]->site ||
            last->z_m != cells[i]->z_m)
            mast = add_mast(sampling, cells[i]);
        layer->rows[cells[i]->index].mast = layer->masts.count - 1;
        mount(scenario->sim, cells[i], mast);
        last = cells[i];
    }

    for (int i = 0; i < layer->masts.count; i++) {
        const struct ho_pathloss *pathloss = layer->masts.at[i]->pathloss;
        const struct ho_pathloss_model *model = ho_module_of(pathloss);

        if (model->mount)
            model->mount(pathloss, sampling, layer->masts.at[i]);
    }
    layer->emitters =
        ho_alloc(&scenario->sim->scope, layer->cells.count * sizeof(struct ho_emitter *));
    HO_EACH (each, layer->masts)
        HO_EACH (emitter, (*each)->emitters)
            layer->emitters[emitter->row] = emitter;

    int *numbers = ho_alloc(&scenario->sim->scope, layer->cells.count * sizeof *numbers);

    for (int i = 0; i < layer->cells.count; i++)
        numbers[i] = i;
    layer->whole =
        (struct ho_selection){ numbers, numbers, layer->masts.count, layer->cells.count };
}

static void group_by_channel(struct ho_scope *scope, struct ho_freq_layer *layer)
{
    struct ho_cell **cells = layer->cells.at;
    int count = layer->cells.count;

    qsort(cells, (size_t)count, sizeof *cells, by_channel);
    layer->most_offset_db = (float)layer->carrier.offset_db;
    layer->rows = ho_alloc(scope, count * sizeof *layer->rows);
    for (int i = 0; i < count; i++) {
        cells[i]->index = i;
        layer->rows[i] = (struct ho_row_facts){ cells[i]->object.id, layer->channel_ends.count, 0 };
        layer->most_offset_db =
            ho_maxf(layer->most_offset_db, (float)(cells[i]->cio_db + layer->carrier.offset_db));
        if (i + 1 == count || cells[i + 1]->channel != cells[i]->channel)
            HO_PUSH(scope, layer->channel_ends, i + 1);
    }
}

void ho_layer_prepare(struct ho_freq_layer *layer, const struct ho_sampling *sampling)
{
    group_by_channel(&sampling->scenario->sim->scope, layer);
    build_masts(sampling, layer);
}
