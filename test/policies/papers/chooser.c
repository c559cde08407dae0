#include "policies/papers/dense/chooser.h"

#include "test/policies/reports.h"

#include <stdlib.h>

struct lesson {
    struct desk desk;
    struct ho_chooser chooser;
    struct ho_q_decision_record last;
    int step;
};

static void note(void *context, const void *record)
{
    ((struct lesson *)context)->last = *(const struct ho_q_decision_record *)record;
}

/* Without exploration, and at a rate of a half. */
static void begin(struct lesson *l, int decisions)
{
    *l = (struct lesson){ open_desk("rl {}"), .chooser.explorer.training = true };
    ho_run_listen(l->desk.run, &ho_q_decision_topic, note, l);
    ho_chooser_start(&l->chooser, l->desk.host,
                     (struct ho_chooser_settings){ .decisions = decisions,
                                                   .learning_rate = 0.5,
                                                   .discount = 0.9,
                                                   .reward_bps_hz = 4,
                                                   .handover_cost = 0.2,
                                                   .failure_cost = 2 });
}

/* An SINR of 2^n - 1 gives n bit/s/Hz. */
static int tell(struct lesson *l, float margin_db, int bps_hz, int advice)
{
    struct ho_report report =
        report_at(l->step++, margin_db, 10 * log10f((float)(1 << bps_hz) - 1), 0);

    return ho_chooser_hear(&l->chooser, l->desk.host, &report)
               ? ho_chooser_decide(&l->chooser, l->desk.host, &report, advice)
               : -1;
}

#define assert_value(value, expected) ck_assert_double_eq_tol(value, expected, 1e-4)

TEST(values_follow_the_rewards_until_the_last_decision_of_training)
{
    struct lesson l;

    begin(&l, 3);
    ck_assert_int_eq(tell(&l, 1, 1, HO_NO_ADVICE), HO_STAY);
    ck_assert(l.last.stay_value == 0 && l.last.best_value == 0 && isnan(l.last.second_value));

    /* A report on which it is not consulted counts in the mean: (3 + 1) / 2 / 4. */
    ck_assert_int_eq(tell(&l, -10, 3, HO_NO_ADVICE), -1);
    tell(&l, 2, 1, HO_NO_ADVICE);
    assert_value(l.last.stay_value, 0.25);

    /* Half of the way to 0.25 - 2 + 0.9 * 0.25. */
    ho_chooser_failure(NULL, l.desk.host, &(struct ho_failure_record){ .ue = 1 });
    ck_assert_int_eq(tell(&l, 1, 1, HO_NO_ADVICE), 2);
    assert_value(l.last.stay_value, -0.6375);

    /* Half of the way to 0.25 - 0.2, and no further. */
    for (int i = 0; i < 2; i++) {
        tell(&l, 1, 1, HO_NO_ADVICE);
        assert_value(l.last.best_value, 0.025);
    }
    tell(&l, 3, 1, HO_NO_ADVICE);
    assert_value(l.last.best_value, 0);
    ho_run_close(l.desk.run);
}

TEST(the_advised_choice_starts_at_1_in_a_state_of_its_own)
{
    struct lesson l;

    begin(&l, 10);
    ck_assert_int_eq(tell(&l, 1, 1, HO_BEST), 2);
    ck_assert(l.last.stay_value == 0 && l.last.best_value == 1 && l.last.advised == 2);
    ck_assert_int_eq(tell(&l, 1, 1, HO_SERVING), HO_STAY);
    ck_assert(l.last.stay_value == 1 && l.last.best_value == 0 && l.last.advised == 1);
    tell(&l, 1, 1, HO_BEST);
    assert_value(l.last.best_value, (1 + 0.25 - 0.2 + 0.9) / 2);
    ho_run_close(l.desk.run);
}

TEST(epsilon_falls_evenly_over_the_decisions)
{
    struct lesson l;

    begin(&l, 4);
    l.chooser.settings.first_epsilon = 0.5;
    l.chooser.settings.last_epsilon = 0.1;
    for (int i = 0; i <= 6; i++) {
        tell(&l, 1, 1, HO_NO_ADVICE);
        if (i)
            assert_value(l.chooser.explorer.epsilon, fmax(0.5 - 0.1 * i, 0.1));
    }
    ho_run_close(l.desk.run);
}

#define DECISIONS                                                                              \
    "SELECT ue, t_ms, target, advised, stay_value, best_value, second_value FROM q_decisions " \
    "WHERE run = %d"

static void write_walk(const char *cells)
{
    write_file(
        "walk.lua",
        format(
            "local c = carrier { shadowing = shadowing.map { sigma_db = 6 } }\n"
            "for i = 1, %s do cell { carrier = c, x_m = 300 * i - 300 } end\n"
            "for i = 1, 10 do ue { mobility = mobility.linear { y_m = 15 * i, vx_mps = 30 } } end\n"
            "measurement { period_ms = 100, sample_ms = 100 }\n"
            "simulation { duration_s = 30, policies = { policy.rl { decisions = 20000 },\n"
            "  policy.qml { decisions = 20000, episodes = 2 } } }",
            cells));
}

TEST_EACH(a_saved_model_decides_the_same_and_follows_the_signal, 2)
{
    const char *name = _i ? "qml" : "rl",
               *run = format("hosim run walk.lua --policy %s --trace full -o trace.db", name);

    write_walk("4");

    struct outcome done =
        shell("hosim train walk.lua --policy %s -o m && %s policy.%s.model=m && %s", name, run,
              name, run);

    ck_assert_msg(!done.status, "%s", done.err);
    ck_assert(!strcmp(rows(DECISIONS, 1), rows(DECISIONS, 2)));
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'decisions'"), 20000);
    ck_assert_double_eq(number("SELECT max(explored) FROM q_decisions"), 0);
    ck_assert_double_eq(number("SELECT avg(advised IS NOT NULL) FROM q_decisions"), _i);

    /* Ten UEs pass three borders each. */
    ck_assert_double_ge(number("SELECT handovers FROM summary"), 25);
    ck_assert_double_lt(number("SELECT avg(target IS NOT NULL) FROM q_decisions"), 0.2);
}

TEST_EACH(a_scenario_without_choices_is_refused, 2)
{
    write_walk("1");

    struct outcome done = shell("hosim train walk.lua --policy %s -o m policy.%s.q_episodes=2",
                                _i ? "qml" : "rl", _i ? "qml" : "rl");

    ck_assert_int_eq(done.status, 2);
    assert_contains(done.err, "neighbour");
}

/* The signal goes for two seconds, and the link fails once. That dwarfs the other rewards. */
TEST(a_link_failure_reaches_the_reward)
{
    write_file(
        "hole.lua",
        format("include [[%s/test/stories/setting.lua]]\n"
               "setting { A = steps(-80, 1, -170, 3, -80), B = steps(-84, 1, -180, 3, -84),\n"
               "  C = steps(-200), policy = policy.rl { q_episodes = 1, learning_rate = 0,\n"
               "    first_epsilon = 0, last_epsilon = 0, failure_cost = 1e6 } }",
               getenv("SOURCE")));

    struct outcome done =
        shell("hosim train hole.lua -o m >/dev/null && sqlite3 m \"SELECT round(a.value * "
              "b.value / 1e6, 2) FROM figures a, figures b WHERE a.name = "
              "'reward' AND b.name = 'decisions'\"");

    ck_assert_msg(!strcmp(done.out, "-1.0\n"), "%s%s", done.out, done.err);
}
