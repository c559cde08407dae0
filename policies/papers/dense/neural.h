/* The learner of the classifiers that are neural networks. They differ only in their layers. */
#pragma once

#include "policies/ml/neural/classifier.h"
#include "policies/papers/dense/supervised.h"

/* clang-format off */
#define HO_NEURAL_PARAMS(X) \
    HO_SUPERVISED_PARAMS(X) \
    X(INTEGER, units, 64, 1, 1024, "Width of each hidden layer") \
    X(NUMBER, dropout, 0.5, 0, 0.95, "Share of the last layer's inputs that training zeroes") \
    X(CHOICE, optimiser, sgd, "sgd|adam", "The first has a momentum of 0.9") \
    X(NUMBER, learning_rate, 0.01, 1e-6, 1, "The optimiser's step") \
    X(INTEGER, batch, 64, 1, 4096, "Records in one step") \
    X(INTEGER, epochs, 16, 1, 10000, "Most passes over the training records; the one with the least validation loss is kept") \
    X(INTEGER, patience, 3, 0, 10000, "Training stops after this many epochs without a new least; 0 for never")
/* clang-format on */

/* Such a policy's instance. */
struct ho_neural_policy {
    HO_MEMBERS(HO_NEURAL_PARAMS)
    struct ho_feature features[HO_WINDOW_FEATURES];
    struct ho_classifier classifier;
    float *scaled; /* a batch of records */
};

struct ho_neural_model {
    struct ho_supervised_model supervised;
    struct ho_neural (*build)(const struct ho_neural_policy *self, struct ho_scope *scope);
};

extern const struct ho_supervised_learner ho_neural_learner;

#define HO_NEURAL(name, doc)                         \
    {                                                \
        HO_SUPERVISED(name, doc), &ho_neural_learner \
    }

/* For `build`: those layers, reading a record. */
struct ho_neural ho_neural_network(struct ho_scope *scope, const struct ho_layer *layers);
