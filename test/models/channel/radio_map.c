#include "test/models/models.h"

#include <stdint.h>

#define NOTES "SELECT count(*) FROM notes WHERE text LIKE '%%no level%%'"
#define METRES_A_DEGREE (6371e3 * M_PI / 180)
#define SPREAD_DB (10 * log10(600)) /* the resource elements of 10 MHz */

/* 100 m apart in x and 50 m in y, with one that is not reached. */
#define GRID "x_m,y_m,%s\n0,0,-60\n100,0,-70\n200,0,-80\n0,50,-64\n100,50,-74\n200,50,\n"

/* NaN without a signal. */
static double rsrp_at(const char *cells, int cell, double x_m, double y_m)
{
    remove("trace.db");
    play("%s ue { x_m = %.9g, y_m = %.9g }" OBSERVE(40, 0), cells, x_m, y_m);
    return number("SELECT max(raw_dbm) FROM measurements WHERE cell = %d AND raw_dbm > -200", cell);
}

static const char *mapped(const char *settings)
{
    return format("cell { map = radio_map { %s } }", settings);
}

/* Version 1.0 of the format, in doubles. */
static void write_array(const char *path, const char *shape, const char *fortran,
                        const double *values, size_t count)
{
    FILE *file = fopen(path, "wb");

    fprintf(file, "\x93NUMPY%c%c%c%c%-117s\n", 1, 0, 118, 0,
            format("{'descr': '<f8', 'fortran_order': %s, 'shape': (%s), }", fortran, shape));
    fwrite(values, sizeof *values, count, file);
    fclose(file);
}

static void write_gains(void)
{
    write_array("path_gain.npy", "2, 2, 3", "False",
                (double[]){ 1e-7, 1e-8, 1e-9, 1e-10, 1e-11, 0, /* the second transmitter: */
                            1e-9, 1e-9, 1e-6, 1e-9, 1e-9, 1e-9 },
                12);
}

TEST(a_grid_gives_its_own_levels_and_is_bilinear_between_them)
{
    const char *cell = mapped("path = 'm.csv'");

    write_file("m.csv", format(GRID, "RSRP (dBm)"));
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 100, 50), -74, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 25, 25), -60 - 2.5 - 2, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, -49, 0), -60, 1e-3);
    ck_assert_double_eq(number(NOTES), 0);
}

TEST_EACH(there_is_no_signal_outside_a_map_or_where_it_is_unreached, 4)
{
    const double at[][2] = { { -51, 0 }, { 0, 76 }, { 160, 30 }, { 9e6, -9e6 } };

    write_file("m.csv", format(GRID, "rsrp"));
    ck_assert(isnan(rsrp_at(mapped("path = 'm.csv'"), 1, at[_i][0], at[_i][1])));
    ck_assert_double_eq(number(NOTES), 1);
}

TEST_EACH(only_a_ue_that_leaves_within_the_run_brings_the_note, 2)
{
    write_file("m.csv", format(GRID, "rsrp"));
    play("%s ue { mobility = mobility.linear { x_m = 239, vx_mps = 10 }, traffic = traffic.cbr {} }"
         " simulation { duration_s = %d }",
         mapped("path = 'm.csv'"), _i ? 9 : 1);
    ck_assert_double_eq(number(NOTES), _i);
    ck_assert_double_eq(number("SELECT count(*) FROM failures"), _i);
}

TEST(each_kind_of_value_becomes_rsrp)
{
    const char *cell = "cell { power_dbm = 10, map = radio_map { path = 'm.csv', %s } }";

    write_file("m.csv", format(GRID, "level"));
    ck_assert_double_eq_tol(rsrp_at(format(cell, "values = 'rsrp_dbm'"), 1, 0, 0), -60, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(format(cell, "values = 'rsrp_dbm', power_dbm = 13"), 1, 0, 0),
                            -63, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(format(cell, "values = 'rss_dbm'"), 1, 0, 0), -60 - SPREAD_DB,
                            1e-3);
    ck_assert_double_eq_tol(rsrp_at(format(cell, "columns = { path_gain_db = 3 }"), 1, 0, 0),
                            10 - 60 - SPREAD_DB, 1e-3);
    ck_assert_double_eq_tol(
        rsrp_at(format("carrier { rsrp = 'wideband' } %s", format(cell, "values = 'rsrp_dbm'")), 1,
                0, 0),
        -60 + SPREAD_DB, 1e-3);
    write_file("m.csv", "x,y,rss_w,path_loss_db\n0,0,1e-9,100\n10,0,0,inf\n");
    ck_assert_double_eq_tol(rsrp_at(format(cell, ""), 1, 0, 0), -60 - SPREAD_DB, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(format(cell, "values = 'path_loss_db'"), 1, 0, 0),
                            10 - 100 - SPREAD_DB, 1e-3);
}

/* At latitude 60 a degree of longitude is half as long. */
TEST(a_grid_in_degrees_lines_up_with_the_sites)
{
    const char *cell = "layout.file { path = 's.csv', map = radio_map { path = 'm.csv' } }";

    write_file("s.csv", "lat,lon\n60,10\n");
    write_file("m.csv", "lat,lon,rsrp\n59.999,10,-50\n59.999,10.001,-50\n60,10,-60\n60,10.001,-70\n"
                        "60.001,10,-80\n60.001,10.001,-90\n");
    ck_assert_double_eq_tol(rsrp_at(cell, 1, METRES_A_DEGREE / 2e3, 0), -70, 0.01);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 0, METRES_A_DEGREE / 2e3), -70, 0.01);
}

TEST(scattered_points_count_only_within_their_reach)
{
    const char *cell = mapped("path = 'm.csv', reach_m = 20");

    write_file("m.csv", "x,y,rsrp\n0,0,-60\n20,0,-80\n93.7,61.3,-90\n");
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 0, 0), -60, 0.2);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 10, 5), -70, 0.1);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 85, 55), -90, 1e-3);
    ck_assert(isnan(rsrp_at(cell, 1, 50, 30)));
    ck_assert(isnan(rsrp_at(cell, 1, -5, 0)));
}

TEST(the_cells_of_a_layout_find_their_rows_by_name)
{
    const char *cells = "layout.file { path = 's.csv', map = radio_map { path = 'm.csv' } }";

    write_file("s.csv", "name,x_m,y_m\nA,0,0\nB,500,0\n");
    write_file("m.csv", "cell,x,y,rsrp\nB,0,0,-70\nB,10,0,-70\nC,0,0,-9\nA,0,0,-60\na,10,0,-60\n");
    ck_assert_double_eq_tol(rsrp_at(cells, 2, 5, 0), -70, 1e-3);
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples"),
                            10 * log10(2 * to_mw(-60) / (to_mw(-70) + to_mw(NOISE_DBM))), 0.01);
}

/* A size of 25 m has three cells of 10 m, whose first is centred at 100 - 12.5 + 5. */
TEST(an_array_lies_where_sionna_lays_it)
{
    const char *cell = mapped("path = 'path_gain.npy', transmitter = 1, cell_size_m = 10,"
                              " center_x_m = 100, size_x_m = 25");

    write_gains();
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 92.5, -5), 46 - 70 - SPREAD_DB, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 102.5, 5), 46 - 110 - SPREAD_DB, 1e-3);
    ck_assert(isnan(rsrp_at(cell, 1, 112.5, 5)));
}

/* Its columns run north and its rows west. */
TEST(an_archive_gives_each_cell_a_transmitter_on_a_turned_grid)
{
    const char *cells = "local m = radio_map { path = 'm.npz' } cell { map = m } cell { map = m }";

    write_gains();
    write_array("cell_centers.npy", "2, 3, 3", "True",
                (double[]){ 0, -5, 0, -5, 0, -5, 0, 0, 10, 10, 20, 20, 1, 1, 1, 1, 1, 1 }, 18);
    succeed("python3 -m zipfile -c m.npz path_gain.npy cell_centers.npy");
    ck_assert_double_eq_tol(rsrp_at(cells, 1, -5, 0), 46 - 100 - SPREAD_DB, 1e-3);
    ck_assert_double_eq_tol(rsrp_at(cells, 2, 0, 20), 46 - 60 - SPREAD_DB, 1e-3);
    ck_assert_double_eq(number("SELECT count(DISTINCT site) FROM cells"), 2);
}

/* Longitude 9 is the middle of UTM zone 32, where lengths are 0.9996 of the ellipsoid's. */
TEST(a_geotiff_lines_up_with_the_sites)
{
    const char *cell = "layout.file { path = 's.csv', map = radio_map { path = 'm.tif' } }";

    write_file("s.csv", "lat,lon\n0,9\n");
    write_file("m.asc", "ncols 3\nnrows 2\nxllcorner 499950\nyllcorner -50\ncellsize 100\n"
                        "NODATA_value -99\n-64 -74 -99\n-60 -70 0\n");
    succeed("gdal_translate -q -a_srs EPSG:32632 m.asc m.tif");
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 0, 0), -60, 0.01);
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 50, 50), -67, 0.03);
    assert_contains(rows("SELECT text FROM notes"), "taken as RSRP in dBm");
    ck_assert(isnan(rsrp_at(cell, 1, 200, 100)));
    ck_assert(isnan(rsrp_at(cell, 1, 200, 0)));
}

/* The same loss, from a map and from a formula. */
TEST_EACH(a_mapped_cell_is_any_other_to_the_uplink_fading_and_hindsight, 2)
{
    const char *run =
        "carrier { fading = fading.rayleigh {} } cell { x_m = 1, %s } cell { x_m = 9, %s }"
        " ue { mobility = mobility.linear { vx_mps = 20 },"
        " traffic = traffic.cbr { direction = 'uplink' } }"
        " simulation { duration_s = 5, policy = '%s' }";
    const char *query = "SELECT (SELECT count(*) FROM handovers), round(avg(uplink_sinr_db), 1),"
                        " round(avg(sinr_db), 1) FROM samples";
    const char *policy = _i ? "hindsight" : "a3";

    write_file("m.csv", "cell,x,y,path_loss_db\n1,0,0,90\n1,100,0,120\n2,0,0,120\n2,100,0,90\n"
                        "1,0,9,90\n1,100,9,120\n2,0,9,120\n2,100,9,90\n");
    play(run, "map = { path = 'm.csv', transmitter = 1 }",
         "map = { path = 'm.csv', transmitter = 2 }", policy);

    const char *from_map = rows("%s", query);

    ck_assert_double_gt(number("SELECT count(*) FROM handovers"), 0);
    remove("trace.db");
    play(run, "pathloss = pathloss.lua { loss_db = function(l) return 90 + 0.3 * l.x_m end }",
         "pathloss = pathloss.lua { loss_db = function(l) return 120 - 0.3 * l.x_m end }", policy);
    ck_assert_str_eq(from_map, rows("%s", query));
}

static const struct {
    const char *csv, *settings, *message;
} faults[] = {
    { "x,y,level\n0,0,-60\n", "path = 'm.csv'", "m.csv:1: no heading says" },
    { "x,y,rsrp\n0,0,-60\n1,0,97\n", "path = 'm.csv'",
      "m.csv:3: 97 cannot be a value of rsrp_dbm" },
    { "x,y,path_gain\n0,0,-60\n", "path = 'm.csv'", "m.csv:2: -60 cannot be a value of path_gain" },
    { "x,y,rss_dbm\n0,0,1e-9\n", "path = 'm.csv'", "too strong to be rss_dbm" },
    { "x,y,rsrp\n0,0,\n", "path = 'm.csv'", "no level anywhere" },
    { "", "path = 'path_gain.npy'", "does not say where it lies" },
    { "", "path = 'path_gain.npy', cell_size_m = 5", "has 2 transmitters for 1 cell;" },
    { "", "path = 'path_gain.npy', cell_size_m = 5, transmitter = 3", "transmitter is 3, but" },
    { "", "path = 'path_gain.npy', cell_size_m = 5, size_x_m = 50", "has 3 cells where" },
    { "", "path = 'a.npy', cell_size_m = 5", "does not say what it holds" },
    { "", "path = 'short.npy', cell_size_m = 5", "cut short" },
    { "", "path = 'a.npz'", "no archive" },
    { "", "path = 'm.csv', cell_size_m = 5", "are for a .npy" },
};

TEST_EACH(a_map_that_is_unclear_is_refused, HO_COUNT(faults))
{
    write_gains();
    write_file("m.csv", faults[_i].csv);
    succeed("cp path_gain.npy a.npy; cp a.npy a.npz; head -c 200 a.npy >short.npy");

    const char *message = refusal("%s ue {}", mapped(faults[_i].settings));

    assert_contains(message, faults[_i].message);
}

TEST_EACH(a_line_or_a_few_points_give_no_level_far_from_them, 3)
{
    const char *more[] = { "1000,0,-90\n", "1000,1000,-90\n2000,2000,-95\n",
                           "1000,0,-90\n0,1000,-90\n" };
    const char *cell = mapped("path = 'm.csv'");

    write_file("m.csv", format("x,y,rsrp\n0,0,-70\n%s", more[_i]));
    ck_assert_double_eq_tol(rsrp_at(cell, 1, 0, 0), -70, 1e-3);
    ck_assert(isnan(rsrp_at(cell, 1, 0, 400)));
    ck_assert(isnan(rsrp_at(cell, 1, 400, 0)));
}

TEST(a_band_that_holds_something_else_is_refused)
{
    write_file("s.lua", "cell {}");
    succeed("hosim coverage s.lua --step-m 100 -o m.tif;"
            " gdal_create -outsize 2 2 -ot Float32 -burn 12.9 -a_ullr 0 9 9 0 high.tif");
    assert_contains(refusal("%s", mapped("path = 'm.tif', transmitter = 3")),
                    "band 3 holds \"sinr_db\"");
    assert_contains(refusal("%s", mapped("path = 'high.tif', crs = 'local'")),
                    "12.9 cannot be a value of rsrp_dbm");
}
