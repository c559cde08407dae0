#include "test/models/models.h"

TEST(hexagonal_rings_lie_at_the_lattice_distances)
{
    play("layout.hex { sites = 37, isd_m = 100, x_m = 7, y_m = 9 }" OBSERVE(1000, 1));
    ck_assert_str_eq(
        rows("SELECT round((pow(x_m - 7, 2) + pow(y_m - 9, 2)) / 1e4, 6), count(DISTINCT site)"
             " FROM cells GROUP BY 1"),
        "0|1; 1|6; 3|6; 4|6; 7|12; 9|6");
    ck_assert_str_eq(rows("SELECT azimuth_deg, count(*) FROM cells GROUP BY 1"),
                     "90|37; 210|37; 330|37");
}

TEST(a_grid_runs_row_by_row)
{
    play("layout.grid { columns = 3, rows = 2, isd_m = 10, y_m = 1 }" OBSERVE(1000, 1));
    ck_assert_str_eq(rows("SELECT x_m, y_m FROM cells"), "0|1; 10|1; 20|1; 0|11; 10|11; 20|11");
}

static const char *const wrapped[] = { "hex { sites = 7", "hex { sites = 19", "hex { sites = 37",
                                       "grid { columns = 5, rows = 3" };

/* So moving by whole steps of the lattice, even far outside, changes nothing. */
TEST_EACH(a_wrapped_layout_has_no_edge, HO_COUNT(wrapped))
{
    play("layout.%s, sectors = 3, wrap = true } for i = -12, 12 do ue { x_m = 500 * i + 110, y_m = "
         "45 } end" OBSERVE(1000, 0.5),
         wrapped[_i]);
    ck_assert_double_lt(number("SELECT max(sinr_db) - min(sinr_db) FROM samples"), 0.001);
    ck_assert_double_lt(number("SELECT max(rsrp_dbm) - min(rsrp_dbm) FROM samples"), 0.001);
}

TEST(wrapping_needs_whole_rings)
{
    const char *message = refusal("layout.hex { sites = 10, wrap = true }");

    assert_contains(message, "such as 19 sites");
}

/* The variance of a Poisson count is its mean, m; that of its squared deviation is m + 2m^2. */
TEST_EACH(poisson_counts_have_their_mean_as_variance, 2)
{
    enum { PLOTS = 400, MEAN = 6 };
    const char *plots = format("(SELECT count(*) AS n FROM %s GROUP BY floor(x_m / 1000))",
                               _i ? "samples" : "cells");

    play(
        "%s for i = 0, %d do %s.ppp { density_per_km2 = %d / 2, area = area.rectangle {"
        " x_min_m = 1000 * i, x_max_m = 1000 * i + 1000, y_max_m = 2000 } } end" OBSERVE(1000, 0.5),
        _i ? "cell {}" : "", PLOTS - 1, _i ? "placement" : "layout", MEAN);
    assert_within_error(number("SELECT total(n) / %d FROM %s", PLOTS, plots), MEAN,
                        sqrt(1.0 * MEAN / PLOTS));
    assert_within_error(number("SELECT avg(pow(n - %d, 2)) FROM %s", MEAN, plots), MEAN,
                        sqrt((MEAN + 2.0 * MEAN * MEAN) / PLOTS));
}

TEST(the_map_seed_fixes_the_sites_and_the_seed_the_ues)
{
    for (int seed = 1; seed <= 2; seed++)
        play("layout.ppp { density_per_km2 = 5, area = area.disc { radius_m = 1000 } }"
             "placement.uniform { count = 1 } simulation { duration_s = 0.1, map_seed = 7, seed = "
             "%d }",
             seed);
    ck_assert_str_eq(rows("SELECT x_m FROM cells WHERE run = 1"),
                     rows("SELECT x_m FROM cells WHERE run = 2"));
    ck_assert_double_eq(number("SELECT count(DISTINCT x_m) FROM samples"), 2);
}
