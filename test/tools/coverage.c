#include "test/harness.h"

#include <stdlib.h>

#define CARRIER "carrier { freq_mhz = 1000, pathloss = pathloss.friis {} }"

/* GDAL's own reading of a band, at a longitude and a latitude. */
static double value_at(int band, const char *lon_lat)
{
    return strtod(
        succeed(format("gdallocationinfo -valonly -b %d -wgs84 map.tif %s", band, lon_lat)), NULL);
}

/* At 60 degrees north, 0.0036 degrees of longitude and 0.0018 of latitude are both 200 m. */
TEST_EACH(the_map_lies_where_the_sites_are, 2)
{
    write_file("sites.csv", "lat,lon,height_m\n60,25,50\n60.009,25,50\n");
    write_file("s.lua", _i ? CARRIER "layout.file { path = 'sites.csv' }"
                           : CARRIER "cell { z_m = 50 } cell { y_m = 1000, z_m = 50 }");
    succeed(format("hosim coverage s.lua --height-m 50 --step-m 10 -o map.tif %s",
                   _i ? "" : "--origin 60,25"));
    ck_assert_double_eq(value_at(1, "25.0036 60"), 1);
    ck_assert_double_eq(value_at(1, "25 60.0072"), 2);
    /* In free space, twice the distance costs 6.02 dB. */
    ck_assert_double_eq_tol(value_at(2, "25.0036 60") - value_at(2, "25 59.9964"), 6.02, 0.02);
    assert_contains(succeed("gdalinfo map.tif"), "Description = sinr_db");
}

static const char *const mistakes[][2] = {
    { "s.lua -o trace.db", "as -o FILE.tif" },
    { "s.lua -o map.tif --carrier 2", "no cell on carrier 2" },
    { "s.lua -o map.tif --step-m 0.1", "give a larger --step-m" },
    { "s.lua -o map.tif --height-m 1,5", "--height-m must be a number" },
    { "s.lua -o absent/map.tif", "absent/map.tif: it cannot be written" },
    { "log.lua -o map.tif", "only along its path" },
};

TEST_EACH(a_mistake_is_named, HO_COUNT(mistakes))
{
    write_file("s.lua", "cell {}");
    write_file("log.lua", "replay { path = 'log.csv' }");
    write_file("log.csv", "t_s,cell1,cell2\n0,-80,-90\n1,-81,-89\n");

    struct outcome outcome = shell("hosim coverage %s", mistakes[_i][0]);

    ck_assert_int_eq(outcome.status, HO_BAD_INPUT);
    assert_contains(outcome.err, mistakes[_i][1]);
}

/* The terrain ends 300 m east of the cell, which is 0.0027 degrees. */
TEST(there_is_no_level_beyond_the_terrain)
{
    write_file("s.lua", "cell {} terrain { path = 'ground.tif', crs = 'local' }");
    succeed("gdal_create -outsize 60 60 -burn 100 -a_ullr -300 300 300 -300 ground.tif;"
            "hosim coverage s.lua --step-m 10 --margin-m 500 -o map.tif");
    ck_assert_double_eq(value_at(1, "0.0025 0"), 1);
    for (int band = 1; band <= 3; band++)
        ck_assert_double_nan(value_at(band, "0.003 0"));
}

/* 0.025 degrees is 2.8 km. */
TEST(the_map_covers_the_terrain)
{
    write_file("s.lua", "cell {} terrain { path = 'ground.tif', crs = 'local' }");
    succeed("gdal_create -outsize 60 60 -burn 100 -a_ullr -3000 3000 3000 -3000 ground.tif;"
            "hosim coverage s.lua --step-m 100 -o map.tif");
    ck_assert_double_eq(value_at(1, "0.025 0.025"), 1);
}
