#include "test/harness.h"

#define DECISIONS "SELECT ue, t_ms, stay_probability, target FROM classifications WHERE run = %d"

static const char *const policies[] = { "tree", "clustering", "ohmdlnn", "cnn",
                                        "rnn",  "lstm",       "gru",     "birnn" };

static const char *run(const char *command)
{
    struct outcome outcome = shell("%s", command);

    ck_assert_msg(!outcome.status, "%s: %s", command, outcome.err);
    return outcome.out;
}

/* UEs drive past three cells on two carriers, at the default period of 200 ms. */
static void write_road(const char *policy)
{
    write_file(
        "s.lua",
        format(
            "local a, b = carrier {}, carrier { freq_mhz = 2100 }\n"
            "for i = 0, 2 do cell { carrier = i == 2 and b or a, x_m = 200 * i } end\n"
            "for i = 1, param('users', 10) do\n"
            "  ue { mobility = mobility.linear { x_m = 3 * i, y_m = 40, vx_mps = 20 + i %% 7 } }\n"
            "end\n"
            "simulation { duration_s = 15, policy = policy.%s { episodes = 4, records = 600, %s } "
            "}",
            policy,
            strstr("tree clustering", policy)
                ? ""
                : "units = 8, epochs = 6, batch = 16, dropout = 0.1, optimiser = 'adam'"));
}

static double score(const char *name)
{
    return number("SELECT value FROM metrics WHERE name = '%s'", name);
}

TEST_EACH(a_classifier_learns_and_decides_the_same_after_loading, HO_COUNT(policies))
{
    write_road(policies[_i]);
    run(format("hosim train s.lua -o m --threads 1 && "
               "hosim run s.lua --trace full -o trace.db --threads 2 policy.%s.model=m && "
               "hosim run s.lua --trace full -o trace.db --threads 1",
               policies[_i]));
    ck_assert_double_gt(score("test_accuracy"), score("test_always_stay_accuracy") + 0.1);
    ck_assert_double_ge(number("SELECT min(handovers) FROM summary"), 10);
    ck_assert(!strcmp(rows(DECISIONS, 1), rows(DECISIONS, 2)));
    ck_assert_double_eq(
        number("SELECT count(*) FROM classifications WHERE target IS NOT iif(1 - stay_probability"
               " > 0.7, iif(second_probability > best_probability, coalesce(second, best), best), "
               "NULL)"),
        0);
}

TEST(many_ues_are_classified_at_once_and_the_threshold_may_change)
{
    write_road("gru");
    run("hosim train s.lua -o m && hosim run s.lua --trace full -o trace.db "
        "policy.gru.model=m policy.gru.threshold=1 users=200");
    ck_assert_double_eq(number("SELECT count(target) FROM classifications"), 0);
    ck_assert_double_gt(
        number("SELECT max(n) FROM (SELECT count(*) n FROM classifications GROUP BY run, t_ms)"),
        128);
    ck_assert_double_eq(number("SELECT max(abs(stay_probability + best_probability + "
                               "second_probability - 1)) < 1e-5 FROM classifications"),
                        1);
}

TEST_EACH(exported_records_train_the_same_model, 3)
{
    const char *digest =
        "'SELECT hex(bytes) FROM parts; SELECT * FROM features; SELECT * FROM figures'";

    write_road(policies[_i]);
    run(format("hosim records s.lua >r.csv && hosim train s.lua -o a && "
               "hosim train s.lua -o b policy.%s.records_file=r.csv policy.%s.records=1",
               policies[_i], policies[_i]));
    run(format("sqlite3 a %s >first && sqlite3 b %s | cmp - first", digest, digest));
}

/* Each of 100 users has ten records and one label, which only its own records could tell. */
static void write_strangers(const char *label)
{
    run(format("hosim records s.lua | awk -F, -v OFS=, 'NR == 1 { print } NR == 2 { "
               "for (u = 1; u <= 100; u++) for (n = 0; n < 10; n++) { $1 = u; $2 = %s; "
               "for (i = 3; i <= NF; i += 22) $i = u; print } }' >r.csv",
               label));
}

#define ON_FILE "hosim run s.lua -o trace.db policy.tree.records_file=r.csv policy.tree.folds=5 "

TEST(users_are_split_70_15_15_and_never_scored_on_themselves)
{
    write_road("tree");
    write_strangers("u % 2");
    run(ON_FILE "policy.tree.depth=16 policy.tree.leaf_records=1");
    ck_assert_double_eq(score("training_records"), 700);
    ck_assert_double_eq(score("validation_records"), 150);
    ck_assert_double_eq(score("test_records"), 150);
    ck_assert_double_lt(score("test_accuracy"), 0.6);
    ck_assert_double_gt(score("cross_validation_loss"), log(2));
}

/* One user at a time is given a label that no other has. Those in the test part show in its
 * confusion matrix, and must leave the other losses at zero. */
TEST(cross_validation_never_sees_the_test_part)
{
    write_road("tree");
    run("hosim records s.lua policy.tree.records=4 >one.csv && for odd in $(seq 14); do "
        "awk -F, -v OFS=, 'NR == 1 { print } NR == 2 { for (u = 1; u <= 14; u++) "
        "{ $1 = u; $2 = u == '$odd'; print } }' one.csv >r.csv && " ON_FILE
        "simulation.duration_s=1 || exit; done");
    ck_assert_str_eq(rows("SELECT a.value, b.value > 1e-3, count(*) FROM metrics a JOIN metrics b "
                          "USING (run) WHERE a.name = 'test_always_stay_accuracy' AND "
                          "b.name = 'cross_validation_loss' GROUP BY 1, 2"),
                     "0.5|0|2; 1|1|12");
}

TEST(a_feature_that_never_varied_in_training_is_ignored)
{
    write_road("rnn");
    run("hosim train s.lua -o m && for class in embb mmtc; do hosim run s.lua --trace full "
        "-o trace.db policy.rnn.model=m ue.traffic_class=$class; done");
    ck_assert(!strcmp(rows(DECISIONS, 1), rows(DECISIONS, 2)));
}

TEST(tune_minimises_the_cross_validation_loss)
{
    write_road("clustering");
    ck_assert_str_eq(
        run("hosim tune s.lua policy.clustering.clusters=1,8 policy.clustering.folds=3 "
            "--minimise cross_validation_loss --grid --seeds 1 --arguments"),
        "policy.clustering.clusters=8\n");
}
