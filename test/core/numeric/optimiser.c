#include "core/numeric/optimiser.h"

#include "test/harness.h"

typedef void problem(const double *x, double *outcomes);

/* The least cost among the trials that met the constraints. No point may come twice. */
static double minimise(struct ho_optimiser optimiser, problem *evaluate, int budget, int *used)
{
    struct ho_scope scope = { 0 };
    struct ho_search_point points[budget];
    double least = HUGE_VAL;
    int count = 0;

    optimiser.scope = &scope;
    for (; count < budget && ho_optimiser_ask(&optimiser, &points[count]); count++) {
        const double *x = points[count].at;
        double outcomes[2] = { 0 };

        for (int d = 0; d < optimiser.dimension_count; d++) {
            const struct ho_dimension *dimension = &optimiser.dimensions[d];

            ck_assert(x[d] >= dimension->low && x[d] <= dimension->high);
            ck_assert(!dimension->whole || x[d] == round(x[d]));
        }
        for (int i = 0; i < count; i++)
            ck_assert(memcmp(x, points[i].at, optimiser.dimension_count * sizeof *x) != 0);
        evaluate(x, outcomes);
        ho_optimiser_tell(&optimiser, outcomes);
        least = outcomes[1] <= 0 ? fmin(least, outcomes[0]) : least;
    }
    if (used)
        *used = count;
    ho_scope_close(&scope);
    return least;
}

static void branin(const double *x, double *outcomes)
{
    outcomes[0] = pow(x[1] - 5.1 * pow(x[0] / M_PI, 2) / 4 + 5 * x[0] / M_PI - 6, 2) +
                  10 * (1 - 1 / (8 * M_PI)) * cos(x[0]) + 10;
}

/* It spans 0.4 to 308; 35 random points would come this close once in 75 times. */
TEST_EACH(it_finds_the_minimum_of_branin, 5)
{
    struct ho_optimiser optimiser = { .dimensions = { { -5, 10 }, { 0, 15 } },
                                      .dimension_count = 2,
                                      .seed = _i };

    ck_assert_double_eq_tol(minimise(optimiser, branin, 35, NULL), 5 / (4 * M_PI), 0.02);
}

static void plane_in_a_disc(const double *x, double *outcomes)
{
    outcomes[0] = x[0] + x[1];
    outcomes[1] = hypot(x[0] - 0.7, x[1] - 0.7) - 0.1;
}

TEST_EACH(it_finds_a_small_feasible_region_and_its_best_edge, 3)
{
    struct ho_optimiser optimiser = { .dimensions = { { 0, 1 }, { 0, 1 } },
                                      .dimension_count = 2,
                                      .constraint_count = 1,
                                      .seed = _i };

    ck_assert_double_eq_tol(minimise(optimiser, plane_in_a_disc, 30, NULL), 1.4 - 0.1 * M_SQRT2,
                            0.01);
}

static void mixed_bowl(const double *x, double *outcomes)
{
    outcomes[0] =
        pow(log10(x[0]) + 3, 2) + pow(x[1] - 7, 2) / 10 + (double[]){ 2, 3, 0, 1 }[(int)x[2]];
    if (x[1] > 15)
        outcomes[0] = NAN;
}

TEST_EACH(it_searches_logarithms_whole_numbers_and_names_around_failures, 3)
{
    struct ho_optimiser optimiser = { .dimensions = { { 1e-5, 1, .logarithmic = true },
                                                      { 0, 20, .whole = true },
                                                      { 0, 3, .whole = true, .unordered = true } },
                                      .dimension_count = 3,
                                      .seed = _i };

    ck_assert_double_lt(minimise(optimiser, mixed_bowl, 40, NULL), 0.05);
}

static void flat(const double *x, double *outcomes)
{
    outcomes[0] = 1;
}

TEST_EACH(it_stops_when_it_has_tried_every_point, 4)
{
    struct ho_optimiser optimiser = { .dimensions = { { 1, 3, .whole = true },
                                                      { 0, _i % 2 ? 1 : 4, .whole = true } },
                                      .dimension_count = 2 };
    int used = 0;

    minimise(optimiser, _i < 2 ? flat : branin, 30, &used);
    ck_assert_int_eq(used, _i % 2 ? 6 : 15);
}

TEST(the_opening_has_a_point_in_each_slice_of_each_dimension)
{
    struct ho_scope scope = { 0 };
    struct ho_optimiser optimiser = { .scope = &scope,
                                      .dimensions = { { 0, 7, .whole = true },
                                                      { -3, 4, .whole = true } },
                                      .dimension_count = 2 };
    unsigned seen[2] = { 0 };
    struct ho_search_point point;

    ck_assert_int_eq(ho_optimiser_opening(&optimiser), 8);
    for (int i = 0; i < 8 && ho_optimiser_ask(&optimiser, &point); i++)
        for (int d = 0; d < 2; d++)
            seen[d] |= 1U << (int)(point.at[d] - optimiser.dimensions[d].low);
    ck_assert(seen[0] == 0xFF && seen[1] == 0xFF);
    ho_scope_close(&scope);
}
