/* The manual's way from a map to QGIS, on real files. GDAL's own programs read the results. */
#include "test/harness.h"

#include <stdlib.h>

#define TOWN                                                        \
    "town.lua sites=\"$REFERENCE/data/places/helsinki-sites.csv\" " \
    "map=\"$REFERENCE/data/places/helsinki.osm.pbf\" "              \
    "cars=\"$REFERENCE/data/places/helsinki.fcd.xml\""

static void run_the_page(void)
{
    succeed("sed -n '/^```lua/,/^```$/{/```/!p}' \"$SOURCE/doc/real_places.md\" >town.lua;"
            "hosim run " TOWN " -o trace.db");
}

/* Makes the GeoJSON of a query into a table of the trace, with its longitudes as X. */
static void read_back(const char *query, const char *table)
{
    succeed(format("hosim export trace.db --geojson '%s' >points.geojson;"
                   "ogr2ogr -f CSV -lco GEOMETRY=AS_XY %s.csv points.geojson;"
                   "sqlite3 trace.db '.import --csv %s.csv %s'",
                   query, table, table, table));
}

TEST(the_cars_and_the_sites_are_in_helsinki)
{
    run_the_page();
    ck_assert_double_eq(number("SELECT count(*) FROM ues"), 40);
    ck_assert_double_eq_tol(number("SELECT sum(distance_m) FROM ues"), 60493, 0.005 * 60493);
    read_back("cells", "exported");
    succeed("sqlite3 trace.db \".import --csv '$REFERENCE/data/places/helsinki-sites.csv' given\"");
    ck_assert_double_eq(number("SELECT count(*) FROM exported JOIN given USING (name)"
                               " WHERE abs(X - lon_deg) + abs(Y - lat_deg) < 1e-7"),
                        21);
    read_back("handovers", "points");
    ck_assert_double_gt(number("SELECT count(*) FROM handovers"), 40);
    ck_assert_double_eq(number("SELECT count(*) FROM points WHERE X + 0 BETWEEN 24.935 AND 24.954"
                               " AND Y + 0 BETWEEN 60.164 AND 60.180"),
                        number("SELECT count(*) FROM handovers"));
    read_back("worst_corners", "corners");
    ck_assert_double_gt(number("SELECT sum(failures + ping_pongs) FROM corners"), 0);
}

/* A sample is up to 0.7 m from the middle of its pixel. */
TEST(the_coverage_map_has_the_levels_that_the_cars_met)
{
    run_the_page();
    read_back("SELECT * FROM samples WHERE t_ms % 5000 = 0 AND cell", "points");
    succeed("hosim coverage " TOWN " --step-m 1 --margin-m 900 -o map.tif;"
            "sqlite3 -separator ' ' trace.db 'SELECT X, Y FROM points' |"
            " gdallocationinfo -valonly -wgs84 map.tif | paste -d, - - - >map.csv;"
            "sqlite3 trace.db 'CREATE TABLE map (best REAL, dbm REAL, db REAL)' '.import --csv "
            "map.csv map'");

    const char *pairs = "FROM points JOIN map ON map.rowid = points.rowid";

    ck_assert_double_gt(number("SELECT avg(best = cell + 0) %s", pairs), 0.7);
    ck_assert_double_gt(
        number("SELECT avg(abs(dbm - rsrp_dbm) < 1) %s WHERE best = cell + 0", pairs), 0.95);
    ck_assert_double_gt(number("SELECT avg(abs(db - sinr_db) < 1) %s WHERE best = cell + 0", pairs),
                        0.9);
}
