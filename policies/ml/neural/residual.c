#include "policies/ml/neural/layer.h"
#include "policies/ml/neural/matrix.h"

#include <assert.h>

struct branch {
    struct ho_stage stage;
    float *out;
};

static void prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    struct branch *branch = stage->own = ho_alloc(scope, sizeof *branch);

    branch->stage = ho_stage(scope, ho_sequence(stage->layer.inner), stage->in, stage->most_rows);
    branch->out = ho_floats(scope, stage->most_rows, ho_shape_size(stage->in));
    stage->weight_count = branch->stage.weight_count;
    assert(branch->stage.out.steps == stage->in.steps &&
           branch->stage.out.channels == stage->in.channels);
}

static void initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng)
{
    const struct branch *branch = stage->own;

    ho_stage_initialise(&branch->stage, weights, rng);
}

static struct ho_pass share(const struct branch *branch, struct ho_pass pass)
{
    pass.out = branch->out;
    return pass;
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct branch *branch = stage->own;

    ho_forward(&branch->stage, share(branch, *pass));
    ho_add(pass->in, branch->out, pass->rows * ho_shape_size(stage->in), pass->out);
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct branch *branch = stage->own;

    ho_backward(&branch->stage, share(branch, *pass));
    if (pass->in_gradient)
        ho_add(pass->in_gradient, pass->out_gradient, pass->rows * ho_shape_size(stage->in),
               pass->in_gradient);
}

struct ho_layer ho_residual(const struct ho_layer *layers)
{
    static const struct ho_layer_kind kind = { "residual", prepare, initialise, forward, backward };

    return (struct ho_layer){ &kind, .inner = layers };
}
