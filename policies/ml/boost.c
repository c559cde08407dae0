#include "policies/ml/boost.h"

#include "core/base/shared_library.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xgboost/c_api.h>

enum { TRAINING, HELD_OUT, SIDES };

/* clang-format off */
#define FUNCTIONS(X) \
    X(XGBGetLastError) X(XGBSetGlobalConfig) X(XGBoosterCreate) X(XGBoosterEvalOneIter) \
    X(XGBoosterFree) X(XGBoosterSaveModelToBuffer) X(XGBoosterSetParam) X(XGBoosterUpdateOneIter) \
    X(XGDMatrixCreateFromMat) X(XGDMatrixFree) X(XGDMatrixSetFloatInfo)
/* clang-format on */

/* All that is released when it ends, however it ends. */
struct job {
    struct ho_scope *scope;
    const struct ho_boosting *settings;
    const struct ho_dataset *rows[SIDES];
    int sides;
    double *losses; /* if wanted: by round, then side */

    const struct {
        FUNCTIONS(HO_FUNCTION_POINTER)
    } * xgboost;
    DMatrixHandle matrices[SIDES];
    BoosterHandle booster;
    json_t *model;
    float *column;
    int *queue;
    struct ho_forest forest;
};

struct ho_boosting ho_boosting_for(enum ho_task task)
{
    return (struct ho_boosting){ .task = task,
                                 .classes = 2,
                                 .rounds = 100,
                                 .depth = 6,
                                 .rate = 0.3,
                                 .l2 = 1,
                                 .least_leaf_weight = 1,
                                 .row_share = 1,
                                 .feature_share = 1 };
}

static _Noreturn void fail(const struct job *job, const char *why)
{
    /* xgboost's messages go on with a stack trace. */
    ho_raise(job->scope, HO_FAILED, "cannot train the trees: %.*s", (int)strcspn(why, "\n"), why);
}

static void check(const struct job *job, int code)
{
    if (code)
        fail(job, job->xgboost->XGBGetLastError());
}

static int outputs_of(const struct ho_boosting *settings)
{
    return settings->task == HO_MULTICLASS ? settings->classes : 1;
}

static bool is_label(const struct ho_boosting *settings, float label)
{
    int classes = settings->task == HO_MULTICLASS ? settings->classes : 2;

    if (settings->task == HO_REGRESSION)
        return isfinite(label);
    return label >= 0 && label < (float)classes && label == floorf(label);
}

static void check_limit(const struct job *job, const char *what, int count, int least, int most)
{
    if (count < least || count > most)
        ho_raise(job->scope, HO_BAD_INPUT, "trees need %d to %d %s, not %d", least, most, what,
                 count);
}

static void check_input(const struct job *job)
{
    const struct ho_boosting *settings = job->settings;

    if (!job->rows[TRAINING]->rows.count)
        ho_raise(job->scope, HO_BAD_INPUT, "there are no rows to train trees on");
    check_limit(job, "features", job->rows[TRAINING]->width, 1, HO_MAX_TREE_FEATURES);
    check_limit(job, "levels", settings->depth, 1, HO_MAX_TREE_DEPTH);
    check_limit(job, "rounds", settings->rounds, 1, HO_MAX_ROUNDS);
    if (settings->task == HO_MULTICLASS)
        check_limit(job, "classes", settings->classes, 2, HO_MAX_TREE_CLASSES);
    for (int side = 0; side < job->sides; side++)
        HO_EACH (row, job->rows[side]->rows)
            if (!is_label(settings, row->label) || !isfinite(row->weight) || row->weight < 0)
                ho_raise(job->scope, HO_BAD_INPUT,
                         "trees cannot learn from a row with the label %g and the weight %g",
                         row->label, row->weight);
}

static void make_matrix(struct job *job, int side)
{
    const struct ho_dataset *data = job->rows[side];
    int count = data->rows.count;

    check(job, job->xgboost->XGDMatrixCreateFromMat(data->features, count, data->width, NAN,
                                                    &job->matrices[side]));
    job->column = ho_alloc(job->scope, count * sizeof *job->column);
    for (int weights = 0; weights < 2; weights++) {
        for (int i = 0; i < count; i++)
            job->column[i] = weights ? data->rows.at[i].weight : data->rows.at[i].label;
        check(job, job->xgboost->XGDMatrixSetFloatInfo(
                       job->matrices[side], weights ? "weight" : "label", job->column, count));
    }
    ho_free(job->scope, job->column);
    job->column = NULL;
}

/* What the sums of leaves are added to: a regression starts from the mean. */
static float base_of(const struct job *job)
{
    double sum = 0, weight = 0;

    HO_EACH (row, job->rows[TRAINING]->rows) {
        sum += (double)row->weight * row->label;
        weight += row->weight;
    }
    return job->settings->task == HO_REGRESSION && weight > 0 ? (float)(sum / weight) : 0;
}

/* Versions differ in their default method, metric and base score, so all are given. */
static void configure(const struct job *job)
{
    static const char *const metrics[] = { "logloss", "mlogloss", "rmse" };
    const struct ho_boosting *s = job->settings;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        { "nthread", 1 },
        { "base_score", s->task == HO_BINARY ? 0.5 : base_of(job) },
        { "num_class", s->task == HO_MULTICLASS ? s->classes : 0 },
        { "max_depth", s->depth },
        { "eta", s->rate },
        { "alpha", s->l1 },
        { "lambda", s->l2 },
        { "gamma", s->least_gain },
        { "min_child_weight", s->least_leaf_weight },
        { "subsample", s->row_share },
        { "colsample_bytree", s->feature_share },
        { "seed", s->seed },
    };

    check(job, job->xgboost->XGBoosterSetParam(job->booster, "tree_method",
                                               s->exact ? "exact" : "hist"));
    check(job,
          job->xgboost->XGBoosterSetParam(job->booster, "objective", ho_task_objective(s->task)));
    check(job, job->xgboost->XGBoosterSetParam(job->booster, "eval_metric", metrics[s->task]));
    for (int i = 0; i < HO_COUNT(numbers); i++) {
        char text[32];

        snprintf(text, sizeof text, "%.10g", numbers[i].value);
        check(job, job->xgboost->XGBoosterSetParam(job->booster, numbers[i].name, text));
    }
}

static void note_losses(struct job *job, int round)
{
    const char *names[SIDES] = { "training", "held_out" }, *text = NULL;

    check(job, job->xgboost->XGBoosterEvalOneIter(job->booster, round, job->matrices, names,
                                                  job->sides, &text));
    /* It reads "[0]\ttraining-rmse:0.5\theld_out-rmse:0.6". */
    for (int side = 0; side < job->sides && (text = strchr(text, ':')); side++)
        job->losses[round * SIDES + side] = strtod(++text, NULL);
}

static double cell(const json_t *tree, const char *column, int node)
{
    return json_number_value(json_array_get(json_object_get(tree, column), (size_t)node));
}

/* Level by level, which also leaves out the nodes that pruning has cut off. */
static void copy_tree(const json_t *tree, int *queue, struct ho_trees *trees)
{
    queue[0] = 0;
    for (int at = 0, end = 1; at < end; at++) {
        int node = queue[at], left = (int)cell(tree, "left_children", node);
        struct ho_tree_node *copy = &trees->nodes[trees->node_count++];

        *copy = (struct ho_tree_node){ .value = (float)cell(tree, "split_conditions", node),
                                       .cover = (float)cell(tree, "sum_hessian", node),
                                       .feature = -1 };
        if (left <= 0)
            continue;
        copy->gain = (float)cell(tree, "loss_changes", node);
        copy->feature = (int16_t)cell(tree, "split_indices", node);
        copy->missing_goes_right = cell(tree, "default_left", node) == 0;
        queue[end++] = left;
        queue[end++] = (int)cell(tree, "right_children", node);
    }
}

static void flatten(struct job *job)
{
    const struct ho_boosting *settings = job->settings;
    const char *text = NULL;
    bst_ulong size = 0;
    json_error_t error;
    json_t *list = NULL, *tree = NULL;
    size_t i = 0, nodes = 0;

    check(job, job->xgboost->XGBoosterSaveModelToBuffer(job->booster, "{\"format\": \"json\"}",
                                                        &size, &text));
    job->model = json_loadb(text, size, 0, &error);
    if (!job->model || json_unpack_ex(job->model, &error, 0, "{s{s{s{so}}}}", "learner",
                                      "gradient_booster", "model", "trees", &list))
        fail(job, error.text);
    json_array_foreach (list, i, tree)
        nodes += json_array_size(json_object_get(tree, "left_children"));

    struct ho_trees *trees = job->forest.trees =
        ho_alloc(job->scope, sizeof *trees + nodes * sizeof *trees->nodes);

    *trees = (struct ho_trees){ .task = settings->task,
                                .width = job->rows[TRAINING]->width,
                                .outputs = outputs_of(settings),
                                .rounds = settings->rounds,
                                .base = base_of(job) };
    job->queue = ho_alloc(job->scope, nodes * sizeof *job->queue);
    json_array_foreach (list, i, tree)
        copy_tree(tree, job->queue, trees);

    const char *fault = ho_forest_make(job->scope, &job->forest, trees);

    if (fault)
        ho_raise(job->scope, HO_FAILED, "cannot train the trees: xgboost's model %s", fault);
}

static void train(void *argument)
{
    struct job *job = argument;

    job->xgboost = HO_LOAD_LIBRARY(job->scope, "libxgboost.so.0", "libxgboost0", FUNCTIONS);
    check(job, job->xgboost->XGBSetGlobalConfig("{\"verbosity\": 0}")); /* for this thread alone */
    for (int side = 0; side < job->sides; side++)
        make_matrix(job, side);
    check(job, job->xgboost->XGBoosterCreate(job->matrices, job->sides, &job->booster));
    configure(job);
    for (int round = 0; round < job->settings->rounds; round++) {
        ho_heed_stop(job->scope, job->settings->stop);
        check(job,
              job->xgboost->XGBoosterUpdateOneIter(job->booster, round, job->matrices[TRAINING]));
        if (job->losses)
            note_losses(job, round);
    }
    flatten(job);
}

static void run(struct job *job)
{
    bool done = ho_try(job->scope, train, job);

    ho_free(job->scope, job->queue);
    ho_free(job->scope, job->column);
    json_decref(job->model);
    if (job->booster)
        job->xgboost->XGBoosterFree(job->booster);
    for (int side = 0; side < SIDES; side++)
        if (job->matrices[side])
            job->xgboost->XGDMatrixFree(job->matrices[side]);
    ho_free(job->scope, (void *)job->xgboost);
    if (!done) {
        ho_forest_free(job->scope, &job->forest);
        ho_pass_on(job->scope, &job->scope->error);
    }
}

struct ho_forest ho_boost(const struct ho_boosting *settings, const struct ho_dataset *rows)
{
    struct job job = { rows->scope, settings, { rows }, .sides = 1 };

    check_input(&job);
    run(&job);
    return job.forest;
}

struct ho_forest ho_boost_part(const struct ho_boosting *settings, const struct ho_split *split,
                               struct ho_knowledge *knowledge, const char *part)
{
    struct job job = { split->training.scope,
                       settings,
                       { &split->training, &split->held_out },
                       .sides = split->held_out.rows.count ? SIDES : 1 };

    check_input(&job);
    job.losses = ho_alloc(job.scope, settings->rounds * sizeof(double[SIDES]));
    run(&job);
    ho_forest_save(&job.forest, knowledge, part, split->training.names);
    for (int side = 0; side < job.sides; side++) {
        char *name = ho_format(job.scope, "%s_%s_loss", part, side ? "held_out" : "training");

        for (int round = 0; round < settings->rounds; round++)
            ho_know_figure(knowledge, name, round + 1, job.losses[round * SIDES + side]);
        ho_free(job.scope, name);
    }
    ho_free(job.scope, job.losses);
    return job.forest;
}
