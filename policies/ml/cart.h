/* A classification tree, grown by Gini impurity (Breiman's CART, without pruning). */
#pragma once

#include "policies/ml/forest.h"

/* clang-format off */
#define HO_CART_PARAMS(X) \
    X(INTEGER, depth, 8, 1, HO_MAX_TREE_DEPTH, "Most splits from the tree's root to a leaf") \
    X(INTEGER, leaf_records, 20, 1, 1e6, "Fewest training records in a leaf")
/* clang-format on */

struct ho_cart_settings {
    int classes;    /* from 2; every label is one of them */
    int depth;      /* most splits from the root to a leaf, up to HO_MAX_TREE_DEPTH */
    int least_leaf; /* in rows, from 1 */
};

/* The tree as a forest of task HO_MULTICLASS, in the rows' scope, so forest.h evaluates, saves
 * and exports it. It predicts each class's share of the weight in a row's leaf. Splits lie
 * midway between two values, and send missing values to the side where they do least harm. */
struct ho_forest ho_cart(const struct ho_cart_settings *settings, const struct ho_dataset *data);

/* Refuses a tree that is damaged, or was not made for those classes and just those features. */
struct ho_forest ho_cart_load(struct ho_scope *scope, const struct ho_knowledge *knowledge,
                              const char *part, int classes, const char *const *names, int width);
