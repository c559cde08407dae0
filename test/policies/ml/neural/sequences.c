/* What the layers compute over time, held to their formulas. */
#include "policies/ml/neural/network.h"
#include "policies/ml/neural/squash.h"
#include "test/harness.h"

static struct ho_scope scope;

static struct ho_neural fresh(struct ho_shape in, const struct ho_layer *layers, int rows)
{
    struct ho_neural network = ho_neural(&scope, in, layers, rows);
    struct ho_rng rng = ho_rng(1, "start", 0, 0);

    ho_neural_initialise(&network, &rng);
    return network;
}

/* Of two rows of four steps, with one channel. */
static const float in[] = { 1, 2, 3, 4, -1, 0, 0.5F, 0 };

static const float *answer(const struct ho_layer *layers, const float *weights)
{
    struct ho_neural network = ho_neural(&scope, (struct ho_shape){ 4, 1 }, layers, 2);

    network.weights = weights;
    return ho_neural_predict(&network, in, 2);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

TEST(the_activations_are_as_close_as_they_say)
{
    double worst = 0;

    for (int i = -100000; i <= 100000; i++) {
        float x = (float)i / 1000;

        worst = fmax(worst, fabs(ho_sigmoidf(x) - sigmoid(x)));
        worst = fmax(worst, fabs(ho_tanhf(x) - tanh((double)x)));
    }
    ck_assert_double_lt(worst, 3e-7);
    ck_assert(ho_tanhf(0) == 0 && ho_tanhf(INFINITY) == 1 && ho_tanhf(-INFINITY) == -1);
}

TEST(a_residual_convolution_adds_the_dilated_past)
{
    /* x(t) + 10 x(t) + 100 x(t - 2) + 0.5 */
    static const float weights[] = { 10, 100, 0.5F },
                       expected[] = { 11.5F, 22.5F, 133.5F, 244.5F, -10.5F, 0.5F, -94, 0.5F };

    ck_assert_mem_eq(answer(HO_LAYERS(ho_residual(HO_LAYERS(ho_convolution(1, 2, 2)))), weights),
                     expected, sizeof expected);
}

TEST(the_second_direction_reads_backwards)
{
    /* x(t - 1) beside 10 x(t + 1) */
    static const float weights[] = { 0, 1, 0, 0, 10, 0 }, steps[] = { 0, 20, 1, 30, 2, 40, 3, 0 },
                       ends[] = { 3, 20, 0.5F, 0 };
    struct ho_layer shift = ho_convolution(1, 2, 1);

    ck_assert_mem_eq(answer(HO_LAYERS(ho_bidirectional(HO_LAYERS(shift)), ho_flatten()), weights),
                     steps, sizeof steps);
    ck_assert_mem_eq(answer(HO_LAYERS(ho_bidirectional(HO_LAYERS(shift, ho_last_step()))), weights),
                     ends, sizeof ends);
}

TEST_EACH(recurrent_cells_follow_their_equations, 2)
{
    static const float w[] = { 0.3F, -0.5F, 0.8F, 0.1F,  -0.2F, 0.6F,
                               0.4F, -0.7F, 0.9F, -0.3F, 0.5F,  1.1F };
    const float *rnn = answer(HO_LAYERS(ho_rnn(1)), w), *gru = answer(HO_LAYERS(ho_gru(1)), w),
                *lstm = answer(HO_LAYERS(ho_lstm(1)), w);
    double r = 0, g = 0, h = 0, c = 0;

    for (int t = 4 * _i; t < 4 * _i + 4; t++) {
        double x = in[t], reset = sigmoid(w[0] * x + w[3] + w[6] * g),
               keep = sigmoid(w[1] * x + w[4] + w[7] * g), sums[4];

        for (int k = 0; k < 4; k++)
            sums[k] = w[k] * x + w[4 + k] + w[8 + k] * h;
        r = tanh(w[0] * x + w[1] + w[2] * r);
        g = keep * g + (1 - keep) * tanh(w[2] * x + w[5] + reset * w[8] * g);
        c = sigmoid(sums[1]) * c + sigmoid(sums[0]) * tanh(sums[2]);
        h = sigmoid(sums[3]) * tanh(c);
        ck_assert_double_eq_tol(rnn[t], r, 1e-6);
        ck_assert_double_eq_tol(gru[t], g, 1e-6);
        ck_assert_double_eq_tol(lstm[t], h, 1e-6);
    }
}

TEST(only_the_forget_gate_starts_with_a_bias)
{
    static const float biases[] = { 0, 0, 1, 1, 0, 0, 0, 0 };
    struct ho_neural lstm = fresh((struct ho_shape){ 4, 1 }, HO_LAYERS(ho_lstm(2)), 1);

    ck_assert_mem_eq(lstm.weights + HO_COUNT(biases), biases, sizeof biases);
}

enum { STEPS = 16, FEATURES = 22, UNITS = 64 };

#define BLOCK(dilation) \
    ho_residual(HO_LAYERS(ho_convolution(UNITS, 3, dilation), ho_relu(), ho_tanh()))
#define TRUNK ho_dense(UNITS), BLOCK(1), BLOCK(2), BLOCK(4), ho_dropout(0.5)

TEST(the_papers_tcn_has_41603_weights)
{
    struct ho_neural tcn =
        fresh((struct ho_shape){ STEPS, FEATURES }, HO_LAYERS(TRUNK, ho_flatten(), ho_dense(3)), 1);

    ck_assert_int_eq(tcn.weight_count, 41603);
}

/* It reaches back 2 x (1 + 2 + 4) steps. */
TEST(a_step_moves_only_the_tcns_next_15_steps_of_its_own_row)
{
    enum { ROWS = 3, LINES = ROWS * STEPS };
    static float x[LINES][FEATURES], before[LINES][UNITS];
    struct ho_neural tcn = fresh((struct ho_shape){ STEPS, FEATURES }, HO_LAYERS(TRUNK), ROWS);
    struct ho_rng rng = ho_rng(1, "rows", 0, 0);

    for (int i = 0; i < LINES * FEATURES; i++)
        x[i / FEATURES][i % FEATURES] = (float)ho_normal(&rng);
    for (int changed = 0; changed < LINES; changed++) {
        memcpy(before, ho_neural_predict(&tcn, *x, ROWS), sizeof before);
        x[changed][0] += 1;

        const float *after = ho_neural_predict(&tcn, *x, ROWS);

        for (int line = 0; line < LINES; line++) {
            bool moved = false;

            for (int i = 0; i < UNITS; i++)
                moved |= after[line * UNITS + i] != before[line][i];
            ck_assert_int_eq(moved, line / STEPS == changed / STEPS && line >= changed &&
                                        line <= changed + 14);
        }
    }
}

TEST(dropout_keeps_the_mean_follows_its_seed_and_rests_in_use)
{
    enum { COUNT = 40000 };
    static float ones[COUNT], out[4][COUNT];
    struct ho_stage stage = ho_stage(&scope, ho_dropout(0.2), (struct ho_shape){ 1, COUNT }, 1);
    struct ho_rng noise = ho_rng(1, "noise", 0, 0), same = noise;
    struct ho_rng *noises[] = { &noise, &same, &noise, NULL };
    double kept = 0, twice = 0, beside = 0;

    for (int i = 0; i < COUNT; i++)
        ones[i] = 1;
    for (int i = 0; i < 4; i++)
        ho_forward(&stage, (struct ho_pass){ 1, NULL, ones, out[i], .noise = noises[i] });
    for (int i = 0; i < COUNT; i++) {
        kept += out[0][i] == 1.25F;
        twice += out[0][i] == 0 && out[2][i] == 0;
        beside += out[0][i] == 0 && out[0][(i + 1) % COUNT] == 0;
    }
    /* Four standard errors. */
    ck_assert_double_eq_tol(kept / COUNT, 0.8, 0.008);
    ck_assert_double_eq_tol(twice / COUNT, 0.04, 0.004);
    ck_assert_double_eq_tol(beside / COUNT, 0.04, 0.005);
    ck_assert_mem_eq(out[0], out[1], sizeof ones);
    ck_assert_mem_eq(out[3], ones, sizeof ones);
}
