/* Moves an array of weights against its gradient. */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

struct ho_descent {
    int count;
    float rate;     /* may be changed between steps */
    float momentum; /* for Adam, its beta 1 */
    int64_t steps;
    float *velocity;
    float *squares; /* only Adam has them */
};

/* velocity = momentum velocity + gradient, and the weights lose rate x velocity. */
struct ho_descent ho_sgd(struct ho_scope *scope, int count, double rate, double momentum);

/* Kingma and Ba's algorithm 1, with their constants. */
struct ho_descent ho_adam(struct ho_scope *scope, int count, double rate);

/* Shortens a gradient whose Euclidean norm is more than that. */
void ho_clip(float *gradient, int count, double most_norm);

void ho_optimise(struct ho_descent *optimiser, float *weights, const float *gradient);
