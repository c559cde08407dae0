#include "test/harness.h"

#define WORLD "local c = cell { x_m = 7 } local u = ue {} simulation { duration_s = 3 }\n"

TEST(appointments_run_by_time_then_as_they_were_made)
{
    play(WORLD "local function mark(n) return function() metric('mark', 10 * now() + n) end end\n"
               "at(2, mark(1)) at(1, function() at(2, mark(3)) end) at(2, mark(2)) at(3, mark(4))\n"
               "at(3.001, mark(5))");
    ck_assert_str_eq(rows("SELECT value FROM metrics WHERE name = 'mark'"), "21; 22; 23; 34");
}

TEST(an_include_is_relative_to_its_includer_and_returns_values)
{
    shell("mkdir lib; echo \"return include('b.lua') + 1\" >lib/a.lua; echo 'return 4' >lib/b.lua");
    play(WORLD "metric('sum', include('lib/a.lua'), u)");
    ck_assert_str_eq(rows("SELECT ue, value FROM metrics WHERE name = 'sum'"), "1|5");
}

TEST(an_object_is_the_same_value_wherever_it_appears)
{
    play(WORLD "on('sample', function(s) assert(s.ue == u and s.cell == c and u:serving() == c)\n"
               "  if s.t_ms == 1000 then metric('x', s.cell.x_m + s.cell.id) end end)");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'x'"), 8);
}

TEST(a_further_call_of_a_section_changes_only_what_it_names)
{
    play(WORLD "simulation { seed = 4 }");
    ck_assert_str_eq(rows("SELECT duration_s, seed FROM runs"), "3|4");
}

static const char *const mistakes[][2] = {
    { "at(2, function() at(1, print) end)", "test.lua:2: at(1) is in the past" },
    { "at(1, function() cell {} end)", "test.lua:2: cell cannot be called once" },
    { "at(1, function() param('late', 1) end)", "must first be read before the run starts" },
    { "c.x_m = 1", "cannot be changed" },
    { "c:of()", "did you mean \"o" },
    { "print(c + 1)", "arithmetic on a hosim object value" },
    { "cell { x_m = function() end }", "not a function" },
    { "ue { cell = cell }", "not cell without its { }" },
    { "c.off()", "with a colon" },
    { "u:serving()", "the run has not started" },
    { "pcall(cell, { x = 1 })", "has no parameter \"x\"" },
};

TEST_EACH(a_misused_call_is_refused, HO_COUNT(mistakes))
{
    const char *message = refusal(WORLD "%s", mistakes[_i][0]);

    assert_contains(message, mistakes[_i][1]);
}
