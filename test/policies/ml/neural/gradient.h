/* The numerical check that every kind of layer must pass. */
#pragma once

#include "policies/ml/neural/network.h"

/* Holds the gradients of the layers' weights and input to finite differences, under both losses,
 * for full and partial batches. Keep the layers small: each weight costs several passes. */
void check_gradients(struct ho_shape in, const struct ho_layer *layers);
