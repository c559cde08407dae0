#include "policies/ml/kmeans.h"
#include "policies/papers/dense/supervised.h"

#define PART "clusters"

/* clang-format off */
#define PARAMS(X) \
    HO_SUPERVISED_PARAMS(X) \
    X(INTEGER, clusters, 64, 1, HO_MAX_CLUSTERS, "The k of k-means")
/* clang-format on */

struct clustering {
    HO_MEMBERS(PARAMS)
    struct ho_kmeans kmeans;
};
HO_PARAMS_OF(struct clustering, PARAMS);

static void fit(void *self, struct ho_host *host, const struct ho_split *split,
                struct ho_knowledge *knowledge)
{
    params *p = self;

    p->kmeans =
        ho_kmeans_fit(&(struct ho_kmeans_settings){ HO_CHOICES, p->clusters, p->training_seed },
                      &split->training);
    if (knowledge)
        ho_kmeans_save(&p->kmeans, knowledge, PART, ho_window_names);
}

static void load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge)
{
    ((params *)self)->kmeans = ho_kmeans_load(&host->sim->scope, knowledge, PART, HO_CHOICES,
                                              ho_window_names, HO_WINDOW_FEATURES);
}

static void predict(void *self, const float *rows, int count, float *probabilities)
{
    for (; count--; rows += HO_WINDOW_FEATURES, probabilities += HO_CHOICES)
        ho_kmeans_predict(&((params *)self)->kmeans, rows, probabilities);
}

static const struct ho_supervised_learner learner = { true, fit, load, predict };

HO_MODULE(ho_supervised_model, policy_clustering) = {
    HO_SUPERVISED("clustering", "Learned: the latest report is classified by its nearest cluster."),
    &learner,
};
