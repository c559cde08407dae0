/* The weights of the copy that reads forwards come first, as do its channels. */
#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/matrix.h"

enum { FORWARDS, BACKWARDS, WAYS };

struct pair {
    struct ho_stage stages[WAYS];
    float *out[WAYS], *out_gradient;
    float *reversed_in, *reversed_gradient;
};

static void prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    struct pair *pair = stage->own = ho_alloc(scope, sizeof *pair);
    int rows = stage->most_rows;

    for (int way = 0; way < WAYS; way++) {
        pair->stages[way] = ho_stage(scope, ho_sequence(stage->layer.inner), stage->in, rows);
        stage->out = pair->stages[way].out;
        stage->weight_count += pair->stages[way].weight_count;
        pair->out[way] = ho_floats(scope, rows, ho_shape_size(stage->out));
    }
    pair->out_gradient = ho_floats(scope, rows, ho_shape_size(stage->out));
    pair->reversed_in = ho_floats(scope, rows, ho_shape_size(stage->in));
    pair->reversed_gradient = ho_floats(scope, rows, ho_shape_size(stage->in));
    stage->out.channels *= WAYS;
}

static void initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng)
{
    const struct pair *pair = stage->own;

    for (int way = 0; way < WAYS; way++)
        ho_stage_initialise(&pair->stages[way], weights + way * stage->weight_count / WAYS, rng);
}

static struct ho_pass share(const struct pair *pair, int way, struct ho_pass pass)
{
    pass.out = pair->out[way];
    pass.out_gradient = pair->out_gradient;
    if (way == BACKWARDS) {
        pass.weights += pair->stages[FORWARDS].weight_count;
        pass.in = pair->reversed_in;
        if (pass.weight_gradient)
            pass.weight_gradient += pair->stages[FORWARDS].weight_count;
        if (pass.in_gradient)
            pass.in_gradient = pair->reversed_gradient;
    }
    return pass;
}

/* Copies values of that shape, with the steps in that way's order. */
static void copy(int way, struct ho_shape shape, int rows, const float *from, int from_stride,
                 float *to, int to_stride)
{
    for (int step = 0; step < shape.steps; step++)
        ho_copy_rows(from + step * rows * from_stride, from_stride, rows, shape.channels,
                     to + (way == FORWARDS ? step : shape.steps - 1 - step) * rows * to_stride,
                     to_stride);
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct pair *pair = stage->own;
    struct ho_shape in = stage->in, half = pair->stages[FORWARDS].out;

    copy(BACKWARDS, in, pass->rows, pass->in, in.channels, pair->reversed_in, in.channels);
    for (int way = 0; way < WAYS; way++) {
        ho_forward(&pair->stages[way], share(pair, way, *pass));
        copy(way, half, pass->rows, pair->out[way], half.channels, pass->out + way * half.channels,
             stage->out.channels);
    }
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct pair *pair = stage->own;
    struct ho_shape in = stage->in, half = pair->stages[FORWARDS].out;
    int size = pass->rows * in.channels;

    for (int way = 0; way < WAYS; way++) {
        copy(way, half, pass->rows, pass->out_gradient + way * half.channels, stage->out.channels,
             pair->out_gradient, half.channels);
        ho_backward(&pair->stages[way], share(pair, way, *pass));
    }
    for (int step = 0; pass->in_gradient && step < in.steps; step++) {
        float *sum = pass->in_gradient + step * size;

        ho_add(sum, pair->reversed_gradient + (in.steps - 1 - step) * size, size, sum);
    }
}

struct ho_layer ho_bidirectional(const struct ho_layer *layers)
{
    static const struct ho_layer_kind kind = { "bidirectional", prepare, initialise, forward,
                                               backward };

    return (struct ho_layer){ &kind, .inner = layers };
}
