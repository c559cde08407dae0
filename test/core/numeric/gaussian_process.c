#include "core/numeric/gaussian_process.h"

#include "core/base/random.h"
#include "test/harness.h"

static double matern(double r)
{
    return (1 + sqrt(5) * r + 5 * r * r / 3) * exp(-sqrt(5) * r);
}

/* Values m - h and m + h. Their difference is an eigenvector of the correlations, with eigenvalue
 * 1 + noise - rho, and their sum is the other. */
TEST_EACH(the_posterior_of_two_points_has_its_closed_form, 2)
{
    struct ho_scope scope = { 0 };
    double m = 7, h = 2, noise = 0.1;
    struct ho_gp gp = { .dimensions = 2,
                        .count = 2,
                        .unordered = { false, _i },
                        .points = (struct ho_search_point[]){ { { 0.1, 0.2 } }, { { 0.4, 0.7 } } },
                        .values = (double[]){ m - h, m + h },
                        .length = { 0.5, 2 },
                        .noise = noise };
    double across = (_i ? 1 : 0.5) / 2, rho = matern(hypot(0.3 / 0.5, across));
    double odd = 1 + noise - rho, even = 1 + noise + rho, variance = h * h / odd;
    double a = matern(0.1 / 0.5), b = matern(hypot(0.2 / 0.5, across));

    ck_assert_double_eq_tol(ho_gp_condition(&scope, &gp),
                            -1 - log(2 * M_PI * variance) - log(odd * even) / 2, 1e-12);

    struct ho_belief belief = ho_gp_predict(&gp, &(struct ho_search_point){ { 0.2, 0.2 } });

    ck_assert_double_eq_tol(belief.mean, m + h * (b - a) / odd, 1e-12);
    ck_assert_double_eq_tol(pow(belief.sigma, 2),
                            variance * (1 - pow(a + b, 2) / 2 / even - pow(a - b, 2) / 2 / odd),
                            1e-12);
    ho_scope_close(&scope);
}

TEST(a_fit_finds_the_noise_and_the_dimension_that_matters)
{
    enum { COUNT = 120 };
    struct ho_scope scope = { 0 };
    struct ho_rng rng = ho_rng(1, "test", 0, 0);
    struct ho_search_point points[COUNT];
    double values[COUNT];
    struct ho_gp gp = { .dimensions = 2, .count = COUNT, .points = points, .values = values };

    for (int i = 0; i < COUNT; i++) {
        points[i].at[0] = ho_uniform(&rng);
        points[i].at[1] = ho_uniform(&rng);
        values[i] = 1000 + 50 * sin(8 * points[i].at[0]) + 5 * ho_normal(&rng);
    }
    ho_gp_fit(&scope, &gp);
    ck_assert_double_eq_tol(sqrt(gp.noise * gp.variance), 5, 1);
    ck_assert_double_gt(gp.length[1], 10 * gp.length[0]);
    for (int i = 1; i < 10; i++) {
        struct ho_belief belief =
            ho_gp_predict(&gp, &(struct ho_search_point){ { i / 10.0, 0.5 } });

        ck_assert_double_lt(belief.sigma, 2.5);
        ck_assert_double_eq_tol(belief.mean, 1000 + 50 * sin(0.8 * i), 3 * belief.sigma);
    }
    ho_scope_close(&scope);
}

TEST(expected_improvement_is_its_integral)
{
    struct ho_belief belief = { 3, 2 };

    ck_assert_double_eq_tol(ho_expected_improvement(belief, 3), 2 / sqrt(2 * M_PI), 1e-15);
    ck_assert_double_eq_tol(ho_chance_below(belief, 3 + 2 * 1.959964), 0.975, 1e-8);
    for (int best = -4; best <= 10; best++) {
        double sum = 0, step = 1e-3;

        for (int i = 0; i < 30000; i++) {
            double gain = (i + 0.5) * step;

            sum += gain * exp(-pow((best - gain - 3) / 2, 2) / 2) / (2 * sqrt(2 * M_PI)) * step;
        }
        ck_assert_double_eq_tol(ho_expected_improvement(belief, best), sum, 1e-7);
    }
}
