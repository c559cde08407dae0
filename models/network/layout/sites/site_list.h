/* The reader behind layout.file, for the files of this folder alone. */
#pragma once

#include "models/config/scenario.h"
#include "models/input/name_table.h"
#include "models/input/sheet.h"

/* clang-format off */
#define HO_SITE_LIST_PARAMS(X) \
    X(PATH, path, required, "A CSV file, or the points of a KML, GeoJSON, GeoPackage or shapefile") \
    X(TEXT, crs, unset, "The coordinate system of its x and y, such as \"EPSG:25832\", to line them up with files in degrees") \
    X(MAP, columns, unset, "Column numbers, or headings that are not the usual ones, as in `{ power_w = \"TX_PWR\" }`; \"\" leaves a column unread") \
    X(MAP, where, unset, "Keeps only the rows with these values, as in `{ mcc = 262, net = { 1, 2 } }`") \
    X(NUMBER, lat_deg, unset, -90, 90, "The latitude of the centre for `radius_km`") \
    X(NUMBER, lon_deg, unset, -180, 360, "Its longitude") \
    X(NUMBER, radius_km, unset, 0, 1000, "Keeps only the rows within this distance of that centre") \
    X(MAP, carriers, unset, "The carrier for each value of the frequency column, as in `{ [1882.5] = pcs }`") \
    X(CHOICE, repeats, refuse, "refuse|skip|keep", "What to do with a row that has the place, azimuth, carrier and channel of an earlier one; `skip` also makes one cell of a sector's rows for several frequencies") \
    X(NUMBER, power_dbm, unset, -100, 100, "Transmit power where the file gives none in a stated unit; unset, a cell's default") \
    X(MAP, offsets_db, unset, "Added to the `extra_loss_db` of the cells with these names or numbers, as `hosim fit` prints them") \
    X(BASE, cell, unset, cell, "For what the file lacks; `x_m` and `y_m` are added to its positions")
/* clang-format on */

struct ho_site_list_params {
    HO_MEMBERS(HO_SITE_LIST_PARAMS)
};

enum { REFUSE, SKIP, KEEP };
enum { DEFAULT_MHZ = 2000 }; /* of a carrier */

/* clang-format off */
enum quantity {
    Z = HO_PLACE_QUANTITIES, AZIMUTH, DOWNTILT, UPTILT, ABS_DOWNTILT, TILT, MECHANICAL, ELECTRICAL,
    POWER_DBM, POWER_W, FREQ, CHANNEL, OPERATOR, CIO, NAME, QUANTITIES
};
enum { ALONE, TILTS = HO_PLACE_GROUP + 1, POWERS };
/* clang-format on */

struct ho_site_row {
    struct ho_cell *cell;
    struct ho_vector at; /* as in the file */
    int line;
    bool azimuth_is_minus_1;
    int repeated_line; /* of the first row that it would jam, or 0 */

    /* What its frequency and operator imply, where the script and the file leave that open. */
    double carrier_mhz; /* or 0 */
    int channel_offset;
};

struct ho_site_list {
    struct ho_sim *sim;
    const struct ho_site_list_params *p;
    struct ho_sheet sheet;
    struct ho_table *table;
    int gaps[QUANTITIES]; /* rows with no value in it */
    int unplaced;
    int outside, inside_if_swapped; /* rows that `radius_km` left out */
    struct ho_name_table frequencies, operators, channels;
    bool makes_carriers; /* one for each frequency */
    bool shares_carrier; /* a row's frequency did not choose its carrier */
    bool merges_licences;
    bool signed_azimuths;
    HO_LIST(struct ho_site_row) rows;
};

#define NOTE(reader, format, ...) \
    ho_note((reader)->sim,        \
            ho_format(&(reader)->sim->scope, "%s: " format, (reader)->p->path, __VA_ARGS__))

static inline bool has(const struct ho_site_list *s, enum quantity quantity)
{
    return ho_sheet_has(&s->sheet, quantity);
}

/* Opens the file, and settles which column holds what. */
void ho_site_list_open(struct ho_site_list *s);

/* Whether nothing has settled where the quantity, or another of its group, comes from. */
bool ho_site_list_is_open(const struct ho_site_list *s, enum quantity quantity);

/* Adds the table's current row to `rows`, unless it has no position or lies outside the area. */
void ho_site_list_read_row(struct ho_site_list *s);

/* Give the rows their carriers and channels, and make cells of those that repeat no other. */
void ho_site_list_part_frequencies(struct ho_site_list *s);
void ho_site_list_add_cells(struct ho_site_list *s);
