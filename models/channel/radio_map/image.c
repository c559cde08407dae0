/* A radio map in a GeoTIFF: a band for each transmitter. */
#include "models/channel/radio_map/reading.h"
#include "models/input/gdal/dataset.h"
#include "models/input/gdal/raster_file.h"

#include <strings.h>

/* Even one in dBm may hold RSRP or the power over the whole band. */
static int choose_unit(struct ho_sim *sim, const struct ho_radio_map *map)
{
    const char *unit = map->image->unit;

    if (map->image->is_picture)
        ho_refuse(sim, map, "%s holds colours, not levels; export the map's values", map->path);
    if (map->values >= 0)
        return map->values;
    if (*unit && strcasecmp(unit, "dBm") != 0)
        ho_refuse(sim, map, "%s is in %.20s, so it is no RSRP; add values = one of " HO_MAP_VALUES,
                  map->path, unit);
    ho_note(sim, ho_format(&sim->scope,
                           "%s is taken as RSRP in dBm; values = \"rsrp_dbm\" confirms that, and "
                           "rss_dbm, path_gain_db or path_loss_db says otherwise",
                           map->path));
    return HO_RSRP_DBM;
}

void ho_radio_map_read_image(struct ho_sim *sim, struct ho_radio_map *map)
{
    struct ho_raster_file *file = map->image = ho_raster_file_open(sim, map->path, map->crs);
    struct ho_lattice lattice = {
        .per_column.x = 1, .per_row.y = 1, .columns = file->columns, .rows = file->rows
    };

    map->unit = choose_unit(sim, map);
    map->in_degrees = file->gdal->to_degrees;
    for (int band = 0; band < file->band_count; band++) {
        if (!ho_radio_map_wants(sim, map, band, file->band_count))
            continue;

        float *values = ho_raster_file_pixels(file, band + 1).values;
        float *db = ho_radio_map_add(sim, map, &lattice)->grid.values;

        for (int i = 0; i < file->columns * file->rows; i++) {
            const char *fault = ho_radio_map_level(sim, map->unit, values[i], &db[i]);

            if (fault)
                ho_refuse(sim, map, "%s: in band %d, row %d and column %d, %s", map->path, band + 1,
                          i / file->columns + 1, i % file->columns + 1, fault);
        }
        ho_free(&sim->scope, values);
    }
}
