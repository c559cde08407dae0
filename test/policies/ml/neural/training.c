#include "policies/ml/neural/network.h"
#include "policies/ml/neural/optimiser.h"
#include "test/harness.h"

TEST(squared_error_skips_outputs_without_a_target)
{
    static const float out[] = { 1, 5, 2, 0 }, targets[] = { 3, NAN, NAN, -1 },
                       expected[] = { -2, 0, 0, 1 };
    float gradient[4];

    ck_assert_double_eq(ho_squared_error(out, targets, 2, 2, gradient), (4 + 1) / 2.0);
    ck_assert_mem_eq(gradient, expected, sizeof expected);
}

TEST(cross_entropy_is_the_surprise_even_at_huge_scores)
{
    static const float out[] = { 500, 500, 500, 0, -200, -900 }, targets[] = { 1, 0, 0, 0, 1, 0 };
    float gradient[6];

    ck_assert_double_eq_tol(ho_cross_entropy(out, targets, 2, 3, gradient), (log(3) + 200) / 2,
                            1e-4);
    ck_assert_double_eq_tol(gradient[0], (1 / 3.0 - 1) / 2, 1e-6);
    ck_assert_double_eq_tol(gradient[4], -0.5, 1e-6);
}

/* Under a steady gradient the velocity is a geometric series. */
TEST(momentum_gathers_speed_as_its_closed_form_says)
{
    static const float gradient[] = { 2, -0.5F, 0 };
    const double rate = 0.1, m = 0.9;
    struct ho_scope scope = { 0 };
    struct ho_descent sgd = ho_sgd(&scope, 3, rate, m);
    float weights[] = { 1, 1, 1 };

    for (int t = 1; t <= 20; t++) {
        double way = (t - m * (1 - pow(m, t)) / (1 - m)) / (1 - m);

        ho_optimise(&sgd, weights, gradient);
        for (int i = 0; i < 3; i++)
            ck_assert_double_eq_tol(weights[i], 1 - rate * gradient[i] * way, 1e-4);
    }
    ho_scope_close(&scope);
}

TEST(adam_moves_by_its_rate_under_a_steady_gradient_of_any_size)
{
    static const float gradient[] = { 1000, -0.001F, 1e-8F, 0 };
    static const double share[] = { 1, -1, 0.5, 0 }; /* g / (|g| + epsilon) */
    struct ho_scope scope = { 0 };
    struct ho_descent adam = ho_adam(&scope, 4, 0.01);
    float weights[4] = { 0 };

    for (int t = 1; t <= 20; t++) {
        ho_optimise(&adam, weights, gradient);
        for (int i = 0; i < 4; i++)
            ck_assert_double_eq_tol(weights[i], -0.01 * t * share[i], 1e-5);
    }
    ho_scope_close(&scope);
}

TEST(adam_forgets_one_push_as_its_closed_form_says)
{
    struct ho_scope scope = { 0 };
    struct ho_descent adam = ho_adam(&scope, 1, 1);

    for (int t = 1; t <= 30; t++) {
        double mean = 0.1 * pow(0.9, t - 1) / (1 - pow(0.9, t)),
               square = 0.001 * pow(0.999, t - 1) / (1 - pow(0.999, t));
        float weight = 0, gradient = t == 1 ? 3 : 0;

        ho_optimise(&adam, &weight, &gradient);
        ck_assert_double_eq_tol(weight, -mean / sqrt(square), 1e-5);
    }
    ho_scope_close(&scope);
}

TEST_EACH(either_optimiser_learns_exclusive_or_without_allocating, 2)
{
    static const float in[] = { 0, 0, 0, 1, 1, 0, 1, 1 }, classes[] = { 1, 0, 0, 1, 0, 1, 1, 0 };
    struct ho_layer layers[] = { ho_dense(16), ho_relu(), ho_dense(2), { 0 } };
    struct ho_scope scope = { 0 };
    struct ho_rng rng = ho_rng(1, "start", 0, 0);
    struct ho_neural network = ho_neural(&scope, (struct ho_shape){ 1, 2 }, layers, 4);
    struct ho_descent optimiser = _i ? ho_adam(&scope, network.weight_count, 0.01)
                                     : ho_sgd(&scope, network.weight_count, 0.1, 0.9);
    double loss = NAN;

    ho_neural_initialise(&network, &rng);

    const struct ho_block *newest = scope.blocks;

    for (int step = 0; step < 500; step++) {
        loss = ho_neural_gradient(&network, in, 4, ho_cross_entropy, classes, &rng);
        ho_optimise(&optimiser, network.own_weights, network.gradient);
    }
    ck_assert_double_lt(loss, 0.01);
    ck_assert_ptr_eq(scope.blocks, newest);
    ho_scope_close(&scope);
}
