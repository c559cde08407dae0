#include "models/channel/radio_map/radio_map.h"

#include "models/channel/pathloss/pathloss.h"
#include "models/channel/radio_map/reading.h"
#include "models/geometry/geo.h"
#include "models/input/gdal/features.h"
#include "models/input/text.h"

#include <string.h>
#include <strings.h>

HO_PARAMS_OF(struct ho_radio_map, HO_RADIO_MAP_PARAMS);

enum format { TABLE, ARRAY, IMAGE };

/* A cell's path loss. */
struct mapped_loss {
    struct ho_object object;
    const struct ho_level_grid *levels;
    float lossless_db; /* what the map would hold if there were no loss */
};

struct ho_radio_maps {
    atomic_bool missed;
    bool noted;
};

static enum format format_of(const char *path)
{
    const char *dot = strrchr(path, '.'), *ending = dot ? dot + 1 : "";

    if (!strcasecmp(ending, "npy") || !strcasecmp(ending, "npz"))
        return ARRAY;
    return !strncasecmp(ending, "tif", 3) || !strcasecmp(ending, "geotiff") ? IMAGE : TABLE;
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    enum format format = format_of(p->path);
    bool sized = !isnan(p->center_x_m) || !isnan(p->center_y_m) || !isnan(p->size_x_m) ||
                 !isnan(p->size_y_m);

    if (format != TABLE && (p->columns.count || p->where.count || !isnan(p->reach_m)))
        ho_refuse(sim, p, "columns, where and reach_m are for a table, which %s is not", p->path);
    if (format != ARRAY && (p->array || p->cell_centers || !isnan(p->cell_size_m)))
        ho_refuse(sim, p, "array, cell_centers and cell_size_m are for a .npy or .npz file");
    if (isnan(p->cell_size_m) ? sized : p->cell_centers != NULL)
        ho_refuse(sim, p, "give either cell_centers, or cell_size_m with any center and size");
    if (!isnan(p->lat_deg) != !isnan(p->lon_deg) || (p->crs && !isnan(p->lat_deg)))
        ho_refuse(sim, p, "give either crs, or lat_deg and lon_deg together");
}

HO_VECTOR static void loss(const void *object, struct ho_path *path)
{
    const struct mapped_loss *self = object;
    atomic_bool *missed = &path->track->sampling->scenario->radio_maps->missed;
    _Alignas(64) ho_lanes db;

    ho_level_grid_look_up(self->levels, path->track, db);
    HO_EACH_LANE (i)
        path->loss_db[i] = isnan(db[i]) ? INFINITY : self->lossless_db - db[i];
    if (!*missed && isinf(ho_lanes_fold(path->loss_db, ho_maxf)))
        *missed = true;
}

/* No script can name it. */
static const struct ho_pathloss_model mapped_model = {
    { .kind = "pathloss", .name = "radio_map", .params = (const struct ho_param[]){ { 0 } } },
    .loss = loss,
};

/* Gains taken for losses, or ratios for decibels, are all on the wrong side of 0. */
static void check_unit(struct ho_sim *sim, const params *map)
{
    bool any = false;

    HO_EACH (levels, map->grids)
        for (int i = 0; i < levels->grid.columns * levels->grid.rows; i++) {
            if (levels->grid.values[i] < -1)
                return;
            any |= !isnan(levels->grid.values[i]);
        }
    if (!any)
        ho_refuse(sim, map, "%s has no level anywhere", map->path);
    ho_refuse(sim, map, "the values in %s are too strong to be %s; `values` gives the unit",
              map->path, ho_choice_name(HO_MAP_VALUES, map->unit).text);
}

static void read_map(struct ho_sim *sim, params *map)
{
    static void (*const readers[])(struct ho_sim *, params *) = { ho_radio_map_read_points,
                                                                  ho_radio_map_read_array,
                                                                  ho_radio_map_read_image };

    if (format_of(map->path) != IMAGE)
        map->system = ho_crs_open(sim, map->path, map->crs);
    readers[format_of(map->path)](sim, map);
    check_unit(sim, map);
    if (map->unit >= HO_GAIN_DB && !isnan(map->power_dbm))
        ho_refuse(sim, map, "%s holds gains or losses, so power_dbm belongs to its cell",
                  map->path);
    if (map->in_degrees && !isnan(map->lat_deg))
        ho_refuse(sim, map, "lat_deg and lon_deg are for a map in metres, which %s is not",
                  map->path);
    ho_geo_declare(sim, map->path, map->in_degrees || map->system || !isnan(map->lat_deg));
}

static const struct ho_level_grid *grid_of(struct ho_sim *sim, const params *map, int index)
{
    const struct ho_cell *cell = map->cells.at[index], *first = map->cells.at[0];
    const struct ho_level_grid *all = map->grids.at;

    if (all->name && cell->name && map->transmitter < 0) {
        const char *name = ho_text_outline(&sim->scope, cell->name);

        HO_EACH (levels, map->grids)
            if (!strcmp(levels->name, name))
                return levels;
        ho_refuse(sim, map, "%s has no row for the cell \"%s\"; its first is for \"%s\"", map->path,
                  cell->name, all->name);
    }
    /* One transmitter may send on several carriers. */
    if (map->grids.count == 1 && cell->x_m == first->x_m && cell->y_m == first->y_m &&
        (!index || cell->carrier != first->carrier || cell->channel != first->channel))
        return all;
    if (map->grids.count != map->cells.count)
        ho_refuse(sim, map,
                  "%s has %d transmitter%s for %d cell%s; give each cell a radio_map with its own "
                  "file, `transmitter` or `where`",
                  map->path, map->grids.count, map->grids.count > 1 ? "s" : "", map->cells.count,
                  map->cells.count > 1 ? "s" : "");
    if (all->name && !index)
        ho_note(sim, ho_format(&sim->scope,
                               "%s: the cells have no names, so they take its transmitters in "
                               "order of appearance, from \"%s\"",
                               map->path, all->name));
    return all + index;
}

static double lossless_db(const params *map, const struct ho_cell *cell)
{
    double power_dbm = isnan(map->power_dbm) ? cell->power_dbm : map->power_dbm;

    if (map->unit == HO_RSRP_DBM)
        return power_dbm - 10 * log10(12.0 * cell->carrier->resource_blocks);
    return map->unit >= HO_GAIN_DB ? 0 : power_dbm;
}

static void give_cells_their_grids(struct ho_sim *sim, const params *map)
{
    for (int i = 0; i < map->cells.count; i++) {
        struct ho_cell *cell = map->cells.at[i];
        struct mapped_loss *own = ho_alloc(&sim->scope, sizeof *own);

        *own = (struct mapped_loss){ { &mapped_model.module, .id = cell->object.id },
                                     grid_of(sim, map, i),
                                     (float)lossless_db(map, cell) };
        cell->pathloss = (struct ho_pathloss *)own;
    }
    if (map->grids.count > map->cells.count)
        ho_note(sim, ho_format(&sim->scope, "%s names %d transmitters, and its cells use only %d",
                               map->path, map->grids.count, map->cells.count));
}

void ho_radio_maps_prepare(struct ho_scenario *scenario)
{
    struct ho_sim *sim = scenario->sim;

    HO_EACH (cell, scenario->cells)
        if ((*cell)->map)
            HO_PUSH(&sim->scope, (*cell)->map->cells, *cell);
    HO_EACH (cell, scenario->cells) {
        if (!(*cell)->map || (*cell)->map->grids.count)
            continue;
        if (!scenario->radio_maps)
            scenario->radio_maps = ho_alloc(&sim->scope, sizeof *scenario->radio_maps);
        read_map(sim, (*cell)->map);
        give_cells_their_grids(sim, (*cell)->map);
    }
}

bool ho_radio_maps_missed(const struct ho_scenario *scenario)
{
    return scenario->radio_maps && scenario->radio_maps->missed && !scenario->radio_maps->noted;
}

void ho_radio_maps_check(const struct ho_track *track, ho_time until)
{
    const struct ho_sampling *sampling = track->sampling;
    const struct ho_scenario *scenario = sampling->scenario;

    until = ho_earlier(until, scenario->end);
    HO_EACH (cell, scenario->cells) {
        _Alignas(64) ho_lanes db;

        if (!(*cell)->map)
            continue;
        ho_level_grid_look_up(((const struct mapped_loss *)(*cell)->pathloss)->levels, track, db);
        for (int i = 0; i < HO_LANES && ho_lane_time(track, i) <= until; i++) {
            if (!isnan(db[i]))
                continue;
            scenario->radio_maps->noted = true;
            ho_note(scenario->sim,
                    ho_format(
                        &scenario->sim->scope,
                        "a UE went where a radio map has no level, so that cell has no signal "
                        "there" HO_IN_THIS_RUN "UE %d at (%.0f, %.0f) m and %g s, on %s of cell %d",
                        track->ue, sampling->origin_x_m + track->x_m[i],
                        sampling->origin_y_m + track->y_m[i], ho_to_seconds(ho_lane_time(track, i)),
                        (*cell)->map->path, (*cell)->object.id));
            return;
        }
    }
}

HO_MODULE(ho_module, radio_map_module) = {
    HO_NAMED("radio_map", NULL),
    .doc = "A cell's levels by position, from a planning tool, a ray tracer or measurements. Where "
           "it has none, the cell has no signal.",
    .make = make,
};
