/* Views and named queries, over rows that are few enough to work out on paper. */
#include "test/harness.h"

/* After a warm-up of 1 s, UE 1 goes 2 to 1, returns, is rejected by 3 and then fails to reach it.
 * UE 2 loses cell 1 and recovers on 3. */
static const char rows_sql[] =
    "UPDATE runs SET warmup_s = 1; DELETE FROM ues;"
    "INSERT INTO handovers (run, ue, source, target, decision_ms, execute_ms, complete_ms,"
    " interruption_ms, outcome, event, stay_ms, previous) VALUES"
    " (1, 1, 1, 2,  500,  550,  600,   50, 'success',  'a3', NULL, NULL),"
    " (1, 1, 2, 1, 2510, 2560, 2600,   40, 'success',  'a3', 2000, 1),"
    " (1, 1, 1, 2, 3090, 3140, 3200,   60, 'success',  'a3', 600,  2),"
    " (1, 1, 2, 3, 4000, NULL, NULL, NULL, 'rejected', 'a3', NULL, NULL),"
    " (1, 1, 2, 3, 5000, 5050, NULL, 1100, 'failed',   'a3', NULL, NULL);"
    "INSERT INTO failures (run, ue, t_ms, cell, cause, class, recovered_ms, recovered_cell, "
    "lost_ms)"
    " VALUES (1, 2, 900, 1, 't310', 'coverage', 950, 1, 900),"
    " (1, 1, 6050, 3, 't304', 'too_early', 6150, 2, 5050),"
    " (1, 2, 7000, 1, 't310', 'too_late', 7300, 3, 7000);"
    "INSERT INTO ues (run, ue, present_ms, connected_ms, outage_ms, gap_ms, mean_sinr_db,"
    " mean_rate_mbps) VALUES (1, 1, 3000, 1000, 300, 0, 20, 8), (1, 2, 1000, 1000, 100, 200, 10, "
    "4);"
    "INSERT INTO flows (run, ue, sent, delivered, dropped, late, mean_delay_ms, kind, budget_ms)"
    " VALUES (1, 1, 70, 60, 10, 9, 10, 'packets', 50), (1, 2, 30, 30, 0, 0, 40, 'packets', 50);"
    "INSERT INTO packets (run, ue, sent_ms, delivered_ms, fate) VALUES"
    " (1, 1, 2000, 2005, 'delivered'), (1, 1, 2550, 2604, 'delivered'),"
    " (1, 1, 2565, 2605, 'delivered'), (1, 1, 3145, 3205, 'delivered'),"
    " (1, 1, 3150, NULL, 'handover'), (1, 2, 2565, 2570, 'delivered');";

static void make_trace(void)
{
    play("cell {} ue {} simulation { duration_s = 0 }");
    write_file("rows.sql", rows_sql);
    ck_assert_str_eq(shell("sqlite3 trace.db <rows.sql").err, "");
}

static const char *const results[][2] = {
    { "SELECT attempts, handovers, handover_failures, rejections, link_failures, failures,"
      " ping_pongs, mean_interruption_ms, max_interruption_ms, mean_stay_ms FROM summary",
      "4,2,1,1,1,2,1,400.0,1100.0,1300.0\n" },
    { "SELECT loss_ratio, mean_delay_ms, late_ratio, mean_rate_mbps, mean_sinr_db, outage_ratio,"
      " gap_ratio, ue_seconds FROM summary",
      "0.1,20.0,0.1,7.0,15.0,0.1,0.05,4.0\n" },
    { "stays", "1,1,2,1,1,600.0,2600.0,2000.0,,,\n1,1,1,2,2,2600.0,3200.0,600.0,,,\n" },
    { "ping_pongs", "1,1,2,2600.0,3200.0,600.0,,\n" },
    { "SELECT cause, start_ms, interruption_ms FROM interruptions ORDER BY 2",
      "handover,2560.0,40.0\nhandover,3140.0,60.0\nt304,5050.0,1100.0\nt310,7000.0,300.0\n" },
    { "interruption", "handover,2,50.0,40.0,60.0,60.0,60.0,60.0,,\n"
                      "t304,1,1100.0,1100.0,1100.0,1100.0,1100.0,1100.0,,\n"
                      "t310,1,300.0,300.0,300.0,300.0,300.0,300.0,,\n"
                      "all,4,375.0,60.0,1100.0,1100.0,1100.0,1100.0,,\n" },
    { "worst_pairs", "2,3,2,0,1,0,1,0,1100.0,1,0,,\n1,3,0,0,0,1,0,0,,0,0,,\n"
                     "2,1,1,1,0,0,0,1,40.0,0,0,40.0,\n1,2,1,1,0,0,0,0,60.0,0,0,60.0,\n" },
    { "delay", "-20,1,0,54.0,54.0\n0,3,1,50.0,60.0\n" },
    /* Of 2, 4, 4, 4, 5, 5, 7 and 9, the squared deviations add up to 32. */
    { "SELECT percentile(column1, 0), median(column1), round(percentile(column1, 90), 9),"
      " percentile(column1, 100), round(7 * pow(stddev(column1), 2), 9)"
      " FROM (VALUES (9), (4), (NULL), (5), (2), (4), (7), (5), (4))",
      "2.0,4.5,7.6,9.0,32.0\n" },
    { "SELECT median(NULL), percentile(3, 99), stddev(3)", ",3.0,\n" },
    { "runs", "1,test.lua,a3,1,,0.0,full,complete\n" },
    { "timeline", "1,1,2,,,500.0,,550.0,600.0,50.0,success,,\n"
                  "1,2,1,,,2510.0,,2560.0,2600.0,40.0,success,,\n"
                  "1,1,2,,,3090.0,,3140.0,3200.0,60.0,success,,\n"
                  "1,2,3,,,4000.0,,,,,rejected,,\n1,2,3,,,5000.0,,5050.0,,1100.0,failed,,\n" },
};

TEST_EACH(a_query_gives_the_rows_worked_out_on_paper, HO_COUNT(results))
{
    make_trace();
    ck_assert_str_eq(shell("hosim query trace.db '%s' --csv | tail -n +2", results[_i][0]).out,
                     results[_i][1]);
}

static const char *const formats[][2] = {
    { "", "n      x  t      z  f\n7  1.235  a,\"b\"  -  =1\n" },
    { "--csv", "n,x,t,z,f\n7,1.23456,\"a,\"\"b\"\"\",,'=1\n" },
    { "--json",
      "[{\"n\": 7, \"x\": 1.23456, \"t\": \"a,\\\"b\\\"\", \"z\": null, \"f\": \"=1\"}]\n" },
};

TEST_EACH(each_format_keeps_text_as_text, HO_COUNT(formats))
{
    make_trace();
    write_file("q", "SELECT 7 AS n, 1.23456 AS x, 'a,\"b\"' AS t, NULL AS z, '=1' AS f");
    ck_assert_str_eq(shell("hosim query trace.db \"$(cat q)\" %s", formats[_i][0]).out,
                     formats[_i][1]);
}

TEST(text_that_is_not_utf8_is_still_text_in_json)
{
    make_trace();
    ck_assert_str_eq(shell("hosim query trace.db \"SELECT 'caf' || x'e9' AS t\" --json").out,
                     "[{\"t\": \"caf?\"}]\n");
}

static const char *const mistakes[][2] = {
    { "timelin", "did you mean \"timeline\"?" },
    { "handover", "did you mean \"handovers\"?" },
    { "sumary", "did you mean \"summary\"?" },
    { "timeline --run 5", "has no run 5" },
    { "'SELECT nothing_ms FROM ues'", "no such column" },
    { "'SELECT percentile(1, 101)'", "from 0 to 100" },
    { "'SELECT median(policy) FROM runs'", "need numbers" },
    { "'DELETE FROM runs'", "cannot change the trace" },
    { "'SELECT 1; SELECT 2'", "one SQL statement" },
    { "'SELECT * FROM ues' --run 1", "WHERE run = :run" },
};

TEST_EACH(a_bad_query_is_refused, HO_COUNT(mistakes))
{
    make_trace();

    struct outcome outcome = shell("hosim query trace.db %s", mistakes[_i][0]);

    assert_contains(outcome.err, mistakes[_i][1]);
    ck_assert_int_eq(outcome.status, 2);
}

TEST(a_query_that_needs_packets_says_so)
{
    play_with((struct ho_run_options){ .text = "cell {} ue {}" }, HO_LEVEL_EVENTS);
    ck_assert_ptr_nonnull(strstr(shell("hosim query trace.db delay").err, "--trace full"));
}

TEST(a_query_that_picks_one_of_several_runs_says_which)
{
    write_file("s.lua", "cell {} ue { x_m = 100 } simulation { duration_s = 1 }");
    ck_assert_int_eq(shell("hosim run s.lua -o trace.db").status, 0);
    ck_assert_str_eq(shell("hosim query trace.db stall").err, "");
    ck_assert_int_eq(shell("hosim run s.lua --seed 2 -o trace.db").status, 0);
    assert_contains(shell("hosim query trace.db stall").err, "run 2, the latest of 2; --run N");
    ck_assert_str_eq(shell("hosim query trace.db stall --run 2").err, "");
    ck_assert_str_eq(shell("hosim query trace.db runs").err, "");
}
