/* Expected values are worked out by hand from ramps and steps of level. */
#include "test/harness.h"

/* The lead of cell 2 is 2 dB for each second after the fifth, so it first passes 2.1 dB at the tick
 * of 6.1 s, and without prediction the report is sent at 6.4 s. */
#define RAMP                                                                       \
    "cell { levels = {{0, -80}} } cell { levels = {{0, -90}, {10, -70}} } ue {}\n" \
    "measurement { sample_ms = 100, period_ms = 100, filter_k = 0 }\n"             \
    "simulation { duration_s = 9, warmup_s = 2,\n"                                 \
    "  policy = policy.a3 { offset_db = 2.1, hysteresis_db = 0, ttt_ms = 300 } }\n"

#define CITY "\"$SOURCE/scenarios/tr38744.lua\" ues=6 simulation.duration_s=12 "

static double metric(const char *name)
{
    return number("SELECT value FROM metrics WHERE name = '%s' ORDER BY run DESC", name);
}

static double report_ms(void)
{
    return number("SELECT report_ms FROM handovers ORDER BY run DESC");
}

TEST(a_ramp_is_forecast_exactly_and_reported_that_much_sooner)
{
    play(RAMP "prediction { predictor = predictor.linear {}, ahead_ms = 400 }");
    ck_assert_double_eq(report_ms(), 6000);
    ck_assert_double_eq_tol(metric("rsrp_error_db"), 0, 1e-3);
    ck_assert_double_eq(metric("event_f1"), 1);
    ck_assert_str_eq(rows("SELECT lead_ms, round(predicted_dbm, 2), round(actual_dbm, 2)"
                          " FROM predictions WHERE t_ms = 5000 AND cell = 2"),
                     "400|-80|-80");
}

/* It is 0.8 dB behind on one cell of two. */
TEST(holding_lags_a_ramp_and_misses_its_event)
{
    play(RAMP "prediction { predictor = predictor.hold {}, ahead_ms = 400 }");
    ck_assert_double_eq(report_ms(), 6400);
    ck_assert_double_eq_tol(metric("rsrp_error_db"), 0.4, 1e-3);
    ck_assert_double_eq(metric("actual_events"), 1);
    ck_assert_double_eq(metric("event_f1"), 0);
    assert_contains(succeed("hosim query trace.db prediction --csv"), "rsrp_error_db,event_f1");
}

/* Held values enter at 6.1 s, which stands for 6.5 s; the actual event is at 6.4 s. */
TEST_EACH(a_shorter_time_to_trigger_is_scored_against_the_reference, 2)
{
    play(RAMP "simulation { policy = policy.a3 { offset_db = 2.1, hysteresis_db = 0, ttt_ms = 0 } }"
              "prediction { predictor = predictor.hold {}, ahead_ms = 400, reference_ttt_ms = 300,"
              " match_ms = %d }",
         _i ? 100 : 99);
    ck_assert_double_eq(report_ms(), 6100);
    ck_assert_double_eq(metric("event_f1"), _i);
}

/* Measured every 500 ms, cell 2 enters at 6.5 s. It is 0.2 to 0.8 dB behind in between. */
TEST_EACH(skipped_periods_are_filled_in, 2)
{
    play(RAMP "prediction { predictor = predictor.%s {}, skipped_periods = 4 }",
         _i ? "linear" : "hold");
    ck_assert_double_eq(report_ms(), _i ? 6400 : 6800);
    ck_assert_double_eq_tol(metric("rsrp_error_db"), _i ? 0 : 0.25, 1e-3);
    ck_assert_double_eq(metric("event_f1"), _i);
}

TEST(a_peak_within_skipped_periods_is_not_seen)
{
    play(RAMP "cell { levels = {{0, -120}, {3, -120}, {3.05, -60}, {3.45, -60}, {3.5, -120}} }"
              "simulation { duration_s = 3.5 }"
              "prediction { predictor = predictor.linear {}, skipped_periods = 4 }");
    ck_assert_double_eq(number("SELECT count(*) FROM reports"), 0);
    ck_assert_double_eq(number("SELECT max(predicted_dbm) FROM predictions WHERE cell = 3"), -120);
    ck_assert_double_eq(metric("actual_events"), 1);
    ck_assert_double_eq(metric("predicted_events"), 0);
}

/* Cell 2 stops 1 dB short of cell 1, but the slope is carried on. */
TEST(an_event_that_never_comes_counts_against_the_predictor)
{
    play("cell { levels = {{0, -80}} } cell { levels = {{0, -111}, {3, -81}} } ue {}"
         "measurement { sample_ms = 100, period_ms = 100, filter_k = 0 }"
         "simulation { duration_s = 5, policy = policy.a3 { hysteresis_db = 0, ttt_ms = 0 } }"
         "prediction { predictor = predictor.linear {}, ahead_ms = 400 }");
    ck_assert_double_eq(metric("predicted_events"), 1);
    ck_assert_double_eq(metric("actual_events"), 0);
    ck_assert_double_eq(metric("event_f1"), 0);
}

/* k = 4 gives 0.5 for 200 ms, and so 0.75 for 400. */
TEST(the_filter_is_rescaled_to_the_periods_that_are_measured)
{
    play("cell { levels = {{0, -80}, {0.9, -80}, {0.95, -88}} } ue {}"
         "measurement { sample_ms = 200, period_ms = 200 } simulation { duration_s = 2 }"
         "prediction { predictor = predictor.hold {}, skipped_periods = 1 }");
    ck_assert_str_eq(rows("SELECT predicted_dbm, actual_dbm FROM predictions"
                          " WHERE t_ms IN (1000, 1400) ORDER BY t_ms"),
                     "-80|-84; -86|-87");
}

TEST(holding_for_a_forecast_changes_no_handover)
{
    succeed("sed '/^prediction {/,/^}/d' \"$SOURCE/scenarios/tr38744.lua\" >plain.lua;"
            "hosim run plain.lua ues=6 simulation.duration_s=12 -o trace.db;"
            "hosim run " CITY "-o trace.db");
    ck_assert_double_gt(number("SELECT count(*) FROM handovers WHERE run = 1"), 5);
    ck_assert_str_eq(rows("SELECT ue, target, report_ms FROM handovers WHERE run = 1"),
                     rows("SELECT ue, target, report_ms FROM handovers WHERE run = 2"));
}

static const char *const learned[] = { "trees", "tcn" };

TEST_EACH(a_learned_predictor_learns_a_ramp, 2)
{
    play(RAMP "prediction { predictor = predictor.%s { %s }, ahead_ms = 400 }", learned[_i],
         _i ? "epochs = 100" : "");
    ck_assert_double_lt(metric("rsrp_error_db"), 0.1);
}

TEST_EACH(a_saved_model_gives_the_same_run_on_any_threads, 2)
{
    const char *name = learned[_i];
    const char *scenario = format(CITY "ues=60 simulation.duration_s=4 case=b "
                                       "prediction.skipped_periods=2 prediction.predictor=%s",
                                  name);
    const char *all = "SELECT count(*), sum(predicted_dbm) FROM predictions WHERE run = %d";

    assert_contains(
        succeed(format("hosim train %s predictor.%s.examples=2000 -o p.model", scenario, name)),
        format("prediction.predictor=%s predictor.%s.model=p.model", name, name));
    assert_contains(succeed("hosim model p.model"), "2000000000 to 2000000003");
    succeed(format("hosim run %s predictor.%s.examples=2000 --threads 1 --trace full -o trace.db;"
                   "hosim run %s predictor.%s.model=p.model --threads 3 --trace full -o trace.db",
                   scenario, name, scenario, name));
    ck_assert_double_gt(number(all, 1), 10000);
    ck_assert_str_eq(rows(all, 1), rows(all, 2));
    ck_assert_str_eq(rows("SELECT name, value FROM metrics WHERE run = 1"),
                     rows("SELECT name, value FROM metrics WHERE run = 2"));
    assert_contains(shell("hosim run %s predictor.%s.model=p.model prediction.skipped_periods=3",
                          scenario, name)
                        .err,
                    "was trained for measurement.period_ms=40 prediction.ahead_ms=0 "
                    "prediction.skipped_periods=2");
    assert_contains(
        shell("hosim run %s predictor.%s.model=p.model --seed 2000000001", scenario, name).err,
        "kept for training");
    assert_contains(
        shell("hosim run " CITY "--policy foresight policy.foresight.model=p.model").err,
        format("a model for predictor.%s, not policy.foresight", name));
}

TEST(settings_that_cannot_work_are_refused)
{
    assert_contains(refusal(RAMP "prediction { ahead_ms = 400 }"), "needs a prediction.predictor");
    assert_contains(refusal(RAMP "prediction { predictor = predictor.hold {}, ahead_ms = 250 }"),
                    "whole number of measurement periods (100 ms)");
    assert_contains(refusal(RAMP "prediction { predictor = predictor.trees {}, ahead_ms = 100 }"
                                 "simulation { policy = policy.foresight {} }"),
                    "both learned");
    assert_contains(refusal(RAMP "prediction { predictor = predictor.trees {}, ahead_ms = 6000 }"
                                 "simulation { duration_s = 3 }"),
                    "nothing to learn from");
}

/* It adds 1 dB to the latest value, where the level is steady. */
TEST(a_plugin_can_be_a_predictor)
{
    write_file(
        "p.c",
        "#include <hosim/plugin.h>\n#define PARAMS(X)\nHO_PARAMS(PARAMS);\n"
        "static void predict(const void *self, const struct ho_prediction_task *task,"
        " const struct ho_rsrp_history *h, struct ho_forecast *f, int count, int thread)"
        "{ for (int i = 0; i < count; i++) f[i].dbm[0] = h[i].raw_dbm[HO_HISTORY - 1] + 1; }\n"
        "HO_MODULE(ho_predictor_model, predictor_up) = {"
        " { HO_NAMED(\"predictor\", \"up\"), .doc = \"Up.\" }, .predict = predict };\n");
    write_file("s.lua", "cell { levels = {{0, -80}} } ue {} simulation { duration_s = 2 }"
                        "prediction { predictor = predictor.up {}, ahead_ms = 200 }");
    succeed("cc -shared -fPIC p.c $(pkg-config --cflags --libs hosim) -o up.so &&"
            " hosim run s.lua --plugin up.so -o trace.db");
    ck_assert_double_eq(metric("rsrp_error_db"), 1);
}

TEST(a_policy_that_goes_by_sinr_is_told_that_it_gains_nothing)
{
    play("cell {} ue {} prediction { predictor = 'linear', ahead_ms = 400 } "
         "simulation { duration_s = 1, policy = 'rate' }");

    const char *notes = rows("SELECT text FROM notes");

    assert_contains(notes, "only RSRP is predicted");
}
