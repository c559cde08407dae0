#include "test/harness.h"

/* Cell 1 gives 10 Mbit/s throughout. Cell 2 gives 30 from 2 s to 4 s, 14 from 6 s to 8 s, and else
 * 2. Handovers take no time, so in 10 s a UE gets 100 Mbit with none, 140 with two and 148 with
 * four. */
static const char script[] =
    "carrier { rate = rate.table { points = { { -300, 0.2 }, { 15, 1 }, { 25, 1.4 }, { 35, 3 } } "
    "},\n"
    "  bandwidth_mhz = 10, rsrp = 'wideband', noise_figure_db = 4 }\n"
    "cell { channel = 0, levels = { { 0, -80 } } }\n"
    "cell { channel = 1, levels = { { 2, -95 }, { 2, -60 }, { 4, -60 }, { 4, -95 },\n"
    "  { 6, -95 }, { 6, -70 }, { 8, -70 }, { 8, -95 } } }\n"
    "for _ = 1, param('ues', 1) do ue { traffic = traffic.full_buffer {} } end\n"
    "measurement { sample_ms = 100, period_ms = 100, filter_k = 0 }\n"
    "handover { preparation_ms = 0, execution_ms = 0 }\n"
    "simulation { duration_s = 10, policy = policy.a3 { hysteresis_db = 0, ttt_ms = 500 } }";

static const char *hosim(const char *arguments)
{
    write_file("s.lua", script);

    struct outcome outcome = shell("hosim %s", arguments);

    ck_assert_msg(!outcome.status, "%s: %s", arguments, outcome.err);
    return outcome.out;
}

#define SWEEP "sweep s.lua -o trace.db "
#define SHARES                                                                      \
    "SELECT changes, round(bound_mbps, 3), round(hindsight_share, 3), price_mbit, " \
    "hindsight_share_exact FROM hindsight_shares JOIN runs USING (run) WHERE policy = '%s'"

/* A3 is 0.5 s late each time, which loses 10 + 4 + 2 + 4 of the 148 Mbit. */
TEST(one_price_gives_a_bound_and_more_tighten_it)
{
    hosim(SWEEP "--policy none,a3,hindsight policy.hindsight.price_mbit=10");
    ck_assert_str_eq(rows(SHARES, "hindsight"), "2|14|1|10|1");
    ck_assert_str_eq(rows(SHARES, "none"), "0|12|0.833|10|1");
    ck_assert_str_eq(rows(SHARES, "a3"), "4|16|0.8|10|1");
    hosim(SWEEP "--policy hindsight policy.hindsight.price_mbit=1,30");
    ck_assert_str_eq(rows(SHARES, "none"), "0|10|1|30|1");
    ck_assert_str_eq(rows(SHARES, "a3"), "4|14.8|0.865|1|1");
}

/* Any return is now a ping-pong, so hindsight stays in cell 2 from 2 s on, and gets 116 Mbit. */
TEST(the_bound_does_not_depend_on_the_other_prices)
{
    hosim(SWEEP
          "--policy none,hindsight policy.hindsight.price_mbit=10 simulation.ping_pong_ms=9000 "
          "policy.hindsight.ping_pong_mbit=100");
    ck_assert_str_eq(rows(SHARES, "hindsight"), "1|13|0.892|10|1");
    ck_assert_str_eq(rows(SHARES, "none"), "0|12|0.833|10|1");
}

TEST(a_failure_is_a_change_and_an_incomplete_run_is_no_bound)
{
    hosim(SWEEP "--policy none,hindsight policy.hindsight.price_mbit=10,30");
    shell("sqlite3 trace.db \"INSERT INTO failures (run, ue, t_ms, cause) SELECT run, 1, 0, 't310'"
          " FROM runs WHERE policy = 'none'; UPDATE runs SET status = 'interrupted'"
          " WHERE overrides GLOB '*=30'\"");
    ck_assert_str_eq(rows(SHARES, "none"), "1|13|0.769|10|1");
}

static const struct {
    const char *arguments;
    int matches;
} others[] = {
    { "policy.a3.ttt_ms=0", 1 },
    { "ues=1 simulation.duration_s=10", 1 },
    { "--policy qlearning policy.qlearning.model=q.model", 1 },
    { "--first-seed 2", 0 },
    { "simulation.map_seed=2", 0 },
    { "ues=2", 0 },
    { "handover.execution_ms=10", 0 },
};

TEST_EACH(runs_match_whatever_their_policy_but_only_in_one_world, HO_COUNT(others))
{
    hosim("train s.lua --policy qlearning policy.qlearning.episodes=1 -o q.model");
    hosim(SWEEP "--policy hindsight");
    hosim(format(SWEEP "%s", others[_i].arguments));
    ck_assert_double_eq(number("SELECT count(*) FROM hindsight_shares WHERE run = 2"),
                        others[_i].matches);
}

TEST(a_changed_input_file_is_another_world)
{
    write_file("top.lua", "include('s.lua') include('more.lua')");
    write_file("more.lua", "");
    hosim("run top.lua --policy hindsight -o trace.db");
    write_file("more.lua", "cell { levels = { { 0, -50 } } }");
    hosim("run top.lua -o trace.db");
    ck_assert_str_eq(rows("SELECT run FROM hindsight_shares"), "1");
}

TEST(compare_shows_the_share_once_there_is_a_bound)
{
    hosim(SWEEP "--policy none");
    ck_assert_ptr_null(strstr(hosim("compare trace.db"), "hindsight"));
    hosim(SWEEP "--policy hindsight policy.hindsight.price_mbit=10");
    assert_contains(hosim("compare trace.db"), "hindsight_share");
    ck_assert_str_eq(hosim("compare trace.db '120 * hindsight_share AS x' --markdown"),
                     "s.lua: mean over seeds ± 95% interval\n\n"
                     "| policy | policy.hindsight.price_mbit | seeds | x |\n|---|---|---|---|\n"
                     "| hindsight (bound) | 10 | 1 | 120 |\n| none | - | 1 | 100 |\n\n"
                     "A bound reads the future, so no network can run it.\n");
    assert_contains(hosim("compare trace.db hindsight_share --where \"policy = 'none'\""), "0.833");
}

/* Two full buffers share a cell, which the plan leaves out. */
TEST(an_estimate_is_marked)
{
    hosim(SWEEP "--policy none,hindsight ues=1,2");
    ck_assert_str_eq(
        shell("hosim compare trace.db hindsight_share | grep -F '(est.)' | cut -c1-6").out,
        "  2  h\n  2  n\n(est.)\n");
    ck_assert_str_eq(rows("SELECT value ->> 'bound', value ->> 'hindsight_share_estimate'"
                          " FROM json_each('%s')",
                          hosim("compare trace.db hindsight_share --json")),
                     "1|0; 0|0; 1|1; 0|1");
}

TEST(the_list_calls_the_bounds_so)
{
    ck_assert_str_eq(shell("hosim list policy | awk '/^[^ ]+ +A bound/ { print $1 }'").out,
                     "policy.gap_oracle\npolicy.hindsight\n");
}
