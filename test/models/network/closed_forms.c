/* Whole runs against the formulas of stochastic geometry and queueing theory. */
#include "test/models/models.h"

/* Service by the strongest cell, at once. */
#define IDEAL                                                                                   \
    " measurement { sample_ms = 100, period_ms = 100, filter_k = 0 } link_failure { enabled = " \
    "false }"                                                                                   \
    " handover { preparation_ms = 0, execution_ms = 0 }"                                        \
    " simulation { duration_s = 200, policy = policy.strongest {}, seed = %d } "

/* Straight lines at 10 m/s, in all directions, from uniform points of a rectangle. */
#define CROWD                                                                                 \
    " for _ = 1, %d do local angle = 2 * math.pi * math.random()"                             \
    "  ue { x_m = %g * math.random(), y_m = %g * math.random(), mobility = mobility.linear {" \
    "       vx_mps = 10 * math.cos(angle), vy_mps = 10 * math.sin(angle) } } end "

LONG_TEST_EACH(hexagons_are_crossed_at_their_rate, 2)
{
    play_totals("layout.hex { sites = 7, sectors = %d, wrap = true }" CROWD IDEAL, _i ? 3 : 1, 400,
                500.0, 500 * sqrt(3), 1);
    assert_mean(
        _i ? "sectors" : "hexagons",
        "SELECT count(target) / 200.0 AS x FROM ues LEFT JOIN handovers USING (ue) GROUP BY ue",
        4 * 10 / (HO_PI * 500) * (_i ? sqrt(3) : 1), 0.015);
}

/* Each run has sites of its own, 4 to the square kilometre, well beyond where its UEs get to. */
LONG_TEST(poisson_voronoi_cells_are_crossed_at_their_rate)
{
    for (int seed = 1; seed <= 20; seed++)
        play_totals("layout.ppp { density_per_km2 = 4, area = area.rectangle { x_min_m = -3000,"
                    " x_max_m = 5000, y_min_m = -3000, y_max_m = 5000 } }" CROWD IDEAL,
                    20, 2000.0, 2000.0, seed);
    assert_mean("Poisson-Voronoi", "SELECT handovers / ue_seconds AS x FROM summary",
                4 * 10 * sqrt(4e-6) / HO_PI, 0.035);
}

static const double loads[] = { 0.3, 0.8 };

/* Each of 20 cells serves one UE at 10 Mbit/s, so a packet of 1,250 bytes takes one slot of 1 ms.
 * Slots add half of one to the wait of M/D/1. */
TEST_EACH(poisson_packets_wait_as_in_an_md1_queue, HO_COUNT(loads))
{
    double load = loads[_i];

    play_totals(
        "carrier { rate = rate.table { points = { { -50, 1 } } } } for _ = 1, 20 do"
        "  ue { cell = cell { levels = { { 0, -80 } } },"
        "       traffic = traffic.poisson { bytes = 1250, interval_ms = 1 / %g } } end "
        "downlink { core_ms = 0, processing_ms = 0 } rlc { header_bytes = 0 }" OBSERVE(40, 100),
        load);
    assert_mean("M/D/1", "SELECT mean_delay_ms - 1.5 AS x FROM flows", load / (2 * (1 - load)),
                0.015);
}

static const struct {
    double offset_db, hysteresis_db, weaker_db, ttt_ms, filter_k;
} lines[] = { { 2, 1, 0, 0, 0 }, { 0, 1, 2, 320, 0 }, { -1, 0, -6, 0, 0 }, { 2, 1, 0, 160, 4 } };

/* The lead M is reached at D g / (1 + g), with g = 10^(M / 10n). A filter lags by dt (1 - a) / a.
 */
TEST_EACH(a3_fires_where_the_geometry_says, HO_COUNT(lines))
{
    double g =
        pow(10, (lines[_i].offset_db + lines[_i].hysteresis_db + lines[_i].weaker_db) / 37.6);
    double a = 1 - pow(1 - pow(2, -lines[_i].filter_k / 4), 10 / 200.0);
    double report_ms = (500 * g / (1 + g) - 150) * 100 + 10 * (1 - a) / a + lines[_i].ttt_ms;

    play("carrier { pathloss = pathloss.log_distance { exponent = 3.76 } }"
         "cell { z_m = 1.5 } cell { x_m = 500, z_m = 1.5, power_dbm = 46 - %g }"
         "ue { mobility = mobility.linear { x_m = 150, vx_mps = 10 } }"
         "measurement { period_ms = 10, filter_k = %g } simulation { duration_s = 15,"
         " policy = policy.a3 { offset_db = %g, hysteresis_db = %g, ttt_ms = %g } }",
         lines[_i].weaker_db, lines[_i].filter_k, lines[_i].offset_db, lines[_i].hysteresis_db,
         lines[_i].ttt_ms);
    ck_assert_double_eq_tol(number("SELECT report_ms FROM handovers"), report_ms + 5, 5.5);
}
