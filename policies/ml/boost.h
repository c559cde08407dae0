/* Trains boosted trees through xgboost, on the calling thread. The same rows and settings give the
 * same trees with one version of that library. */
#pragma once

#include "policies/ml/forest.h"

enum { HO_MAX_ROUNDS = 100000 };

struct ho_boosting {
    enum ho_task task;
    int classes; /* for HO_MULTICLASS */
    int rounds, depth;
    double rate;                     /* xgboost's eta */
    double l1, l2;                   /* alpha and lambda */
    double least_gain;               /* gamma */
    double least_leaf_weight;        /* min_child_weight */
    double row_share, feature_share; /* subsample and colsample_bytree, which `seed` draws */
    int seed;
    bool exact; /* splits lie midway between any two values, not at the edge of one of 256 bins */
    const atomic_int *stop; /* if given, training fails once this is not 0 */
};

/* xgboost's defaults, with 100 rounds. One round at a rate of 1 is a plain decision tree. */
struct ho_boosting ho_boosting_for(enum ho_task task);

/* The trees are in the scope of `rows`, where errors are raised too; nothing else is left there. */
struct ho_forest ho_boost(const struct ho_boosting *settings, const struct ho_dataset *rows);

/* Trains on the training rows, and stores the trees as `part`. The figures PART_training_loss and
 * PART_held_out_loss have the weighted log loss, or root mean squared error, after each round. */
struct ho_forest ho_boost_part(const struct ho_boosting *settings, const struct ho_split *split,
                               struct ho_knowledge *knowledge, const char *part);
