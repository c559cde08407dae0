#include "test/models/models.h"

enum { DRAWS = 2000 };

static const struct {
    const char *module;
    double ms[2], share_below[2];
} cases[] = {
    { "uniform { min_ms = 10, max_ms = 50 }", { 20, 46 }, { 0.25, 0.9 } },
    { "exponential { mean_ms = 30, min_ms = 10 }", { 30, 70 }, { 0.6321, 0.9502 } },
    { "normal { mean_ms = 10, sigma_ms = 10 }", { 0, 30 }, { 0.1587, 0.9772 } },
    { "lognormal { median_ms = 20, p95_ms = 60 }", { 20, 60 }, { 0.5, 0.95 } },
};

TEST_EACH(delays_follow_their_distribution, HO_COUNT(cases))
{
    play_totals("local a, b = cell {}, cell {} for _ = 1, %d do ue { cell = a }:handover(b) end "
                "handover { preparation_ms = distribution.%s }" OBSERVE(1000, 2),
                DRAWS, cases[_i].module);
    ck_assert_double_ge(number("SELECT min(command_ms) FROM handovers"), 0);
    for (int i = 0; i < 2; i++)
        assert_within_error(number("SELECT avg(command_ms <= %g) FROM handovers", cases[_i].ms[i]),
                            cases[_i].share_below[i], share_error(cases[_i].share_below[i], DRAWS));
}
