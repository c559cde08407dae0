/* The view `impacts`, and `hosim run --query`. */
#include "test/harness.h"

TEST(the_commute_has_late_frames_only_at_its_handovers)
{
    const char *out = succeed("hosim run commute --query impacts -o trace.db");

    assert_contains(out, "interruption_ms  stall_ms  frames  late_frames\n");
    ck_assert_str_eq(rows("SELECT source, target FROM impacts"), "1|2; 2|3; 3|4");
    ck_assert_str_eq(rows("SELECT sum(late_frames) FROM impacts"),
                     rows("SELECT sum(late_frames) FROM flows"));
    ck_assert_str_eq(rows("SELECT stall_ms FROM impacts"),
                     rows("SELECT stall_ms FROM stalls WHERE flow = 1"));
    /* Those that are sent in the interruption, less its last 15 ms, give or take one. */
    ck_assert_double_lt(
        number("SELECT max(abs(late_frames - (interruption_ms - 15) * 0.06)) FROM impacts"), 1.5);
}

/* The UEs hand over at one moment, and then lose their cell. Each has other flows. */
TEST(each_ue_has_its_own_rows_for_handovers_and_failures)
{
    play("carrier { bandwidth_mhz = 100, rate = rate.shannon {} }"
         "local a = cell { levels = { { 0, -80 } } }"
         "local b = cell { levels = { { 0, -100 }, { 1, -100 }, { 1.01, -76 } } }"
         "local game = traffic.xr { rate_mbps = 1, budget_ms = 30 }"
         "for _, flows in ipairs { { game, game, traffic.cbr {} }, { traffic.cbr {}, traffic.cbr {"
         " interval_ms = 150 } }, {} } do ue { cell = a, traffic = flows } end "
         "at(3, function() b:off() end) simulation { duration_s = 7 }");
    ck_assert_str_eq(rows("SELECT ue, kind, source, target, stall_ms NOTNULL, frames NOTNULL FROM "
                          "impacts ORDER BY kind, ue"),
                     "1|basic|1|2|1|1; 2|basic|1|2|1|0; 3|basic|1|2|0|0; "
                     "1|failure|2|1|1|1; 2|failure|2|1|1|0; 3|failure|2|1|0|0");
    ck_assert_str_eq(rows("SELECT stall_ms FROM impacts WHERE ue = 2"),
                     rows("SELECT max(stall_ms) FROM stalls WHERE ue = 2 GROUP BY failure"));
    /* Those of T310 too. */
    ck_assert_str_eq(rows("SELECT sum(late_frames) FROM impacts"),
                     rows("SELECT sum(late_frames) FROM flows"));
}

TEST(a_run_with_video_but_no_frames_names_the_level_that_has_them)
{
    const char *note = "only a run with --trace events has frames";
    const char *run = "hosim run %s simulation.duration_s=1 --trace %s --query impacts -o trace.db";

    assert_contains(shell(run, "commute", "summary").err, note);
    assert_contains(shell("hosim query trace.db impacts").err, note);
    ck_assert_str_eq(shell(run, "commute --seed 2", "events").err, "");
    ck_assert_ptr_null(strstr(shell(run, "two_cells", "summary").err, note));
}

/* Packets on the slot grid have equal delays, which must not swell the tail. */
TEST(the_slowest_packets_are_one_in_a_hundred_whatever_the_ties)
{
    write_file("still.lua", "cell {} ue { x_m = 50, traffic = traffic.cbr { interval_ms = 10 } }"
                            "simulation { duration_s = 9.9 }");
    ck_assert_str_eq(succeed("hosim run still.lua --trace full >/dev/null;"
                             "hosim query still.db delay_parts --csv | tail -1 | cut -d, -f4,5"),
                     "slowest,10\n");
}

static const char *const mistakes[][2] = { { "impact", "did you mean \"impacts\"" },
                                           { "'SELECT x FROM runs'", "no such column" },
                                           { "delay_parts", "--trace full" } };

TEST_EACH(a_mistaken_query_is_refused_before_the_run, HO_COUNT(mistakes))
{
    struct outcome outcome = shell("hosim run two_cells -o trace.db --query %s", mistakes[_i][0]);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i][1]);
    ck_assert_str_eq(rows("SELECT count(*) FROM runs"), "0");
}

TEST(a_query_is_of_the_run_that_was_asked_for_even_if_the_trace_has_it)
{
    succeed("hosim run highway --seed 5 simulation.duration_s=1\n"
            "hosim run highway --seed 6 simulation.duration_s=1");
    assert_contains(succeed("hosim run highway --seed 5 simulation.duration_s=1 --query "
                            "'SELECT median(seed) AS m FROM runs WHERE run = :run'"),
                    "m\n5\n");
}

TEST(the_impacts_of_one_run_read_no_other)
{
    const char *steps = "sqlite3 trace.db '.stats vmstep' 'SELECT * FROM impacts WHERE run = 1'";

    succeed("hosim sweep highway simulation.duration_s=20 --seeds 3 --trace events -o trace.db");

    const char *among_few = succeed(steps);

    succeed("hosim sweep highway simulation.duration_s=20 --seeds 9 --trace events -o trace.db");
    assert_contains(among_few, "VM-steps");
    ck_assert_str_eq(succeed(steps), among_few);
}
