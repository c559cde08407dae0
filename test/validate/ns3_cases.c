/* The cases of ns-3 3.37's own measurement test suites, run as the scenarios of ns3_cases.lua. */
#include "test/validate/report.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static json_t *file;

static json_t *load_suite(const char *name)
{
    json_error_t error;

    if (!file)
        file = json_load_file(
            format("%s/reference/ns3_measurement_cases.json", getenv("REFERENCE")), 0, &error);
    ck_assert_msg(file, "%s", error.text);
    return json_object_get(json_object_get(file, "suites"), name);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the file's nesting */
static const char *as_lua(json_t *value)
{
    const char *text = "", *key;
    json_t *item;
    size_t i;

    if (json_is_string(value))
        return format("[[%s]]", json_string_value(value));
    if (json_is_number(value))
        return format("%.17g", json_number_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    json_array_foreach (value, i, item)
        text = format("%s%s, ", text, as_lua(item));
    json_object_foreach (value, key, item)
        if (strcmp(key, "cases") != 0)
            text = format("%s%s = %s, ", text, key, as_lua(item));
    return format("{ %s}", text);
}

static void play_case(const char *kind, json_t *suite, json_t *one)
{
    remove("trace.db");
    play("include [[%s/test/validate/ns3_cases.lua]] %s(%s, %s)", getenv("SOURCE"), kind,
         as_lua(suite), as_lua(one));
}

static double field(json_t *object, const char *name)
{
    return json_number_value(json_object_get(object, name));
}

static void expect_column(json_t *one, const char *name, const char *column)
{
    const char *expected = "", *found = rows("SELECT %s FROM reports", column);
    json_t *item;
    size_t i;

    json_array_foreach (json_object_get(one, name), i, item)
        expected = format("%s%s%g", expected, i ? "; " : "", json_number_value(item));
    ck_assert_msg(!strcmp(found, expected), "%s: %s is %s, not %s",
                  json_string_value(json_object_get(one, "id")), name, found, expected);
}

static void check_timed(json_t *suite, json_t *one)
{
    play_case("timed", suite, one);
    expect_column(one, "expected_report_ms", "t_ms");
    expect_column(one, "expected_serving_rsrp_range", "serving_dbm + 141");
}

/* The third cell enters at 400 ms. The standard then reports, and starts the interval again; ns-3
 * goes on as if that cell were not there, and so does hosim once it is taken away. */
static void check_further_cell(json_t *suite, json_t *one)
{
    play_case("timed", suite, one);
    ck_assert_str_eq(rows("SELECT t_ms FROM reports"),
                     "200; 400; 640; 880; 1120; 1360; 1600; 1840; 2080");
    ck_assert_str_eq(rows("SELECT t_ms, peer FROM events WHERE kind = 'ttt_expiry'"),
                     "200|2; 400|3");
    json_array_remove(json_object_get(suite, "cell_x_schedules"), 2);
    play_case("timed", suite, one);
    expect_column(one, "expected_report_ms", "t_ms");
}

/* ns-3's RSSI counts 2 of a block's 12 subcarriers, so the scenario adds 10 log 6 to RSRQ. */
static void check_static(json_t *suite, json_t *one)
{
    static const char *const quantities[] = { "rsrp_dbm", "rsrq_db" };

    play_case("static", suite, one);
    for (int q = 0; q < HO_COUNT(quantities); q++)
        for (int cell = 0; cell < 2; cell++) {
            json_t *expected = json_object_get(one, format("expected_%s", quantities[q]));

            ck_assert_double_eq_tol(
                number("SELECT value FROM metrics WHERE name = '%s%d'", quantities[q], cell + 1),
                json_number_value(json_array_get(expected, cell)), 0.01);
        }
}

static void check_target(json_t *suite, json_t *one)
{
    play_case("target", suite, one);
    ck_assert_str_eq(rows("SELECT target FROM handovers"),
                     format("%g", field(one, "expected_target_cell")));

    double start_ms = number("SELECT decision_ms FROM handovers");

    ck_assert_double_gt(start_ms, field(one, "expected_start_after_ms"));
    if (field(json_object_get(one, "algorithm"), "ttt_ms") > 0)
        ck_assert_double_eq_tol(start_ms, field(one, "observed_start_ms"), 0.01);
}

static const struct {
    const char *name;
    size_t count;
    void (*check)(json_t *suite, json_t *one);
    const char *what, *verdict, *tolerance;
} suites[] = {
    { "piecewise1", 17, check_timed, "Reports of A1 to A5, one cell", "equal", "0" },
    { "piecewise2", 32, check_timed, "The same, two cells", "equal", "0" },
    { "piecewise3", 1, check_further_cell, "The same, three cells",
      "equal only without the third cell", "0" },
    { "across_handover", 17, check_timed, "The same, across a handover", "equal", "0" },
    { "static_rsrp_rsrq", 18, check_static, "RSRP and RSRQ at rest",
      "within tolerance, with RSRQ shifted", "0.01 dB" },
    { "handover_target", 4, check_target, "Target under A3 and A2-A4", "equal", "the same cell" },
};

TEST_EACH(ns3s_own_cases_are_met, HO_COUNT(suites))
{
    json_t *suite = load_suite(suites[_i].name), *one;
    size_t i;

    json_array_foreach (json_object_get(suite, "cases"), i, one)
        suites[_i].check(suite, one);
    ck_assert_uint_eq(i, suites[_i].count);
    report(_i, suites[_i].what, format("%zu case%s", i, i > 1 ? "s" : ""), suites[_i].verdict,
           suites[_i].tolerance);
}
