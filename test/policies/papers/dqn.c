#include "test/stories/story.h"

/* Every 4 s one of two cells is 30 dB above the other, and they swap. */
#define SWAPS                                                                               \
    "setting { A = steps(-70, 4, -100, 8, -70, 12, -100), B = steps(-100, 4, -70, 8, "      \
    "-100, 12, -70), duration_s = 16, measurement = { sample_ms = 100, period_ms = 100 }, " \
    "policy = policy.dqn { episodes = 6, first_epsilon = 0.5, epsilon = 0, batch = 32, %s } }"
#define DECISIONS "SELECT t_ms, ue, target, stay_value, lte_value FROM decisions WHERE run = %d"
#define RUN "hosim run swaps.lua -o trace.db --trace full "

static void train(void)
{
    write_file("swaps.lua",
               format("include [[%s/test/stories/setting.lua]] " SWAPS, getenv("SOURCE"), ""));

    struct outcome trained = shell("hosim train swaps.lua -o m.model");

    ck_assert_msg(!trained.status, "%s", trained.err);
}

TEST_EACH(dqn_learns_to_follow_the_better_cell, 3)
{
    story(SWAPS, format("training_seed = %d", 1 + _i));
    ck_assert_str_eq(rows(HANDOVERS), "4000|2; 8000|1; 12000|2");
}

/* Any move is allowed here, so only what it has learned keeps it off the weak cells. */
TEST_EACH(dqn_learns_not_to_leave_the_better_cell, 3)
{
    story(SWAPS, format("training_seed = %d, gain_mbps = -1000, discount = 0.5", 1 + _i));
    ck_assert_str_eq(rows(HANDOVERS), "4000|2; 8000|1; 12000|2");
    ck_assert_double_eq(number("SELECT count(*) FROM decisions WHERE lte_value IS NULL"), 0);
}

TEST(dqn_learns_to_stay_when_a_handover_costs_more_than_it_can_gain)
{
    story(SWAPS, "handover_cost = 10, discount = 0.5");
    ck_assert_double_gt(number("SELECT count(lte_value) FROM decisions"), 0);
    ck_assert_str_eq(rows(HANDOVERS), "");
}

TEST(dqn_may_not_move_for_a_small_gain)
{
    story(SWAPS, "gain_mbps = 1000");
    ck_assert_str_eq(rows("SELECT count(*) > 0, count(lte_value), count(target) FROM decisions"),
                     "1|0|0");
}

TEST(a_network_that_was_never_updated_is_refused)
{
    assert_contains(refused_story("setting { duration_s = 0.05, policy = policy.dqn {} }"),
                    "too few decisions for one batch of 128");
}

TEST(a_saved_network_decides_as_one_just_trained)
{
    train();
    ck_assert_int_eq(shell(RUN "&& " RUN "policy.dqn.model=m.model").status, 0);
    ck_assert_double_eq(number("SELECT count(target) FROM decisions WHERE run = 2"), 3);
    ck_assert_str_eq(rows(DECISIONS, 1), rows(DECISIONS, 2));
}

TEST(the_scaling_spans_the_cells_and_is_stored)
{
    write_file("s.lua", "cell { x_m = 250, y_m = -100 } cell { x_m = 1250, y_m = 300 }\n"
                        "cell { x_m = 600, carrier = carrier { rat = 'nr' } } ue {}\n"
                        "simulation { duration_s = 1, policy = policy.dqn { batch = 2 } }");
    ck_assert_str_eq(shell("hosim train s.lua -o m.model >/dev/null && "
                           "sqlite3 m.model 'SELECT name, offset, scale FROM features'")
                         .out,
                     "x_bin_100m|2.0|10.0\ny_bin_100m|-1.0|10.0\nrat|0.0|1.0\ncell|1.0|2.0\nsinr_"
                     "class|0.0|9.0\n");
}

static const char *const misfits[][2] = {
    { "bin_m=50", "m.model was trained with it at 100" },
    { "units=32", "m.model was trained with it at 64" },
    { "replay=10", "replay (10) must be at least batch (32)" },
};

TEST_EACH(settings_that_do_not_fit_are_refused, HO_COUNT(misfits))
{
    train();

    struct outcome run = shell(RUN "policy.dqn.model=m.model policy.dqn.%s", misfits[_i][0]);

    ck_assert_int_eq(run.status, 2);
    assert_contains(run.err, misfits[_i][1]);
}
