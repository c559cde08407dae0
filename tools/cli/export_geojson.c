#include "tools/cli/export_geojson.h"

#include "tools/cli/cli.h"
#include "tools/cli/table.h"

#include <string.h>

static int column_of(const struct ho_trace_reading *reading, sqlite3_stmt *rows, const char *name)
{
    for (int c = 0; c < sqlite3_column_count(rows); c++)
        if (!strcmp(sqlite3_column_name(rows, c), name))
            return c;
    ho_raise(reading->scope, HO_BAD_INPUT,
             "--geojson needs rows with the columns x_m and y_m, such as those of sites, cells, "
             "handovers, failures, ping_pongs, worst_corners or samples");
}

static struct ho_origin_record origin_of(const struct ho_trace_reading *reading, int64_t run,
                                         struct given_origin given)
{
    sqlite3_stmt *row =
        ho_read_for_run(reading, "export", "SELECT lat_deg, lon_deg FROM origins WHERE run = ?");

    sqlite3_bind_int64(row, 1, run);

    bool found = ho_read_row(reading, row);
    struct ho_origin_record own = { sqlite3_column_double(row, 0), sqlite3_column_double(row, 1) };

    return choose_origin(reading->scope, found ? &own : NULL, given);
}

/* NULL without a position. A third coordinate would count from the ellipsoid, so there is none. */
static json_t *point_at(struct ho_origin_record origin, double x_m, double y_m)
{
    double lat_deg = 0, lon_deg = 0;

    ho_geo_to_degrees(origin, x_m, y_m, &lat_deg, &lon_deg);
    if (isnan(lat_deg + lon_deg))
        return NULL;
    return json_pack("{s:s, s:[ff]}", "type", "Point", "coordinates", round(lon_deg * 1e8) / 1e8,
                     round(lat_deg * 1e8) / 1e8);
}

void export_geojson(const struct ho_trace_reading *reading, int64_t run, sqlite3_stmt *rows,
                    struct given_origin given)
{
    int x = column_of(reading, rows, "x_m"), y = column_of(reading, rows, "y_m");
    struct ho_origin_record origin = origin_of(reading, run, given);
    long long unplaced = 0;

    fputs("{\"type\": \"FeatureCollection\", \"features\": [", stdout);
    for (const char *before = "\n"; ho_read_row(reading, rows); before = ",\n") {
        json_t *point = point_at(origin, ho_read_value(reading, rows, x).number,
                                 ho_read_value(reading, rows, y).number);
        json_t *feature = json_pack("{s:s, s:o?, s:o}", "type", "Feature", "geometry", point,
                                    "properties", row_as_json(rows));

        unplaced += !point;
        fputs(before, stdout);
        json_dumpf(feature, stdout, JSON_REAL_PRECISION(15));
        json_decref(feature);
    }
    puts("]}");
    if (unplaced)
        complain(HO_OK, "note: rows without a position, which a map will not show: %lld", unplaced);
}
