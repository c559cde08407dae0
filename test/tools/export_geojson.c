#include "test/harness.h"

#define ROAD                                                                   \
    "cell {} cell { x_m = 1000 } simulation { duration_s = 100, policy = %s }" \
    "ue { mobility = mobility.linear { x_m = 400, y_m = 30, z_m = 7, vx_mps = 20 } }"

/* The value at a path in each feature, with ordinary JSON functions to read the file. */
static const char *of_features(const char *arguments, const char *expression)
{
    succeed(format("hosim export trace.db --geojson %s >out.json", arguments));
    write_file("read.sql",
               format("SELECT %s FROM json_each(readfile('out.json'), '$.features');", expression));
    return succeed("sqlite3 <read.sql");
}

#define LON_LAT                                                             \
    "printf('%.6f %.6f', value ->> '$.geometry.coordinates[0]', value ->> " \
    "'$.geometry.coordinates[1]')"

TEST(a_summary_has_the_place_of_each_handover_and_failure)
{
    const char *policies[] = { "policy.a3 {}", "policy.none {}" };

    for (int i = 0; i < HO_COUNT(policies); i++)
        play_with((struct ho_run_options){ .path = "test.lua", .text = format(ROAD, policies[i]) },
                  HO_LEVEL_SUMMARY);
    ck_assert_str_eq(rows("SELECT round(abs(x_m - 400 - 0.02 * execute_ms), 6), y_m, z_m"
                          " FROM handovers"),
                     "0|30|7");
    ck_assert_str_eq(rows("SELECT round(abs(x_m - 400 - 0.02 * t_ms), 6), y_m, z_m"
                          " FROM failures WHERE run = 2"),
                     "0|30|7");
}

TEST(a_rejected_handover_is_where_it_was_decided)
{
    play("cell {} cell { x_m = 1000, max_ues = 0 } simulation { duration_s = 15 }"
         "ue { mobility = mobility.linear { x_m = 400, vx_mps = 20 } }");
    ck_assert_double_lt(number("SELECT max(abs(x_m - 400 - 0.02 * decision_ms)) FROM handovers"
                               " WHERE outcome = 'rejected'"),
                        1e-6);
}

/* Some are far apart, and on both sides of the date line. */
TEST(sites_return_to_the_degrees_that_they_were_read_in)
{
    write_file("sites.csv", "name,lat,lon\n\"a\"\"b\",-61.25,179.5\nc,-63.5,-177.125\nd,-60,178\n");
    play("layout.file { path = 'sites.csv' } simulation { duration_s = 0 }");
    ck_assert_str_eq(of_features("sites", LON_LAT ", value ->> '$.properties.names'"),
                     "179.500000 -61.250000|a\"b\n-177.125000 -63.500000|c\n"
                     "178.000000 -60.000000|d\n");
    assert_contains(succeed("hosim query trace.db sites"), "-63.50000, -177.12500");
    assert_contains(shell("hosim export trace.db --geojson sites --origin 1,2").err,
                    "origin at -61.25,179.5");
}

/* On a sphere of 6,371 km, 1 km is 0.008993 degrees of a great circle. */
TEST(plain_metres_count_from_the_origin_given_or_from_zero)
{
    play("cell { y_m = 1000 } cell { x_m = 1000 } simulation { duration_s = 0 }");
    ck_assert_str_eq(of_features("cells", LON_LAT), "0.000000 0.008993\n0.008993 0.000000\n");
    assert_contains(shell("hosim export trace.db --geojson cells").err, "--origin LAT,LON");
    ck_assert_str_eq(of_features("'SELECT * FROM cells' --origin 60,-25", LON_LAT),
                     "-25.000000 60.008993\n-24.982014 59.999999\n");
}

TEST(a_row_without_a_position_has_no_geometry)
{
    play("cell { levels = {{0, -80}} } simulation { duration_s = 0 }");
    ck_assert_str_eq(of_features("cells", "value -> '$.geometry'"), "null\n");
    ck_assert_str_eq(of_features("failures", "count(*)"), "0\n");
}

static const char *const mistakes[][2] = {
    { "--geojson ues", "columns x_m and y_m" },
    { "--geojson failure", "did you mean \"failures\"" },
    { "--geojson cells --origin 91,0", "a latitude and a longitude" },
    { "--geojson cells --origin 60", "a latitude and a longitude" },
    { "--geojson cells --origin 60,1,24,9", "a latitude and a longitude" },
    { "--movement --origin 1,2", "goes with --geojson" },
};

TEST_EACH(a_mistake_is_named_and_nothing_is_printed, HO_COUNT(mistakes))
{
    play("cell {} simulation { duration_s = 0 }");

    struct outcome outcome = shell("hosim export trace.db %s", mistakes[_i][0]);

    ck_assert_int_eq(outcome.status, HO_BAD_INPUT);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, mistakes[_i][1]);
}

/* Three failures lie around a crossing of the grid's lines. One in the warm-up does not count. */
TEST(the_worst_corners_gather_failures_and_ping_pongs_that_are_close)
{
    play("cell {} simulation { duration_s = 0 }");
    succeed(
        "sqlite3 trace.db \"UPDATE runs SET warmup_s = 1;"
        "INSERT INTO failures (run, ue, t_ms, cell, class, no_data_ms, x_m, y_m) VALUES"
        " (1, 1, 2000, 4, 'too_late', 100, -1, -1), (1, 2, 2000, 4, 'coverage', 200, 1, 1),"
        " (1, 2, 3000, 4, 'too_late', 300, 3, -3), (1, 3, 500, 4, 'too_late', 1, 0, 0),"
        " (1, 3, 2000, 5, 'access', 50, 100, 0);"
        "INSERT INTO handovers (run, ue, source, target, previous, decision_ms, stay_ms, x_m, y_m)"
        " VALUES (1, 1, 5, 2, 2, 2000, 500, 110, 0), (1, 1, 6, 2, 2, 3000, 500, 0, 900),"
        " (1, 1, 6, 2, 2, 4000, 500, 0, 910), (1, 1, 6, 2, 2, 9000, 5000, 0, 910)\"");
    ck_assert_str_eq(succeed("hosim query trace.db worst_corners --csv | tail -n +2"),
                     "1.0,-1.0,,3,0,2,2,1,600.0,4\n105.0,0.0,,1,1,2,0,0,50.0,5\n"
                     "0.0,905.0,,0,2,1,0,0,,6\n");
}
