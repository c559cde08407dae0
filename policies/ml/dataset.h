/* Rows to learn from: named features, with a label, a weight and a group. */
#pragma once

#include "core/base/scope.h"

/* With the first three members set and the rest zero, it is empty. */
struct ho_dataset {
    struct ho_scope *scope;
    const char *const *names; /* of the features; they must outlast it */
    int width;

    HO_LIST(struct ho_example {
        float label; /* a class, from 0, or the number to predict */
        float weight;
        int group; /* rows that are not independent of each other, such as one UE's */
    })
    rows;
    float *features; /* row after row; NaN is a missing value */
};

/* Adds a row of weight 1, and returns its index. A feature that is not finite is missing. */
int ho_dataset_add(struct ho_dataset *data, const float *features, float label, int group);

/* Gives back its memory, and leaves it empty. */
void ho_dataset_clear(struct ho_dataset *data);

static inline const float *ho_dataset_row(const struct ho_dataset *data, int row)
{
    return data->features + (size_t)row * (size_t)data->width;
}

/* How many rows have that label. */
int ho_dataset_count(const struct ho_dataset *data, int label);

/* Weights the rows so that each class that has any weighs as much as the commonest. */
void ho_dataset_balance(struct ho_dataset *data, int classes);

/* What is dealt out at random: rows, the rows of each class in turn, or whole groups. */
enum ho_dealing { HO_BY_ROW, HO_BY_CLASS, HO_BY_GROUP };

/* Copies, in their first order and the same scope. */
struct ho_split {
    struct ho_dataset training, held_out;
};

/* Holds out that share, rounded down. */
struct ho_split ho_dataset_split(const struct ho_dataset *data, enum ho_dealing by, int seed,
                                 double share);

/* With one seed, folds 0 to `folds` - 1 hold out each row once. */
struct ho_split ho_dataset_fold(const struct ho_dataset *data, enum ho_dealing by, int seed,
                                int fold, int folds);

/* Holds out block `fold` of `folds`, of rows that follow each other. For rows in order of time,
 * where neighbours are too alike to test each other. */
struct ho_split ho_dataset_block(const struct ho_dataset *data, int fold, int folds);

void ho_split_clear(struct ho_split *split);
