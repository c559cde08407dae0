/* The UE starts on A, of LTE; cell 4 is mmWave. By the defaults A2 and B2 take 40 ms, A1 160 ms,
 * and here a result 12 gaps of 40 ms. So gaps stay open for 520 ms, and 13 of them cost 78 ms. */
#include "models/rrc/handover.h"
#include "test/stories/story.h"

#define POOR "-80, 1, -110"
#define ABSENT "-130"
#define OUTCOMES "SELECT t_ms, outcome FROM opportunities"
#define GAPS "SELECT t_ms FROM events WHERE kind LIKE 'gaps%%'"

static void layers(const char *lte, const char *mmwave, const char *policy, const char *changes)
{
    story(
        "local lte, mmwave = carrier {}, carrier { rat = 'mmwave' }"
        "local function on(band, cell) cell.carrier = band return cell end "
        "local place = { A = on(lte, steps(%s)), B = on(lte, steps(-125)),"
        "  C = on(lte, steps(-125)), policy = policy.%s, duration_s = 4, measurement = {} } %s "
        "place.measurement.gaps_per_result = place.measurement.gaps_per_result or 12 setting(place)"
        "cell(on(mmwave, steps(%s)))",
        lte, policy, changes, mmwave);
}

static double metric(const char *name)
{
    return number("SELECT value FROM metrics WHERE name = '%s'", name);
}

TEST(a_good_cell_opens_no_gap)
{
    layers("-80", "-70", "gap_assisted {}", "");
    ck_assert_double_eq(number("SELECT gap_ms FROM ues"), 0);
    ck_assert_double_eq(metric("gap_attempts"), 0);
    ck_assert_double_nan(metric("gap_success_rate"));
}

TEST(a_poor_cell_attempts_once_a_second)
{
    layers(POOR, ABSENT, "gap_assisted {}", "");
    ck_assert_str_eq(rows(OUTCOMES), "1040|failure; 2040|failure; 3040|failure");
    ck_assert_str_eq(rows(GAPS), "1040; 1560; 2040; 2560; 3040; 3560");
    ck_assert_double_eq(number("SELECT gap_ms FROM ues"), 3 * 78);
    ck_assert_double_eq(metric("gap_failures"), 3);
}

/* mmWave is usable from 1.6 s, just after the first result, until the UE leaves A at 2610 ms. */
TEST(b2_ends_the_search_with_a_handover)
{
    layers(POOR, "-130, 1.6, -90", "gap_assisted {}", "");
    ck_assert_str_eq(rows(OUTCOMES), "1040|failure; 2040|success");
    ck_assert_str_eq(rows("SELECT event, report_ms, complete_ms, target FROM handovers"),
                     "b2|2560|2650|4");
    ck_assert_double_eq(metric("gap_success_rate"), 0.5);
    ck_assert_double_eq_tol(metric("stranded_s"), 2.62 - 1.6, 1e-9); /* the tick comes first */
}

/* Back on LTE, A2 starts at the next tick. */
TEST(a_poor_top_layer_is_left_and_sought_again)
{
    layers(POOR, "-90, 3, -110", "gap_assisted {}", "");
    ck_assert_str_eq(rows("SELECT report_ms, target FROM handovers"), "1560|4; 3560|1");
    ck_assert_str_eq(rows(OUTCOMES), "1040|success; 3700|cancelled");
}

TEST(a1_cancels_an_attempt_and_a_new_a2_waits_its_turn)
{
    layers("-80, 1, -110, 1.2, -80, 1.5, -110, 2.7, -80", ABSENT, "gap_assisted {}", "");
    ck_assert_str_eq(rows(GAPS), "1040; 1360; 2040; 2560");
    ck_assert_str_eq(rows(OUTCOMES), "1040|cancelled; 2040|failure");
    ck_assert_double_eq(metric("gap_attempts"), 1);
}

TEST(the_search_goes_on_between_the_two_thresholds)
{
    layers(POOR ", 1.2, -102", "-130, 2, -90", "gap_assisted {}", "");
    ck_assert_str_eq(rows(OUTCOMES), "1040|failure; 2040|success");
}

TEST(the_back_off_doubles_up_to_its_limit)
{
    layers(POOR, ABSENT, "gap_assisted { backoff_ms = 4000 }", "place.duration_s = 13");
    ck_assert_str_eq(rows("SELECT t_ms FROM opportunities"), "1040; 2040; 4040; 8040; 12040");
}

TEST(a_report_that_arrives_after_the_gaps_have_closed_still_counts)
{
    layers(POOR, "-90", "gap_assisted {}", "place.handover = { report_delay_ms = 30 }");
    ck_assert_str_eq(rows(GAPS), "1070; 1590");
    ck_assert_str_eq(rows("SELECT report_ms, decision_ms FROM handovers"), "1590|1620");
    ck_assert_str_eq(rows(OUTCOMES), "1040|success");
}

static const char *const timings[][2] = {
    { "place.measurement = { gaps = false }", "1050" },
    { "place.measurement = { gaps_per_result = 5 }", "1240" },
    { "place.measurement = { sample_ms = 200, period_ms = 200 }", "1600" },
    { "place.C = on(carrier { rat = 'nr' }, steps(-125))", "2000" }, /* carriers take turns */
};

TEST_EACH(an_attempt_lasts_for_one_result_however_long_that_takes, HO_COUNT(timings))
{
    layers(POOR, "-90", "gap_assisted {}", timings[_i][0]);
    ck_assert_str_eq(rows("SELECT result_ms FROM opportunities"), timings[_i][1]);
    ck_assert_str_eq(rows("SELECT report_ms - 40 FROM handovers"), timings[_i][1]);
}

TEST_EACH(it_moves_up_and_back_under_any_kind, HO_LTM + 1)
{
    layers(POOR, "-90, 3, -110", "gap_assisted {}",
           format("place.duration_s = 6 place.handover = { kind = '%s' }",
                  ho_choice_name(HO_KINDS, _i).text));
    ck_assert_str_eq(rows("SELECT target, outcome FROM handovers"), "4|success; 1|success");
}

TEST(a_ue_that_departs_in_an_attempt_has_not_failed)
{
    layers(POOR, ABSENT, "gap_assisted {}", "place.ue = { stop_s = 2.3 }");
    ck_assert_str_eq(rows(OUTCOMES), "1040|failure; 2040|cancelled");
}

/* Results would come at 1520, 2520 and 3520 ms. */
TEST(skipping_misses_what_would_have_succeeded_after_the_warm_up)
{
    layers(POOR, "-90, 3.3, -130", "gap_assisted { skip_share = 1 }",
           "simulation { warmup_s = 2 }");
    ck_assert_str_eq(rows(GAPS), "");
    ck_assert_double_eq(metric("opportunities"), 2);
    ck_assert_double_eq(metric("missed_opportunities"), 1);
    ck_assert_double_eq_tol(metric("stranded_s"), 1.3, 1e-9);
}

TEST(the_oracle_attempts_only_what_will_succeed)
{
    layers(POOR, "-90, 1.3, -130, 2.3, -90", "gap_oracle {}", "");
    ck_assert_str_eq(rows(OUTCOMES), "1040|skipped; 2040|success");
    ck_assert_double_eq(metric("missed_opportunities"), 0);
}

TEST(thresholds_that_would_bounce_a_ue_are_refused)
{
    assert_contains(refusal("policy.gap_assisted { a2_dbm = -90 }"), "a1_dbm (-100) must be");
    assert_contains(refusal("policy.partially_blind { leave_dbm = -90 }"), "b2_dbm (-100) must be");
}

TEST(a_back_off_that_could_never_act_is_refused)
{
    assert_contains(refusal("policy.gap_assisted { backoff_ms = 500 }"),
                    "at least retry_ms (1000)");
}

TEST_EACH(a_single_layer_is_noted, 2)
{
    play("cell { carrier = carrier {} } cell { carrier = carrier { rat = '%s' } }"
         "simulation { duration_s = 1, policy = policy.gap_assisted {} }",
         _i ? "lte" : "nr");
    ck_assert_int_eq(strstr(rows("SELECT * FROM notes"), "no layer to look for") != NULL, _i);
}

TEST(a_carrier_may_have_its_own_measurement_error)
{
    layers("-80", "-90", "gap_assisted {}",
           "place.measurement = { gaps = false, error_db = 5 }"
           "place.C = on(carrier { error_db = 0 }, steps(-125))");
    ck_assert_str_eq(rows("SELECT max(raw_dbm) > min(raw_dbm) FROM measurements GROUP BY cell"),
                     "1; 1; 0; 1");
}

/* Unfiltered, A is below s-Measure from 1.9 s until 3.2 s: for all of the second attempt alone. */
TEST(an_attempt_that_s_measure_cuts_short_has_not_failed)
{
    layers(POOR ", 1.9, -113, 3.2, -110", ABSENT, "gap_assisted {}",
           "place.measurement.s_measure_dbm = -112");
    ck_assert_str_eq(rows(OUTCOMES), "1040|cancelled; 2040|failure; 3040|cancelled");
    ck_assert_double_eq(metric("gap_attempts"), 1);
    ck_assert_double_eq(metric("gap_failures"), 1);
}
