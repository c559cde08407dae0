#include "test/policies/ml/neural/gradient.h"

#include "test/harness.h"

enum { MOST_ROWS = 5 };

struct trial {
    struct ho_neural network;
    ho_loss *loss;
    int rows;
    float *in, *targets;
};

static void scatter(float *values, int count, struct ho_rng *rng)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)ho_between(rng, -0.7, 0.7);
}

/* Layers that are random make the same draws each time. */
static double loss_of(struct trial *t)
{
    struct ho_rng noise = ho_rng(1, "noise", 0, 0);

    return ho_neural_gradient(&t->network, t->in, t->rows, t->loss, t->targets, &noise);
}

static double slope(struct trial *t, float *weight, float step)
{
    float was = *weight;
    double before = loss_of(t);

    *weight = was + step;

    double after = loss_of(t);

    *weight = was;
    return (after - before) / step;
}

/* Where a step crosses a ReLU's kink the mean of the two sides' slopes is wrong, but they still
 * lie on either side of the gradient. */
static void check_weight(struct trial *t, int i, double gradient)
{
    static const float short_steps[] = { 1e-3F, 2e-4F };
    float *weight = &t->network.own_weights[i];
    double tolerance = 2e-4 + 2e-3 * fabs(gradient),
           central = (slope(t, weight, 1e-2F) + slope(t, weight, -1e-2F)) / 2;

    if (fabs(central - gradient) <= tolerance)
        return;
    for (int k = 0; k < HO_COUNT(short_steps); k++) {
        double left = slope(t, weight, -short_steps[k]), right = slope(t, weight, short_steps[k]);

        if (gradient >= fmin(left, right) - tolerance && gradient <= fmax(left, right) + tolerance)
            return;
    }
    ck_abort_msg("%s, %d rows: weight %d has the gradient %g, but the slope %g", t->network.plan,
                 t->rows, i, gradient, central);
}

static void check_trial(struct trial *t, struct ho_rng *rng)
{
    struct ho_neural *network = &t->network;
    struct ho_shape out = network->whole.out;
    float *gradient = ho_floats(network->scope, 1, network->weight_count);
    int felt = 0;

    scatter(network->own_weights, network->weight_count, rng);
    scatter(t->in, t->rows * ho_shape_size(network->whole.in), rng);
    scatter(t->targets, t->rows * ho_shape_size(out), rng);
    if (t->loss == ho_cross_entropy)
        for (int i = 0; i < t->rows * ho_shape_size(out); i += out.channels)
            ho_softmax(t->targets + i, out.channels, t->targets + i);
    loss_of(t);
    memcpy(gradient, network->gradient, network->weight_count * sizeof *gradient);
    for (int i = 0; i < network->weight_count; i++) {
        check_weight(t, i, gradient[i]);
        felt += fabsf(gradient[i]) > 2e-3F;
    }
    ck_assert_msg(felt || out.channels == 1, "%s: no gradient is large enough to test",
                  network->plan);
}

void check_gradients(struct ho_shape in, const struct ho_layer *layers)
{
    /* The weights of a layer in front show whether the input's gradient is right. */
    struct ho_layer fronted[] = { ho_dense(in.channels), ho_sequence(layers), { 0 } };
    struct ho_scope scope = { 0 };
    struct ho_rng rng = ho_rng(1, "gradient", 0, 0);

    for (int front = 0; front < 2; front++) {
        struct trial t = { .network = ho_neural(&scope, in, front ? fronted : layers, MOST_ROWS) };

        t.in = ho_floats(&scope, MOST_ROWS, ho_shape_size(in));
        t.targets = ho_floats(&scope, MOST_ROWS, ho_shape_size(t.network.whole.out));
        ho_neural_initialise(&t.network, &rng);
        for (t.rows = MOST_ROWS; t.rows > 0 && t.network.weight_count; t.rows -= 2)
            for (int i = 0; i < 2; i++) {
                t.loss = i ? ho_cross_entropy : ho_squared_error;
                check_trial(&t, &rng);
            }
    }
    ho_scope_close(&scope);
}
