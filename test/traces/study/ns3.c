/* A policy as a bridge, in a simulator that is only this file. test/ns3 has the real one. */
#include "traces/study/ns3.h"
#include "test/harness.h"

#define MS 1000000LL

static struct ho_ns3_error error;
static int ordered, filter_k = 4;

static struct ho_ns3_place locate(void *context, int ue)
{
    return (struct ho_ns3_place){ { 10.0 * ue, 0, 1.5 }, { 3, 0, 0 } };
}

static const char *hand_over(void *context, int ue, int target)
{
    ordered = target;
    return NULL;
}

static void say(void *context, const char *text, bool is_note)
{
}

static struct ho_ns3 *open_with(const char *policy, const char *override, const char *script)
{
    static const struct ho_ns3_cell cells[] = { { 0, 0, 30, NAN, 46, 2120, 25 },
                                                { 900, 0, 30, 60, 46, 2120, 25 },
                                                { 900, 0, 30, 180, 46, 2120, 25 } };

    write_file("program", "");
    write_file("mine.lua", script ? script : "");
    return ho_ns3_open(
        &(struct ho_ns3_options){ policy, script ? "mine.lua" : NULL,
                                  (const char *[]){ override, NULL }, NULL, "trace.db" },
        &(struct ho_ns3_simulator){ "toy", "program", "", 1, cells, HO_COUNT(cells), 2, 200, 4,
                                    filter_k, 9, -5, 0, NULL, locate, hand_over, say },
        &error);
}

static struct ho_ns3 *start(const char *script)
{
    struct ho_ns3 *bridge = open_with(NULL, NULL, script);

    ck_assert_msg(bridge, "%s", error.message);
    ck_assert(ho_ns3_tell(bridge, 20 * MS, 1, HO_NS3_CONNECTED, 1));
    return bridge;
}

static bool report(struct ho_ns3 *bridge, int t_ms, int serving, int neighbour)
{
    return ho_ns3_report(
        bridge, t_ms * MS,
        &(struct ho_lte_report){ 1, 1, 2, { { serving, 50, 10 }, { neighbour, 55, 16 } } });
}

static void tell(struct ho_ns3 *bridge, int t_ms, enum ho_ns3_news news, int cell)
{
    ck_assert(ho_ns3_tell(bridge, t_ms * MS, 1, news, cell));
}

static void finish(struct ho_ns3 *bridge, int t_ms)
{
    ck_assert_msg(ho_ns3_close(bridge, t_ms * MS, true, &error), "%s", error.message);
}

#define TRIGGER(fields) "simulation { policy = policy.lua { triggers = { { " fields " } } } }"

static const char *const refusals[][4] = {
    { "hindsight", NULL, NULL, "policy.hindsight cannot run in toy: it is a bound" },
    { "a2b2", NULL, NULL, "policy.a2b2 cannot run in toy: it sets each UE's triggers" },
    { "a2a4", NULL, NULL, "policy.a2a4 cannot run in toy: it needs reports on leaving" },
    { "tree", NULL, NULL, "from `hosim train` as policy.tree.model" },
    { "a33", NULL, NULL, "a3" },
    { "a3", "policy.a3.offset_db=1.2", NULL, "offset_db = 1.2, and there it must be a multiple" },
    { "a3", "policy.a3.hysteresis_db=16", NULL, "a multiple of 0.5 from 0 to 15" },
    { "a3", "policy.a3.report_interval_ms=100", NULL, "LTE has only 120, 240" },
    { "a3", "policy.a3.ttt_ms=200", NULL, "ttt_ms = 200, and LTE has only 0, 40, 64, 80, 100," },
    { "a3", "policy.a3.quantity=sinr", NULL, "needs events on SINR" },
    { "a3", "policy.a3.carriers=other", NULL, "needs measurements of other carriers" },
    { "a3", "measurement.filter_k=0", NULL, "does not use measurement" },
    { "a3", "cell.power_dbm=20", NULL, "does not use cell" },
    { "a3", "simulation.seed=3", NULL, "the seed is toy's own" },
    { "a3", "simulation.duration_s=3", NULL, "simulation.duration_s has no effect in toy" },
    { "a3", "offset", NULL, "\"offset\" is not NAME=VALUE" },
    { NULL, NULL, "\nue {}", "mine.lua:2: ue has no effect in toy" },
    { NULL, NULL, "handover { kind = 'daps' }", "mine.lua:1: handover has no effect in toy" },
    { NULL, NULL, TRIGGER("event = 'b1', threshold_dbm = -90"), "needs other RATs" },
    { NULL, NULL, TRIGGER("event = 'h1', threshold_m = 90"), "needs events on height" },
    { NULL, NULL, TRIGGER("event = 'a3', triggering_cells = 2"), "number of triggering cells" },
    { NULL, NULL, TRIGGER("event = 'a3', report_amount = 2"), "a limit on repeated reports" },
    { NULL, NULL, TRIGGER("event = 'a2', threshold_dbm = -30"), "from -141 to -44" },
    { NULL, NULL, TRIGGER("event = 'a2', quantity = 'rsrq', threshold_db = 0"), "to -3.00" },
};

TEST_EACH(what_the_simulator_cannot_give_is_refused, HO_COUNT(refusals))
{
    ck_assert(!open_with(refusals[_i][0], refusals[_i][1], refusals[_i][2]));
    ck_assert_int_eq(error.status, HO_BAD_INPUT);
    assert_contains(error.message, refusals[_i][3]);
    ck_assert_int_ne(shell("test -e trace.db").status, 0);
}

/* TS 36.331, 6.3.6: FilterCoefficient goes from fc9 to fc11. */
TEST(a_filter_that_lte_cannot_signal_is_refused)
{
    filter_k = 10;
    ck_assert(!open_with("a3", NULL, NULL));
    assert_contains(error.message, "RsrqFilterCoefficient = 10, and LTE has only");
}

static const char *const late_refusals[][2] = {
    { "r.ue:configure(2, { event = 'a3' })", "changes a UE's triggers during the run" },
    { "r.serving.cell:off()", "switches cells on or off" },
};

TEST_EACH(a_script_is_refused_when_it_asks_for_more, HO_COUNT(late_refusals))
{
    struct ho_ns3 *bridge =
        start(format("simulation { policy = policy.lua { decide = function(r) %s end } }",
                     late_refusals[_i][0]));

    ck_assert(!report(bridge, 200, 1, 2));
    ck_assert(!ho_ns3_close(bridge, 200 * MS, true, &error));
    assert_contains(error.message, late_refusals[_i][1]);
    ck_assert_str_eq(rows("SELECT status FROM runs"), "failed");
}

/* TS 36.133, 9.1.4: RSRP_41 starts at -100 dBm. */
TEST(a_trigger_is_coded_as_lte_has_it)
{
    struct ho_ns3 *bridge =
        start(TRIGGER("event = 'a5', threshold_dbm = -100, threshold2_dbm = -90,"
                      "hysteresis_db = 1.5, ttt_ms = 40, report_interval_ms = 1024"));
    struct ho_lte_trigger t;

    ck_assert(ho_ns3_trigger(bridge, 1, &t));
    ck_assert_str_eq(format("%d %d %d %d %d %d", t.event, t.threshold1, t.threshold2, t.hysteresis,
                            t.ttt_ms, t.interval),
                     "5 41 51 3 40 4");
    ck_assert(!ho_ns3_trigger(bridge, 2, &t));
    finish(bridge, 100);
}

TEST(a_handover_and_its_return_are_a_ping_pong)
{
    struct ho_ns3 *bridge = start(NULL);

    for (int from = 1; from <= 2; from++) {
        ck_assert(report(bridge, 400 * from, from, 3 - from));
        ck_assert_int_eq(ordered, 3 - from);
        tell(bridge, 400 * from + 10, HO_NS3_COMMANDED, 3 - from);
        tell(bridge, 400 * from + 15, HO_NS3_COMPLETED, 3 - from);
    }
    ck_assert(report(bridge, 990, 1, 3));
    ck_assert(report(bridge, 995, 1, 2));
    finish(bridge, 1000);
    ck_assert_str_eq(rows("SELECT target, outcome, decision_ms, interruption_ms, stay_ms,"
                          " entered_ms, t310_running FROM handovers"),
                     "2|success|400|5|||; 1|success|800|5|400||; 3|unfinished|990||||");
    ck_assert_str_eq(
        rows("SELECT scenario, duration_s, ues, ping_pongs, outage_ratio FROM summary"),
        "toy:program|1|2|1|");
    ck_assert_str_eq(rows("SELECT connected_ms, refused_handovers FROM ues"), "970|1; 0|0");
    ck_assert_str_eq(rows("SELECT site, azimuth_deg FROM cells"), "1|; 2|60; 2|180");
    ck_assert_str_eq(rows("SELECT serving_dbm, neighbour_dbm FROM reports LIMIT 1"), "-91|-86");
    ck_assert_str_eq(rows("SELECT DISTINCT substr(name, 1, 6) FROM parameters ORDER BY 1"),
                     "policy; simula");
    ck_assert_str_eq(rows("SELECT * FROM tr36839"), "");
}

TEST(a_failed_access_lasts_until_the_ue_connects_again)
{
    struct ho_ns3 *bridge = start(NULL);

    ck_assert(report(bridge, 400, 1, 2));
    tell(bridge, 410, HO_NS3_COMMANDED, 2);
    tell(bridge, 500, HO_NS3_ACCESS_FAILED, 2);
    tell(bridge, 500, HO_NS3_RELEASED, 0);
    tell(bridge, 510, HO_NS3_REJECTED, 0);
    tell(bridge, 700, HO_NS3_CONNECTED, 3);
    finish(bridge, 1000);
    ck_assert_str_eq(rows("SELECT outcome, cause, interruption_ms FROM handovers"),
                     "failed|t304|290");
    ck_assert_str_eq(
        rows("SELECT t_ms, cell, source, lost_ms, recovered_cell, state FROM failures"),
        "500|2|1|410|3|");
}

/* With a time constant of 200 ms, one period of half the blocks gives (1 - 1 / e) / 2. */
TEST(load_follows_the_airtime)
{
    struct ho_ns3 *bridge = start("simulation { policy = policy.lua {"
                                  "decide = function(r) metric('load', r.serving.load) end } }");

    for (int subframe = 0; subframe < 100; subframe++)
        ho_ns3_airtime(bridge, 1, 25);
    ck_assert(report(bridge, 201, 1, 2));
    finish(bridge, 300);
    ck_assert_double_eq_tol(number("SELECT value FROM metrics"), (1 - exp(-1)) / 2, 1e-6);
}

TEST(a_repeated_run_is_kept_too)
{
    finish(start(NULL), 100);
    finish(start(NULL), 200);
    ck_assert_str_eq(rows("SELECT count(*), count(DISTINCT setting) FROM runs"), "2|1");
}

TEST_EACH(any_news_leaves_one_outcome_for_each_decision, 20)
{
    struct ho_ns3 *bridge = start(NULL);
    struct ho_rng rng = { .index = 1000ULL * _i };

    for (int t_ms = 30; t_ms < 3000; t_ms += 10) {
        int cell = 1 + (int)(ho_random_bits(&rng) % 3);
        unsigned news = ho_random_bits(&rng) % 12;

        if (news <= HO_NS3_RELEASED)
            tell(bridge, t_ms, news, cell);
        else
            ck_assert(report(bridge, t_ms, cell, 1 + cell % 3));
    }
    finish(bridge, 3000);
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"),
                        number("SELECT count(*) FROM events WHERE kind = 'decision'"));
    ck_assert_double_eq(number("SELECT count(*) FROM failures"),
                        number("SELECT count(*) FROM events WHERE kind GLOB '*_expiry'"));
    ck_assert_str_eq(rows("SELECT * FROM handovers WHERE source IS NULL OR interruption_ms < 0"),
                     "");
}
