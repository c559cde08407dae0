/* Slips in a script are refused, with their line, and never run as something else. */
#include "test/harness.h"

static const char *const slips[][2] = {
    { "cell { 5 }", "cell takes name = value pairs, but 5 has no name" },
    { "cell(5)", "write cell { name = value, ... }" },
    { "policy {}", "write policy.NAME { ... }" },
    { "ue { mobility = 'linaer' }", "linear" },
    { "ue {}:handover(9)", "target is cell 9, which does not exist" },
    { "ue {}:handover('b')", "target must be a cell, not \"b\"" },
    { "ue { start_s = 2, stop_s = 1 }", "ue.stop_s (1) is before its start_s (2)" },
    { "cell { levels = {} }", "cell.levels needs at least one row" },
    { "cell { levels = { { 2, -80 }, { 1, -80 } } }", "row 2 is at 1 s, which is before 2 s" },
    { "cell { levels = { { 0, 101 } } }", "row 1 is above 100 dBm" },
    { "carrier {} carrier {} cell {}", "a cell must name its own" },
    { "measurement { sample_ms = 80, period_ms = 40 }", "cannot be longer than period_ms (40)" },
    { "link_failure { qin_db = -9, qout_db = -8 }", "qin_db (-9) is below qout_db (-8)" },
    { "rate.table { points = { { 1, 1 }, { 0, 2 } } }", "row 2 must have a higher SINR" },
    { "distribution.uniform { min_ms = 2, max_ms = 1 }", "max_ms is less than min_ms" },
    { "param('p', {})", "takes a number, a string, true or false" },
    { "at(0.5, function() include('test.lua') end)", "once the run has started" },
};

TEST_EACH(a_slip_is_refused, HO_COUNT(slips))
{
    const char *message = refusal("cell {} ue {}\n%s", slips[_i][0]);

    assert_contains(message, "test.lua:2: ");
    assert_contains(message, slips[_i][1]);
}

TEST(a_script_reads_back_what_it_gave)
{
    play("\xEF\xBB\xBF"
         "local c = carrier {} local site = cell { carrier = c, x_m = 7 }\n"
         "local u = ue { files_route = true, mobility = 'mobility.fixed' }\n"
         "assert(site.carrier == c and site.x_m == 7 and u.files_route == true)\n"
         "assert(trees { task = 'regression' }.task == 'regression')\n"
         "simulation { duration_s = 1 }");
    ck_assert_str_eq(rows("SELECT status FROM runs"), "complete");
}
