#include "test/harness.h"
#include "traces/store/recorder.h"

#include <malloc.h>

#define BLIND "policy.partially_blind."

/* The sound profile, at half its length and with few trees. Run 1 is the standard procedure. */
static void both(const char *world, const char *policy)
{
    const char *run =
        format("hosim run \"$SOURCE/scenarios/papers/blind.lua\" -o trace.db --seed 7 "
               "simulation.duration_s=300 simulation.warmup_s=200 %s",
               world);
    struct outcome ran = shell("%s && %s --policy partially_blind " BLIND "train_s=200 " BLIND
                               "rounds=30 " BLIND "boosting_rate=0.3 %s",
                               run, run, policy);

    ck_assert_msg(!ran.status, "%s", ran.err);
}

static double metric(int run, const char *name)
{
    return number("SELECT value FROM metrics WHERE run = %d AND name = '%s'", run, name);
}

static void assert_same_attempts(void)
{
    ck_assert_double_eq(number("SELECT count(*) FROM (SELECT 1 FROM opportunities"
                               " GROUP BY t_ms, ue, outcome HAVING count(*) <> 2)"),
                        0);
}

/* Shadowing that is redrawn at every sample leaves nothing to learn, so any skill is a leak. */
LONG_TEST(uncorrelated_shadowing_gives_chance_and_the_standard_procedure)
{
    both("decorrelation_m=0", "");
    ck_assert_double_gt(metric(2, "gap_attempts"), 1000);
    ck_assert_double_eq_tol(metric(2, "attempt_auc"), 0.5, 0.05);
    ck_assert_double_eq_tol(number("SELECT auc FROM fits"), 0.5, 0.05);
    ck_assert_double_eq(metric(2, "trusted_share"), 0);
    assert_same_attempts();
}

LONG_TEST(a_map_is_learned_and_saves_failures)
{
    both("", "");
    ck_assert_double_gt(metric(2, "opportunity_auc"), 0.7);
    ck_assert_double_lt(metric(2, "gap_failures"), 0.6 * metric(1, "gap_failures"));
    ck_assert_double_eq(number("SELECT count(*) FROM opportunities WHERE run = 2 AND (outcome ="
                               " 'skipped' OR explored) <> (trusted AND probability < 0.05)"),
                        0);
    ck_assert_double_eq_tol(
        number("SELECT avg(explored) FROM opportunities WHERE probability < 0.05"), 0.1, 0.03);

    /* By its definition, over all pairs of a success and a failure. */
    ck_assert_double_eq_tol(
        metric(2, "attempt_auc"),
        number("SELECT avg((sign(s.probability - f.probability) + 1) / 2.0) FROM opportunities s,"
               " opportunities f WHERE s.outcome = 'success' AND f.outcome = 'failure'"
               " AND s.probability >= 0 AND f.probability >= 0"),
        1e-6);
}

LONG_TEST(trees_that_fail_their_test_change_nothing)
{
    both("", BLIND "min_auc=1");
    assert_same_attempts();
}

/* An attempt's verdict is in when its UE is next heard from, which is within a second. */
TEST_EACH(retraining_uses_only_attempts_that_were_made, 2)
{
    both("users=20", format(BLIND "retrain_s=30 " BLIND "per_ue=%s", _i ? "true" : "false"));
    ck_assert_double_ge(number("SELECT max(n) FROM (SELECT count(*) AS n FROM fits GROUP BY ue)"),
                        3);
    ck_assert_double_eq(number("SELECT min(ue IS NOT NULL) FROM fits"), _i);
    ck_assert_double_eq(
        number("SELECT count(*) FROM fits f WHERE (SELECT f.trained_on + f.held_out NOT BETWEEN"
               " total(o.t_ms < f.t_ms - 1000) AND total(o.t_ms < f.t_ms) FROM opportunities o"
               " WHERE o.run = 2 AND o.ue = coalesce(f.ue, o.ue)"
               " AND outcome IN ('success', 'failure'))"),
        0);
}

TEST(the_grid_search_runs_on_the_latest_attempts)
{
    both("", BLIND "grid_search=true " BLIND "memory=500 " BLIND "rounds=1");
    ck_assert_str_eq(rows("SELECT trained_on, held_out, least_leaf_weight IN (0, 10) FROM fits"),
                     "400|100|1");
}

/* Unlike the resident size, this is the same in every run. */
static double heap_bytes_at(struct ho_run *run, int t_s)
{
    ck_assert_msg(ho_run_until(run, ho_ms(1000.0 * t_s)), "%s", ho_run_error(run)->message);

    struct mallinfo2 heap = mallinfo2();

    return (double)(heap.uordblks + heap.hblkhd);
}

/* One UE finds mmWave at once, so that the trees have both outcomes. The others never do. */
LONG_TEST(memory_does_not_grow_with_time)
{
    struct ho_error error = { 0 };
    struct ho_run_options options = {
        .path = "long.lua",
        .text =
            "local lte = cell { carrier = carrier {} }"
            "cell { carrier = carrier { rat = 'mmwave', freq_mhz = 28000 } }"
            "for i = 0, 20 do ue { cell = lte, x_m = i == 0 and 10 or 900 + i } end "
            "measurement { gaps = false, sample_ms = 10, period_ms = 10 }"
            "simulation { duration_s = 200,"
            "  policy = policy.partially_blind { a2_dbm = 0, a1_dbm = 0, retry_ms = 1, b2_dbm = "
            "-80,"
            "  fallback_ttt_ms = 0, train_s = 0.5, retrain_s = 1e6, memory = 1000, rounds = 1 } }"
    };
    struct ho_run *run = ho_run_open(&options, &error);
    struct ho_trace *trace = run ? ho_trace_write("trace.db", run->sim.registry, &error) : NULL;
    struct ho_recorder *recorder =
        trace ? ho_recorder_open(trace, run, HO_LEVEL_SUMMARY, &error) : NULL;

    ck_assert_msg(recorder, "%s", error.message);

    double early_bytes = heap_bytes_at(run, 10), late_bytes = heap_bytes_at(run, 200);

    ck_assert(ho_run_until(run, HO_NEVER) && ho_run_finish(run));
    ho_recorder_close(recorder, true, &error);
    ho_trace_close(trace);
    ho_run_close(run);
    ck_assert_double_eq(number("SELECT count(*) FROM fits"), 1);
    ck_assert_double_gt(metric(1, "gap_attempts"), 100000);
    ck_assert_double_lt(late_bytes - early_bytes, 100000); /* under a byte for each attempt */
}
