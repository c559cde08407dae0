#include "core/base/vector.h"
#include "core/base/random.h"
#include "test/harness.h"

enum { TRIALS = 200000 };

TEST(the_inline_functions_agree_with_libm)
{
    struct ho_rng rng = ho_rng(1, "test", 0, 0);
    double power = 0, logarithm = 0, angle_deg = 0;

    for (int i = 0; i < TRIALS; i++) {
        float db = (float)ho_between(&rng, -3, 3), ratio = (float)ho_between(&rng, 0.1, 10);
        float x = (float)ho_between(&rng, -1e3, 1e3), y = (float)ho_between(&rng, -1e3, 1e3);

        power = fmax(power, fabs(ho_from_db(db) / pow(10, db / 10.0) - 1));
        logarithm = fmax(logarithm, fabs(ho_log10f(ratio) - log10((double)ratio)));
        angle_deg = fmax(angle_deg, fabs(ho_atan2_deg(y, x) - atan2((double)y, x) * 180 / HO_PI));
    }
    ck_assert_double_lt(power, 4e-7);
    ck_assert_double_lt(logarithm, 2e-7);
    ck_assert_double_lt(angle_deg, 1e-4);
}

TEST(decibels_go_there_and_back_over_the_whole_range)
{
    for (int db = -290; db <= 290; db++)
        ck_assert_float_eq_tol(ho_to_db(ho_from_db((float)db)), (float)db, 1e-4F);
}

TEST(no_signal_and_no_change_are_exact)
{
    ck_assert(ho_from_db(0) == 1 && ho_to_db(1) == 0);
    ck_assert(ho_from_db(-INFINITY) == 0 && ho_from_db(NAN) == 0 && ho_to_db(0) == -INFINITY);
    ck_assert(ho_atan2_deg(0, 0) == 0 && ho_atan2_deg(1, 0) == 90 && ho_atan2_deg(0, -1) == 180);
}
