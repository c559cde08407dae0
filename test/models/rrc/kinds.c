/* Each kind of handover, message by message. Times are sums of the configured delays. */
#include "test/stories/kinds.h"

#define B_LEADS "B = steps(-100, 1, -75)"
#define FROM_DECISION                                                                            \
    "SELECT t_ms - 1160, kind FROM events WHERE t_ms >= 1160 AND kind NOT GLOB 'ttt*' AND kind " \
    "NOT GLOB 'early*'"
#define PREPARATION                                                                  \
    "0|measurement_report; 0|decision; 3|handover_request; 8|handover_acknowledge; " \
    "15|handover_command; "

static const char *const sequences[KINDS] = {
    [BASIC] = "15|t304_start; 17|status_transfer; 26|preamble; 39|random_access_response; "
              "39|t304_stop; 56|handover_complete; 60|path_switch_request; "
              "64|path_switch_acknowledge; 66|context_release",
    [RACHLESS] = "15|t304_start; 17|status_transfer; 26|uplink_grant; 43|handover_complete; "
                 "43|t304_stop; 47|path_switch_request; 51|path_switch_acknowledge; "
                 "53|context_release",
    [CONDITIONAL] = "20|condition_met; 20|t304_start; 22|status_transfer; 31|preamble; "
                    "44|random_access_response; 44|t304_stop; 61|handover_complete; "
                    "65|path_switch_request; 69|path_switch_acknowledge; 71|context_release",
    [DAPS] = "15|t304_start; 26|preamble; 39|random_access_response; 39|t304_stop; "
             "41|status_transfer; 56|handover_complete; 60|path_switch_request; "
             "64|path_switch_acknowledge; 66|context_release",
    [LTM] = "20|condition_met; 24|cell_switch_command; 24|t304_start; 26|status_transfer; "
            "35|uplink_grant; 52|handover_complete; 52|t304_stop; 56|path_switch_request; "
            "60|path_switch_acknowledge; 62|context_release",
};

TEST_EACH(each_message_takes_its_own_delay, KINDS)
{
    story("setting { " B_LEADS ", handover = { kind = '%s', path_switch_ms = 4,"
          "  preparation_ms = 15, request_ms = 3, acknowledge_ms = 5, command_ms = 7,"
          "  execution_ms = %d, preamble_ms = 11, response_ms = 13, complete_ms = 17 } }",
          kind_name(_i), _i == RACHLESS || _i == LTM ? 28 : 41);
    ck_assert_str_eq(rows(FROM_DECISION), format(PREPARATION "%s", sequences[_i]));
}

#define LTE "rat = 'lte'"
#define FR1 "rat = 'nr'"
#define FR2 "rat = 'mmwave', freq_mhz = 28000, bandwidth_mhz = 100"

/* TR 36.881, 5.2.2, and TS 38.133, 6.1. */
static const struct {
    const char *kind, *from, *to, *row;
} budgets[] = {
    { "basic", LTE, LTE, "basic|49.5" },     { "basic", FR1, FR1, "basic|72" },
    { "basic", FR2, FR2, "basic|72" },       { "basic", FR1, FR2, "basic|92" },
    { "basic", FR2, FR1, "basic|92" },       { "basic", FR1, LTE, "basic|100" },
    { "basic", LTE, FR1, "basic|112" },      { "basic", LTE, FR2, "basic|132" },
    { "rachless", LTE, LTE, "rachless|42" }, { "conditional", FR1, FR1, "conditional|72" },
    { "daps", FR1, FR2, "daps|2" },          { "daps", FR2, FR1, "daps|2" },
    { "daps", FR1, FR1, "daps|2" },          { "daps", FR2, FR2, "basic|72" },
    { "ltm", FR1, FR1, "ltm|25" },
};

TEST_EACH(the_default_interruption_is_the_standards_budget, HO_COUNT(budgets))
{
    play("ue { cell = cell { carrier = carrier { %s }, levels = {{0, -80}} } }"
         "cell { carrier = carrier { %s }, levels = {{0, -70}} }"
         "handover { kind = '%s' } measurement { gaps = false } simulation { duration_s = 3 }",
         budgets[_i].from, budgets[_i].to, budgets[_i].kind);
    ck_assert_str_eq(rows("SELECT kind, interruption_ms FROM handovers"), budgets[_i].row);
}

static const char *const parts[] = { "",
                                     "preamble_ms = 39",
                                     "response_ms = 1",
                                     "complete_ms = 9",
                                     "preamble_ms = 20, response_ms = 5",
                                     "request_ms = 45, command_ms = 0" };

TEST_EACH(a_total_holds_whichever_parts_are_given, KINDS *HO_COUNT(parts))
{
    story("setting { " B_LEADS ", handover = { kind = '%s', %s } }", kind_name(_i % KINDS),
          parts[_i / KINDS]);
    ck_assert_str_eq(rows("SELECT command_ms, complete_ms FROM handovers"),
                     format("1210|%d", 1250 + wait_ms(_i % KINDS)));
}

TEST(parts_that_contradict_their_total_are_refused)
{
    assert_contains(refused_story("setting { handover = { request_ms = 51 } }"),
                    "preparation_ms (50) is less than");
    assert_contains(refused_story("setting { handover = { preamble_ms = 1, response_ms = 1,"
                                  "                       complete_ms = 1 } }"),
                    "execution_ms is not the sum");
}

TEST(a_distribution_is_drawn_for_each_handover)
{
    story("setting { " B_LEADS ", duration_s = 1.4, handover = {"
          "  execution_ms = distribution.uniform { min_ms = 20, max_ms = 80 } } }"
          "for _ = 2, 200 do ue { cell = A } end");
    ck_assert_double_eq(number("SELECT count(DISTINCT interruption_ms) FROM handovers "
                               "WHERE interruption_ms BETWEEN 20 AND 80"),
                        200);
    ck_assert_double_eq_tol(number("SELECT mean_interruption_ms FROM summary"), 50,
                            4 * 60 / sqrt(12 * 200));
}

static const char *const policies[] = {
    "a3 {}", "strongest {}", "a2a4 {}",
    "lua { decide = function(report) return report.t_ms == 500 and B end }"
};

TEST_EACH(any_policy_works_with_any_kind, KINDS *HO_COUNT(policies))
{
    story("setting { " B_LEADS ", policy = policy.%s, handover = { kind = '%s' },"
          "          link_failure = { enabled = false } }",
          policies[_i / KINDS], kind_name(_i % KINDS));
    ck_assert_str_eq(rows("SELECT target, kind, outcome FROM handovers"),
                     format("2|%s|success", kind_name(_i % KINDS)));
}

/* Candidates. B is close enough to be prepared from 1 s, and leads from 2 s. */
#define EARLY "a3 = { offset_db = -6 }"
#define B_NEARS_THEN_LEADS "B = steps(-100, 1, -82, 2, -75), " EARLY

TEST_EACH(a_candidates_row_shows_both_its_preparation_and_its_use, 2)
{
    story("setting { " B_NEARS_THEN_LEADS ", handover = { kind = '%s', execute_ttt_ms = 64,"
          "          report_delay_ms = 5 } }",
          _i ? "ltm" : "conditional");
    ck_assert_str_eq(rows("SELECT entered_ms, report_ms, decision_ms, command_ms, condition_ms,"
                          " trigger_ms, execute_ms, complete_ms FROM handovers"),
                     _i ? "1000|1160|1165|1215|2000|2064|2068|2108"
                        : "1000|1160|1165|1215|2000|2064|2064|2104");
    ck_assert_double_eq(number("SELECT count(*) FROM notes"), 0);
}

TEST(a_candidate_from_the_warm_up_counts_if_it_is_used_after_it)
{
    story("setting { " B_NEARS_THEN_LEADS ", handover = { kind = 'conditional' } }"
          "simulation { duration_s = 3, warmup_s = 1.5, policy = policy.a3 { offset_db = -6 } }");
    ck_assert_double_eq(number("SELECT handovers FROM summary"), 1);
}

TEST(preparing_no_earlier_than_executing_earns_one_note)
{
    story("setting { " B_LEADS ", handover = { kind = 'conditional' } } ue { cell = A }");
    ck_assert_str_eq(rows("SELECT text GLOB '*lead of 3 dB and used at 3 dB*' FROM notes"), "1");
}

/* At 2 s A's SINR falls to -18 dB, where no report or command gets through. */
#define A_COLLAPSES                                                \
    "A = steps(-80, 2, -100), B = steps(-100, 1, -82), " EARLY "," \
    "link_failure = { lose_signalling = true, out_window_ms = 0 }"

TEST(a_conditional_handover_needs_no_signalling_but_ltm_does)
{
    story("setting { " A_COLLAPSES ", handover = { kind = 'conditional' } }");
    ck_assert_str_eq(rows("SELECT execute_ms, outcome FROM handovers"), "2000|success");
    story("setting { " A_COLLAPSES ", handover = { kind = 'ltm' } }");
    ck_assert_str_eq(rows("SELECT run, t_ms, recovered_ms FROM failures"), "2|3000|3040");
}

TEST_EACH(recovery_hands_over_to_a_candidate_instead_of_reestablishing, 2)
{
    story("setting { " A_COLLAPSES ", handover = { kind = 'conditional', execute_offset_db = 30,"
          "          recovery = %s } }",
          _i ? "true" : "false");
    ck_assert_str_eq(rows("SELECT t_ms, recovered_ms FROM failures"),
                     _i ? "3000|3040" : "3000|3250");
    ck_assert_str_eq(rows("SELECT event, trigger_ms FROM handovers"), _i ? "recovery|3000" : "");
}

/* B and C are prepared at 0.5 and 0.6 s. B leads from 1 s, and C from 2 s. */
#define TWO_CANDIDATES                                                                  \
    "B = steps(-100, 1, -75), C = steps(-120, 2, -70), policy = policy.lua { decide = " \
    "function(report) return ({ [500] = B, [600] = C })[report.t_ms] end }"

TEST_EACH(only_ltms_candidates_survive_a_switch, 2)
{
    story("setting { " TWO_CANDIDATES ", handover = { kind = '%s' } }", _i ? "ltm" : "conditional");
    ck_assert_str_eq(rows("SELECT source, target, command_ms, execute_ms FROM handovers"),
                     _i ? "1|2|550|1004; 2|3|650|2004" : "1|2|550|1000");
}

TEST(one_candidate_too_many_replaces_the_oldest)
{
    story("setting { " TWO_CANDIDATES ", handover = { kind = 'ltm', max_candidates = 1 } }");
    ck_assert_str_eq(rows("SELECT t_ms, peer, detail FROM events WHERE kind = 'candidate_release'"),
                     "600|2|replaced");
}

TEST(a_cell_that_is_prepared_again_starts_its_time_to_trigger_again)
{
    story("local function decide(report) return ({ [500] = B, [1100] = C, [1200] = B "
          "})[report.t_ms] end "
          "setting { " B_LEADS ", policy = policy.lua { decide = decide }, handover = {"
          "  kind = 'conditional', max_candidates = 1, execute_ttt_ms = 300 } }");
    ck_assert_str_eq(events("ttt*"),
                     "1000|ttt_start; 1100|ttt_stop; 1260|ttt_start; 1560|ttt_expiry");
}

TEST(after_a_failed_access_another_candidate_is_tried_once)
{
    story("setting { " TWO_CANDIDATES ", handover = { kind = 'conditional' } }"
          "at(1.01, function() B:off() end) at(2.01, function() C:off() end)");
    ck_assert_str_eq(rows("SELECT target, execute_ms, outcome FROM handovers"),
                     "2|1000|failed; 3|2000|failed");
    ck_assert_str_eq(rows("SELECT lost_ms, recovered_ms, recovered_cell FROM failures"),
                     "1000|3250|1");
}

TEST_EACH(ltm_acts_on_unfiltered_levels, 2)
{
    /* With a weight of 1/2, B's filtered lead is 1.5 dB at 2000 ms and 3.25 dB at 2010. */
    story("setting { " B_NEARS_THEN_LEADS ", handover = { kind = '%s' },"
          "          measurement = { filter_k = 4, filter_period_ms = 10 } }",
          _i ? "ltm" : "conditional");
    ck_assert_double_eq(number("SELECT trigger_ms FROM handovers"), _i ? 2000 : 2010);
}

/* DAPS. */

TEST(daps_falls_back_to_its_source_without_a_break)
{
    story("setting { " B_LEADS ", handover = { kind = 'daps', t304_ms = 200 } }"
          "at(1.22, function() B:off() end)");
    ck_assert_str_eq(events("t304*"), "1210|t304_start; 1410|t304_expiry");
    ck_assert_str_eq(rows("SELECT outcome, cause, execute_ms FROM handovers"), "failed|t304|");
    ck_assert_str_eq(rows("SELECT connected_ms, outage_ms, no_data_ms FROM ues"), "5000|0|0");
    /* TS 38.300, 15.5.2.2.2. */
    ck_assert_str_eq(rows("SELECT t_ms, class, no_data_ms FROM failures"), "1410|too_early|0");
    ck_assert_str_eq(rows("SELECT source, target, too_early FROM cell_pairs"), "1|2|1");
    ck_assert_str_eq(rows("SELECT * FROM interruptions"), "");
}

#define SOURCE_FAILS_AT_1220                                                        \
    "B = steps(-100, 1, -70), link_failure = { out_window_ms = 0, t310_ms = 220 }," \
    "handover = { kind = 'daps', t304_ms = 200 }"

TEST(daps_goes_on_when_its_source_fails)
{
    story("setting { " SOURCE_FAILS_AT_1220 " }");
    ck_assert_str_eq(rows("SELECT execute_ms, complete_ms FROM handovers"), "1220|1250");
    ck_assert_double_eq(number("SELECT count(*) FROM failures"), 0);
}

TEST(daps_reestablishes_when_both_fail)
{
    story("setting { " SOURCE_FAILS_AT_1220 " } at(1.23, function() B:off() end)");
    ck_assert_str_eq(rows("SELECT lost_ms, t_ms, cause, recovered_ms FROM failures"),
                     "1220|1410|t304|1660");
}

TEST(a_daps_command_stops_t312_but_not_t310)
{
    story("setting { B = steps(-100, 1, -70), handover = { kind = 'daps' },"
          "          link_failure = { out_window_ms = 0, t312_ms = 60 } }");
    ck_assert_str_eq(events("t31*"),
                     "1000|t310_start; 1160|t312_start; 1210|t312_stop; 1248|t310_stop");
}

/* What the script does during a run. */

TEST(paths_that_await_their_switch_can_outnumber_the_tracked_cells)
{
    story("setting { policy = policy.none {}, link_failure = { enabled = false },"
          "          handover = { path_switch_ms = 4000 } }"
          "for i = 1, 30 do"
          "  local next_cell = cell(steps(-90))"
          "  at(i / 10, function() phone:handover(next_cell) end)"
          "end");
    ck_assert_double_eq(number("SELECT handovers FROM summary"), 30);
}

TEST(a_configuration_holds_from_the_instant_of_arrival)
{
    story("setting { policy = policy.none {} }"
          "at(0, function() phone:configure(1, { event = 'a1', threshold_dbm = -90 }) end)");
    ck_assert_str_eq(rows("SELECT t_ms, event FROM reports"), "0|a1");
}

TEST(a_configuration_from_a_callback_comes_after_what_called_it)
{
    story("setting { " B_LEADS " } on('event', function(event)"
          "  if event.kind == 'ttt_start' then phone:configure(1, nil) end end)");
    ck_assert_str_eq(events("ttt*"), "1000|ttt_start; 1000|ttt_stop");
}
