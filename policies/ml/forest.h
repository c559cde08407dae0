/* Boosted trees, flattened so that one row is quick to evaluate. policies/ml/boost.h trains
 * them. They are stored in a form of our own, since xgboost's loader crashes on damaged files. */
#pragma once

#include "models/policy/trained_model.h"
#include "policies/ml/dataset.h"

#include <stdint.h>

enum { HO_MAX_TREE_DEPTH = 16, HO_MAX_TREE_FEATURES = 1024, HO_MAX_TREE_CLASSES = 1024 };

/* What the outputs are: the probability of class 1, that of each class, or a number. */
enum ho_task { HO_BINARY, HO_MULTICLASS, HO_REGRESSION };

/* The stored form: this, then each round's tree for each output. A tree is its nodes, level by
 * level from the left, so it needs no links, and no damage can make a loop. */
struct ho_trees {
    int32_t task, width, outputs, rounds, node_count;
    float base; /* added to each output's sum of leaves */
    struct ho_tree_node {
        float value;       /* a leaf's, or the least that goes right */
        float gain, cover; /* the fall in loss at a split, and the weight that reached the node */
        int16_t feature;   /* -1 at a leaf */
        int16_t missing_goes_right;
    } nodes[];
};

/* Only read once made, so threads may share one. */
struct ho_forest {
    struct ho_trees *trees;
    struct ho_fork *forks;
    struct ho_grove *groves;
};

/* Takes over `trees`, which are from `scope`. Returns NULL, or what is wrong with them. */
const char *ho_forest_make(struct ho_scope *scope, struct ho_forest *forest,
                           struct ho_trees *trees);

/* For a forest that is replaced before its scope closes. All zeros is harmless. */
void ho_forest_free(struct ho_scope *scope, struct ho_forest *forest);

/* Fills in trees->outputs values. A feature that is not finite is missing. */
void ho_forest_predict(const struct ho_forest *forest, const float *features, float *outputs);

/* The outputs for each row in turn, in memory from the rows' scope. */
float *ho_forest_predict_all(const struct ho_forest *forest, const struct ho_dataset *data);

/* Stores the trees, and their features with each one's importance. */
void ho_forest_save(const struct ho_forest *forest, struct ho_knowledge *knowledge,
                    const char *part, const char *const *names);

/* Refuses trees that are damaged, or were not made for that task and just those features. */
struct ho_forest ho_forest_load(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                const char *part, enum ho_task task, const char *const *names,
                                int width);

/* Any stored trees, as a model in xgboost's JSON. */
const char *ho_forest_export(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                             const char *part);

/* These two are for the library's own files. */
struct ho_forest ho_forest_read(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                                const char *part);

static inline const char *ho_task_objective(enum ho_task task)
{
    return (const char *[]){ "binary:logistic", "multi:softprob", "reg:squarederror" }[task];
}
