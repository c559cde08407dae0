#include "test/models/models.h"

/* A carrier on which RSRP is shadowing alone. */
#define FLAT                                                                    \
    "local function flat(s) return carrier { rsrp = 'wideband', shadowing = s," \
    "  pathloss = pathloss.log_distance { loss_at_1m_db = 46, exponent = 0 } } end "

enum { PLACES = 4000 };

/* UEs many decorrelation distances apart, which move 20 m in a second in every direction. */
#define SCATTERED                                                                    \
    " for i = 1, 4000 do ue { x_m = 2e4 * math.random(), y_m = 2e4 * math.random()," \
    "  mobility = mobility.linear { vx_mps = 20 * math.cos(i), vy_mps = 20 * math.sin(i) } } end "

/* Between two sets of measurements, UE by UE. */
static void assert_correlation(const char *first, const char *second, double expected)
{
    double found =
        number("SELECT avg(a * b) / sqrt(avg(a * a) * avg(b * b)) FROM (SELECT"
               " sum(raw_dbm) FILTER (WHERE %s) AS a, sum(raw_dbm) FILTER (WHERE %s) AS b"
               " FROM measurements GROUP BY ue)",
               first, second);

    assert_within_error(found, expected, (1 - expected * expected) / sqrt(PLACES) + 1e-9);
}

static const char *const gaussian[] = {
    "map { sigma_db = 5 }", "independent { sigma_db = 5 }",
    "map { sigma_db = 5, site_correlation = 0.5, carrier_correlation = 0.3, repeatable = 0.8 }"
};

/* Random places fall between the map's grid points. Their 16,000 levels fix sigma to 0.6%. */
LONG_TEST_EACH(levels_are_gaussian_with_the_given_sigma, HO_COUNT(gaussian))
{
    enum { LEVELS = 4 * PLACES };

    play(FLAT "flat(shadowing.%s) cell {}" SCATTERED OBSERVE(2e4, 60), gaussian[_i]);
    assert_within_error(number("SELECT avg(raw_dbm) FROM measurements"), 0, 5 / sqrt(LEVELS));
    assert_within_error(number("SELECT sqrt(avg(raw_dbm * raw_dbm)) FROM measurements"), 5,
                        5 / sqrt(2 * LEVELS));
    assert_within_error(number("SELECT avg(raw_dbm < -10) FROM measurements"), 0.02275,
                        share_error(0.02275, LEVELS));
}

TEST(correlation_falls_exponentially_with_distance)
{
    play(FLAT "flat(shadowing.map { decorrelation_m = 40 }) cell {}" SCATTERED OBSERVE(1000, 6));
    for (int t_s = 1; t_s <= 6; t_s++)
        assert_correlation("t_ms = 0", format("t_ms = %d", 1000 * t_s), exp(-20.0 * t_s / 40));
}

TEST_EACH(sites_and_carriers_correlate_as_asked_and_sectors_fully, 2)
{
    play(FLAT "local s = shadowing.%s { site_correlation = 0.5, carrier_correlation = 0.8 }"
              "local low, high = flat(s), flat(s) cell { carrier = low } cell { carrier = low, x_m "
              "= 900 }"
              "cell { carrier = high } cell { carrier = high, x_m = 900 } cell { carrier = low "
              "}" SCATTERED OBSERVE(1000, 0.5),
         _i ? "independent" : "map");
    assert_correlation("cell = 1", "cell = 2", 0.5);
    assert_correlation("cell = 1", "cell = 3", 0.8);
    assert_correlation("cell = 1", "cell = 4", 0.5 * 0.8);
    assert_correlation("cell = 1", "cell = 5", 1);
}

static const double repeatable[] = { 0, 0.6, 1 };

LONG_TEST_EACH(two_seeds_share_the_repeatable_part_of_one_map, HO_COUNT(repeatable))
{
    for (int seed = 1; seed <= 2; seed++)
        play(FLAT "flat(shadowing.map { repeatable = %g }) cell {}"
                  "for i = 0, %d do ue { x_m = i // 64 * 310, y_m = i %% 64 * 310 } end "
                  "measurement { period_ms = 10 } simulation { duration_s = 0.001, seed = %d, "
                  "map_seed = 9 }",
             repeatable[_i], PLACES - 1, seed);
    assert_correlation("run = 1", "run = 2", repeatable[_i]);
}

TEST(independent_shadowing_forgets_at_every_sample)
{
    play(FLAT "flat(shadowing.independent {}) cell {} for _ = 1, %d do ue {} end" OBSERVE(1000, 16),
         PLACES);
    assert_correlation("t_ms = 0", "t_ms = 1000", 0);
    assert_correlation("t_ms = 0", "t_ms = 16000", 0);
}

TEST(a_place_keeps_its_level_whoever_comes_and_whenever)
{
    play("carrier { pathloss = pathloss.uma {}, shadowing = shadowing.map { repeatable = 0.5 } } "
         "cell {}"
         "ue { x_m = 100 } ue { mobility = mobility.waypoints {"
         "  points = { { 0, 100, 0 }, { 20, 500, 0 }, { 40, 100, 0 } } } }" OBSERVE(1000, 40));
    ck_assert_double_eq(number("SELECT count(DISTINCT raw_dbm) FROM measurements"
                               " WHERE ue = 1 OR t_ms IN (0, 40000)"),
                        1);
    ck_assert_double_eq(number("SELECT count(DISTINCT raw_dbm) FROM measurements WHERE ue = 2"),
                        21);
}

LONG_TEST_EACH(uma_brings_its_own_sigma, 2)
{
    double sigma_db = _i ? 4 : 6;

    for (int shadowed = 0; shadowed < 2; shadowed++)
        play("carrier { pathloss = pathloss.uma { los = %s }, shadowing = %s } cell {}" SCATTERED
                 OBSERVE(1000, 0.5),
             _i ? "true" : "false", shadowed ? "shadowing.map {}" : "nil");
    assert_within_error(
        number("SELECT sqrt(avg(d * d)) FROM (SELECT max(raw_dbm) - min(raw_dbm) AS d"
               " FROM measurements GROUP BY ue)"),
        sigma_db, sigma_db / sqrt(2 * PLACES));
}

/* With sigma 0 only the line of sight can differ. At 100 m its probability is p = 0.3477, so two
 * independent draws disagree with probability 2p(1 - p). */
TEST_EACH(line_of_sight_is_as_repeatable_as_the_map, 2)
{
    double differing = _i ? 0 : 2 * 0.3477 * (1 - 0.3477);

    for (int seed = 1; seed <= 2; seed++)
        play("carrier { pathloss = pathloss.uma { transition_m = 0 }, shadowing = shadowing.map { "
             "sigma_db = 0, "
             "repeatable = %d } }"
             "for i = 1, %d do cell { x_m = 100 * math.cos(i), y_m = 100 * math.sin(i) } end ue {}"
             "measurement { period_ms = 10, tracked_cells = %d }"
             "simulation { duration_s = 0.001, seed = %d, map_seed = 9 }",
             _i, PLACES, PLACES, seed);
    assert_within_error(number("SELECT avg(d) FROM (SELECT max(raw_dbm) > min(raw_dbm) AS d FROM "
                               "measurements GROUP BY cell)"),
                        differing, share_error(differing, PLACES) + 1e-9);
}
