/* When reports are sent and what they hold (TS 38.331, 5.5.4.1 and 5.5.5). */
#include "test/models/rrc/events.h"

/* B is above -90 dBm from 1 s to 3 s, and C from 1.5 s to 2.2 s. */
#define VISITORS                                                                  \
    "phone = ue { cell = cell(steps(-80)) } B = cell(steps(-99, 1, -85, 3, -99))" \
    "C = cell(steps(-99, 1.5, -83, 2.2, -99)) "
#define A4 "event = 'a4', threshold_dbm = -90"

static const struct {
    const char *trigger, *times;
} schedules[] = {
    { A4, "1000; 1500" },
    { A4 ", report_on_leave = true", "1000; 1500; 2200; 3000" },
    { A4 ", report_interval_ms = 400", "1000; 1400; 1500; 1900; 2300; 2700" },
    { A4 ", report_interval_ms = 100, report_amount = 2", "1000; 1100; 1500; 1600" },
    { A4 ", report_interval_ms = 100, report_amount = 1", "1000; 1500" },
    /* An entry or a leaving takes the place of a repeat that is due with it. */
    { A4 ", report_interval_ms = 500", "1000; 1500; 2000; 2500" },
    /* A leaving report restarts the interval, and counts. */
    { A4 ", report_interval_ms = 600, report_on_leave = true",
      "1000; 1500; 2100; 2200; 2800; 3000" },
    { A4 ", report_interval_ms = 600, report_on_leave = true, report_amount = 3",
      "1000; 1500; 2100; 2200; 3000" },
    { A4 ", triggering_cells = 2", "1500" },
    { A4 ", triggering_cells = 3, report_interval_ms = 100", "" },
    { A4 ", triggering_cells = 3, report_on_leave = true", "" },
    { A4 ", triggering_cells = 2, report_on_leave = true", "1500; 2200; 3000" },
    { "event = 'periodic', report_interval_ms = 1024", "0; 1024; 2048; 3072; 4096" },
    { "event = 'periodic', report_amount = 3", "0; 10; 20" },
};

TEST_EACH(reports_keep_to_their_schedule, HO_COUNT(schedules))
{
    watching(VISITORS "watch { { %s } }", schedules[_i].trigger);
    ck_assert_str_eq(rows(REPORT_TIMES), schedules[_i].times);
}

TEST(a_report_lists_the_eight_strongest_cells_that_entered)
{
    watching("ue { cell = cell(steps(-60)) } for i = 2, 13 do cell(steps(-95 + i)) end "
             "watch { { " A4 " }, { event = 'a4', threshold_dbm = -84.5 }, decide = function(r)"
             "  for i, n in ipairs(r.neighbours) do assert(n.rsrp_dbm == -81 - i) end"
             "  metric('listed' .. r.configuration, #r.neighbours) end }");
    ck_assert_str_eq(rows("SELECT value FROM metrics WHERE name LIKE 'listed_' ORDER BY name"),
                     "8; 3");
}

/* Alone, a cell's RSRQ is just under -10.79 dB, and its SINR is its RSRP + 123.24 dB. */
static const struct {
    const char *rat;
    double dbm;
    const char *reported;
} levels[] = {
    { "lte", -100.3, "-101|-11|22.5" }, { "lte", -100, "-100|-11|23" },
    { "lte", -20, "-44|-11|40" },       { "lte", -170, "-141|-20|-23.5" },
    { "nr", -20, "-31|-11|40" },        { "nr", -170, "-157|-43.5|-23.5" },
};

TEST_EACH(quantised_values_are_rounded_down_within_their_range, HO_COUNT(levels))
{
    watching("carrier { rat = '%s' } ue { cell = cell(steps(%g)) }"
             "watch { { event = 'periodic', report_amount = 1 }, measurement = { quantise = true },"
             "  decide = function(r) metric('q', r.serving.rsrq_db) metric('s', r.serving.sinr_db) "
             "end }",
             levels[_i].rat, levels[_i].dbm);
    ck_assert_str_eq(rows("SELECT serving_dbm, q.value, s.value FROM reports, metrics q, metrics s"
                          " WHERE q.name = 'q' AND s.name = 's'"),
                     levels[_i].reported);
}

TEST(events_are_tested_before_quantisation)
{
    watching("ue { cell = cell(steps(-89.5)) }"
             "watch { { event = 'a1', threshold_dbm = -90 }, measurement = { quantise = true } }");
    ck_assert_str_eq(rows("SELECT t_ms, serving_dbm FROM reports"), "0|-90");
}

TEST(a_policy_sets_replaces_and_removes_triggers)
{
    watching(VISITORS
             "at(1.7, function() phone:configure(1, { " A4 ", ttt_ms = 100 }) end)"
             "watch { { " A4 " }, { event = 'a3', offset_db = -4, report_on_leave = true },"
             "  decide = function(r) if r.configuration == 2 then phone:configure(8,"
             "    r.reason == 'enter' and { event = 'periodic', report_interval_ms = 400 } or nil)"
             "  end end }");
    ck_assert_str_eq(rows("SELECT t_ms, configuration FROM reports ORDER BY 1, 2"),
                     "1000|1; 1500|1; 1500|2; 1510|8; 1800|1; 1910|8; 2200|2");
}

TEST(triggers_can_differ_by_serving_cell)
{
    watching(
        VISITORS
        "handover { preparation_ms = 0, execution_ms = 45 }"
        "at(2, function() phone:handover(B) end)"
        "watch { connect = function(u, serving) u:configure(1, serving == B and"
        "  { event = 'a2', threshold_dbm = -90 } or { event = 'a1', threshold_dbm = -90 }) end }");
    ck_assert_str_eq(rows("SELECT t_ms, event, serving FROM reports"), "0|a1|1; 3000|a2|2");
}

TEST(a_handover_empties_the_lists_and_stops_the_timers)
{
    watching(VISITORS "handover { preparation_ms = 0, execution_ms = 45 }"
                      "at(1.6, function() phone:handover(C) end)"
                      "watch { { " A4
                      ", ttt_ms = 200, report_interval_ms = 430 }, duration_s = 2 }");
    ck_assert_str_eq(rows("SELECT t_ms, reason, serving FROM reports"),
                     "1200|enter|1; 1850|enter|3");
}

static const struct {
    const char *trigger, *topic, *kind, *times;
} removals[] = {
    { "event = 'periodic', report_interval_ms = 100", "report", "nil", "0" },
    { A4, "event", "'ttt_start'", "" },
    { A4 ", report_interval_ms = 100", "event", "'ttt_expiry'", "0" },
    { A4 ", report_on_leave = true", "event", "'leave_expiry'", "0; 1000" },
};

/* An expiry and its report are one step. */
TEST_EACH(a_trigger_that_a_callback_removes_ends_its_step_and_is_then_silent, HO_COUNT(removals))
{
    watching("phone = ue { cell = cell(steps(-80)) } cell(steps(-85, 1, -99)) cell(steps(-85))"
             "on('%s', function(e) if not %s or e.kind == %s then phone:configure(1) end end)"
             "watch { { %s } }",
             removals[_i].topic, removals[_i].kind, removals[_i].kind, removals[_i].trigger);
    ck_assert_str_eq(rows(REPORT_TIMES), removals[_i].times);
}

TEST(the_measurement_error_is_the_same_under_any_policy)
{
    for (int i = 0; i < 2; i++)
        story("setting { B = steps(-81), measurement = { error_db = 3 }, policy = policy.%s {} }",
              i ? "strongest" : "none");
    ck_assert_double_gt(number("SELECT count(*) FROM handovers WHERE run = 2"), 5);
    ck_assert_str_eq(rows("SELECT count(*), min(n) FROM (SELECT count(*) AS n FROM measurements"
                          " GROUP BY t_ms, cell, raw_dbm)"),
                     "1503|2");
}
