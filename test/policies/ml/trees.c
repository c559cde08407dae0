/* Training, the flattened copy and the export, each held against xgboost itself. */
#include "test/policies/ml/examples.h"

#include <xgboost/c_api.h>

#define XGBOOST(call) ck_assert_msg(!(call), "%s", XGBGetLastError())

static DMatrixHandle matrix_of(const struct ho_dataset *data)
{
    float *labels = ho_alloc(data->scope, data->rows.count * sizeof *labels);
    DMatrixHandle matrix = NULL;

    for (int i = 0; i < data->rows.count; i++)
        labels[i] = data->rows.at[i].label;
    XGBOOST(XGDMatrixCreateFromMat(data->features, data->rows.count, WIDTH, NAN, &matrix));
    XGBOOST(XGDMatrixSetFloatInfo(matrix, "label", labels, data->rows.count));
    return matrix;
}

/* On rows that they trained on, some of which lie on thresholds, and on new ones. */
static void assert_agree(const struct ho_forest *forest, BoosterHandle booster,
                         struct ho_scope *scope)
{
    struct ho_dataset data = examples(scope, HO_BINARY, 1, 3000);
    DMatrixHandle matrix = matrix_of(&data);
    const float *ours = ho_forest_predict_all(forest, &data), *theirs = NULL;
    bst_ulong count = 0, wrong = 0;

    XGBOOST(XGBoosterPredict(booster, matrix, 0, 0, 0, &count, &theirs));
    ck_assert_int_eq(count, data.rows.count * forest->trees->outputs);
    for (bst_ulong i = 0; i < count; i++)
        wrong += !(fabsf(ours[i] - theirs[i]) <= 1e-6F);
    ck_assert_uint_eq(wrong, 0);
    XGDMatrixFree(matrix);
    XGBoosterFree(booster);
}

static const struct {
    enum ho_task task;
    int rounds, depth;
    double least_gain;
    const char *parameters; /* the same, and the rest, as xgboost's manual has them */
} cases[] = {
    { HO_BINARY, 100, 5, 0, "objective binary:logistic base_score 0.5" },
    { HO_BINARY, 21, 6, 2, "objective binary:logistic base_score 0.5 gamma 2" },
    { HO_BINARY, 3, 6, 1e9, "objective binary:logistic base_score 0.5 gamma 1e9" },
    { HO_MULTICLASS, 19, 4, 0, "objective multi:softprob base_score 0 num_class 3" },
    { HO_REGRESSION, 30, 6, 0, "objective reg:squarederror" },
    { HO_REGRESSION, 1, HO_MAX_TREE_DEPTH, 0, "objective reg:squarederror" },
};

static struct ho_forest grow(int i, const struct ho_dataset *data)
{
    struct ho_boosting settings = boosting(cases[i].task, cases[i].rounds);

    settings.depth = cases[i].depth;
    settings.least_gain = cases[i].least_gain;
    return ho_boost(&settings, data);
}

TEST_EACH(flattened_trees_predict_as_xgboost_does, HO_COUNT(cases))
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = examples(&scope, cases[_i].task, 1, 1500);
    DMatrixHandle matrix = matrix_of(&data);
    BoosterHandle booster = NULL;
    double sum = 0;

    HO_EACH (row, data.rows)
        sum += row->label;

    char *words = ho_format(&scope, "nthread 1 tree_method hist max_depth %d base_score %.9g %s",
                            cases[_i].depth, (float)(sum / data.rows.count), cases[_i].parameters);

    XGBOOST(XGBoosterCreate(&matrix, 1, &booster));
    while (words) {
        const char *name = strsep(&words, " ");

        XGBOOST(XGBoosterSetParam(booster, name, strsep(&words, " ")));
    }
    for (int round = 0; round < cases[_i].rounds; round++)
        XGBOOST(XGBoosterUpdateOneIter(booster, round, matrix));

    struct ho_forest forest = grow(_i, &data);

    assert_agree(&forest, booster, &scope);
    XGDMatrixFree(matrix);
    ho_scope_close(&scope);
}

TEST_EACH(saved_trees_load_here_and_in_xgboost, HO_COUNT(cases))
{
    struct ho_knowledge k = { 0 };
    struct ho_dataset data = examples(&k.scope, cases[_i].task, 1, 1500);
    struct ho_forest grown = grow(_i, &data);

    ho_forest_save(&grown, &k, "t", names);

    struct ho_forest loaded = ho_forest_load(&k.scope, &k, "t", cases[_i].task, names, WIDTH);
    const char *json = ho_forest_export(&k.scope, &k, "t");

    for (int i = 0; i < 2; i++) {
        BoosterHandle booster = NULL;

        XGBOOST(XGBoosterCreate(NULL, 0, &booster));
        XGBOOST(XGBoosterLoadModelFromBuffer(booster, json, strlen(json)));
        XGBOOST(XGBoosterSetParam(booster, "nthread", "1"));
        assert_agree(i ? &loaded : &grown, booster, &k.scope);
    }
    ho_scope_close(&k.scope);
}

TEST_EACH(the_learning_curve_is_the_weighted_loss_of_held_out_rows, HO_REGRESSION + 1)
{
    struct ho_knowledge k = { 0 };
    struct ho_dataset data = examples(&k.scope, _i, 1, 2000);
    struct ho_boosting settings = boosting(_i, 20);
    double loss = 0, weight = 0;

    HO_EACH (row, data.rows)
        row->weight = 1 + row->group;

    struct ho_split split = ho_dataset_split(&data, HO_BY_ROW, 1, 0.2);
    struct ho_forest forest = ho_boost_part(&settings, &split, &k, "t");
    const float *said = ho_forest_predict_all(&forest, &split.held_out);

    HO_EACH (row, split.held_out.rows) {
        loss += row->weight * (_i == HO_REGRESSION   ? pow(*said - row->label, 2)
                               : _i == HO_MULTICLASS ? -logf(said[(int)row->label])
                                                     : -logf(row->label ? *said : 1 - *said));
        weight += row->weight;
        said += forest.trees->outputs;
    }
    ck_assert_double_eq_tol(figure(&k, "t_held_out_loss"),
                            _i == HO_REGRESSION ? sqrt(loss / weight) : loss / weight, 1e-5);
    ck_assert_double_lt(figure(&k, "t_training_loss"), figure(&k, "t_held_out_loss"));
    ck_assert_int_eq(k.figures.count, 2 * settings.rounds);
    for (int i = 0; i < WIDTH - 1; i++)
        ck_assert_double_gt(k.features.at[i].importance, k.features.at[WIDTH - 1].importance);
    ho_scope_close(&k.scope);
}

TEST(training_follows_its_seed_alone_and_keeps_no_memory)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = examples(&scope, HO_BINARY, 1, 500);
    struct ho_boosting settings = boosting(HO_BINARY, 10);
    float said[3];

    settings.row_share = settings.feature_share = 0.7;
    for (int i = 0; i < 3; i++) {
        settings.seed = i / 2;

        struct ho_forest forest = ho_boost(&settings, &data);

        ho_forest_predict(&forest, data.features, &said[i]);
        ho_forest_free(&scope, &forest);
    }
    ck_assert(said[0] == said[1] && said[0] != said[2]);
    ho_dataset_clear(&data);
    ck_assert_ptr_null(scope.blocks);
}

TEST(an_infinite_feature_is_a_missing_one)
{
    struct ho_scope scope = { 0 };
    struct ho_dataset data = examples(&scope, HO_BINARY, 1, 500);
    const float infinite[] = { -INFINITY, 1, INFINITY, 1 }, missing[] = { NAN, 1, NAN, 1 };
    float said[2];

    ho_dataset_add(&data, infinite, 1, 0);

    struct ho_forest forest = grow(0, &data);

    ho_forest_predict(&forest, infinite, &said[0]);
    ho_forest_predict(&forest, missing, &said[1]);
    ck_assert_float_eq(said[0], said[1]);
    ho_scope_close(&scope);
}

static const struct {
    int rows, depth;
    float label;
    double row_share;
    const char *message;
} slips[] = {
    { 0, 3, 0, 1, "no rows" },     { 9, 17, 0, 1, "1 to 16 levels, not 17" },
    { 9, 3, 2, 1, "the label 2" }, { 9, 3, NAN, 1, "the label nan" },
    { 9, 3, 0, 2, "subsample" }, /* from xgboost */
};

struct slip {
    struct ho_boosting settings;
    struct ho_dataset data;
};

static void train_on(void *argument)
{
    struct slip *slip = argument;

    ho_boost(&slip->settings, &slip->data);
}

TEST_EACH(errors_are_raised_in_one_line_and_leave_nothing, HO_COUNT(slips))
{
    struct ho_scope scope = { 0 };
    struct slip slip = { boosting(HO_BINARY, 2), examples(&scope, HO_BINARY, 1, slips[_i].rows) };

    slip.settings.depth = slips[_i].depth;
    slip.settings.row_share = slips[_i].row_share;
    HO_EACH (row, slip.data.rows)
        row->label = slips[_i].label;
    ck_assert(!ho_try(&scope, train_on, &slip));
    assert_contains(scope.error.message, slips[_i].message);
    ck_assert_ptr_null(strchr(scope.error.message, '\n'));
    ho_dataset_clear(&slip.data);
    ck_assert_ptr_null(scope.blocks);
}

static void use_trees(void *argument)
{
    struct ho_knowledge *k = argument;
    struct ho_dataset data = examples(&k->scope, HO_BINARY, 2, 20);
    struct ho_forest forest = ho_forest_read(&k->scope, k, "t");

    ho_forest_predict_all(&forest, &data);
    ho_forest_export(&k->scope, k, "t");
}

static void hold_trees(struct ho_knowledge *k, const void *bytes, size_t size)
{
    *k = (struct ho_knowledge){ .source = "m" };
    ho_know_part(k, "t", "trees/1", bytes, size);
    for (int i = 0; i < WIDTH; i++)
        ho_know_feature(k, (struct ho_feature){ "t", names[i], 0, 1, 0 });
}

TEST_EACH(damaged_trees_are_refused_or_harmless, HO_REGRESSION + 1)
{
    enum { TRIES = 1000 };
    struct ho_knowledge sound = { 0 }, k;
    struct ho_dataset data = examples(&sound.scope, _i, 1, 40);
    struct ho_boosting settings = boosting(_i, 3);
    struct ho_forest forest = ho_boost(&settings, &data);
    struct ho_rng rng = ho_rng(_i, "damage", 0, 0);
    int refused = 0;

    ho_forest_save(&forest, &sound, "t", names);
    for (int try = 0; try < TRIES; try++) {
        size_t size = try % 10 ? sound.parts.at->size : ho_random_bits(&rng) % sound.parts.at->size;

        hold_trees(&k, sound.parts.at->bytes, size);
        for (int hits = 1 + try % 3; size && hits > 0; hits--) {
            unsigned char *byte = (unsigned char *)k.parts.at->bytes + ho_random_bits(&rng) % size;

            *byte = try % 2 ? *byte ^ 1U << ho_random_bits(&rng) % 8 : 0xFF;
        }
        if (!ho_try(&k.scope, use_trees, &k)) {
            assert_contains(k.scope.error.message, "m: the model is damaged: its t ");
            refused++;
        }
        ho_scope_close(&k.scope);
    }
    ck_assert(refused > TRIES / 10 && refused < TRIES);
    ho_scope_close(&sound.scope);
}

/* A full tree whose leaves hold their numbers, and whose splits all ask whether a < 0. */
TEST_EACH(the_deepest_tree_is_walked_to_its_ends_and_a_deeper_one_refused, 2)
{
    int leaves = 1 << (HO_MAX_TREE_DEPTH + _i), count = 2 * leaves - 1;
    struct ho_scope scope = { 0 };
    struct ho_trees *trees = ho_alloc(&scope, sizeof *trees + count * sizeof *trees->nodes);
    struct ho_forest forest;

    *trees = (struct ho_trees){ HO_REGRESSION, 1, 1, 1, count, 0 };
    for (int leaf = 1; leaf <= leaves; leaf++)
        trees->nodes[leaves - 2 + leaf] = (struct ho_tree_node){ leaf, .feature = -1 };
    ck_assert_pstr_eq(ho_forest_make(&scope, &forest, trees),
                      _i ? "has a tree that is too deep" : NULL);
    for (int a = -1; !_i && a <= 0; a++) {
        float said = 0;

        ho_forest_predict(&forest, &(float){ a }, &said);
        ck_assert_float_eq(said, a < 0 ? 1 : leaves);
    }
    ho_scope_close(&scope);
}
