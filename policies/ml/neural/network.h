/* A neural network: a list of layers, and one flat array of weights.
 *
 *     struct ho_layer layers[] = { ho_dense(64), ho_relu(), ho_dense(3), { 0 } };
 *     struct ho_neural net = ho_neural(scope, (struct ho_shape){ 1, inputs }, layers, batch);
 *     struct ho_descent adam = ho_adam(scope, net.weight_count, 0.001);
 *
 *     ho_neural_initialise(&net, &rng);
 *     for (each batch) {
 *         ho_neural_gradient(&net, in, batch, ho_cross_entropy, targets, &rng);
 *         ho_optimise(&adam, net.own_weights, net.gradient);
 *     }
 *
 * Inputs, outputs and targets are rows x steps x channels. fit.h has that loop for classifiers.
 * A pass allocates nothing. A network serves one thread; several may read the same weights. */
#pragma once

#include "models/policy/trained_model.h"
#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/loss.h"

struct ho_neural {
    struct ho_scope *scope;
    const char *plan;              /* such as "1x5: dense 64, relu, dense 3" */
    const struct ho_layer *layers; /* its own copy */
    struct ho_stage whole;
    int weight_count;
    const float *weights;          /* its own, a model's, or any others for the same plan */
    float *own_weights, *gradient; /* NULL unless it was initialised */
    float *out, *out_gradient;
};

/* It has no weights until it is initialised or loaded. */
struct ho_neural ho_neural(struct ho_scope *scope, struct ho_shape in,
                           const struct ho_layer *layers, int most_rows);

void ho_neural_initialise(struct ho_neural *network, struct ho_rng *rng);

/* The output lasts until the next pass. */
const float *ho_neural_predict(struct ho_neural *network, const float *in, int rows);

/* Fills in `gradient`, and returns the loss. Each step of the output is scored as a row. `noise`
 * is for layers that are random in training. */
double ho_neural_gradient(struct ho_neural *network, const float *in, int rows, ho_loss *loss,
                          const float *targets, struct ho_rng *noise);

/* Raises bad input if training has left a weight that is not finite. */
void ho_neural_save(const struct ho_neural *network, struct ho_knowledge *knowledge,
                    const char *part);

/* Checks that the part is sound and has this plan, and then reads its weights where they lie. */
void ho_neural_load(struct ho_neural *network, const struct ho_knowledge *knowledge,
                    const char *part);
