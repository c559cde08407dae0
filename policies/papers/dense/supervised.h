/* A policy that classifies a UE's window as stay, best neighbour or second. All share the records,
 * their split, the scores and the rule for moving; each names a learner:
 *
 *     HO_MODULE(ho_supervised_model, policy_mine) = { HO_SUPERVISED("mine", "Doc."), &learner };
 */
#pragma once

#include "policies/papers/dense/records.h"

/* The most rows that `predict` is given: so many that threads seldom have to meet. */
enum { HO_SUPERVISED_BATCH = 512 };

/* clang-format off */
#define HO_SUPERVISED_PARAMS(X) \
    HO_RECORDS_PARAMS(X) \
    X(INTEGER, folds, unset, 2, 100, "Also cross-validate in this many folds of users, for the score `cross_validation_loss`") \
    X(NUMBER, threshold, 0.7, 0, 1, "It hands over when 1 less the probability of staying exceeds this")

#define HO_CLASSIFICATION_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the report was sent") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, serving, cell, "Its cell") \
    X(T, ID, best, cell, "Its strongest neighbour") \
    X(T, ID, second, cell, "The next, if it has one") \
    X(T, REAL, stay_probability, "That staying is right") \
    X(T, REAL, best_probability, "That the strongest neighbour is") \
    X(T, REAL, second_probability, "That the next is") \
    X(T, ID, target, cell, "The cell chosen; NULL to stay")
HO_RECORD(classification, HO_CLASSIFICATION_FIELDS);
/* clang-format on */

/* The start of such a policy's instance. */
struct ho_supervised {
    HO_MEMBERS(HO_SUPERVISED_PARAMS)
};

/* `self` is the policy's instance, which holds the model. Rows are in their own units. */
struct ho_supervised_learner {
    bool last_step_only; /* rather than the whole record */

    /* Replaces the model. The held-out rows may tell it when to stop. Given `knowledge`, it stores
     * the model there. */
    void (*fit)(void *self, struct ho_host *host, const struct ho_split *split,
                struct ho_knowledge *knowledge);
    void (*load)(void *self, struct ho_host *host, const struct ho_knowledge *knowledge);

    /* Gives each row a probability for each choice. */
    void (*predict)(void *self, const float *rows, int count, float *probabilities);
};

struct ho_supervised_model {
    struct ho_policy_model policy;
    const struct ho_supervised_learner *learner;
};

#define HO_SUPERVISED(name_, doc_)                                                              \
    {                                                                                           \
        { HO_NAMED("policy", name_), .doc = (doc_) },                                           \
            .ue_size = sizeof(struct ho_history), .triggers = ho_window_triggers,               \
            .connect = ho_window_connect, .decide_all = ho_supervised_decide,                   \
            .train = ho_supervised_train, .load = ho_supervised_load, .adjustable = "threshold" \
    }

void ho_supervised_decide(void *self, struct ho_host *host, const struct ho_report *reports,
                          int *targets, int count);
void ho_supervised_train(void *self, struct ho_trainer *trainer);
void ho_supervised_load(void *self, struct ho_host *host, const struct ho_knowledge *knowledge);
