#include "policies/papers/dense/supervised.h"

#include "policies/ml/scores.h"

#define TEST_SHARE 0.15
#define VALIDATION_SHARE 0.15

/* So that a leaf which has never seen a class does not swamp the loss. */
#define LEAST_PROBABILITY 1e-3

HO_TOPIC(classification, HO_CLASSIFICATION_FIELDS, "classifications", HO_LEVEL_FULL,
         "Each decision of a classifier, such as `ohmdlnn` or `tree`.");

static const struct ho_supervised_learner *learner_of(const void *self)
{
    return ((const struct ho_supervised_model *)ho_module_of(self))->learner;
}

static int choose(const struct ho_supervised *p, const struct ho_outlet *outlet,
                  const struct ho_report *report, const float said[HO_CHOICES])
{
    int best = ho_window_cell(report, HO_BEST), second = ho_window_cell(report, HO_SECOND);
    int target = HO_STAY;

    if (1.0 - said[HO_SERVING] > p->threshold)
        target = second && said[HO_SECOND] > said[HO_BEST] ? second : best;
    ho_publish(outlet, &(struct ho_classification_record){
                           ho_to_ms(report->sent), report->ue, report->serving.cell, best, second,
                           said[HO_SERVING], said[HO_BEST], said[HO_SECOND], target });
    return target;
}

void ho_supervised_decide(void *self, struct ho_host *host, const struct ho_report *reports,
                          int *targets, int count)
{
    const struct ho_supervised_learner *learner = learner_of(self);
    const struct ho_outlet *outlet = ho_outlet(&host->sim->bus, &ho_classification_topic);
    int steps = learner->last_step_only ? 1 : HO_WINDOW_STEPS, width = steps * HO_WINDOW_FEATURES;
    int most = count < HO_SUPERVISED_BATCH ? count : HO_SUPERVISED_BATCH,
        asked[HO_SUPERVISED_BATCH];
    float *rows = ho_alloc(&host->sim->scope, (size_t)most * width * sizeof *rows);
    float said[HO_SUPERVISED_BATCH][HO_CHOICES];

    for (int next = 0; next < count;) {
        int batch = 0;

        for (; next < count && batch < most; next++)
            if (ho_window_add(host, &reports[next])) {
                ho_window_record(host, &reports[next], steps, rows + batch * width);
                asked[batch++] = next;
            }
        if (batch)
            learner->predict(self, rows, batch, *said);
        for (int i = 0; i < batch; i++)
            targets[asked[i]] = choose(self, outlet, &reports[asked[i]], said[i]);
    }
    ho_free(&host->sim->scope, rows);
}

void ho_supervised_load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    learner_of(self)->load(self, host, knowledge);
}

static struct ho_predictions predict_all(void *self, const struct ho_dataset *data)
{
    int count = data->rows.count;
    float *said = ho_alloc(data->scope, count * sizeof(float[HO_CHOICES]));

    for (int row = 0; row < count; row += HO_SUPERVISED_BATCH)
        learner_of(self)->predict(self, ho_dataset_row(data, row),
                                  count - row < HO_SUPERVISED_BATCH ? count - row
                                                                    : HO_SUPERVISED_BATCH,
                                  said + (size_t)row * HO_CHOICES);
    return (struct ho_predictions){ data, said, HO_CHOICES };
}

/* The mean cross-entropy, in nats. */
static double loss_of(struct ho_predictions said)
{
    const struct ho_dataset *data = said.data;
    double sum = 0;

    for (int row = 0; row < data->rows.count; row++)
        sum -= log(fmax(said.probabilities[row * HO_CHOICES + (int)data->rows.at[row].label],
                        LEAST_PROBABILITY));
    return sum / data->rows.count;
}

static void require_both(const struct ho_supervised *p, struct ho_host *host,
                         const struct ho_split *split)
{
    struct ho_sim *sim = host->sim;

    if (split->training.rows.count && split->held_out.rows.count)
        return;
    if (p->records_file)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: there are too few users to split%s",
                 p->records_file, p->folds > 0 ? " into that many folds" : "");
    ho_refuse(sim, p,
              "too few users gave records to split them by user; a UE gives some only after the "
              "warm-up, near a neighbour, so raise episodes, episode_s or records%s",
              p->folds > 0 ? ", or lower folds" : "");
}

/* Fits the model to some of the users, and leaves the others to validate it. */
static void learn(struct ho_supervised *p, struct ho_host *host, const struct ho_dataset *data,
                  struct ho_knowledge *knowledge)
{
    struct ho_split split = ho_dataset_split(data, HO_BY_GROUP, p->training_seed + 1,
                                             VALIDATION_SHARE / (1 - TEST_SHARE));

    require_both(p, host, &split);
    ho_heed_stop(&host->sim->scope, host->sim->stop);
    learner_of(p)->fit(p, host, &split, knowledge);
    if (knowledge) {
        ho_know_figure(knowledge, "training_records", NAN, split.training.rows.count);
        ho_know_figure(knowledge, "validation_records", NAN, split.held_out.rows.count);
        ho_know_figure(knowledge, "validation_loss", NAN, loss_of(predict_all(p, &split.held_out)));
    }
    ho_split_clear(&split);
}

/* A fold is scored by a model that it has neither trained nor stopped. */
static double cross_validate(struct ho_supervised *p, struct ho_host *host,
                             const struct ho_dataset *data)
{
    double sum = 0;

    for (int fold = 0; fold < p->folds; fold++) {
        struct ho_split split =
            ho_dataset_fold(data, HO_BY_GROUP, p->training_seed + 2, fold, p->folds);

        require_both(p, host, &split);
        learn(p, host, &split.training, NULL);
        sum += loss_of(predict_all(p, &split.held_out));
        ho_split_clear(&split);
    }
    return sum / p->folds;
}

static void score(void *self, const struct ho_dataset *test, struct ho_knowledge *knowledge)
{
    struct ho_predictions said = predict_all(self, test);

    ho_know_figure(knowledge, "test_records", NAN, test->rows.count);
    ho_know_figure(knowledge, "test_loss", NAN, loss_of(said));
    ho_know_figure(knowledge, "test_always_stay_accuracy", NAN,
                   (double)ho_dataset_count(test, HO_SERVING) / test->rows.count);
    ho_know_figure(knowledge, "test_balanced_accuracy", NAN, ho_confusion_of(&said, 0).recall);
    ho_know_confusion(knowledge, "test", &said, 0);
}

void ho_supervised_train(void *self, struct ho_trainer *trainer)
{
    struct ho_supervised *p = self;
    struct ho_host *host = trainer->host;
    struct ho_dataset records = ho_records_get(self, trainer);

    if (learner_of(self)->last_step_only)
        ho_records_keep_last_step(&records);

    struct ho_split split = ho_dataset_split(&records, HO_BY_GROUP, p->training_seed, TEST_SHARE);

    ho_dataset_clear(&records);
    require_both(p, host, &split);
    if (p->folds > 0)
        ho_know_figure(trainer->knowledge, "cross_validation_loss", NAN,
                       cross_validate(p, host, &split.training));
    learn(p, host, &split.training, trainer->knowledge);
    score(p, &split.held_out, trainer->knowledge);
    ho_split_clear(&split);
}
