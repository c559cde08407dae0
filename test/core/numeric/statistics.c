#include "core/numeric/statistics.h"
#include "core/base/random.h"
#include "test/harness.h"

#include <stdlib.h>

static const double sample[] = { 12.1, 9.8, 14.3, 11.7, 10.2, 13.9, 8.6, 12.8, 11.1, 15.4 };

/* From SciPy 1.10.1: stats.t.interval(0.95, n - 1, x.mean(), stats.sem(x)). Up to 10 values, x is
 * the start of `sample`; beyond, it is arange(n) % 7. SciPy finds its quantile to about 1e-8. */
static const struct ho_interval scipy[] = {
    { 10.95, -3.6621354468969027, 25.562135446896903, 2 },
    { 12.066666666666668, 6.476896808445564, 17.656436524887773, 3 },
    { 11.975, 9.036976900749652, 14.913023099250351, 4 },
    { 11.62, 9.403360230688014, 13.836639769311988, 5 },
    { 11.99, 10.451123354881023, 13.528876645118977, 10 },
    { 2.806451612903226, 2.058201413129863, 3.554701812676589, 31 },
    { 2.997, 2.8729062986693648, 3.121093701330635, 1000 },
    { 2.999970000299997, 2.9875740270926934, 3.012365973507301, 100001 },
};

TEST_EACH(intervals_agree_with_scipy, HO_COUNT(scipy))
{
    int count = scipy[_i].count;
    double *values = calloc((size_t)count, sizeof *values);

    for (int i = 0; i < count; i++)
        values[i] = count <= HO_COUNT(sample) ? sample[i] : i % 7;

    struct ho_interval interval = ho_mean_interval(values, count);

    free(values);
    ck_assert_int_eq(interval.count, count);
    ck_assert_double_eq_tol(interval.mean, scipy[_i].mean, 1e-12);
    ck_assert_double_eq_tol(interval.low, scipy[_i].low, 1e-7);
    ck_assert_double_eq_tol(interval.high, scipy[_i].high, 1e-7);
}

static const int sizes[] = { 2, 3, 10, 30 };

/* The share of 20,000 trials has a standard deviation of 0.0015. */
TEST_EACH(intervals_cover_a_known_mean_95_times_in_100, HO_COUNT(sizes))
{
    enum { TRIALS = 20000, MEAN = 7 };
    struct ho_rng rng = ho_rng(1, "coverage", _i, 0);
    double values[30], covered = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        for (int i = 0; i < sizes[_i]; i++)
            values[i] = MEAN + 3 * ho_normal(&rng);

        struct ho_interval interval = ho_mean_interval(values, sizes[_i]);

        covered += interval.low <= MEAN && MEAN <= interval.high;
    }
    ck_assert_double_eq_tol(covered / TRIALS, 0.95, 0.005);
}

TEST(missing_values_are_left_out)
{
    const double values[] = { NAN, 12.1, NAN, 9.8 };
    struct ho_interval none = ho_mean_interval(values, 1), one = ho_mean_interval(values, 3);

    ck_assert(none.count == 0 && isnan(none.mean) && isnan(none.low) && isnan(none.high));
    ck_assert(one.count == 1 && one.mean == 12.1 && isnan(one.low) && isnan(one.high));
    ck_assert_double_eq_tol(ho_mean_interval(values, 4).high, scipy[0].high, 1e-7);
}

TEST(a_large_mean_costs_no_digits)
{
    struct ho_interval interval =
        ho_mean_interval((double[]){ 1e9 + 12.1, 1e9 + 9.8, 1e9 + 14.3 }, 3);

    ck_assert_double_eq_tol(interval.high - 1e9, scipy[1].high, 1e-5);
}

TEST(sql_has_the_half_width)
{
    play("cell {} ue {} simulation { duration_s = 0 }");
    ck_assert_str_eq(
        shell("hosim query trace.db 'SELECT round(ci95(column2), 5) FROM (VALUES (1, 12.1),"
              " (1, NULL), (1, 9.8), (2, 5), (3, NULL), (4, 0.1), (4, 0.1))"
              " GROUP BY column1' --csv | tail -n +2")
            .out,
        "14.61214\n\n\n0.0\n");
}
