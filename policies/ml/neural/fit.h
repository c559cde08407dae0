/* Trains a classifier by cross-entropy, on rows whose features are steps x channels.
 *
 *     struct ho_neural net = ho_neural(scope, (struct ho_shape){ 16, 22 }, layers, 1);
 *     struct ho_fitting fitting = ho_usual_fitting();
 *
 *     ho_neural_fit(&net, &fitting, &split, knowledge, "net");
 *     ho_neural_save(&net, knowledge, "net");
 *
 *     struct ho_classifier classifier = ho_classifier(&net, threads);
 *
 *     ho_classify(&classifier, features, rows, probabilities);
 *
 * The same rows and settings give the same weights, on any number of threads. */
#pragma once

#include "policies/ml/dataset.h"
#include "policies/ml/neural/classifier.h"

struct ho_fitting {
    int epochs, batch;
    int patience; /* it stops after this many epochs without a new best; 0 for never */
    bool adam;    /* or else SGD, with the momentum */
    double rate, momentum;
    double most_norm; /* of a batch's gradient; INFINITY for no clipping */
    int seed;         /* of the first weights, the order of the rows, and dropout */
    int threads;
    const atomic_int *stop; /* if given, training fails once this is not 0 */
};

struct ho_fit {
    int epochs, best_epoch; /* counted from 1 */
    double loss;            /* the best epoch's */
};

/* 16 epochs of batches of 64, patience 3, SGD at 0.01 with momentum 0.9, norm 1, on one thread. */
struct ho_fitting ho_usual_fitting(void);

/* Starts the network afresh, and leaves it with the weights of the epoch that had the least loss on
 * the held-out rows, or on the training rows if none are held out. Losses are weighted means.
 * Unless `knowledge` is NULL, its figures PART_training_loss and PART_held_out_loss get each
 * epoch's.
 *
 * An epoch that diverges ends the training. Raises bad input, in the network's scope, if that is
 * the first, or for no rows, or a label that is no class.
 */
struct ho_fit ho_neural_fit(struct ho_neural *network, const struct ho_fitting *fitting,
                            const struct ho_split *split, struct ho_knowledge *knowledge,
                            const char *part);
