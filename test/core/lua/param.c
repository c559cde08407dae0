#include "test/harness.h"

#define SCRIPT                                                                                   \
    "cell {} simulation { duration_s = 0 }\n"                                                    \
    "print(param('x', 1.1, { min = 1, max = 2, step = 0.1, help = 'Some' }),\n"                  \
    "  param('kind', 'a', { choices = { 'a', 'b' } }), param('low', 0, { min = 0, whole = true " \
    "}),\n"                                                                                      \
    "  param('n', nil, { choices = { 40, 80 } }))"

static const struct {
    const char *arguments, *said;
    int status;
} uses[] = {
    { "n=40", "1.1\ta\t0\t40\n", 0 },
    { "n=80 x=1.7 kind=b low=1e3", "1.7\tb\t1000.0\t80\n", 0 },
    { "n=40 x=2", "2\ta", 0 },
    { "n=40 x=2.1", "x=2.1: x must be from 1 to 2 (see s.lua:2)", 2 },
    { "n=40 x=1.25", "1.25\ta", 0 },
    { "n=40 low=2.5", "low must be a whole number", 2 },
    { "n=40 low=-1", "low must be at least 0", 2 },
    { "n=40 kind=c", "kind must be one of a, b", 2 },
    { "n=60", "n must be one of 40, 80", 2 },
    { "n=many", "n must be a number", 2 },
};

TEST_EACH(the_command_line_keeps_to_a_params_options, HO_COUNT(uses))
{
    write_file("s.lua", SCRIPT);

    struct outcome outcome = shell("hosim run s.lua %s 2>&1", uses[_i].arguments);

    ck_assert_int_eq(outcome.status, uses[_i].status);
    assert_contains(outcome.out, uses[_i].said);
}

static const char *const mistakes[][2] = {
    { "1, 5", "test.lua:1: param(\"p\"): the third argument must be a table" },
    { "1, { mni = 0 }", "has no option \"mni\"" },
    { "1, { 0, 5 }", "it takes min, max, step, whole, choices and help" },
    { "1, { min = 'low' }", "min must be a number" },
    { "'a', { max = 1 }", "max must be left out" },
    { "1, { min = 2, max = 1 }", "min must be less than max" },
    { "1, { step = 0 }", "step must be more than 0" },
    { "9, { max = 5 }", "the default must be at most 5" },
    { "1, { choices = {} }", "choices must be a list" },
    { "1, { choices = { 1, 'b' } }", "choices must be a list" },
    { "1, { choices = { 1 }, min = 0 }", "without min, max, step and whole" },
    { "1, { whole = 1 }", "whole must be true or false" },
    { "'a', { whole = true }", "whole must be left out" },
    { "1.5, { whole = true }", "the default must be a whole number" },
    { "1, { whole = true, step = 0.5 }", "step must be a whole number" },
    { "1, { whole = true, min = -0.5 }", "min must be a whole number" },
    { "1, { help = 1 }", "help must be a string" },
};

TEST_EACH(wrong_options_are_refused, HO_COUNT(mistakes))
{
    const char *message = refusal("param('p', %s)", mistakes[_i][0]);

    assert_contains(message, mistakes[_i][1]);
}
