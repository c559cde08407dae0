#include "policies/ml/neural/recurrent.h"

#include "policies/ml/neural/matrix.h"

#include <string.h>

struct loop {
    const struct ho_recurrent_kind *cell;
    int units, width;      /* of the state, and of all the gates */
    struct ho_stage entry; /* the input's products, for all steps at once */
    float *gates, *gate_gradient, *echoes, *echo_gradient, *memories; /* for each step */
    float *zeros, *state_gradient, *memory_gradient;                  /* for one */
};

void ho_recurrent_prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    const struct ho_recurrent_kind *cell =
        HO_OWNER(stage->layer.kind, struct ho_recurrent_kind, kind);
    int units = stage->layer.units, width = cell->gates * units, rows = stage->most_rows,
        lines = rows * stage->in.steps;
    struct loop *loop = stage->own = ho_alloc(scope, sizeof *loop);

    *loop = (struct loop){
        cell,
        units,
        width,
        .entry = ho_stage(scope, ho_dense(width), stage->in, rows),
        .gates = ho_floats(scope, lines, width),
        .gate_gradient = ho_floats(scope, lines, width),
        .echoes = ho_floats(scope, lines, width),
        .echo_gradient = ho_floats(scope, lines, width),
        .memories = ho_floats(scope, lines, units),
        .zeros = ho_floats(scope, 1, width),
        .state_gradient = ho_floats(scope, rows, units),
        .memory_gradient = ho_floats(scope, rows, units),
    };
    stage->out.channels = units;
    stage->weight_count = loop->entry.weight_count + units * width;
}

void ho_recurrent_initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng)
{
    const struct loop *loop = stage->own;
    float *biases = weights + stage->in.channels * loop->width;

    ho_stage_initialise(&loop->entry, weights, rng);
    for (int i = 0; i < loop->width; i++)
        biases[i] = loop->cell->first_biases[i / loop->units];
    ho_glorot(weights + loop->entry.weight_count, 1, loop->units, loop->width, rng);
}

static struct ho_pass entering(const struct loop *loop, struct ho_pass pass)
{
    pass.out = loop->gates;
    pass.out_gradient = loop->gate_gradient;
    return pass;
}

static struct ho_matrix feedback(const struct loop *loop, const struct ho_pass *pass)
{
    return ho_matrix(pass->weights + loop->entry.weight_count, loop->units, loop->width);
}

static void each_row(const struct loop *loop, const struct ho_pass *pass, int step,
                     void (*work)(const struct ho_moment *))
{
    int units = loop->units, width = loop->width;

    for (int row = 0; row < pass->rows; row++) {
        int line = step * pass->rows + row, last = line - pass->rows;

        work(&(struct ho_moment){
            .units = units,
            .gates = loop->gates + line * width,
            .echo = step ? loop->echoes + line * width : loop->zeros,
            .last_state = step ? pass->out + last * units : loop->zeros,
            .last_memory = step ? loop->memories + last * units : loop->zeros,
            .state = pass->out + line * units,
            .memory = loop->memories + line * units,
            .state_gradient = loop->state_gradient + row * units,
            .memory_gradient = loop->memory_gradient + row * units,
            .gate_gradient = loop->gate_gradient + line * width,
            .echo_gradient = loop->echo_gradient + line * width,
        });
    }
}

void ho_recurrent_forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct loop *loop = stage->own;
    int rows = pass->rows, units = loop->units, width = loop->width;

    ho_forward(&loop->entry, entering(loop, *pass));
    for (int step = 0; step < stage->in.steps; step++) {
        if (step)
            ho_multiply(stage->blas, ho_matrix(pass->out + (step - 1) * rows * units, rows, units),
                        feedback(loop, pass), 0, loop->echoes + step * rows * width, width);
        each_row(loop, pass, step, loop->cell->forward);
    }
}

void ho_recurrent_backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct loop *loop = stage->own;
    int rows = pass->rows, units = loop->units, width = loop->width, size = rows * units,
        echoes = (stage->in.steps - 1) * rows;

    memset(loop->state_gradient, 0, size * sizeof(float));
    memset(loop->memory_gradient, 0, size * sizeof(float));
    for (int step = stage->in.steps - 1; step >= 0; step--) {
        ho_add(loop->state_gradient, pass->out_gradient + step * size, size, loop->state_gradient);
        each_row(loop, pass, step, loop->cell->backward);
        if (step)
            ho_multiply(stage->blas,
                        ho_matrix(loop->echo_gradient + step * rows * width, rows, width),
                        ho_transposed(feedback(loop, pass)), 1, loop->state_gradient, units);
    }
    ho_multiply(stage->blas, ho_transposed(ho_matrix(pass->out, echoes, units)),
                ho_matrix(loop->echo_gradient + rows * width, echoes, width), 0,
                pass->weight_gradient + loop->entry.weight_count, width);
    ho_backward(&loop->entry, entering(loop, *pass));
}
