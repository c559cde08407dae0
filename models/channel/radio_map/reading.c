#include "models/channel/radio_map/reading.h"

#include "models/geometry/geo.h"
#include "models/input/gdal/features.h"
#include "models/input/gdal/raster_file.h"

bool ho_radio_map_wants(struct ho_sim *sim, const struct ho_radio_map *map, int index, int count)
{
    if (map->transmitter > count)
        ho_refuse(sim, map, "transmitter is %d, but %s has %d", map->transmitter, map->path, count);
    return map->transmitter < 0 || map->transmitter == index + 1;
}

struct ho_vector ho_radio_map_project(struct ho_sim *sim, const struct ho_radio_map *map,
                                      struct ho_vector at)
{
    struct ho_vector origin = { 0 };
    const char *fault = NULL;

    if (map->image)
        at = ho_raster_file_position(map->image, at.x, at.y);
    else if (map->system && !map->in_degrees)
        fault = ho_crs_to_degrees(map->system, &at);
    if (!fault && !map->image && (map->in_degrees || map->system))
        fault = ho_geo_project(sim, at.y, at.x, &at);
    else if (!isnan(map->lat_deg))
        fault = ho_geo_project(sim, map->lat_deg, map->lon_deg, &origin);
    if (fault)
        ho_refuse(sim, map, "%s: %s", map->path, fault);
    return (struct ho_vector){ origin.x + at.x, origin.y + at.y, 0 };
}

struct placing {
    struct ho_sim *sim;
    const struct ho_radio_map *map;
    const struct ho_lattice *lattice;
};

static struct ho_vector position_m(const void *context, double column, double row)
{
    const struct placing *p = context;
    const struct ho_lattice *l = p->lattice;
    struct ho_vector at = { l->first.x + column * l->per_column.x + row * l->per_row.x,
                            l->first.y + column * l->per_column.y + row * l->per_row.y, 0 };

    return l->in_scenario_m ? at : ho_radio_map_project(p->sim, p->map, at);
}

struct ho_level_grid *ho_radio_map_add(struct ho_sim *sim, struct ho_radio_map *map,
                                       const struct ho_lattice *lattice)
{
    struct ho_level_grid levels = {
        .grid = { .step_m = 1, .columns = lattice->columns, .rows = lattice->rows },
    };
    size_t count = (size_t)lattice->columns * (size_t)lattice->rows;

    map->value_count += count;
    if (map->value_count > HO_MOST_MAP_VALUES)
        ho_refuse(sim, map, "%s: more than the limit of %d values; crop it, or make it coarser",
                  map->path, HO_MOST_MAP_VALUES);
    if (!ho_level_grid_place(&levels, position_m, &(struct placing){ sim, map, lattice }))
        ho_refuse(sim, map, "%s: its grid has no area, or is too wide to be laid flat", map->path);
    levels.grid.values = ho_alloc(&sim->scope, count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        levels.grid.values[i] = NAN;
    HO_PUSH(&sim->scope, map->grids, levels);
    return &map->grids.at[map->grids.count - 1];
}

/* Tools write 0, an infinity or a number such as -9999 where there is no signal. */
const char *ho_radio_map_level(struct ho_sim *sim, int unit, double value, float *db)
{
    static const double most_db[HO_MAP_UNITS] = { 0, 60, 60, 30, 30, 30 };
    bool linear = unit == HO_RSS_W || unit == HO_GAIN;
    double level = linear               ? 10 * log10(value) + (unit == HO_RSS_W ? 30 : 0)
                   : unit == HO_LOSS_DB ? -value
                                        : value;

    *db = value == 0 || isnan(value) || value <= -999 || level <= -300 ? NAN : (float)level;
    if (isnan(*db) ? !(linear && value < 0 && value > -999) : level <= most_db[unit])
        return NULL;
    return ho_format(&sim->scope, "%g cannot be a value of %s; `values` gives the unit", value,
                     ho_choice_name(HO_MAP_VALUES, unit).text);
}
