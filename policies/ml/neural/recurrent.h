/* The loop over time that recurrent layers share. Each gives only its cell: what one step does with
 * the products of its input and of its last state.
 *
 * The weights are those of a dense layer from the input to the gates, and then a units x gates
 * matrix from the state. The gates are `units` channels each, side by side. */
#pragma once

#include "policies/ml/neural/layer.h"

/* Of one row at one step. */
struct ho_moment {
    int units;
    float *gates; /* the input's products; going forward, the cell leaves here what it will need */
    const float *echo; /* the last state's products */
    const float *last_state, *last_memory;
    float *state, *memory;

    /* Going back, the cell turns these into the gradients of the last state and memory, leaving out
     * what passes through the echo... */
    float *state_gradient, *memory_gradient;
    float *gate_gradient, *echo_gradient; /* ...and fills these in. */
};

struct ho_recurrent_kind {
    struct ho_layer_kind kind; /* HO_RECURRENT */
    int gates;
    void (*forward)(const struct ho_moment *moment);
    void (*backward)(const struct ho_moment *moment);
    float first_biases[4]; /* of each gate */
};

#define HO_RECURRENT(name)                                                         \
    {                                                                              \
        name, ho_recurrent_prepare, ho_recurrent_initialise, ho_recurrent_forward, \
            ho_recurrent_backward                                                  \
    }

void ho_recurrent_prepare(struct ho_stage *stage, struct ho_scope *scope);
void ho_recurrent_initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng);
void ho_recurrent_forward(const struct ho_stage *stage, const struct ho_pass *pass);
void ho_recurrent_backward(const struct ho_stage *stage, const struct ho_pass *pass);
