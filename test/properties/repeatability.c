/* What may and may not change between two runs, bit for bit, in a city with every kind of draw. */
#include "test/harness.h"

struct city {
    int sites, ues, seed, threads;
    const char *policy, *shadowing, *more;
    bool load; /* interference follows it */
};

static const struct city town = { 1, 6, 1, 1, "a3", "map { repeatable = 0.5 }", .more = "" };
static const struct city big = { 19, 12, 1, 1, "a3", "map { site_correlation = 0.5 }", .more = "" };

/* The same run is never stored twice, so each gets a comment of its own. */
static void run_at(struct city city, enum ho_level level)
{
    static int runs;
    const char *text =
        format("carrier { pathloss = pathloss.uma {}, shadowing = shadowing.%s,"
               "  interference = '%s' }"
               "layout.hex { sites = %d, isd_m = 200, downtilt_deg = 10 }"
               "placement.uniform { count = %d, area = area.disc { radius_m = 300 },"
               "  mobility = mobility.random_waypoint { min_speed_mps = 20, max_speed_mps = 60 },"
               "  traffic = { traffic.poisson { interval_ms = 100 },"
               "    traffic.poisson { interval_ms = 200, direction = 'uplink' } } }"
               "measurement { error_db = 1 }"
               "handover { request_ms = distribution.uniform { min_ms = 20, max_ms = 80 } }"
               "simulation { duration_s = %d, seed = %d } %s -- %d",
               city.shadowing, city.load ? "load" : "full", city.sites, city.ues,
               city.ues >= 1000 ? 1 : (city.ues > 100 ? 3 : 10), city.seed, city.more, ++runs);

    play_with(
        (struct ho_run_options){ .text = text, .policy = city.policy, .threads = city.threads },
        level);
}

static void run(struct city city)
{
    run_at(city, HO_LEVEL_FULL);
}

/* Rows of run 1 that run 2 lacks. */
static double missing(const char *table, const char *columns)
{
    ck_assert_msg(number("SELECT count(*) FROM %s WHERE run = 1", table) > 0, "no %s", table);
    return number("SELECT count(*) FROM (SELECT %s FROM %s WHERE run = 1"
                  " EXCEPT SELECT %s FROM %s WHERE run = 2)",
                  columns, table, columns, table);
}

static void assert_same_tables(enum ho_level level)
{
    static const char *const tables[] = { "cells",   "ues",     "handovers",    "flows",
                                          "stalls",  "events",  "loads",        "preambles",
                                          "reports", "samples", "measurements", "packets" };
    static const int written[] = {
        [HO_LEVEL_SUMMARY] = 5, [HO_LEVEL_EVENTS] = 10, [HO_LEVEL_FULL] = 12
    };

    for (int i = 0; i < written[level]; i++) {
        const char *columns =
            rows("SELECT group_concat(name) FROM pragma_table_info('%s') WHERE cid", tables[i]);

        ck_assert_msg(missing(tables[i], columns) == 0, "%s differ", tables[i]);
        ck_assert_double_eq(number("SELECT total(2 * run - 3) FROM %s", tables[i]), 0);
    }
}

static void assert_same_world(void)
{
    ck_assert_double_eq(missing("samples", "t_ms, ue, x_m, y_m, z_m"), 0);
    ck_assert_double_eq(missing("packets", "ue, flow, seq, sent_ms"), 0);
}

TEST(a_seed_gives_the_same_trace_again)
{
    run(big);
    run(big);
    assert_same_tables(HO_LEVEL_FULL);
}

TEST(another_seed_gives_another_and_each_is_stored)
{
    struct city other = town;

    other.seed = 2;
    run(town);
    run(other);
    ck_assert_str_eq(rows("SELECT seed, map_seed FROM runs"), "1|1; 2|2");
    ck_assert_double_eq(missing("samples", "t_ms, ue, x_m"), 6 * 51);
    ck_assert_double_eq(missing("packets", "ue, flow, seq, sent_ms"),
                        number("SELECT count(*) FROM packets WHERE run = 1"));
}

/* Enough UEs that both the link budget and the filters are shared out. */
TEST(threads_change_nothing)
{
    struct city city = big;

    city.ues = 700;
    run_at(city, HO_LEVEL_EVENTS);
    city.threads = 2;
    run_at(city, HO_LEVEL_EVENTS);
    assert_same_tables(HO_LEVEL_EVENTS);
}

/* From 1,000 UEs on, cells run in lock-step, unless the script has a model in Lua. */
TEST_EACH(slots_in_lock_step_give_what_they_give_one_by_one, 2)
{
    const char *traffic = "ue { traffic = traffic.tcp {} }";
    struct city city = big;

    city.ues = 1000;
    city.load = _i;
    city.more = format("%s pathloss.lua { loss_db = function() return 0 end }", traffic);
    run(city);
    city.threads = 3;
    city.more = traffic;
    run(city);
    assert_same_tables(HO_LEVEL_FULL);
}

TEST_EACH(the_trace_level_changes_nothing, 2)
{
    enum ho_level level = _i ? HO_LEVEL_EVENTS : HO_LEVEL_SUMMARY;

    run_at(big, HO_LEVEL_SLOTS);
    run_at(big, level);
    assert_same_tables(level);
}

static struct city variant(int number)
{
    struct city city = number % 2 ? big : town;

    city.shadowing = number / 2 % 2 ? "independent {}" : city.shadowing;
    return city;
}

/* A UE also measures its serving and target cells, so beyond `tracked_cells` which weak cells have
 * rows can differ. Their values cannot. */
TEST_EACH(the_policy_changes_no_position_level_or_arrival, 8)
{
    struct city city = variant(_i);

    run(city);
    city.policy = _i < 4 ? "strongest" : "none";
    run(city);
    ck_assert_double_gt(missing("samples", "t_ms, ue, cell"), 0);
    assert_same_world();
    ck_assert_double_eq(number("SELECT total(different) FROM (SELECT min(raw_dbm) < max(raw_dbm)"
                               " AS different FROM measurements GROUP BY t_ms, ue, cell)"),
                        0);
    ck_assert_double_le(missing("measurements", "t_ms, ue, cell"),
                        city.sites > 1 ? number("SELECT count(*) / 20 FROM measurements") : 0);
}

TEST_EACH(one_more_ue_changes_nothing_for_the_others, 8)
{
    struct city city = variant(_i);

    run(city);
    if (_i < 4)
        city.ues++;
    else
        city.more = "ue { start_s = 1.23, stop_s = 7, traffic = traffic.full_buffer {} }";
    run(city);
    assert_same_world();
    ck_assert_double_eq(missing("measurements", "t_ms, ue, cell, raw_dbm"), 0);
}
