#include "core/lua/script.h"
#include "test/harness.h"

#define WORLD "cell {} ue {} simulation { duration_s = 1 }\n"

TEST(a_script_has_no_way_to_the_machine)
{
    play(WORLD "metric('found', #{ io or os or package or debug or require or load or loadfile or "
               "dofile or nil })");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'found'"), 0);
}

TEST(runaway_memory_is_stopped)
{
    const char *message = refusal(WORLD "local s = ('x'):rep(1 << 30)");

    assert_contains(message, "limit of 1024 MB");
}

TEST(a_loop_in_the_script_ends_on_a_signal)
{
    struct ho_error error = { 0 };
    atomic_int stop = 1;
    struct ho_run_options options = {
        .path = "test.lua",
        .text = "while true do pcall(function() while true do end end) end",
        .stop = &stop,
    };

    ck_assert_ptr_null(ho_run_open(&options, &error));
    ck_assert_str_eq(error.message, "test.lua:1: interrupted");
}

/* Spares the test the seconds that it takes to get there. */
static void skip_to_the_limit(void *run, const void *record)
{
    ((struct ho_run *)run)->sim.script->spent_us = 9990000;
}

TEST(an_endless_callback_is_stopped)
{
    struct ho_error error = { 0 };
    struct ho_run_options options = {
        .path = "test.lua",
        .text = WORLD "at(1, function() print() while true do end end)",
    };
    struct ho_run *run = ho_run_open(&options, &error);

    ck_assert(run && ho_run_listen(run, &ho_output_topic, skip_to_the_limit, run));
    ck_assert(!ho_run_until(run, HO_NEVER));
    ck_assert_str_eq(
        ho_run_error(run)->message,
        "test.lua:2: the script ran for its limit of 10 s of CPU time without returning");
    ho_run_close(run);
}

TEST(keys_come_in_order)
{
    play(WORLD "local t, order = { b = 2, a = 1, [10] = 4, [7] = 3, c = 5 }, 0\n"
               "for _, v in pairs(t) do order = 10 * order + v end\n"
               "for _, v in next, t do order = 10 * order + v end metric('order', order)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'order'"), 3412534125);
}

/* Keys that rise and fall make Lua's own sort draw a pivot at random. */
TEST(sorting_leaves_ties_in_order)
{
    play(WORLD "local t = {} for i = 1, 5000 do t[i] = { key = math.min(i, 5001 - i), i = i } end\n"
               "table.sort(t, function(a, b) return a.key < b.key end)\n"
               "for k = 1, 2500 do assert(t[2 * k - 1].i == k and t[2 * k].i == 5001 - k) end");
}

TEST(no_script_runs_after_its_error)
{
    const char *message =
        refusal(WORLD "local last <close> = setmetatable({}, { __close = function() ue { z = 1 } "
                      "end })\ncell { colour = 1 }");

    assert_contains(message, "test.lua:3: cell has no parameter \"colour\"");
}

TEST(random_numbers_follow_the_seed_wherever_it_is_named)
{
    const char *draw = "metric('draw', math.random())";

    play(WORLD "simulation { seed = 5 } %s", draw);
    play("%s " WORLD "simulation { seed = 5 }", draw);
    play("%s " WORLD "simulation { seed = 6 }", draw);
    ck_assert_str_eq(rows("SELECT group_concat(run) FROM metrics WHERE name = 'draw'"
                          " GROUP BY value ORDER BY min(run)"),
                     "1,2; 3");
}

TEST(random_integers_cover_their_range_evenly)
{
    play(WORLD
         "local n = {} for _ = 1, 6000 do local k = math.random(-1, 4) n[k] = (n[k] or 0) + 1 "
         "end for _, count in pairs(n) do metric('count', count) end");
    /* Within four standard deviations of the binomial. */
    ck_assert_str_eq(rows("SELECT count(*), sum(abs(value - 1000) < 116) FROM metrics"
                          " WHERE name = 'count'"),
                     "6|6");
}

static void skip_to_the_memory_limit(void *run, const void *record)
{
    ((struct ho_run *)run)->sim.script->bytes += (size_t)1020 << 20;
}

static const char *const hoarders[] = {
    "local s = 'x' while true do pcall(function() s = s .. s end) end",
    "local t = {} while true do t[#t + 1] = {} end",
    "while true do at(1, print) end",
};

TEST_EACH(memory_past_the_limit_is_refused_at_its_line, HO_COUNT(hoarders))
{
    struct ho_error error = { 0 };
    struct ho_run_options options = {
        .path = "test.lua",
        .text = format(WORLD "at(1, function() print() %s end)", hoarders[_i]),
    };
    struct ho_run *run = ho_run_open(&options, &error);

    ck_assert(run && ho_run_listen(run, &ho_output_topic, skip_to_the_memory_limit, run));
    ck_assert(!ho_run_until(run, HO_NEVER));
    ck_assert_str_eq(ho_run_error(run)->message,
                     "test.lua:2: the script needs more than its limit of 1024 MB");
    ho_run_close(run);
}

TEST(a_pattern_may_backtrack_as_far_as_in_lua)
{
    play(WORLD "assert(not (('a'):rep(24)):find(('a*'):rep(7) .. 'b')) metric('done', 1)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'done'"), 1);
}

TEST(pairs_follows_a_large_table_as_its_keys_change)
{
    play(WORLD
         "local t, there, rounds = {}, {}, 0\n"
         "for _ = 1, 500 do\n"
         "  local i = math.random(10, 69) there[i] = not there[i] t['k' .. i] = there[i] or nil\n"
         "  local step = pairs(t)\n"
         "  for k = 10, 69 do assert(not there[k] or step() == 'k' .. k) end\n"
         "  assert(step() == nil) rounds = rounds + 1\n"
         "end metric('rounds', rounds)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'rounds'"), 500);
}

TEST(pairs_gives_the_least_key_of_a_table_that_shrinks_and_grows)
{
    play(WORLD "local t, n = { [true] = 1 }, 0 for i = 1, 100 do t[i / 2] = i end\n"
               "for i = 1, 100 do\n"
               "  t[-i] = 0 assert(pairs(t)() == -i) t[-i] = nil\n"
               "  assert(pairs(t)() == i / 2) t[i / 2] = nil\n"
               "  assert(pairs(t)() == (i == 100 or (i + 1) / 2)) n = n + 1\n"
               "end metric('n', n)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'n'"), 100);
}

/* Garbage is freed in between, so that later keys come to lie at lower addresses. */
TEST(keys_that_are_tables_or_functions_come_in_the_order_of_their_making)
{
    play(WORLD "local t, n = {}, 0\n"
               "for i = 1, 2000 do t[i %% 2 == 0 and {} or function() return i end] = i\n"
               "  for _ = 1, 20 do local _ = {} end end\n"
               "for _, i in pairs(t) do n = n + 1 assert(i == n) end\n"
               "for _, i in next, t do n = n + 1 assert(i == n - 2000) end metric('n', n)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'n'"), 4000);
}

/* Lua's manual, 6.1: a traversal may clear fields, and visits each of the others once. */
TEST(next_visits_every_key_once_whatever_came_before)
{
    play(WORLD
         "local t, rounds = {}, 0\n"
         "local function key() local k = math.random(30) return k > 15 and 'k' .. k or k end\n"
         "local function walk(depth)\n"
         "  local seen = {}\n"
         "  for k, v in next, t do\n"
         "    assert(not seen[k] and t[k] == v) seen[k] = true\n"
         "    if math.random(4) == 1 then t[k] = nil end\n"
         "    if math.random(9) == 1 then t[key()] = nil end\n"
         "    if math.random(2) == 1 then assert(next(t) == pairs(t)() or t[next(t)]) end\n"
         "    if depth < 2 and math.random(6) == 1 then walk(depth + 1) end\n"
         "  end\n"
         "  for k in pairs(t) do assert(seen[k]) end\n"
         "end\n"
         "for _ = 1, 1000 do\n"
         "  for _ = 1, math.random(12) do t[key()] = 1 local _ = math.random(3) == 1 and next(t) "
         "end\n"
         "  walk(1) rounds = rounds + 1\n"
         "end\n"
         "assert(not pcall(next, { 1 }, 'x')) metric('rounds', rounds)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'rounds'"), 1000);
}
