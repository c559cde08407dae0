#include "test/tools/serve/client.h"

#include <omp.h>
#include <unistd.h>

/* The second cell is 5 dB ahead from just after 1 s, so it is reported at 1,010 ms + ttt_ms. */
#define CROSSING                                                                 \
    "local ttt = param('ttt_ms', 100, { min = 0, max = 5000, help = 'Wait' })\n" \
    "local first = cell { levels = { { 0, -90 } } }\n"                           \
    "cell { levels = { { 1, -100 }, { 1.001, -85 } } }\n"                        \
    "ue { cell = first, traffic = traffic.cbr { interval_ms = 20 } }\n"          \
    "measurement { period_ms = 10, sample_ms = 10, filter_k = 0 }\n"             \
    "simulation { duration_s = param('end_s', 3), policy = policy.a3 { ttt_ms = ttt } }\n"

static double indicator(json_t *state, int side, const char *name)
{
    json_t *summary = member(state, format("sides/%d/data/sets/summary", side)), *column = NULL;
    size_t i = 0;

    json_array_foreach (member(summary, "columns"), i, column)
        if (!strcmp(json_string_value(column), name))
            return number_at(summary, format("rows/0/%zu", i));
    ck_abort_msg("the summary has no %s", name);
}

TEST(a_small_run_opens_whole_with_its_params)
{
    serve(CROSSING, "ttt_ms=200");

    json_t *state = state_at_rest();

    ck_assert_double_eq(number_at(state, "t_s"), 3);
    ck_assert_double_eq(indicator(state, 0, "handovers"), 1);
    ck_assert_double_eq(number_at(state, "sides/0/params/0/value"), 200);
    ck_assert_double_eq(number_at(state, "sides/0/params/0/max"), 5000);
    ck_assert_str_eq(text_at(state, "sides/0/params/0/help"), "Wait");
    ck_assert_ptr_null(member(state, "sides/0/params/1/max"));
}

TEST(a_move_runs_again_up_to_the_current_time_on_its_side_alone)
{
    serve(CROSSING, "");
    control("{'action': 'seek', 'value': 2}");
    control("{'action': 'compare', 'value': true}");
    control("{'action': 'set', 'side': 1, 'name': 'ttt_ms', 'value': 1500}");

    json_t *state = state_at_rest();

    ck_assert_double_eq(number_at(state, "sides/0/shown/t_s"), 2);
    ck_assert_double_eq(number_at(state, "sides/1/shown/t_s"), 2);
    ck_assert_double_eq(indicator(state, 0, "handovers"), 1);
    ck_assert_double_eq(indicator(state, 1, "handovers"), 0);
    control("{'action': 'seek', 'value': 2.9}");
    ck_assert_double_eq(indicator(state_at_rest(), 1, "handovers"), 1);
    control("{'action': 'compare', 'value': false}");
    ck_assert_int_eq(json_array_size(member(state_at_rest(), "sides")), 1);
}

TEST(the_end_stays_the_end_when_a_param_moves_it)
{
    serve(CROSSING, "");
    control("{'action': 'set', 'name': 'end_s', 'value': 5}");
    ck_assert_double_eq(number_at(state_at_rest(), "sides/0/shown/t_s"), 5);
    control("{'action': 'reset'}");
    ck_assert_double_eq(number_at(state_at_rest(), "sides/0/shown/t_s"), 3);
}

TEST(the_command_gives_what_is_shown)
{
    serve(CROSSING, "--policy a3 'handover.execution_ms=distribution.uniform { min_ms = 30, "
                    "max_ms = 80 }' --seed 5");
    control("{'action': 'seek', 'value': 1.1}");
    state_at_rest();
    control("{'action': 'set', 'name': 'ttt_ms', 'value': 40}");
    control("{'action': 'seek', 'value': 2.345}");

    json_t *state = state_at_rest();
    const char *command = text_at(state, "sides/0/shown/command");

    assert_contains(command, "ttt_ms=40 simulation.duration_s=2.345 --policy a3");
    ck_assert_int_eq(shell("%s && ls s-*.html && mv s-*.db trace.db", command).status, 0);
    for (const char *const *name =
             (const char *[]){ "handovers", "mean_interruption_ms", "mean_delay_ms", NULL };
         *name; name++)
        ck_assert_double_eq_tol(indicator(state, 0, *name), number("SELECT %s FROM summary", *name),
                                1e-9);
}

TEST(the_command_counts_nothing_within_the_warm_up)
{
    serve(CROSSING, "simulation.warmup_s=2.5");
    control("{'action': 'seek', 'value': 2}");

    json_t *state = state_at_rest();
    const char *command = text_at(state, "sides/0/shown/command");

    ck_assert_int_eq(shell("%s && mv s-*.db trace.db", command).status, 0);
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 1);
    ck_assert_double_eq(number("SELECT handovers FROM summary"), 0);
    ck_assert_double_eq(indicator(state, 0, "handovers"), 0);
}

TEST(steps_visit_the_events_of_both_sides_in_order)
{
    const char *visited = "";

    serve(CROSSING, "");
    shell("hosim run s.lua -o trace.db; hosim run s.lua ttt_ms=120 -o trace.db");
    control("{'action': 'compare', 'value': true}");
    control("{'action': 'set', 'side': 1, 'name': 'ttt_ms', 'value': 120}");
    control("{'action': 'seek', 'value': 1}");
    for (int i = 0; i < 6; i++) {
        control("{'action': 'step'}");
        visited =
            format("%s%s%g", visited, i ? "; " : "", 1000 * number_at(state_at_rest(), "t_s"));
    }
    ck_assert_str_eq(visited, rows("SELECT DISTINCT t_ms FROM events WHERE t_ms > 1000 "
                                   "ORDER BY 1 LIMIT 6"));
    assert_contains(visited, "1010; 1110; ");
    control("{'action': 'seek', 'value': 2.5}");
    control("{'action': 'step'}");
    ck_assert_double_eq(number_at(state_at_rest(), "t_s"), 3);
}

TEST(play_follows_the_wall_clock_and_pause_holds_it)
{
    serve(CROSSING, "end_s=1000");
    control("{'action': 'speed', 'value': 2}");

    double began_s = omp_get_wtime();

    control("{'action': 'play'}");
    while (number_at(state_now(), "t_s") < 0.2)
        usleep(20000);
    control("{'action': 'pause'}");

    double paused_s = number_at(state_at_rest(), "sides/0/shown/t_s");

    /* If it were free it would need milliseconds for all. A slow machine only raises this bound. */
    ck_assert_double_lt(paused_s, 2 * (omp_get_wtime() - began_s) + 10);
    usleep(100000);
    ck_assert_double_eq(number_at(state_now(), "t_s"), paused_s);
}

TEST(a_slow_page_gets_a_new_picture_each_time)
{
    serve(CROSSING, "end_s=1000");
    control("{'action': 'play'}");

    json_t *state = state_now();

    for (int i = 0; i < 3; i++) {
        usleep(150000);
        state = state_after(number_at(state, "version"));
        ck_assert_ptr_nonnull(member(state, "sides/0/data"));
        ck_assert_double_lt(number_at(state, "sides/0/shown/t_s"), 1000);
    }
}

TEST(an_error_leaves_the_last_good_picture)
{
    serve(CROSSING "if ttt == 7 then at(2, function() error('late \\255') end) end", "");
    state_at_rest();
    control("{'action': 'set', 'name': 'ttt_ms', 'value': 7}");

    json_t *state = state_at_rest();

    assert_contains(text_at(state, "sides/0/error"), "s.lua:7: late ?");
    ck_assert_double_eq(number_at(state, "sides/0/shown/params/0/value"), 100);
    ck_assert_double_eq(indicator(state, 0, "handovers"), 1);
    control("{'action': 'set', 'name': 'ttt_ms', 'value': -1}");
    assert_contains(text_at(state_at_rest(), "sides/0/error"), "must be from 0 to 5000");
    control("{'action': 'set', 'name': 'ttt_ms', 'value': 4000}");
    state = state_at_rest();
    ck_assert(json_is_null(member(state, "sides/0/error")));
    ck_assert_double_eq(indicator(state, 0, "handovers"), 0);
}

TEST(a_newer_move_ends_a_run_that_never_returns)
{
    serve(CROSSING "if ttt == 7 then at(2, function() while true do end end) end", "");
    control("{'action': 'set', 'name': 'ttt_ms', 'value': 7}");
    usleep(50000);
    ck_assert(json_is_true(member(state_now(), "busy")));
    control("{'action': 'set', 'name': 'ttt_ms', 'value': 8}");
    ck_assert_double_eq(number_at(state_at_rest(), "sides/0/shown/params/0/value"), 8);
}

LONG_TEST(a_script_that_never_returns_is_stopped_in_the_runner_too)
{
    serve(CROSSING "at(2, function() while true do end end)", "");
    assert_contains(text_at(state_at_rest(), "sides/0/error"), "limit of 10 s of CPU time");
}

TEST(a_long_run_drops_old_detail_and_keeps_its_totals)
{
    /* A packet each 0.1 ms for 25 s, of which the last 200,000 are kept, and 5 ms of them on their
     * way. */
    serve("carrier { rate = rate.shannon {} } " CROSSING,
          "end_s=25 traffic.cbr.interval_ms=0.1 traffic.cbr.bytes=20");

    json_t *state = state_at_rest();

    ck_assert_double_eq_tol(number_at(state, "sides/0/shown/kept_from_s"), 5, 0.01);
    ck_assert_double_eq(indicator(state, 0, "handovers"), 1);
}

/* ACKs are rows of `segments` too, so that table is cut while `packets` is still whole. */
TEST(a_long_download_says_from_when_its_segments_are_kept)
{
    serve("carrier { bandwidth_mhz = 100, rate = rate.table { points = { { -10, 2 } } } }"
          "cell { levels = { { 0, -60 } } } ue { traffic = traffic.tcp {} }"
          "simulation { duration_s = 10 }",
          "");
    succeed("hosim run s.lua -o trace.db");
    ck_assert_double_lt(number("SELECT sent FROM flows"), 200000);
    ck_assert_double_gt(number_at(state_at_rest(), "sides/0/shown/kept_from_s"), 0);
}
