/* How well a classifier of any kind does on labelled rows. Rows count alike, whatever their weight.
 * A score that is not defined, such as the recall of a class that never occurs, is NaN. */
#pragma once

#include "models/policy/trained_model.h"
#include "policies/ml/dataset.h"
#include "policies/ml/forest.h"

/* What a classifier said of each row in turn: the probability of class 1, or that of each class. */
struct ho_predictions {
    const struct ho_dataset *data; /* whose scope also holds the results */
    const float *probabilities;
    int outputs;
};

/* With two classes the scores are those of class 1. With more they are means over the classes that
 * occur, where one that is never predicted has a precision of 0. */
struct ho_confusion {
    int classes;
    int *counts; /* [truth * classes + prediction] */
    double accuracy, precision, recall, f1;
};

/* One output predicts class 1 from `threshold` up; several predict the likeliest. */
struct ho_confusion ho_confusion_of(const struct ho_predictions *predictions, double threshold);

/* The area under the ROC curve: the chance that a row of that class gets a higher probability of it
 * than a row of another, with a tie counting half. With one output the class is 1. */
double ho_auc(const struct ho_predictions *predictions, int label);

/* The forest's AUC on those rows; NaN unless they have both classes. */
double ho_forest_auc(const struct ho_forest *forest, const struct ho_dataset *rows);

/* Stores NAME_accuracy, _precision, _recall and _f1, and counts such as NAME_confusion_1_as_0: the
 * rows of class 1 that were taken for class 0. */
void ho_know_confusion(struct ho_knowledge *knowledge, const char *name,
                       const struct ho_predictions *predictions, double threshold);

/* Stores NAME_auc, and the curve NAME_roc: the true positive rate by the false, thinned to about
 * 200 points. */
void ho_know_roc(struct ho_knowledge *knowledge, const char *name,
                 const struct ho_predictions *predictions, int label);
