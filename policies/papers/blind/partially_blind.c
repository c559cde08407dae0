/* Mismar and Evans's partially blind handover, as Majid, Shah and Marwat have it, but without the
 * mmWave level among the features. It learns in the run, from the attempts that were made. */
#include "policies/ml/grid.h"
#include "policies/ml/scores.h"
#include "policies/papers/blind/search.h"

#include <string.h>

/* clang-format off */
#define OWN_PARAMS(X) \
    X(FLAG, per_ue, false, "Whether each UE has a model of its own attempts, or the network one of them all") \
    X(NUMBER, train_s, 60, 0, HO_MAX_S, "The trees first train at the next opportunity from this time; until then every attempt is made") \
    X(NUMBER, retrain_s, 60, 0.1, HO_MAX_S, "Least time from one training to the next") \
    X(INTEGER, memory, 20000, 10, 1e8, "Most attempts that a model learns from: the latest") \
    X(NUMBER, min_auc, 0.7, 0, 1, "Trees are used only if their AUC is above this, on the latest fifth of the attempts, which they do not train on") \
    X(NUMBER, threshold, 0.05, 0, 1, "An opportunity is skipped if its predicted chance of success is below this") \
    X(NUMBER, explore_share, 0.1, 0, 1, "Share of those that are attempted all the same, so that labels keep coming") \
    X(INTEGER, rounds, 100, 1, HO_MAX_ROUNDS, "Trees in a model") \
    X(INTEGER, depth, 6, 1, HO_MAX_TREE_DEPTH, "Most splits from a tree's root to a leaf") \
    X(NUMBER, boosting_rate, 0.1, 0.0001, 1, "Weight of each tree") \
    X(NUMBER, row_share, 0.7, 0.01, 1, "Share of the attempts that each tree sees") \
    X(FLAG, grid_search, false, "Whether a model's first training chooses depth, row share, loss and penalties from the paper's grid, at the cost of 480 trainings")
#define PARAMS(X) HO_SEARCH_PARAMS(X) OWN_PARAMS(X)

#define FIT_FIELDS(X, T) \
    X(T, REAL, t_ms, "When") \
    X(T, ID, ue, ue, "Whose model; NULL for the pooled one") \
    X(T, INTEGER, trained_on, "Attempts that the trees learned from") \
    X(T, INTEGER, held_out, "Later attempts, which tested them") \
    X(T, REAL, auc, "On those; NULL if they all ended alike") \
    X(T, INTEGER, trusted, "1 if the trees are used until the next training") \
    X(T, TEXT, objective, "The loss, as xgboost names it") \
    X(T, INTEGER, depth, "Most splits from a root to a leaf") \
    X(T, REAL, row_share, "xgboost's `subsample`") \
    X(T, REAL, least_leaf_weight, "Its `min_child_weight`") \
    X(T, REAL, l2, "Its `lambda`") \
    X(T, REAL, least_gain, "Its `gamma`")
HO_RECORD(fit, FIT_FIELDS);
HO_TOPIC(fit, FIT_FIELDS, "fits", HO_LEVEL_SUMMARY, "A row each time that `policy.partially_blind` trains a model.");

struct blind {
    HO_SEARCH_MEMBERS
    OWN_PARAMS(HO_MEMBER)
    struct model *models;
};
/* clang-format on */
HO_PARAMS_OF(struct blind, PARAMS);

struct model {
    struct ho_dataset attempts; /* in order of time */
    ho_time due;                /* it trains at its first opportunity from then */
    bool trusted;
    struct ho_boosting settings;
    struct ho_forest forest;
};

static const char *const names[] = { "x_m", "y_m", "distance_m", "rsrp_dbm" };
enum { FEATURES = HO_COUNT(names), FIFTHS = 5 };

struct sample {
    float features[FEATURES];
};

static struct sample take_sample(const struct ho_opportunity_record *at)
{
    return (struct sample){ { at->x_m, at->y_m, at->distance_m, at->rsrp_dbm } };
}

static struct model *model_of(const params *p, int ue)
{
    return &p->models[p->per_ue ? ue - 1 : 0];
}

static void keep_latest(struct ho_dataset *data, int count)
{
    int first = data->rows.count - count;

    if (first <= 0)
        return;
    memmove(data->features, ho_dataset_row(data, first), count * sizeof(struct sample));
    memmove(data->rows.at, data->rows.at + first, count * sizeof *data->rows.at);
    data->rows.count = count;
}

static void learn(void *self, const struct ho_opportunity_record *attempt, bool success)
{
    const params *p = self;
    struct ho_dataset *attempts = &model_of(p, attempt->ue)->attempts;
    struct sample sample = take_sample(attempt);

    if (attempts->rows.count >= 2 * p->memory) /* the next training may be far off */
        keep_latest(attempts, p->memory);
    ho_dataset_add(attempts, sample.features, success, attempt->ue);
}

static void fit(const params *p, struct model *model, const struct ho_split *split)
{
    struct ho_sim *sim = p->search.host->sim;
    struct ho_boosting *settings = &model->settings;

    if (p->grid_search && !model->forest.trees)
        *settings = ho_grid_search(*settings, &split->training, sim->stop);
    ho_forest_free(&sim->scope, &model->forest);
    model->forest = ho_boost(settings, &split->training);

    double auc = ho_forest_auc(&model->forest, &split->held_out);

    model->trusted = auc > p->min_auc;
    ho_publish(ho_outlet(&sim->bus, &ho_fit_topic),
               &(struct ho_fit_record){
                   .t_ms = ho_to_ms(sim->queue.now),
                   .ue = p->per_ue ? (int)(model - p->models) + 1 : 0,
                   .trained_on = split->training.rows.count,
                   .held_out = split->held_out.rows.count,
                   .auc = auc,
                   .trusted = model->trusted,
                   .objective = ho_task_objective(settings->task),
                   .depth = settings->depth,
                   .row_share = settings->row_share,
                   .least_leaf_weight = settings->least_leaf_weight,
                   .l2 = settings->l2,
                   .least_gain = settings->least_gain,
               });
}

static void train(const params *p, struct model *model)
{
    keep_latest(&model->attempts, p->memory);

    struct ho_split split = ho_dataset_block(&model->attempts, FIFTHS - 1, FIFTHS);

    model->due = p->search.host->sim->queue.now + ho_seconds(p->retrain_s);
    model->trusted = false;
    if (ho_dataset_count(&split.training, 0) && ho_dataset_count(&split.training, 1))
        fit(p, model, &split);
    ho_split_clear(&split);
}

static bool advise(void *self, struct ho_opportunity_record *opportunity)
{
    const params *p = self;
    struct model *model = model_of(p, opportunity->ue);
    struct sample sample = take_sample(opportunity);
    float said = 0;

    if (p->search.host->sim->queue.now >= model->due)
        train(p, model);
    if (!model->forest.trees)
        return true;
    ho_forest_predict(&model->forest, sample.features, &said);
    opportunity->probability = fminf(fmaxf(said, 0), 1); /* the squared loss can stray outside */
    opportunity->trusted = model->trusted;
    if (!model->trusted || opportunity->probability >= p->threshold)
        return true;
    opportunity->explored = ho_search_draw(&p->search, opportunity) < p->explore_share;
    return opportunity->explored;
}

static void start(void *self, struct ho_host *host)
{
    params *p = self;
    struct ho_sim *sim = host->sim;
    int count = p->per_ue ? host->ue_count : 1;
    struct model blank = { { &sim->scope, names, .width = FEATURES },
                           .due = ho_seconds(p->train_s),
                           .settings = ho_boosting_for(HO_BINARY) };

    ho_search_start(self, host, advise);
    p->search.learn = learn;
    blank.settings.rounds = p->rounds;
    blank.settings.depth = p->depth;
    blank.settings.rate = p->boosting_rate;
    blank.settings.row_share = p->row_share;
    p->models = ho_alloc(&sim->scope, count * sizeof *p->models);
    for (int i = 0; i < count; i++)
        p->models[i] = blank;
}

HO_MODULE(ho_policy_model, policy_partially_blind) = {
    { HO_NAMED("policy", "partially_blind"),
      .doc = "Learns in the run: `gap_assisted`, but gaps stay shut where boosted trees expect the "
             "attempt to fail.",
      .make = ho_search_make },
    .start = start,
    HO_SEARCH_FUNCTIONS,
};
