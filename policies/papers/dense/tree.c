#include "policies/ml/cart.h"
#include "policies/papers/dense/supervised.h"

#define PART "tree"

#define PARAMS(X) HO_SUPERVISED_PARAMS(X) HO_CART_PARAMS(X)

struct tree {
    HO_MEMBERS(PARAMS)
    struct ho_forest tree;
};
HO_PARAMS_OF(struct tree, PARAMS);

static void fit(void *self, struct ho_host *host, const struct ho_split *split,
                struct ho_knowledge *knowledge)
{
    params *p = self;

    p->tree = ho_cart(&(struct ho_cart_settings){ HO_CHOICES, p->depth, p->leaf_records },
                      &split->training);
    if (knowledge)
        ho_forest_save(&p->tree, knowledge, PART, ho_window_names);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    params *p = self;

    p->tree = ho_cart_load(&host->sim->scope, knowledge, PART, HO_CHOICES, ho_window_names,
                           HO_WINDOW_FEATURES);
}

static void predict(void *self, const float *rows, int count, float *probabilities)
{
    for (; count--; rows += HO_WINDOW_FEATURES, probabilities += HO_CHOICES)
        ho_forest_predict(&((params *)self)->tree, rows, probabilities);
}

static const struct ho_supervised_learner learner = { true, fit, load, predict };

HO_MODULE(ho_supervised_model, policy_tree) = {
    HO_SUPERVISED("tree", "Learned: a decision tree classifies the latest report."),
    &learner,
};
