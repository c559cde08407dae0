/* A stand-in: Mukhtar and others compare with a "Q-ML hybrid", but do not define it. */
#include "policies/ml/cart.h"
#include "policies/papers/dense/chooser.h"
#include "policies/papers/dense/records.h"

#define PART "tree"

#define PARAMS(X) HO_RECORDS_PARAMS(X) HO_CART_PARAMS(X) HO_CHOOSER_PARAMS(X)

struct qml {
    HO_MEMBERS(PARAMS)
    struct ho_chooser chooser;
    struct ho_forest tree;
};
HO_PARAMS_OF(struct qml, PARAMS);

static void start(void *self, struct ho_host *host)
{
    params *p = self;

    ho_chooser_start(&p->chooser, host, HO_CHOOSER_SETTINGS);
}

/* The likeliest of the choices that the report has. */
static int advise(const params *p, struct ho_host *host, const struct ho_report *report)
{
    float step[HO_WINDOW_FEATURES], said[HO_CHOICES];
    int advice = HO_SERVING;

    ho_window_record(host, report, 1, step);
    ho_forest_predict(&p->tree, step, said);
    for (int choice = HO_BEST; choice < HO_CHOICES && ho_window_cell(report, choice); choice++)
        advice = said[choice] > said[advice] ? choice : advice;
    return advice;
}

static int decide(void *self, struct ho_host *host, const struct ho_report *report)
{
    params *p = self;

    return ho_chooser_hear(&p->chooser, host, report)
               ? ho_chooser_decide(&p->chooser, host, report, advise(p, host, report))
               : HO_STAY;
}

static void train(void *self, struct ho_trainer *trainer)
{
    params *p = self;
    struct ho_dataset records = ho_records_get(self, trainer);

    if (!records.rows.count)
        ho_refuse(
            trainer->host->sim, p,
            "the tree has no records; a UE gives some only after the warm-up, near a neighbour");
    ho_records_keep_last_step(&records);
    p->tree =
        ho_cart(&(struct ho_cart_settings){ HO_CHOICES, p->depth, p->leaf_records }, &records);
    ho_forest_save(&p->tree, trainer->knowledge, PART, ho_window_names);
    ho_know_figure(trainer->knowledge, "training_records", NAN, records.rows.count);
    ho_dataset_clear(&records);
    ho_chooser_train(self, &p->chooser, trainer);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    params *p = self;

    p->tree = ho_cart_load(&host->sim->scope, knowledge, PART, HO_CHOICES, ho_window_names,
                           HO_WINDOW_FEATURES);
    ho_chooser_load(&p->chooser, knowledge);
}

HO_MODULE(ho_policy_model, policy_qml) = {
    { HO_NAMED("policy", "qml"),
      .doc = "Learned: a stand-in for a baseline that its paper only names: `rl`, advised by a "
             "decision tree." },
    .ue_size = sizeof(struct ho_chooser_memory),
    .start = start,
    .triggers = ho_window_triggers,
    .connect = ho_window_connect,
    .decide = decide,
    .failure = ho_chooser_failure,
    .train = train,
    .load = load,
    .adjustable = "epsilon",
};
