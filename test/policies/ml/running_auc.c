#include "policies/ml/running_auc.h"

#include "test/harness.h"

/* Of the six pairs of a success and a failure, four are in order and one is a tie. */
TEST(a_few_predictions_give_the_exact_area)
{
    struct ho_scope scope = { 0 };
    struct ho_ranking ranking = { 0 };

    ho_ranking_add(&scope, &ranking, 1, true);
    ho_ranking_add(&scope, &ranking, 0.25, true);
    ck_assert_double_nan(ho_ranking_auc(&ranking));
    ho_ranking_add(&scope, &ranking, nextafterf(0.25F, 1), false);
    ho_ranking_add(&scope, &ranking, 0, false);
    ho_ranking_add(&scope, &ranking, 0.25, false);
    ck_assert_double_eq(ho_ranking_auc(&ranking), 4.5 / 6);
    ho_scope_close(&scope);
}

static const double ranges[][2] = { { 0, 1 }, { 0.499, 0.501 }, { 0, 1e-6 }, { 0.9999, 1 } };

/* Failures are uniform and successes are the root of a uniform, so the area is 2/3. */
TEST_EACH(many_fit_in_the_bins_however_close_they_lie, HO_COUNT(ranges))
{
    enum { COUNT = 50000, STRIDE = 7919 };
    struct ho_scope scope = { 0 };
    struct ho_ranking ranking = { 0 };
    double low = ranges[_i][0], width = ranges[_i][1] - low;

    for (int i = 0; i < COUNT; i++) {
        double uniform = (i * STRIDE % COUNT + 0.5) / COUNT;

        ho_ranking_add(&scope, &ranking, low + width * uniform, false);
        ho_ranking_add(&scope, &ranking, low + width * sqrt(uniform), true);
    }
    ck_assert_int_le(ranking.bins.count, HO_RANKING_BINS);
    ck_assert_double_eq_tol(ho_ranking_auc(&ranking), 2.0 / 3, 1e-4);
    ho_scope_close(&scope);
}
