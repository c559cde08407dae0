#include "test/models/models.h"

/* Without loss or spreading, a cell of 0 dBm is received at the fade itself. */
#define FADE                                                                                     \
    "carrier { freq_mhz = 2997.92458, rsrp = 'wideband', fading = %s,"                           \
    " pathloss = pathloss.log_distance { loss_at_1m_db = 0, exponent = 0 } }"                    \
    "cell { power_dbm = 0 } for _ = 1, %d do ue { mobility = mobility.linear { vx_mps = %g } } " \
    "end"
#define POWER "pow(10, rsrp_dbm / 10)"
#define FADES "(SELECT ue, t_ms, rsrp_dbm AS db, " POWER " AS power FROM samples)"
#define play_events(...) \
    play_with((struct ho_run_options){ .text = format(__VA_ARGS__) }, HO_LEVEL_EVENTS)

/* UEs fade independently, so their means give the error. */
static void assert_over_ues(const char *term, const char *table, double expected, double most_error)
{
    assert_mean(term, format("SELECT avg(%s) AS x FROM %s GROUP BY ue", term, table), expected,
                most_error);
}

TEST_EACH(rayleigh_power_is_exponential, 2)
{
    if (_i) /* at rest, each UE is one draw */
        play_events(FADE OBSERVE(100, 0), "'rayleigh'", 8000, 0.0);
    else
        play_events(FADE OBSERVE(100, 10), "'rayleigh'", 200, 30.0);
    assert_over_ues("power", FADES, 1, 0.02);
    assert_over_ues("power < 0.1", FADES, 1 - exp(-0.1), 0.04);
    assert_over_ues("power > 2", FADES, exp(-2), 0.04);
    assert_over_ues("-db", FADES, 2.507, 0.03);
    assert_over_ues("pow(db + 2.507, 2)", FADES, 5.570 * 5.570, 0.03);
}

static const struct {
    const char *fading;
    double k, diversity;
} spreads[] = {
    { "fading.rician { k_db = 0 }", 1, 1 },
    { "fading.rician { k_db = 10 }", 10, 1 },
    { "fading.rayleigh { diversity = 6 }", 0, 6 },
    { "fading.rician { k_db = 10, diversity = 2 }", 10, 2 },
};

TEST_EACH(a_direct_ray_and_diversity_steady_the_power, HO_COUNT(spreads))
{
    double k = spreads[_i].k;

    play_events(FADE OBSERVE(100, 5), spreads[_i].fading, 100, 30.0);
    assert_over_ues("power", FADES, 1, 0.02);
    assert_over_ues("pow(power - 1, 2)", FADES, (1 + 2 * k) / pow(1 + k, 2) / spreads[_i].diversity,
                    0.04);
}

/* Each has a Doppler frequency of 20 Hz. The last has come 100,000 km when it slows to 2 m/s. */
static const struct {
    const char *fading, *mobility;
} dopplers[] = {
    { "'rayleigh'", "linear { vx_mps = 2 }" },
    { "fading.rayleigh { min_doppler_hz = 20 }", "fixed {}" },
    { "'rayleigh'", "waypoints { points = { { 0, 1e8, 0 }, { 1, 0, 0 }, { 11, 20, 0 } } }" },
};

/* The covariance of power is the square of the amplitude's correlation, J0(2 pi f t). Half the mean
 * square of a change is 1 less that. */
TEST_EACH(fades_are_correlated_as_jakes_has_it, HO_COUNT(dopplers))
{
    play_events(
        FADE " for _ = 1, 100 do ue { start_s = 1.2, mobility = mobility.%s } end" OBSERVE(5, 1.8),
        dopplers[_i].fading, 0, 0.0, dopplers[_i].mobility);
    for (int lag = 1; lag <= 8; lag *= 2)
        assert_over_ues(format("change%d", lag),
                        format("(SELECT ue, pow(power - lag(power, %d) OVER (PARTITION BY ue ORDER "
                               "BY t_ms), 2) / 2 AS change%d FROM " FADES ")",
                               lag, lag),
                        1 - pow(j0(2 * HO_PI * 20 * 0.005 * lag), 2), 0.08);
}

TEST(a_ue_at_rest_has_a_steady_fade_of_its_own)
{
    play(FADE OBSERVE(100, 5), "'rician'", 3, 0.0);
    ck_assert_str_eq(rows("SELECT count(DISTINCT rsrp_dbm) FROM samples GROUP BY ue"), "1; 1; 1");
    ck_assert_double_eq(number("SELECT count(DISTINCT rsrp_dbm) FROM samples"), 3);
}

/* Each run has about 400 sites of its own, and each UE is held on its nearest. */
LONG_TEST(poisson_coverage_follows_its_formula)
{
    for (int seed = 1; seed <= 30; seed++)
        play_events(
            "carrier { fading = 'rayleigh', noise_figure_db = -100,"
            " pathloss = pathloss.log_distance { exponent = 4 } }"
            "local sites = layout.ppp { density_per_km2 = 1, z_m = 1.5, area = area.disc { "
            "radius_m = 11300 } }"
            "for _ = 1, 100 do"
            "  local x, y, least, nearest = 8e3 * math.random() - 4e3, 8e3 * math.random() - 4e3, "
            "math.huge"
            "  for _, site in ipairs(sites) do local d = (site.x_m - x)^2 + (site.y_m - y)^2"
            "    if d < least then least, nearest = d, site end end"
            "  ue { x_m = x, y_m = y, cell = nearest, receive_antennas = 1 } "
            "end" OBSERVE(100, 0) "simulation { seed = %d }",
            seed);
    for (int db = -10; db <= 10; db += 10) {
        double root = sqrt(to_mw(db));

        assert_mean(format("coverage at %d dB", db),
                    format("SELECT avg(sinr_db > %d) AS x FROM samples GROUP BY run", db),
                    1 / (1 + root * atan(root)), 0.06);
    }
}

#define BLOCKAGE(ramp_ms) \
    "fading.blockage { blocked_ms = 200, clear_ms = 600, depth_db = 20, ramp_ms = " #ramp_ms " }"
#define STEPS "(SELECT *, lag(db) OVER (PARTITION BY ue ORDER BY t_ms) AS before FROM " FADES ")"

/* A Markov process forgets its state at the sum of its two rates. */
TEST(blockages_have_their_share_and_durations)
{
    double forgotten = 1 - exp(-50 * (1 / 200.0 + 1 / 600.0));

    play_events(FADE OBSERVE(50, 30), BLOCKAGE(0), 50, 0.0);
    ck_assert_str_eq(rows("SELECT DISTINCT round(rsrp_dbm) + 20 FROM samples ORDER BY 1"), "0; 20");
    assert_over_ues("db < -10", FADES, 0.25, 0.04);
    assert_over_ues("db > -10", STEPS " WHERE before < -10", 0.75 * forgotten, 0.04);
    assert_over_ues("db < -10", STEPS " WHERE before > -10", 0.25 * forgotten, 0.04);
}

TEST(a_blockage_comes_and_goes_along_its_ramp)
{
    play_events(FADE OBSERVE(10, 10), BLOCKAGE(40), 5, 0.0);
    ck_assert_double_eq_tol(number("SELECT max(db - before) FROM " STEPS), 5, 1e-3);
    ck_assert_double_eq_tol(number("SELECT min(db - before) FROM " STEPS), -5, 1e-3);
    assert_contains(refusal("fading.blockage { blocked_ms = 10 }"), "ramp_ms (50) must be at most");
}

TEST(a_fade_depends_on_the_seed_but_not_on_sampling_or_other_ues)
{
    const char *both = "{ fading.rician { k_db = 20 }, " BLOCKAGE(40) " }";
    const char *apart = "SELECT max(abs(a.rsrp_dbm - b.rsrp_dbm)) FROM samples a JOIN samples b "
                        "USING (ue, t_ms) WHERE a.run = 1 AND b.run = %d";

    play(FADE OBSERVE(70, 7), both, 2, 3.0);
    play(FADE OBSERVE(70, 7), both, 3, 3.0);
    play(FADE OBSERVE(10, 7), both, 2, 3.0);
    play(FADE OBSERVE(70, 7) "simulation { seed = 2 }", both, 2, 3.0);
    ck_assert_double_eq(number(apart, 2), 0);
    ck_assert_double_lt(number(apart, 3), 0.1); /* a 256th of a wavelength */
    ck_assert_double_gt(number(apart, 4), 15);
}
