/* Training, and the files that keep its result. The Q-learner stands for all learned policies. */
#include "test/harness.h"

#define TRAIN "hosim train walk.lua --policy qlearning "
#define RUN "hosim run walk.lua --policy qlearning -o trace.db "
#define CHOICES "SELECT ue, report_ms, target FROM handovers WHERE run = %d ORDER BY ue, report_ms"

static void write_scenario(const char *simulation)
{
    write_file(
        "walk.lua",
        format(
            "local c = carrier { shadowing = shadowing.map { sigma_db = 6 } }\n"
            "for i = 0, 3 do cell { carrier = c, x_m = 300 * i } end\n"
            "for i = 1, 3 do ue { mobility = mobility.linear { y_m = 30 * i, vx_mps = 30 } } end\n"
            "simulation { duration_s = 30, policies = { policy.qlearning { episodes = 3 } }, %s }",
            simulation));
}

static void assert_refused(const char *command, const char *message)
{
    struct outcome outcome = shell("%s", command);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, message);
}

static const char *fact(const char *name)
{
    return shell("sqlite3 q.model \"SELECT value FROM provenance WHERE name = '%s'\"", name).out;
}

TEST(a_saved_model_decides_as_one_just_trained)
{
    write_scenario("");
    assert_contains(shell(RUN).err, "first trains on seeds of its own");
    succeed(TRAIN "-o q.model");
    ck_assert_str_eq(shell(RUN "policy.qlearning.model=q.model").err, "");
    ck_assert_double_gt(number("SELECT handovers FROM summary WHERE run = 2"), 3);
    ck_assert_str_eq(rows(CHOICES, 1), rows(CHOICES, 2));
}

TEST(a_model_brings_its_settings)
{
    const char *settings = "policy.qlearning.reward=rate policy.qlearning.bin_m=50 "
                           "policy.qlearning.discount=0.3333333333333333";

    write_scenario("");
    succeed(format(RUN "%s && " TRAIN "%s -o q.model && " RUN "policy.qlearning.model=q.model",
                   settings, settings));
    ck_assert_str_eq(rows(CHOICES, 1), rows(CHOICES, 2));
    ck_assert_str_eq(rows("SELECT value FROM parameters WHERE name = 'policy.qlearning.reward'"),
                     "rate; rate");
    succeed(format(RUN "policy.qlearning.model=q.model policy.qlearning.epsilon=0 %s", settings));
    assert_refused(RUN "policy.qlearning.model=q.model policy.qlearning.episodes=50",
                   "q.model was trained with it at 3");
    assert_refused(TRAIN "policy.qlearning.model=q.model -o new.model", "must be unset");
}

TEST(a_sweep_decides_as_single_runs_do)
{
    write_scenario("");
    succeed("hosim sweep walk.lua --policy a3,qlearning policy.qlearning.discount=0.5,0.95 --seeds "
            "3 -o trace.db");
    succeed("hosim run walk.lua --policy qlearning --seed 3 -o one.db");
    ck_assert_str_eq(
        shell("hosim query one.db 'SELECT handovers, mean_rate_mbps FROM summary' --csv").out,
        shell("hosim query trace.db \"SELECT handovers, mean_rate_mbps FROM summary WHERE seed = 3 "
              "AND overrides LIKE '%%0.95'\" --csv")
            .out);
}

TEST(training_has_seeds_of_its_own_and_keeps_a_pinned_map)
{
    write_scenario("seed = 5, map_seed = 7");
    succeed(TRAIN "-o q.model && " TRAIN
                  "simulation.seed=9 -o same.model && cmp q.model same.model");
    ck_assert_str_eq(fact("seeds"), "2000000000 to 2000000002\n");
    ck_assert_str_eq(fact("map_seed"), "7\n");
    assert_contains(shell(RUN "policy.qlearning.model=q.model simulation.map_seed=8").err,
                    "trained at map_seed 7");
    assert_refused(RUN "--seed 2000000001", "kept for training");
}

TEST(each_seed_can_have_a_model_of_its_own)
{
    write_scenario("");
    succeed("hosim sweep walk.lua --policy qlearning policy.qlearning.train_each_seed=true --seeds "
            "2 -o trace.db");
    succeed(RUN "--seed 2 policy.qlearning.training_seed=3");
    ck_assert_double_eq(number("SELECT count(DISTINCT value) FROM metrics WHERE name = 'q_pairs'"),
                        2);
    ck_assert_str_eq(rows(CHOICES, (int)number("SELECT min(run) FROM runs WHERE seed = 2")),
                     rows(CHOICES, 3));
}

TEST(a_model_that_changes_makes_a_new_run)
{
    write_scenario("");
    succeed(TRAIN "-o q.model && " RUN "policy.qlearning.model=q.model && rm q.model");
    succeed(TRAIN "policy.qlearning.training_seed=2 -o q.model && " RUN
                  "policy.qlearning.model=q.model");
    ck_assert_double_eq(number("SELECT count(*) FROM runs"), 2);
}

TEST(train_refuses_what_it_cannot_do_and_overwrites_nothing)
{
    write_scenario("");
    write_file("notes.txt", "mine");
    assert_refused(TRAIN "-o notes.txt", "notes.txt exists already");
    ck_assert_str_eq(shell("cat notes.txt").out, "mine");
    assert_refused(TRAIN "-o nowhere/q.model", "nowhere/q.model: No such file");
    assert_refused(TRAIN, "-o");
    assert_refused(TRAIN "policy.qlearning.episods=2 -o q.model", "did you mean");
    assert_refused("hosim train walk.lua -o q.model", "policy.a3 learns nothing");
    ck_assert_int_ne(shell("test -e q.model").status, 0);
}

static const struct {
    const char *damage, *message;
} faults[] = {
    { "echo text >q.model", "q.model: not a model" },
    { "truncate -s 6000 q.model", "q.model: the model is damaged" },
    { "sqlite3 q.model 'UPDATE parts SET bytes = substr(bytes, 2)'", "damaged" },
    { "sqlite3 q.model 'DROP TABLE features'", "damaged" },
    { "sqlite3 q.model 'PRAGMA user_version = 2'", "newer hosim" },
    { "rm q.model", "q.model: No such file" },
    { "sqlite3 q.model 'UPDATE figures SET value = 1'", "checksum" },
    { "sqlite3 q.model 'DROP TABLE provenance'", "no such table: provenance" },
};

TEST_EACH(a_damaged_model_is_refused, HO_COUNT(faults))
{
    write_scenario("");
    succeed(TRAIN "-o q.model");
    succeed(faults[_i].damage);
    assert_refused(RUN "policy.qlearning.model=q.model", faults[_i].message);

    struct outcome sweep =
        shell("hosim sweep walk.lua --policy qlearning policy.qlearning.model=q.model --seeds 3");

    ck_assert_int_ne(sweep.status, 0);
    assert_contains(sweep.err, faults[_i].message);
}

TEST(reported_positions_have_the_error_asked_for)
{
    play("cell {} ue { mobility = mobility.fixed { x_m = 100, y_m = 50 } }\n"
         "measurement { position_error_m = 20 }\n"
         "local n, sum, squares = 0, 0, 0\n"
         "at(800, function() metric('mean', sum / n) metric('sigma', math.sqrt(squares / n)) end)\n"
         "simulation { duration_s = 800, policy = policy.lua { triggers = { { event = 'periodic' } "
         "},\n"
         "  decide = function(r) n, sum, squares = n + 1, sum + r.x_m, squares + (r.y_m - 50) ^ 2 "
         "end } }");
    /* 4,000 reports: the standard errors are 0.32 and 0.22 m. */
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'mean'"), 100, 1.3);
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'sigma'"), 20, 0.9);
}
