#include "test/harness.h"

static double metric(const char *name)
{
    return number("SELECT value FROM metrics WHERE name = '%s'", name);
}

/* From a probability of a half, a leaf of n like rows moves the log-odds by (n/2) / (n/4 + l2). */
TEST(one_round_gives_the_newton_step_and_splits_midway)
{
    play("cell {} local t = trees { rounds = 1, rate = 1, exact = true }\n"
         "local rows, labels = {}, {}\n"
         "for i = 1, 24 do rows[i], labels[i] = { true, i }, i > 12 end\n"
         "t:fit(rows, labels)\n"
         "metric('low', t:predict { 1, 12.4 }) metric('high', t:predict { 1, 12.6 })\n"
         "metric('auc', t:auc({ {1, 1}, {1, 2}, {1, 20}, {1, 21} }, { 0, 1, 1, 1 }))\n"
         "assert(t:auc({ {1, 1} }, { true }) == nil and t:auc({}, {}) == nil)");
    ck_assert_double_eq_tol(metric("high"), 1 / (1 + exp(-1.5)), 1e-6);
    ck_assert_double_eq_tol(metric("low"), 1 / (1 + exp(1.5)), 1e-6);
    ck_assert_double_eq_tol(metric("auc"), 2.5 / 3, 1e-9);
}

TEST(they_learn_numbers_and_classes_and_forget_when_fitted_again)
{
    play("cell {} local rows = { {1}, {2}, {3} }\n"
         "local r = trees { task = 'regression', l2 = 0 }\n"
         "r:fit({ {1, 1} }, { 99 }) r:fit(rows, { 10, -5, 7 }) metric('number', r:predict { 2 })\n"
         "local m = trees { task = 'multiclass', classes = 3, least_leaf_weight = 0 }\n"
         "m:fit(rows, { 2, 0, 1 }) local a, b, c = m:predict { 1 }\n"
         "metric('class', c) metric('sum', a + b + c)");
    ck_assert_double_eq_tol(metric("number"), -5, 0.01);
    ck_assert_double_gt(metric("class"), 0.9);
    ck_assert_double_eq_tol(metric("sum"), 1, 1e-6);
}

TEST(a_policy_decides_with_them)
{
    play("local b = ({ cell {}, cell { x_m = 1000 } })[2]\n"
         "ue { mobility = mobility.linear { x_m = 400, vx_mps = 10 } }\n"
         "local t = trees { exact = true, least_leaf_weight = 0 }\n"
         "at(1, function() t:fit({ {500}, {601} }, { false, true }) end)\n"
         "simulation { duration_s = 20, policy = policy.lua { decide = function(r)\n"
         "  return r.t_ms > 1000 and t:predict { r.x_m } > 0.5 and b end } }");
    ck_assert_str_eq(rows("SELECT CAST(report_ms AS INTEGER) FROM handovers"), "15200");
}

static const char *const mistakes[][2] = {
    { "t:predict { 1 }", "test.lua:2: these trees know nothing yet" },
    { "t.fit({ {1} }, { 1 })", "with a colon" },
    { "t:fit({}, {})", "test.lua:2: there are no rows" },
    { "t:fit({ {1} }, {})", "1 rows but 0 labels" },
    { "t:fit({ 1 }, { 1 })", "row 1 must be a list of 1 to 1024 features, not 1" },
    { "t:fit({ {1}, {1, 2} }, { 1, 0 })", "row 2 has 2 features" },
    { "t:fit({ {'a'} }, { 1 })", "feature 1 of row 1 must be a number, true or false, not \"a\"" },
    { "t:fit({ {1} }, { 2 })", "test.lua:2: label 1 is 2, but the classes are 0 to 1" },
    { "t:fit({ {1} }, { 0 / 0 })", "label 1 is not finite" },
    { "t:fit({ {1} }, { 1 }) t:predict { 1, 2 }", "the row has 2 features" },
    { "t:fit({ {1}, {2, speed = 3} }, { 1, 0 })", "row 2 has the key \"speed\"" },
    { "t:fit({ {[0] = 5, 1} }, { 1 })", "row 1 has the key 0" },
    { "t:fit({ {1} }, { 1 }) t:predict { 1, [3] = 2 }", "the row has the key 3" },
    { "t:fit({ {1} }, { 'yes' })", "the label of row 1 must be a number" },
    { "trees { classes = 3 }", "needs task = \"multiclass\"" },
};

TEST_EACH(a_mistake_is_refused_with_its_line, HO_COUNT(mistakes))
{
    assert_contains(refusal("cell {} local t = trees { rounds = 1 }\n%s", mistakes[_i][0]),
                    mistakes[_i][1]);
}
