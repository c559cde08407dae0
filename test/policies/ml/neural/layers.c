#include "test/harness.h"
#include "test/policies/ml/neural/gradient.h"

static const struct ho_shape shapes[] = { { 1, 6 }, { 4, 3 } };

TEST_EACH(dense_has_the_right_gradients, HO_COUNT(shapes))
{
    check_gradients(shapes[_i], HO_LAYERS(ho_dense(4)));
}

TEST_EACH(relu_has_the_right_gradients, HO_COUNT(shapes))
{
    check_gradients(shapes[_i], HO_LAYERS(ho_relu()));
}

TEST_EACH(a_deep_network_has_the_right_gradients, HO_COUNT(shapes))
{
    check_gradients(shapes[_i],
                    HO_LAYERS(ho_dense(19), ho_relu(),
                              ho_sequence(HO_LAYERS(ho_dense(7), ho_relu())), ho_dense(3)));
}

TEST_EACH(each_layer_has_the_right_gradients, 16)
{
    const struct ho_layer layers[] = {
        ho_tanh(),
        ho_dropout(0.3),
        ho_flatten(),
        ho_last_step(),
        ho_convolution(4, 1, 1),
        ho_convolution(4, 3, 1),
        ho_convolution(2, 3, 2),
        ho_convolution(2, 3, 4), /* its last tap sees only zeros */
        ho_residual(HO_LAYERS(ho_convolution(3, 2, 2), ho_relu(), ho_tanh())),
        ho_rnn(4),
        ho_lstm(4),
        ho_gru(4),
        ho_sequence(HO_LAYERS(ho_gru(2), ho_lstm(3), ho_last_step(), ho_dropout(0.5))),
        ho_bidirectional(HO_LAYERS(ho_lstm(2))),
        ho_bidirectional(HO_LAYERS(ho_rnn(4), ho_last_step())),
        ho_bidirectional(HO_LAYERS(ho_convolution(2, 2, 1), ho_flatten())),
    };

    check_gradients((struct ho_shape){ 5, 3 }, HO_LAYERS(layers[_i]));
    check_gradients((struct ho_shape){ 1, 3 }, HO_LAYERS(layers[_i]));
}

TEST(a_small_network_gives_what_its_formula_does)
{
    /* relu(x - y) + 2 relu(x + y - 1) + 10, at each of two steps */
    static const float weights[] = { 1, 1, -1, 1, 0, -1, 1, 2, 10 },
                       in[] = { 3, 1, 1, 3, 0, -2, -1, 0 }, expected[] = { 18, 16, 12, 10 };
    struct ho_scope scope = { 0 };
    struct ho_neural network = ho_neural(&scope, (struct ho_shape){ 2, 2 },
                                         HO_LAYERS(ho_dense(2), ho_relu(), ho_dense(1)), 2);

    ck_assert_int_eq(network.weight_count, HO_COUNT(weights));
    network.weights = weights;
    ck_assert_mem_eq(ho_neural_predict(&network, in, 2), expected, sizeof expected);
    ho_scope_close(&scope);
}

TEST(the_start_follows_the_seed_and_has_glorots_variance)
{
    enum { INPUTS = 100, UNITS = 60, COUNT = INPUTS * UNITS };
    struct ho_scope scope = { 0 };
    const float *weights[3];
    double variance = 0;

    for (int i = 0; i < 3; i++) {
        struct ho_rng rng = ho_rng(1 + i / 2, "start", 0, 0);
        struct ho_neural network =
            ho_neural(&scope, (struct ho_shape){ 1, INPUTS }, HO_LAYERS(ho_dense(UNITS)), 1);

        ho_neural_initialise(&network, &rng);
        weights[i] = network.weights;
    }
    ck_assert_mem_eq(weights[0], weights[1], COUNT * sizeof(float));
    ck_assert_mem_ne(weights[0], weights[2], COUNT * sizeof(float));
    for (int i = 0; i < COUNT; i++)
        variance += weights[0][i] * weights[0][i] / COUNT;
    ck_assert_double_eq_tol(variance * (INPUTS + UNITS) / 2, 1, 0.05);
    ho_scope_close(&scope);
}
