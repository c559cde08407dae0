/* The layers that only move values about. */
#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/matrix.h"

#include <string.h>

/* From outer x inner x channels to inner x outer x channels, if that is wanted. */
static void turn(const float *from, int outer, int inner, int channels, float *to)
{
    for (int i = 0; to && i < outer; i++)
        ho_copy_rows(from + i * inner * channels, channels, inner, channels, to + i * channels,
                     outer * channels);
}

static void by_step(const struct ho_stage *stage, const struct ho_pass *pass)
{
    turn(pass->in, pass->rows, stage->in.steps, stage->in.channels, pass->out);
}

static void undo_by_step(const struct ho_stage *stage, const struct ho_pass *pass)
{
    turn(pass->out_gradient, stage->in.steps, pass->rows, stage->in.channels, pass->in_gradient);
}

static void by_row(const struct ho_stage *stage, const struct ho_pass *pass)
{
    turn(pass->in, stage->in.steps, pass->rows, stage->in.channels, pass->out);
}

static void undo_by_row(const struct ho_stage *stage, const struct ho_pass *pass)
{
    turn(pass->out_gradient, pass->rows, stage->in.steps, stage->in.channels, pass->in_gradient);
}

struct ho_layer ho_by_step(void)
{
    static const struct ho_layer_kind kind = { "by step", NULL, NULL, by_step, undo_by_step };

    return (struct ho_layer){ &kind, .units = 0 };
}

struct ho_layer ho_by_row(void)
{
    static const struct ho_layer_kind kind = { "by row", NULL, NULL, by_row, undo_by_row };

    return (struct ho_layer){ &kind, .units = 0 };
}

static void prepare_flat(struct ho_stage *stage, struct ho_scope *scope)
{
    stage->out = (struct ho_shape){ 1, ho_shape_size(stage->in) };
}

struct ho_layer ho_flatten(void)
{
    static const struct ho_layer_kind kind = { "flatten", prepare_flat, NULL, by_row, undo_by_row };

    return (struct ho_layer){ &kind, .units = 0 };
}

static void prepare_last(struct ho_stage *stage, struct ho_scope *scope)
{
    stage->out.steps = 1;
}

static void last(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int step = pass->rows * stage->in.channels;

    memcpy(pass->out, pass->in + (stage->in.steps - 1) * step, step * sizeof(float));
}

static void undo_last(const struct ho_stage *stage, const struct ho_pass *pass)
{
    int step = pass->rows * stage->in.channels, earlier = (stage->in.steps - 1) * step;

    if (!pass->in_gradient)
        return;
    memset(pass->in_gradient, 0, earlier * sizeof(float));
    memcpy(pass->in_gradient + earlier, pass->out_gradient, step * sizeof(float));
}

struct ho_layer ho_last_step(void)
{
    static const struct ho_layer_kind kind = { "last step", prepare_last, NULL, last, undo_last };

    return (struct ho_layer){ &kind, .units = 0 };
}
