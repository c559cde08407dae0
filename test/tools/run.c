/* `hosim run`, through the real program. */
#include "test/harness.h"

#include <unistd.h>

#define SCENARIO                                                                        \
    "layout.grid { columns = 2, isd_m = 1000, power_dbm = 40 }\n"                       \
    "ue { mobility = mobility.linear { x_m = 400, vx_mps = param('speed_mps', 20) },\n" \
    "     traffic = traffic.cbr {} }\n"                                                 \
    "simulation { duration_s = 15, policy = policy.a3 { ttt_ms = 256 },\n"              \
    "             policies = { policy.strongest { quantity = 'sinr' } } }\n"

static const char *run(const char *arguments)
{
    write_file("trace.lua", SCENARIO);

    struct outcome outcome = shell("hosim run trace.lua %s", arguments);

    ck_assert_msg(!outcome.status && !*outcome.err, "%s", outcome.err);
    return outcome.out;
}

/* A further line of the script, the arguments, and what the message must hold. */
static const char *const mistakes[][3] = {
    { "policy.a3 { tt_ms = 1 }", "",
      "bad.lua:6: policy.a3 has no parameter \"tt_ms\"; did you mean \"ttt_ms\"?" },
    { "mobility.linaer {}", "", "bad.lua:6: there is no mobility \"linaer\"; did you mean" },
    { "cel {}", "", "bad.lua:6: unknown name \"cel\"; did you mean \"cell\"?" },
    { "on('handovr', print)", "", "bad.lua:6: there is no topic \"handovr\"; did you mean" },
    { "cell { x_m = 'far' }", "", "bad.lua:6: cell.x_m must be a number" },
    { "cell { channel = 1.5 }", "", "bad.lua:6: cell.channel must be a whole number" },
    { "cell { x_m = 0/0 }", "", "bad.lua:6: cell.x_m must be a number" },
    { "ue { mobility = traffic.cbr {} }", "", "bad.lua:6: ue.mobility must be a mobility" },
    { "ue { mobility = mobility.fixed }", "", "not mobility.fixed without its { }" },
    { "cell { power_dbm = 400 }", "", "from -100 to 100, not 400" },
    { "cell { levels = { {0} } }", "", "bad.lua:6: cell.levels: row 1" },
    { "cell { x_m = = 1 }", "", "bad.lua:6: unexpected symbol" },
    { "error('no such place')", "", "bad.lua:6: no such place" },
    { "include('gone.lua')", "", "bad.lua:6: cannot include gone.lua: No such file" },
    { "include('bad.lua')", "", "include itself" },
    { "param('needed')", "", "give needed=VALUE" },
    { "", "sped_mps=3", "did you mean \"speed_mps\"?" },
    { "", "speed_mps=fast", "speed_mps must be a number" },
    { "", "policy.a3.ttt_ms=-1", "policy.a3.ttt_ms must be a number from 0" },
    { "", "policy.a3.tt_ms=1", "did you mean \"policy.a3.ttt_ms\"?" },
    { "", "uplink.core_ms=5", "did you mean \"downlink.core_ms\"?" },
    { "uplink { core_ms = 5 }", "", "did you mean \"downlink.core_ms\"?" },
    { "", "link_failure.t304_ms=100", "did you mean \"handover.t304_ms\"?" },
    { "", "layout.hex.isd_m=100", "does not use layout.hex" },
    { "", "--policy none policy.a3.ttt_ms=1", "does not use policy.a3" },
    { "", "handover.kind=soft", "must be basic, rachless" },
    { "", "--policy strongst", "did you mean \"strongest\"?" },
    { "", "--seed x", "--seed must be a whole number" },
    { "", "--trace all", "summary, events, full or slots" },
    { "", "-o no/folder.db", "no/folder.db" },
};

static void assert_refused(struct outcome outcome, const char *message)
{
    assert_contains(outcome.err, message);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
    ck_assert_str_eq(outcome.out, "");
}

TEST_EACH(a_mistake_gets_one_message_and_makes_no_trace, HO_COUNT(mistakes))
{
    write_file("bad.lua", format(SCENARIO "%s\n", mistakes[_i][0]));
    assert_refused(shell("hosim run bad.lua %s", mistakes[_i][1]), mistakes[_i][2]);
    ck_assert(access("bad.db", F_OK) != 0);
}

TEST(a_missing_scenario_or_trace_is_named)
{
    assert_refused(shell("hosim run gone.lua"), "gone.lua: No such file");
    assert_refused(shell("hosim query gone.db runs"), "gone.db: No such file");
    assert_refused(shell("hosim rnu gone.lua"), "did you mean \"run\"?");
    ck_assert(access("gone.db", F_OK) != 0);
}

static const char *const strangers[] = {
    "cp trace.lua other",
    "printf x >other",
    "seq 1000 >other",
    "sqlite3 other 'CREATE TABLE runs (miles)'",
};

TEST_EACH(another_file_is_never_overwritten, HO_COUNT(strangers))
{
    write_file("trace.lua", SCENARIO);
    ck_assert_int_eq(shell("%s && cp other copy", strangers[_i]).status, 0);
    assert_refused(shell("hosim run trace.lua -o other"), "other: not a hosim trace");
    ck_assert_int_eq(shell("cmp other copy").status, 0);
}

/* The arguments, a parameter, and the value that the trace must show for it. */
static const char *const overrides[][3] = {
    { "speed_mps=30", "mobility.linear.vx_mps", "30" },
    { "policy.a3.ttt_ms=1 policy.a3.ttt_ms=40", "policy.a3.ttt_ms", "40" },
    { "link_failure.n310=3", "link_failure.n310", "3" },
    { "measurement.gaps=false", "measurement.gaps", "false" },
    { "handover.kind=DAPS", "handover.kind", "daps" },
    { "ue.name=007", "ue.name", "007" },
    { "handover.execution_ms=30", "handover.execution_ms", "30" },
    { "'handover.execution_ms=distribution.uniform{min_ms=7,max_ms=9}'",
      "distribution.uniform.min_ms", "7" },
    { "carrier.pathloss=log_distance pathloss.log_distance.exponent=4",
      "pathloss.log_distance.exponent", "4" },
    { "'ue.traffic={traffic.cbr{bytes=7},traffic.cbr{bytes=8}}'", "traffic.cbr.bytes", "7; 8" },
    { "cell.power_dbm=20", "cell.power_dbm", "20" },
    { "layout.grid.power_dbm=21", "cell.power_dbm", "21" },
    { "--seed 9", "simulation.map_seed", "9" },
    { "--policy strongest", "policy.strongest.quantity", "sinr" },
    { "--policy strongest policy.strongest.quantity=rsrq", "policy.strongest.quantity", "rsrq" },
    { "--policy a3", "policy.a3.ttt_ms", "256" },
};

TEST_EACH(the_command_line_wins_over_the_script, HO_COUNT(overrides))
{
    run(overrides[_i][0]);
    ck_assert_str_eq(
        rows("SELECT DISTINCT value FROM parameters WHERE name = '%s'", overrides[_i][1]),
        overrides[_i][2]);
}

TEST(an_override_takes_effect)
{
    run("handover.execution_ms=30 cell.power_dbm=33");
    ck_assert_str_eq(rows("SELECT interruption_ms FROM handovers"), "30");
    ck_assert_str_eq(rows("SELECT power_dbm FROM cells"), "33; 33");
    run("'cell.levels={{0,-70}}' simulation.duration_s=1");
    ck_assert_str_eq(rows("SELECT DISTINCT rsrp_dbm FROM samples WHERE run = 2"), "-70");
}

TEST(paths_maps_and_functions_can_be_overridden)
{
    shell("mkdir sub; printf 'a,b\\n10,20\\n' >sites.csv");
    write_file("sub/trace.lua", "layout.file { path = 'gone.csv' } ue {}\n"
                                "simulation { duration_s = 0.1, policy = policy.lua {} }\n"
                                "measurement { period_ms = 40 }");
    assert_refused(shell("hosim run sub/trace.lua"), "cannot read sub/gone.csv: No such file");

    struct outcome outcome =
        shell("hosim run sub/trace.lua layout.file.path=sites.csv "
              "'layout.file.columns={x_m=\"b\",y_m=\"a\"}' "
              "'policy.lua.decide=function(r) print(\"asked by \" .. r.ue) end'");

    ck_assert_msg(!outcome.status, "%s", outcome.err);
    assert_contains(outcome.out, "asked by 1");
    ck_assert_str_eq(rows("SELECT x_m, y_m FROM cells"), "20|10");
}

TEST(a_run_is_added_once_and_a_fuller_level_replaces_it)
{
    run("");
    ck_assert_ptr_nonnull(strstr(run("--trace summary"), "already run 1"));
    run("--seed 2");
    run("--trace full");
    run("");
    ck_assert_str_eq(rows("SELECT run, seed, level FROM runs"), "2|2|events; 3|1|full");
    ck_assert_str_eq(rows("SELECT run FROM handovers"), "2; 3");
}

TEST(a_changed_include_makes_a_new_run)
{
    write_file("trace.lua", SCENARIO "include('part.lua')");
    shell("for n in 1 2; do echo \"metric('n', $n)\" >part.lua; hosim run trace.lua; done");
    ck_assert_str_eq(rows("SELECT value FROM metrics WHERE name = 'n'"), "1; 2");
}

TEST(the_summary_is_the_same_at_every_level)
{
    const char *summaries[3];

    for (int level = 0; level < HO_COUNT(summaries); level++)
        summaries[level] =
            shell("hosim run \"$SOURCE/scenarios/highway.lua\" --trace %s -o %d.db >out && "
                  "hosim query %d.db summary --csv",
                  ho_choice_name("summary|events|full", level).text, level, level)
                .out;
    assert_contains(summaries[0], "complete");
    ck_assert_str_eq(summaries[0], summaries[1]);
    ck_assert_str_eq(summaries[0], summaries[2]);
}

TEST(indicators_leave_out_the_warm_up)
{
    run("simulation.warmup_s=14 traffic.cbr.interval_ms=100");
    ck_assert_str_eq(rows("SELECT count(*) FROM handovers"), "1");
    ck_assert_str_eq(rows("SELECT attempts, sent, ue_seconds FROM summary"), "0|11|1");
}

#define LONG_RUN \
    "hosim run trace.lua simulation.duration_s=1e5 measurement.sample_ms=1 --trace summary"

TEST(progress_is_drawn_only_on_a_terminal)
{
    write_file("trace.lua", SCENARIO);
    ck_assert_ptr_null(strchr(shell("timeout 0.6 " LONG_RUN).err, '\r'));

    /* It is stopped once a bar has been seen, however long that takes. */
    const char *screen =
        shell("script -qfc 'echo $$ >pid; exec " LONG_RUN "' screen </dev/null >/dev/null & "
              "while kill -0 $!; do grep -qs ' left' screen && break; sleep 0.02; done; "
              "kill $(cat pid); wait; cat screen")
            .out;

    assert_contains(screen, " left\033[K");
}
