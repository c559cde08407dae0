/* Measuring other carriers: what gaps cost in data and in time. */
#include "test/models/rrc/events.h"

/* A serves on one carrier; B and C are on one each of their own. */
#define CARRIERS(rat, traffic)                                                                   \
    "local function on_own(c, rat) c.carrier = carrier { rat = rat } return cell(c), c.carrier " \
    "end "                                                                                       \
    "A = on_own(steps(-80), '" rat "') B, second = on_own(steps(-70), 'lte')"                    \
    "C, third = on_own(steps(-75), 'nr') phone = ue { cell = A, traffic = { " traffic " } } "
#define ANY "event = 'a4', threshold_dbm = -120"
#define RESULTS_OF(cell) "SELECT t_ms FROM measurements WHERE cell = " #cell

static const struct {
    const char *changes;
    double share;
} patterns[] = {
    { "gaps = true", 0.15 },
    { "gaps = true, gap_period_ms = 80", 0.075 },
    { "gaps = true, gap_length_ms = 1.5, gap_period_ms = 20", 0.075 },
    { "gaps = true, s_measure_dbm = -90", 0 },
    { "gaps = false", 0 },
};

TEST_EACH(gaps_take_their_share_of_the_rate, HO_COUNT(patterns))
{
    watching(CARRIERS("lte", "traffic.full_buffer {}") "watch { { " ANY
                                                       " }, duration_s = 4, measurement = { %s } }",
             patterns[_i].changes);

    double left_mbps = number("SELECT max(rate_mbps) FROM samples") * (1 - patterns[_i].share);

    ck_assert_double_eq(number("SELECT gap_ms FROM ues"), 4000 * patterns[_i].share);
    ck_assert_double_eq_tol(number("SELECT mean_rate_mbps FROM ues") / left_mbps, 1, 1e-4);
    ck_assert_double_eq_tol(number("SELECT throughput_mbps FROM flows") / left_mbps, 1, 1e-3);
}

TEST(no_packet_is_delivered_inside_a_gap_and_none_is_lost)
{
    watching(CARRIERS(
        "lte", "traffic.cbr { interval_ms = 0.7, bytes = 1000 }") "watch { { " ANY
                                                                  " }, duration_s = 2, measurement "
                                                                  "= { gaps = true } }");
    ck_assert_double_gt(number("SELECT delivered FROM flows"), 2800);
    ck_assert_double_eq(number("SELECT dropped FROM flows"), 0);
    ck_assert_double_eq(
        number("SELECT count(*) FROM packets WHERE mod(delivered_ms, 40) BETWEEN 1e-6 AND 6"), 0);
    ck_assert_double_eq_tol(number("SELECT max_gap_ms FROM flows"), 6.7, 0.7);
}

static const struct {
    const char *rat, *trigger, *changes, *results;
} paces[] = {
    { "lte", ANY ", carrier = second", "", "480; 960; 1440; 1920" },
    { "nr", "event = 'b1', threshold_dbm = -120", "", "480; 960; 1440; 1920" },
    { "lte", ANY, "", "960; 1920" },
    { "lte", ANY ", carrier = second", "gap_period_ms = 80", "480; 960; 1440; 1920" },
    { "lte", ANY, "gaps_per_result = 10", "800; 1600" },
    { "lte", ANY ", carrier = third", "", "" },
};

TEST_EACH(each_carrier_takes_many_gaps_for_a_result, HO_COUNT(paces))
{
    watching(
        CARRIERS("%s", "") "watch { { %s }, duration_s = 2, measurement = { gaps = true, %s } }",
        paces[_i].rat, paces[_i].trigger, paces[_i].changes);
    ck_assert_str_eq(rows(RESULTS_OF(2)), paces[_i].results);
    ck_assert_double_eq(number(REPORT_TIMES), number(RESULTS_OF(2) " OR cell = 3"));
}

/* TS 38.133, tables 9.3.5-1 and -2. */
static const struct {
    const char *serving, *measured;
    double gap_period_ms, result_ms;
} ranges[] = {
    { "lte", "nr", 40, 320 },      { "mmwave", "nr", 80, 640 }, { "nr", "nr", 20, 200 },
    { "lte", "mmwave", 40, 1600 }, { "nr", "mmwave", 20, 800 }, { "mmwave", "lte", 40, 480 },
};

TEST_EACH(the_measured_carrier_sets_the_time_of_a_result, HO_COUNT(ranges))
{
    watching("for _, rat in ipairs { '%s', '%s' } do"
             "  cell { carrier = carrier { rat = rat }, levels = { { 0, -80 } } } end "
             "ue { cell = 1 } watch { { " ANY
             " }, measurement = { gaps = true, gap_period_ms = %g } }",
             ranges[_i].serving, ranges[_i].measured, ranges[_i].gap_period_ms);
    ck_assert_double_eq(number(RESULTS_OF(2)), ranges[_i].result_ms);
    ck_assert_double_eq(number(RESULTS_OF(2) " LIMIT 1 OFFSET 1"), 2 * ranges[_i].result_ms);
}

/* The serving cell is under -105 dBm from 1 s, and over -100 again from 3 s. */
TEST(needed_carriers_have_gaps_from_a2_until_a1)
{
    watching("local a, b = steps(-80, 1, -106, 2, -101, 3, -99), steps(-120)"
             "a.carrier, b.carrier = carrier {}, carrier {} ue { cell = cell(a) } cell(b)"
             "watch { { event = 'a3', carriers = 'needed' }, measurement = { gaps = true } }");
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%%'"),
                     "1000|gaps_start; 3000|gaps_stop");
    ck_assert_str_eq(rows(RESULTS_OF(2)), "1480; 1960; 2440; 2920");
}

/* A UE's gaps start a millisecond after those of the one before it. */
TEST(the_gaps_of_two_ues_do_not_coincide)
{
    watching(CARRIERS("lte", "") "ue { cell = A } watch { { " ANY
                                 " }, duration_s = 0.004, measurement = { gaps = true } }");
    ck_assert_str_eq(rows("SELECT gap_ms FROM ues ORDER BY ue"), "4; 3");
}

TEST(without_gaps_other_carriers_are_measured_at_once)
{
    watching(CARRIERS("lte", "") "watch { { " ANY " }, duration_s = 1 }");
    ck_assert_str_eq(rows("SELECT t_ms, neighbour FROM reports"), "0|2");
    ck_assert_double_eq(number("SELECT count(*) FROM measurements WHERE cell = 3"), 101);
}

TEST(gaps_last_only_while_a_trigger_needs_them)
{
    watching(CARRIERS("lte", "") "at(1, function() phone:configure(2, { " ANY " }) end)"
                                 "at(3, function() phone:configure(2) end)"
                                 "watch { { " ANY
                                 ", carriers = 'serving' }, measurement = { gaps = true } }");
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%%'"),
                     "1000|gaps_start; 3000|gaps_stop");
    ck_assert_double_eq(number("SELECT gap_ms FROM ues"), 300);
    ck_assert_str_eq(rows(RESULTS_OF(2)), "1960; 2920");
}

static const struct {
    const char *script, *changes, *events;
} instants[] = {
    { "", "s_measure_dbm = -90", "" },
    { "at(1, function() phone:configure(1) phone:configure(2, { " ANY " }) end)", "",
      "0|gaps_start" },
};

TEST_EACH(a_change_that_is_undone_in_its_instant_is_no_event, HO_COUNT(instants))
{
    watching(CARRIERS("lte", "") "%s watch { { " ANY " }, measurement = { gaps = true, %s } }",
             instants[_i].script, instants[_i].changes);
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%%'"),
                     instants[_i].events);
}

TEST(a_carrier_does_not_inherit_the_gaps_spent_on_another)
{
    watching(CARRIERS("lte",
                      "") "at(0.4, function() phone:configure(1, { " ANY ", carrier = third }) end)"
                          "watch { { " ANY ", carrier = second }, measurement = { gaps = true } }");
    ck_assert_str_eq(rows("SELECT t_ms, neighbour FROM reports"), "720|3");
}

/* B was strong when it was last measured, but has gone by the time that the UE has a cell again. */
TEST(results_from_before_a_long_outage_are_forgotten)
{
    watching(CARRIERS(
        "lte", "") "at(1, function() A:off() B:off() C:off() end) at(6, function() A:on() end)"
                   "watch { { " ANY
                   " }, failures = true, duration_s = 9, measurement = { gaps = true } }");
    ck_assert_double_lt(number("SELECT recovered_ms FROM failures"), 8000);
    ck_assert_str_eq(rows(REPORT_TIMES), "640; 960");
}
