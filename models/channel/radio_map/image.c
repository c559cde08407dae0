/* A radio map in a GeoTIFF: a band for each transmitter. */
#include "models/channel/radio_map/reading.h"
#include "models/input/gdal/dataset.h"
#include "models/input/gdal/raster_file.h"
#include "models/input/units.h"

#include <string.h>
#include <strings.h>

static void check_label(struct ho_sim *sim, const struct ho_radio_map *map, int band)
{
    static const char *const others[] = { " sinr", " snr", " sir",       " cinr",
                                          " rsrq", " cqi", " throughput" };
    const char *label = ho_raster_file_label(map->image, band);
    bool is_other = !strcasecmp(label, "cell");

    for (int i = 0; i < HO_COUNT(others); i++)
        is_other |= strstr(ho_words_of(label).text, others[i]) != NULL;
    if (is_other)
        ho_refuse(sim, map, "%s: band %d holds \"%.40s\", which is no level, gain or loss%s",
                  map->path, band, label,
                  map->image->band_count > 1 ? "; `transmitter` picks another band" : "");
}

/* Even one in dBm may hold RSRP or the power over the whole band. */
static int choose_unit(struct ho_sim *sim, const struct ho_radio_map *map)
{
    const char *unit = map->image->unit;
    int band =
        map->transmitter > 0 && map->transmitter <= map->image->band_count ? map->transmitter : 1;
    int labelled = ho_choice_find(HO_MAP_VALUES, ho_raster_file_label(map->image, band));

    if (map->image->is_picture)
        ho_refuse(sim, map, "%s holds colours, not levels; export the map's values", map->path);
    if (map->values >= 0)
        return map->values;
    if (labelled >= 0)
        return labelled;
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
        check_label(sim, map, band + 1);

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
