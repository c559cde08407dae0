#include "policies/ml/neural/layer.h"

#include <assert.h>

struct sequence {
    int count;
    struct link {
        struct ho_stage stage;
        int first_weight;
        float *out, *out_gradient; /* the last link uses the sequence's own */
    } links[];
};

static void prepare(struct ho_stage *stage, struct ho_scope *scope)
{
    int count = 0;

    while (stage->layer.inner[count].kind)
        count++;
    assert(count > 0);

    struct sequence *sequence = ho_alloc(scope, sizeof *sequence + count * sizeof(struct link));

    sequence->count = count;
    for (int i = 0; i < count; i++) {
        struct link *link = &sequence->links[i];

        link->stage = ho_stage(scope, stage->layer.inner[i], stage->out, stage->most_rows);
        link->first_weight = stage->weight_count;
        stage->weight_count += link->stage.weight_count;
        stage->out = link->stage.out;
        if (i < count - 1) {
            link->out = ho_floats(scope, stage->most_rows, ho_shape_size(stage->out));
            link->out_gradient = ho_floats(scope, stage->most_rows, ho_shape_size(stage->out));
        }
    }
    stage->own = sequence;
}

static void initialise(const struct ho_stage *stage, float *weights, struct ho_rng *rng)
{
    const struct sequence *sequence = stage->own;

    for (const struct link *link = sequence->links; link < sequence->links + sequence->count;
         link++)
        ho_stage_initialise(&link->stage, weights + link->first_weight, rng);
}

/* One link's share of the sequence's pass. */
static struct ho_pass share(const struct sequence *sequence, int i, struct ho_pass pass)
{
    const struct link *link = &sequence->links[i];

    pass.weights += link->first_weight;
    if (pass.weight_gradient)
        pass.weight_gradient += link->first_weight;
    if (i > 0) {
        pass.in = link[-1].out;
        pass.in_gradient = link[-1].out_gradient;
    }
    if (i < sequence->count - 1) {
        pass.out = link->out;
        pass.out_gradient = link->out_gradient;
    }
    return pass;
}

static void forward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct sequence *sequence = stage->own;

    for (int i = 0; i < sequence->count; i++)
        ho_forward(&sequence->links[i].stage, share(sequence, i, *pass));
}

static void backward(const struct ho_stage *stage, const struct ho_pass *pass)
{
    const struct sequence *sequence = stage->own;

    for (int i = sequence->count - 1; i >= 0; i--)
        ho_backward(&sequence->links[i].stage, share(sequence, i, *pass));
}

struct ho_layer ho_sequence(const struct ho_layer *layers)
{
    static const struct ho_layer_kind kind = { "sequence", prepare, initialise, forward, backward };

    return (struct ho_layer){ &kind, .inner = layers };
}
