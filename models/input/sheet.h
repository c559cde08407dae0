/* A table of places: the columns and units of its quantities, its positions, and the columns that
 * are not read though they may matter. */
#pragma once

#include "models/geometry/mobility/mobility.h"
#include "models/input/columns.h"
#include "models/input/units.h"

/* Every sheet's quantities start with these. */
enum { HO_X, HO_Y, HO_LAT, HO_LON, HO_LAT_LON, HO_LON_LAT, HO_PLACE_QUANTITIES };
enum { HO_PLACE_GROUP = 1, HO_MOST_QUANTITIES = 24 };

/* clang-format off */
#define HO_PLACES(more_x, more_y) \
    [HO_X] = { "x_m", "east_m|easting" more_x, HO_PLACE_GROUP, -HO_MAX_M, HO_MAX_M }, \
    [HO_Y] = { "y_m", "north_m|northing" more_y, HO_PLACE_GROUP, -HO_MAX_M, HO_MAX_M }, \
    [HO_LAT] = { "lat_deg", "latitude|lat|gps_lat|gps_latitude|site_lat|site_latitude", 0, -360, 360 }, \
    [HO_LON] = { "lon_deg", "longitude|lon|lng|long|gps_lon|gps_longitude|site_lon|site_longitude", 0, -360, 360 }, \
    [HO_LAT_LON] = { "lat_lon", "lat_lng|lat_long|latitude_longitude|coordinates|coordinate|coords|gps|gps_coordinates|position|geo_point|geo_point_2d|geolocation|geometry|geom|the_geom|wkt|location", 0, 0, 0 }, \
    [HO_LON_LAT] = { "lon_lat", "lng_lat|long_lat|longitude_latitude", 0, 0, 0 }
/* clang-format on */

struct ho_sheet {
    struct ho_columns columns;
    const char *crs;        /* optional: of x and y, which then come as degrees */
    bool keeps_x_and_y;     /* `crs` is only for a file of features */
    bool prefers_lines;     /* in a file of features, to its points */
    struct ho_gdal *system; /* of `crs`, if it is needed */
    struct ho_table *table;
    int column[HO_MOST_QUANTITIES];
    const struct ho_unit *unit[HO_MOST_QUANTITIES];
    int unit_column[HO_MOST_QUANTITIES]; /* that gives its unit in each row */
    bool in_degrees, in_one_field, has_rows;
    HO_LIST(struct ho_doubt {
        int column;
        const char *advice;
    })
    doubts;
};

/* Opens a CSV file, or by its name a file of features. What comes before `system` is set already.
 * A usual heading may go on with a unit. Refuses a table that has no
 * position; `wrap` is what the script writes before `columns`. */
void ho_sheet_open(struct ho_sheet *sheet, struct ho_sim *sim, const char *path, const char *wrap);

/* As ho_table_next, but takes in a row of units under the header. */
bool ho_sheet_next(struct ho_sheet *sheet);

static inline bool ho_sheet_has(const struct ho_sheet *sheet, int quantity)
{
    return sheet->column[quantity] != HO_NO_COLUMN;
}

const char *ho_sheet_heading(const struct ho_sheet *sheet, int quantity);
bool ho_sheet_reads(const struct ho_sheet *sheet, int column);

/* The first column from `from` on that is not read and has one of these parts in its ho_words_of:
 * "azim| az ". */
int ho_sheet_find_unread(const struct ho_sheet *sheet, const char *words, int from);

/* Has ho_sheet_check_doubts refuse a row with a number or a direction in any such column. */
void ho_sheet_doubt(struct ho_sheet *sheet, const char *words, const char *advice);
void ho_sheet_check_doubts(const struct ho_sheet *sheet);

/* Of the current row, and NaN if missing. In degrees, x is the longitude and y the latitude. */
double ho_sheet_number(const struct ho_sheet *sheet, int quantity);
struct ho_vector ho_sheet_position(const struct ho_sheet *sheet);
