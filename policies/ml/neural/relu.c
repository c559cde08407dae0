#include "policies/ml/neural/layer.h"

/* Lets each value through where its gate is positive. */
HO_VECTOR static void let_through(const float *gates, const float *values, int count, float *out)
{
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float value = values[i];

        out[i] = gates[i] > 0 ? value : 0;
    }
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    let_through(pass->in, pass->in, pass->rows * ho_shape_size(stage->in), pass->out);
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    if (pass->in_gradient)
        let_through(pass->out, pass->out_gradient, pass->rows * ho_shape_size(stage->in),
                    pass->in_gradient);
}

struct ho_layer ho_relu(void)
{
    static const struct ho_layer_kind kind = { "relu", .forward = forward, .backward = backward };

    return (struct ho_layer){ &kind, .units = 0 };
}
