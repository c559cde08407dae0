/* Boosted regression trees, with a forest for each lead. */
#include "policies/ml/boost.h"
#include "policies/prediction/inputs.h"

/* clang-format off */
#define PARAMS(X) \
    HO_LEARNED_PREDICTOR_PARAMS(X) \
    X(INTEGER, rounds, 40, 1, HO_MAX_ROUNDS, "Trees for each lead") \
    X(INTEGER, depth, 5, 1, HO_MAX_TREE_DEPTH, "Most splits from a tree's root to a leaf") \
    X(NUMBER, learning_rate, 0.2, 0.0001, 1, "Weight of each tree")
/* clang-format on */

struct trees_predictor {
    HO_MEMBERS(PARAMS)
    struct ho_forest forests[HO_MOST_LEADS];
};

HO_PARAMS_OF(struct trees_predictor, PARAMS);

static const char *const *name_inputs(struct ho_scope *scope)
{
    static const char *const channels[HO_HISTORY_CHANNELS] = { "raw", "filtered", "level" };
    const char **names = ho_alloc(scope, HO_HISTORY_INPUTS * sizeof *names);

    for (int i = 0; i < HO_HISTORY_INPUTS; i++)
        names[i] = ho_format(scope, "%s_%d_ago", channels[i % HO_HISTORY_CHANNELS],
                             HO_HISTORY - 1 - i / HO_HISTORY_CHANNELS);
    return names;
}

static const char *name_part(const struct ho_prediction_task *task, int lead)
{
    return ho_format(&task->sim->scope, "trees_%g_ms", task->lead_ms[lead]);
}

static void train(void *self, const struct ho_prediction_task *task,
                  const struct ho_prediction_example *examples, int count,
                  struct ho_knowledge *knowledge)
{
    const params *p = self;
    struct ho_scope *scope = &task->sim->scope;
    struct ho_dataset rows = { .scope = scope,
                               .names = name_inputs(scope),
                               .width = HO_HISTORY_INPUTS };
    struct ho_boosting settings = ho_boosting_for(HO_REGRESSION);

    settings.rounds = p->rounds;
    settings.depth = p->depth;
    settings.rate = p->learning_rate;
    settings.stop = task->sim->stop;
    for (int i = 0; i < count; i++) {
        float inputs[HO_HISTORY_INPUTS];

        ho_history_inputs(&examples[i].history, inputs);
        ho_dataset_add(&rows, inputs, 0, 0);
    }
    for (int lead = 0; lead < task->lead_count; lead++) {
        for (int i = 0; i < count; i++)
            rows.rows.at[i].label =
                examples[i].actual.dbm[lead] - ho_latest_dbm(&examples[i].history);

        struct ho_forest forest = ho_boost(&settings, &rows);

        ho_forest_save(&forest, knowledge, name_part(task, lead), rows.names);
    }
}

static void load(void *self, const struct ho_prediction_task *task,
                 const struct ho_knowledge *knowledge)
{
    params *p = self;
    struct ho_scope *scope = &task->sim->scope;
    const char *const *names = name_inputs(scope);

    for (int lead = 0; lead < task->lead_count; lead++)
        p->forests[lead] = ho_forest_load(scope, knowledge, name_part(task, lead), HO_REGRESSION,
                                          names, HO_HISTORY_INPUTS);
}

static void predict(const void *self, const struct ho_prediction_task *task,
                    const struct ho_rsrp_history *histories, struct ho_forecast *forecasts,
                    int count, int thread)
{
    const params *p = self;

    for (int i = 0; i < count; i++) {
        float inputs[HO_HISTORY_INPUTS], change_db = 0;

        ho_history_inputs(&histories[i], inputs);
        for (int lead = 0; lead < task->lead_count; lead++) {
            ho_forest_predict(&p->forests[lead], inputs, &change_db);
            forecasts[i].dbm[lead] = ho_latest_dbm(&histories[i]) + change_db;
        }
    }
}

HO_MODULE(ho_predictor_model, predictor_trees) = {
    { HO_NAMED("predictor", "trees"),
      .doc = "Boosted trees on a cell's last eight measurements, before and after the filter." },
    .predict = predict,
    .train = train,
    .load = load,
};
