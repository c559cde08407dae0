/* What the readers of radio maps share. */
#pragma once

#include "core/module/sim.h"
#include "models/channel/radio_map/level_grid.h"
#include "models/config/limits.h"

#define HO_MAP_VALUES "rsrp_dbm|rss_dbm|rss_w|path_gain_db|path_gain|path_loss_db"
enum { HO_RSRP_DBM, HO_RSS_DBM, HO_RSS_W, HO_GAIN_DB, HO_GAIN, HO_LOSS_DB, HO_MAP_UNITS };
enum { HO_MOST_MAP_VALUES = 1 << 28 };

/* clang-format off */
#define HO_RADIO_MAP_PARAMS(X) \
    X(PATH, path, required, "A GeoTIFF, a table of points, or a .npy or .npz file of Sionna RT") \
    X(CHOICE, values, unset, HO_MAP_VALUES, "What it holds: the power of one resource element, the power over the whole band, or the gain or loss with both antennas in it; unset, what its heading or its array's name says") \
    X(NUMBER, power_dbm, unset, -100, 100, "The transmit power that a map of levels was made for, so that they follow the cell's; unset, the cell's own") \
    X(INTEGER, transmitter, unset, 1, HO_MAX_CELLS, "Which of a file's several transmitters or bands, from 1; unset, its cells take them by name, or else in order") \
    X(TEXT, crs, unset, "The coordinate system of x and y where the file names none, such as \"EPSG:25832\"") \
    X(MAP, columns, unset, "Of a table: headings that are not the usual ones, as in `{ rsrp_dbm = \"level\" }`") \
    X(MAP, where, unset, "Of a table: keeps only the rows with these values") \
    X(NUMBER, reach_m, unset, 0.01, 1e5, "Of a table: takes its points as scattered, each with a say up to this distance; unset, for points on no grid, three times their usual spacing, and at least 20") \
    X(TEXT, array, unset, "Of a .npz file: the array to read; unset, `path_gain`, `rss` or the only one") \
    X(PATH, cell_centers, unset, "Of an array: a .npy file of its cells' positions; unset, the `cell_centers` of its .npz file") \
    X(NUMBER, cell_size_m, unset, 1e-3, 1e5, "Of an array without those: Sionna's `cell_size`") \
    X(NUMBER, center_x_m, unset, -HO_MAX_M, HO_MAX_M, "Likewise its `center`; unset, 0") \
    X(NUMBER, center_y_m, unset, -HO_MAX_M, HO_MAX_M, "Likewise") \
    X(NUMBER, size_x_m, unset, 1e-3, HO_MAX_M, "Likewise its `size`; unset, that of its cells together") \
    X(NUMBER, size_y_m, unset, 1e-3, HO_MAX_M, "Likewise") \
    X(NUMBER, lat_deg, unset, -90, 90, "Of a map in metres: the latitude of its (0, 0), to line it up with files in degrees") \
    X(NUMBER, lon_deg, unset, -180, 360, "Its longitude")
/* clang-format on */

struct ho_radio_map {
    HO_MEMBERS(HO_RADIO_MAP_PARAMS)
    int unit;                     /* `values`, or what the file says */
    bool in_degrees;              /* or an image in any coordinate system of the globe */
    struct ho_gdal *system;       /* of `crs` */
    struct ho_raster_file *image; /* if it is one, and then its coordinates are pixels */
    HO_LIST(struct ho_level_grid)
    grids; /* one for each transmitter, or for the one asked for */
    size_t value_count;
    HO_LIST(struct ho_cell *) cells;
};

/* Where a grid's first value lies, and the steps to the next, in the file's coordinates. */
struct ho_lattice {
    struct ho_vector first, per_column, per_row;
    int columns, rows;
    bool in_scenario_m; /* and not in the file's coordinates */
};

/* Each sets the unit and adds the grids. */
void ho_radio_map_read_points(struct ho_sim *sim, struct ho_radio_map *map);
void ho_radio_map_read_array(struct ho_sim *sim, struct ho_radio_map *map);
void ho_radio_map_read_image(struct ho_sim *sim, struct ho_radio_map *map);

/* Whether the transmitter with that index, from 0, is to be read. Refuses one past `count`. */
bool ho_radio_map_wants(struct ho_sim *sim, const struct ho_radio_map *map, int index, int count);

/* From the file's coordinates to the scenario's metres. */
struct ho_vector ho_radio_map_project(struct ho_sim *sim, const struct ho_radio_map *map,
                                      struct ho_vector at);

/* Adds a grid of levels that knows nothing yet. The result lasts until the next is added. */
struct ho_level_grid *ho_radio_map_add(struct ho_sim *sim, struct ho_radio_map *map,
                                       const struct ho_lattice *lattice);

/* A value of the file in dB or dBm, or NaN if it stands for no signal. Returns NULL, or why it
 * cannot be in that unit. */
const char *ho_radio_map_level(struct ho_sim *sim, int unit, double value, float *db);
