#include "test/harness.h"

/* A fixed figure for each policy and seed. */
static const char *const figures =
    "DELETE FROM metrics; INSERT INTO metrics (run, name, value) SELECT run, 'x',"
    " iif(policy = 'a3', '[10, 12, 9, 15, 11]', '[8, 11, 9, 11, 8]') ->> (seed - 1) FROM runs";

static const char script[] =
    "local size = param('size', 2)\n"
    "cell { levels = { { 0, -80 }, { 2, -94 } } } cell { levels = { { 0, -90 } } }\n"
    "local first, second = ue {}, ue {}\n"
    "simulation { duration_s = 3, policy = policy.a3 { ttt_ms = 160, offset_db = 0, hysteresis_db "
    "= 0 } }\n"
    "metric('each', size, first) metric('each', 1, second) metric('odd name', size)\n";

static void sweep(const char *arguments)
{
    if (shell("test -e s.lua").status)
        write_file("s.lua", script);

    struct outcome outcome = shell("hosim sweep s.lua %s -o trace.db", arguments);

    ck_assert_msg(outcome.status < 2, "%s", outcome.err);
}

static void change(const char *sql)
{
    write_file("change.sql", sql);
    ck_assert_str_eq(shell("sqlite3 trace.db <change.sql").err, "");
}

static void sweep_two_policies(void)
{
    sweep("--policy a3,strongest --seeds 5");
    change(figures);
}

/* Columns of the JSON form, as `rows` gives them, rounded to four places. */
static const char *compared(const char *arguments, const char *names)
{
    struct outcome outcome = shell("hosim compare trace.db %s --json", arguments);
    const char *columns = "";

    ck_assert_msg(!outcome.status, "%s", outcome.err);
    for (size_t length = 0; (length = strcspn(names += strspn(names, " "), " ")); names += length) {
        const char *value = format("value ->> '$.\"%.*s\"'", (int)length, names);

        columns =
            format("%s, iif(typeof(%s) = 'real', round(%s, 4), %s)", columns, value, value, value);
    }
    return rows("SELECT %s FROM json_each('%s')", columns + 1, outcome.out);
}

/* The bounds are SciPy's; those in percent are from NumPy's covariance, by the delta method. */
TEST(means_and_paired_differences_agree_with_scipy)
{
    sweep_two_policies();
    ck_assert_str_eq(compared("x", "policy seeds x x_low x_high"),
                     "a3|5|11.4|8.5415|14.2585; strongest|5|9.4|7.5169|11.2831");
    ck_assert_str_eq(
        compared("x --baseline a3",
                 "pairs x_diff x_diff_low x_diff_high x_percent x_percent_low x_percent_high"),
        "0||||||; 5|-2|-3.9632|-0.0368|-17.5439|-31.7376|-3.3502");
}

TEST(text_is_rounded_to_the_interval)
{
    sweep_two_policies();
    ck_assert_str_eq(shell("hosim compare trace.db x handovers --baseline a3").out,
                     "s.lua: mean over seeds ± 95% interval\n\n"
                     "policy     seeds  x           handovers\n"
                     "a3             5  11.4 ± 2.9  2 ± 0\n"
                     "strongest      5   9.4 ± 1.9  2 ± 0\n\n"
                     "Difference from a3, paired by seed\n\n"
                     "policy     pairs  x             handovers\n"
                     "strongest      5  -2.0 ± 2.0 *  0 ± 0\n\n"
                     "The same, in percent of the baseline's mean\n\n"
                     "policy     pairs  x           handovers\n"
                     "strongest      5  -18 ± 14 *  0 ± 0\n\n"
                     "A star marks an interval that excludes zero.\n");
}

TEST(names_stay_text_in_markdown_and_csv)
{
    sweep_two_policies();
    assert_contains(
        shell("hosim compare trace.db 'x AS <b>|_a_b' --markdown").out,
        "\n\n| policy | seeds | \\<b\\>\\|\\_a_b |\n|---|---|---|\n| a3 | 5 | 11.4 ± 2.9 |\n");
    assert_contains(shell("hosim compare trace.db '100 * x AS Ping-pongs (%%)' --markdown").out,
                    "| policy | seeds | Ping-pongs (%) |");
    assert_contains(shell("hosim compare trace.db 'x AS =1' --csv").out,
                    "scenario,script,version,policy,seeds,left_out,'=1,'=1_low,'=1_high,'=1_n\n");
}

TEST(the_usual_indicators_are_those_that_have_values)
{
    sweep("size=3");

    const char *table = shell("hosim compare trace.db").out;

    assert_contains(table, "s.lua size=3: mean");
    assert_contains(table,
                    "policy  seeds  handovers  ping_pongs  failures  success_interruption_ms");
    ck_assert_ptr_null(strstr(table, "loss_ratio"));
}

/* Two UEs with two flows each. A figure is 10 times the flow's number, plus the UE's. */
static void sweep_flows(void)
{
    write_file("s.lua",
               "cell { levels = { { 0, -80 }, { 2, -94 } } } cell { levels = { { 0, -90 } } }\n"
               "for i = 1, 2 do ue { traffic = { traffic.cbr {}, traffic.cbr {} } } end\n"
               "simulation { duration_s = 3, policy = policy.a3 { ttt_ms = 0, offset_db = 0, "
               "hysteresis_db = 0 } }\n");
    sweep("--seeds 2");
    change("UPDATE flows SET p99_delay_ms = 10 * flow + ue, mean_delay_ms = 7, sent = flow;"
           "UPDATE stalls SET stall_ms = 10 * flow + ue");
}

TEST(a_figure_of_one_flow_is_its_mean_over_the_ues)
{
    sweep_flows();
    ck_assert_str_eq(
        compared("flow1.p99_delay_ms flow2.stall_ms 'flow1.sent/flow2.sent AS ratio' "
                 "'mean_delay_ms + \"flow2.mean_delay_ms\" AS sum' --where 'flow1.stall_ms > 11'",
                 "flow1.p99_delay_ms flow2.stall_ms ratio sum"),
        "11.5|21.5|0.5|14");
    ck_assert_str_eq(compared("", "mean_stall_ms mean_delay_ms"), "16.5|7");
}

TEST(a_figure_of_flows_needs_the_number_of_one)
{
    static const char *const cases[][2] = {
        { "flows.goodput_mbps", "as in flow1.goodput_mbps" },
        { "p99_delay_ms", "as in flow1.p99_delay_ms" },
        { "stall_ms", "as in flow1.stall_ms" },
        { "flow2.stal_ms", "did you mean \"flow2.stall_ms\"?" },
        { "flow3.stall_ms", "has no indicator" },
    };

    sweep_flows();
    for (int i = 0; i < HO_COUNT(cases); i++) {
        struct outcome outcome = shell("hosim compare trace.db %s", cases[i][0]);

        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

TEST(incomplete_runs_are_left_out_and_counted)
{
    sweep_two_policies();
    change("UPDATE runs SET status = 'running' WHERE policy = 'a3' AND seed = 4;"
           "UPDATE runs SET status = 'failed' WHERE policy = 'strongest' AND seed IN (1, 4)");
    ck_assert_str_eq(compared("x --baseline a3", "seeds left_out x pairs x_diff x_percent"),
                     "4|1|10.5|0||; 3|2|9.3333|3|-1.3333|-12.5");
    assert_contains(shell("hosim compare trace.db").err, "left out 3 incomplete runs");
}

TEST(a_run_whose_script_failed_counts_against_its_setting)
{
    write_file("s.lua", format("%s assert(size < 9 and math.random() > 0.5)", script));
    sweep("size=1,9 --seeds 12");

    int sound = (int)number("SELECT count(*) FROM runs WHERE status = 'complete'");

    ck_assert(sound > 0 && sound < 12);
    ck_assert_str_eq(compared("each", "size seeds left_out each"),
                     format("1|%d|%d|2; 9|0|12|", sound, 12 - sound));
}

TEST(a_missing_value_drops_its_pair)
{
    sweep_two_policies();
    change("DELETE FROM metrics WHERE value IN (10, 15)");
    ck_assert_str_eq(compared("x --baseline a3", "x_n x_diff_n x_diff x_percent"),
                     "3|0||; 5|3|-1.3333|-12.5");
    assert_contains(shell("hosim compare trace.db x").out, "(n=3)");
}

TEST(a_percentage_keeps_the_difference_s_sign_and_needs_a_baseline_clear_of_zero)
{
    sweep_two_policies();
    ck_assert_str_eq(compared("'0 - x AS y' --baseline a3", "y_diff y_percent y_percent_low"),
                     "||; 2|17.5439|3.3502");
    ck_assert_str_eq(
        compared("'x - 11 AS y' '0 AS z' --baseline a3", "y_percent y_percent_low z_percent"),
        "||; -500||");
}

static const char *const indicators[][2] = {
    { "each", "4; 11" },
    { "odd name", "3; 10" },
    { "1 / handovers", "0.5; 0.5" },
    { "ues / (ues + handovers)", "0.5; 0.5" },
    { "size / 4", "0.75; 2.5" },
    { "CAST(\"odd name\" / 2 AS INTEGER)", "1; 5" },
    { "tr36839.successes + failures", "2; 2" },
    { "(SELECT count(*) FROM cells WHERE run = summary.run)", "2; 2" },
};

TEST_EACH(an_indicator_is_any_expression, HO_COUNT(indicators))
{
    sweep("size=10,3");
    ck_assert_str_eq(compared(format("'%s AS y'", indicators[_i][0]), "y"), indicators[_i][1]);
}

TEST(a_baseline_is_at_the_same_other_settings)
{
    sweep("size=1,5 policy.a3.ttt_ms=40,160 --policy a3,strongest --seeds 2");
    change("UPDATE metrics SET value = value * (SELECT coalesce(max(value), 1) FROM overrides"
           " WHERE run = metrics.run AND name GLOB '*ttt_ms')");

    const char *names = "size policy policy.a3.ttt_ms each_diff";

    ck_assert_str_eq(
        compared("each --baseline strongest", names),
        "1|a3|40|78; 1|a3|160|318; 1|strongest||; 5|a3|40|234; 5|a3|160|954; 5|strongest||");
    ck_assert_str_eq(
        compared("each --baseline a3 --baseline policy.a3.ttt_ms=40 --where 'size = 5'", names),
        "5|a3|40|; 5|a3|160|720; 5|strongest||-234");
    ck_assert_str_eq(compared("each --baseline size=1", "each_diff"), "; ; ; 160; 640; 4");
    assert_contains(shell("hosim compare trace.db --baseline a3").err,
                    "several values of policy.a3.ttt_ms");
}

TEST(a_run_without_an_override_has_the_script_s_value)
{
    sweep("--seeds 2");
    sweep("size=2,7 --seeds 3");
    sweep("--policy strongest --seeds 4");
    ck_assert_str_eq(compared("each --baseline strongest", "size policy seeds pairs"),
                     "2|a3|3|3; 2|strongest|4|0; 7|a3|3|0");
}

TEST(an_override_under_an_alias_is_a_difference_too)
{
    write_file("s.lua", "layout.grid { columns = 2 } ue {} simulation { duration_s = 1 }");
    sweep("");
    sweep("layout.grid.power_dbm=20 --policy strongest");
    assert_contains(shell("hosim compare trace.db --baseline a3").err, "no other setting");
}

TEST(other_scripts_durations_and_versions_are_never_pooled_or_paired)
{
    sweep("--policy a3,strongest --seeds 2");
    sweep("simulation.duration_s=4 --policy strongest --first-seed 2 --seeds 2");
    sweep("--policy none");
    change("UPDATE runs SET version = '9.0.0' WHERE policy = 'none'");
    write_file("s.lua", format("%s cell {}", script));
    sweep("--policy strongest --seeds 3");
    ck_assert_str_eq(
        compared("--baseline a3", "script simulation.duration_s policy seeds pairs"),
        "1|3|a3|2|0; 1|3|strongest|2|2; 1|4|strongest|2|0; 1|3|none|1|0; 2|3|strongest|3|0");
}

TEST(runs_that_read_other_files_are_never_pooled)
{
    write_file("s.lua", "include('part.lua')");
    write_file("part.lua", script);
    sweep("--policy a3,strongest --seeds 2");
    write_file("part.lua", format("%s cell {}", script));
    sweep("--seeds 3");
    ck_assert_str_eq(compared("", "policy inputs seeds"), "a3|1|2; a3|2|3; strongest|0|2");

    const char *advice = shell("hosim compare trace.db --baseline a3").err;

    assert_contains(advice, "input files");
    ck_assert_str_eq(compared(format("%.*s", (int)strcspn(strstr(advice, "--where"), "\n"),
                                     strstr(advice, "--where")),
                              "policy seeds"),
                     "a3|3");
}

TEST(a_file_that_the_seed_picks_splits_a_setting_only_once_it_changes)
{
    write_file("s.lua", "include(simulation {}.seed % 3 .. '.lua')");
    for (int i = 0; i < 3; i++)
        write_file(format("%d.lua", i), format("%s -- %d", script, i));
    sweep("--policy a3,strongest --seeds 6");
    ck_assert_str_eq(compared("--baseline a3", "policy seeds pairs"), "a3|6|0; strongest|6|6");
    write_file("2.lua", script);
    sweep("--policy a3 --seeds 6");
    ck_assert_str_eq(compared("", "policy inputs seeds"), "a3|1|2; a3|2|6; strongest|0|6");
}

TEST(runs_that_read_other_files_are_never_paired)
{
    write_file("s.lua", "include('part.lua')");
    write_file("part.lua", script);
    sweep("--policy a3 --seeds 2");
    write_file("part.lua", format("%s cell {}", script));
    sweep("--policy strongest --seeds 2");
    assert_contains(shell("hosim compare trace.db --baseline a3").err, "an input file changed");
}

static const char *const mistakes[][2] = {
    { "'max(handovers)'", "worked out for each run" },
    { "'sum(ping_pongs) / sum(seed)'", "worked out for each run" },
    { "handovrs", "did you mean \"handovers\"?" },
    { "'\"odd nam\"'", "did you mean \"odd name\"?" },
    { "--where 'cell.z_m > 1'", "with the double quotes" },
    { "policy", "must be a number" },
    { "'1 +'", "syntax error" },
    { "''", "is empty" },
    { "'1 + ?'", "without parameters" },
    { "--where 'seed > 9'", "holds no run where seed > 9" },
    { "--baseline none", "no complete run" },
    { "--baseline siz=1", "did you mean \"size\"?" },
    { "--baseline a3", "no other setting" },
    { "--baseline a3 --baseline none", "only one policy" },
};

TEST_EACH(a_bad_comparison_is_refused, HO_COUNT(mistakes))
{
    sweep("size=1,2 cell.z_m=9");

    struct outcome outcome = shell("hosim compare trace.db %s", mistakes[_i][0]);

    assert_contains(outcome.err, mistakes[_i][1]);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
}
