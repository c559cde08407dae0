/* What a kind of layer provides. Each kind is one file with a table of functions, and a
 * constructor that gives its row in a network's list.
 *
 * A row is one example of a batch, and its steps are in order of time. Between layers, values are
 * floats laid out as steps x rows x channels, so that any stretch of time is one matrix. A layer
 * owns no weights; each pass hands it its stretch of the network's one array. */
#pragma once

#include "core/base/random.h"
#include "core/numeric/blas.h"

/* Of one row. */
struct ho_shape {
    int steps, channels;
};

/* A list of these ends with { 0 }. */
struct ho_layer {
    const struct ho_layer_kind *kind;
    int units;                    /* the channels that it gives, for a kind with that choice */
    float settings[3];            /* any others that the kind has */
    const struct ho_layer *inner; /* the list that it holds, if any */
};

/* Such a list, which lasts until the end of the block. */
#define HO_LAYERS(...) ((struct ho_layer[]){ __VA_ARGS__, { 0 } })

/* A layer in its place in one network. */
struct ho_stage {
    struct ho_layer layer;
    int most_rows;
    struct ho_shape in, out;
    int weight_count;
    void *own; /* the kind's working memory */
    const struct ho_blas *blas;
};

/* `backward` gets the values that the last `forward` left. It overwrites the gradients of the
 * weights and the input; it does not add to them. */
struct ho_pass {
    int rows;
    const float *weights, *in;
    float *out;
    struct ho_rng *noise; /* NULL unless training */
    const float *out_gradient;
    float *weight_gradient;
    float *in_gradient; /* NULL if nothing needs it */
};

struct ho_layer_kind {
    const char *name;

    /* Optional: sets `out`, which starts as `in`, and `weight_count`, and makes the only
     * allocations. The layer's `inner` list does not outlast this call. */
    void (*prepare)(struct ho_stage *stage, struct ho_scope *scope);

    /* Optional: the weights start as zeros. */
    void (*initialise)(const struct ho_stage *stage, float *weights, struct ho_rng *rng);

    void (*forward)(const struct ho_stage *stage, const struct ho_pass *pass);
    void (*backward)(const struct ho_stage *stage, const struct ho_pass *pass);
};

static inline int ho_shape_size(struct ho_shape shape)
{
    return shape.steps * shape.channels;
}

static inline struct ho_stage ho_stage(struct ho_scope *scope, struct ho_layer layer,
                                       struct ho_shape in, int most_rows)
{
    struct ho_stage stage = { layer, most_rows, in, .out = in, .blas = ho_blas_load(scope) };

    if (layer.kind->prepare)
        layer.kind->prepare(&stage, scope);
    stage.layer.inner = NULL;
    return stage;
}

static inline void ho_stage_initialise(const struct ho_stage *stage, float *weights,
                                       struct ho_rng *rng)
{
    if (stage->layer.kind->initialise)
        stage->layer.kind->initialise(stage, weights, rng);
}

static inline void ho_forward(const struct ho_stage *stage, struct ho_pass pass)
{
    stage->layer.kind->forward(stage, &pass);
}

static inline void ho_backward(const struct ho_stage *stage, struct ho_pass pass)
{
    stage->layer.kind->backward(stage, &pass);
}

static inline float *ho_floats(struct ho_scope *scope, int rows, int width)
{
    return ho_alloc_aligned(scope, (size_t)rows * (size_t)width * sizeof(float));
}

/* One layer after another. A kind that wraps a list holds a stage of this. */
struct ho_layer ho_sequence(const struct ho_layer *layers);

/* Its input plus what the layers make of it, which must have the same shape. */
struct ho_layer ho_residual(const struct ho_layer *layers);

/* Two copies of the layers, of which the second reads the steps backwards, with their channels side
 * by side. For each one's final state, put ho_last_step inside the list. */
struct ho_layer ho_bidirectional(const struct ho_layer *layers);

/* The same weights and biases at each step, so also an embedding of each step. */
struct ho_layer ho_dense(int units);

/* Causal: step t sees steps t, t - dilation and so on, `taps` in all, with zeros in front. */
struct ho_layer ho_convolution(int units, int taps, int dilation);

/* These start from a state of zeros, and give the state after each step. */
struct ho_layer ho_rnn(int units);
struct ho_layer ho_lstm(int units);
struct ho_layer ho_gru(int units);

struct ho_layer ho_relu(void);
struct ho_layer ho_tanh(void);

/* In training it zeroes that share of the values, and scales up the rest to keep their mean. */
struct ho_layer ho_dropout(double share);

/* These give one step: the channels of all steps in turn, or of the last. */
struct ho_layer ho_flatten(void);
struct ho_layer ho_last_step(void);

/* A network's own two ends: from rows x steps x channels to the layers' order, and back. */
struct ho_layer ho_by_step(void);
struct ho_layer ho_by_row(void);
