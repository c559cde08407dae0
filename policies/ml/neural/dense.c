/* The weights are an inputs x units matrix, and then the biases. */
#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/matrix.h"

static void prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    stage->out.channels = stage->layer.units;
    stage->weight_count = (stage->in.channels + 1) * stage->layer.units;
}

static void initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng)
{
    ho_glorot(weights, 1, stage->in.channels, stage->out.channels, rng);
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int rows = pass->rows * stage->in.steps, inputs = stage->in.channels,
        units = stage->out.channels;

    ho_repeat_row(pass->weights + inputs * units, rows, units, pass->out);
    ho_multiply(stage->blas, ho_matrix(pass->in, rows, inputs),
                ho_matrix(pass->weights, inputs, units), 1, pass->out, units);
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int rows = pass->rows * stage->in.steps, inputs = stage->in.channels,
        units = stage->out.channels;
    struct ho_matrix gradient = ho_matrix(pass->out_gradient, rows, units);

    ho_multiply(stage->blas, ho_transposed(ho_matrix(pass->in, rows, inputs)), gradient, 0,
                pass->weight_gradient, units);
    ho_sum_rows(pass->out_gradient, rows, units, pass->weight_gradient + inputs * units);
    if (pass->in_gradient)
        ho_multiply(stage->blas, gradient, ho_transposed(ho_matrix(pass->weights, inputs, units)),
                    0, pass->in_gradient, inputs);
}

struct ho_layer ho_dense(int units)
{
    static const struct ho_layer_kind kind = { "dense", prepare, initialise, forward, backward };

    return (struct ho_layer){ &kind, .units = units };
}
