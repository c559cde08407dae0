#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/squash.h"

HO_VECTOR static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int count = pass->rows * ho_shape_size(stage->in);
    const float *in = pass->in;
    float *out = pass->out;

#pragma omp simd
    for (int i = 0; i < count; i++)
        out[i] = ho_tanhf(in[i]);
}

HO_VECTOR static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int count = pass->in_gradient ? pass->rows * ho_shape_size(stage->in) : 0;
    const float *out = pass->out, *out_gradient = pass->out_gradient;
    float *in_gradient = pass->in_gradient;

#pragma omp simd
    for (int i = 0; i < count; i++)
        in_gradient[i] = out_gradient[i] * (1 - out[i] * out[i]);
}

struct ho_layer ho_tanh(void)
{
    static const struct ho_layer_kind kind = { "tanh", .forward = forward, .backward = backward };

    return (struct ho_layer){ &kind, .units = 0 };
}
