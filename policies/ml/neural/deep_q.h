/* Deep Q-learning (Mnih and others, 2015), for any states and actions: a network learns each
 * action's value from random batches of remembered steps, against an older copy of itself. */
#pragma once

#include "policies/ml/neural/network.h"

struct ho_deep_q_settings {
    int replay;     /* how many of the latest steps are remembered; at least `batch` */
    int batch;      /* steps that an update draws */
    int copy_every; /* updates between copies to the target network */
    double discount, learning_rate;
};

struct ho_transition {
    const float *state;
    int action;
    float reward;
    const float *next;
    uint32_t allowed; /* a bit for each action that `next` allows; none if it is the end */
};

struct ho_deep_q;

/* Trains `network`, which is initialised, takes a batch, and gives a value for each action. */
struct ho_deep_q *ho_deep_q(struct ho_neural *network, struct ho_deep_q_settings settings,
                            struct ho_rng rng);

void ho_deep_q_remember(struct ho_deep_q *q, struct ho_transition step);

/* One step of Adam on the squared error, which it returns. NaN until a batch is remembered. */
double ho_deep_q_update(struct ho_deep_q *q);

int64_t ho_deep_q_updates(const struct ho_deep_q *q);
