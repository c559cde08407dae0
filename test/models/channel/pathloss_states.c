/* The models that have a line of sight. */
#include "test/models/models.h"

enum { SITES = 2000 };

/* Each site has maps of its own, so many sites on a ring give independent draws. */
static void play_ring(const char *carrier, double ground_m, double z_m)
{
    play("carrier { rsrp = 'wideband', pathloss = pathloss.%s }"
         "for i = 1, %d do cell { x_m = %g * math.cos(i), y_m = %g * math.sin(i), power_dbm = 0 } "
         "end "
         "ue { z_m = %g } measurement { period_ms = 10, tracked_cells = %d }"
         "simulation { duration_s = 0.001 }",
         carrier, SITES, ground_m, ground_m, z_m, SITES);
}

#define STREET(r, near, decay) \
    "(" near ") / " r " + exp(-" r " / (" decay ")) * (1 - (" near ") / " r ")"
#define UMA_C(r, z) "pow((" z " - 13) / 10, 1.5) * 1.25 * pow(" r " / 100, 3) * exp(-" r " / 150)"

static const struct {
    const char *module; /* up to the place for `los` */
    double ground_m, z_m;
    const char *probability;
} sights[] = {
    { "uma {", 17, 1.5, "1" },
    { "uma {", 40, 1.5, STREET("40.0", "18", "63") },
    { "uma {", 400, 1.5, STREET("400.0", "18", "63") },
    { "uma {", 150, 22.5, "(" STREET("150.0", "18", "63") ") * (1 + " UMA_C("150.0", "22.5") ")" },
    { "umi {", 60, 1.5, STREET("60.0", "18", "36") },
    { "rma {", 800, 1.5, "exp(-0.79)" },
    { "indoor {", 4, 10, "exp(-2.8 / 4.7)" },
    { "indoor {", 20, 24, "0.32 * exp(-13.5 / 32.6)" },
    { "indoor { office = 'open',", 30, 24, "exp(-25 / 70.8)" },
    { "indoor { office = 'open',", 120, 24, "0.54 * exp(-71 / 211.7)" },
    { "uma_av {", 3000, 50, STREET("3000.0", "460 * log10(50) - 700", "4300 * log10(50) - 3800") },
    { "uma_av {", 3000, 101, "1" },
    { "umi_av {", 500, 100, STREET("500.0", "155.16", "467.01") },
    { "rma_av {", 6000, 30,
      STREET("6000.0", "1350.8 * log10(30) - 1602", "15021 * log10(30) - 16053") },
    { "rma_av {", 6000, 41, "1" },
    { "tr36814 { model = 2,", 100, 1.5, STREET("100.0", "18", "63") },
    { "tr36814 { model = 2, cell = 'pico',", 50, 1.5, "1 - 5 * exp(-156 / 50.0)" },
    { "tr36814 { model = 2, cell = 'pico',", 100, 1.5, "5 * exp(-100 / 30.0)" },
    { "two_state { near_m = 0, decay_m = 67.1,", 80, 1.5, "exp(-80 / 67.1)" },
};

LONG_TEST_EACH(a_line_of_sight_is_as_likely_as_the_source_says, HO_COUNT(sights))
{
    play_ring(format("%s los = false }", sights[_i].module), sights[_i].ground_m, sights[_i].z_m);
    play_ring(format("%s transition_m = 0 }", sights[_i].module), sights[_i].ground_m,
              sights[_i].z_m);

    double share = number("SELECT %s", sights[_i].probability);

    assert_within_error(number("SELECT avg(raw_dbm > (SELECT max(raw_dbm) + 0.01 FROM measurements"
                               " WHERE run = 1)) FROM measurements WHERE run = 2"),
                        share, share_error(share, SITES) + 1e-9);
}

static const struct {
    const char *module;
    double ground_m, z_m, sigma_db;
} deviations[] = {
    { "umi { los = true }", 100, 1.5, 4 },
    { "umi { los = false }", 100, 1.5, 7.82 },
    { "rma { los = true }", 1000, 1.5, 4 },
    { "rma { los = true }", 2000, 1.5, 6 }, /* the breakpoint is at 1571 m */
    { "rma { los = false }", 1000, 1.5, 8 },
    { "indoor { los = true }", 30, 24, 3 },
    { "indoor { los = false }", 30, 24, 8.03 },
    { "uma_av {}", 500, 150, 1.724 },
    { "umi_av { los = true }", 500, 50, 3.033 },
    { "rma_av {}", 500, 150, 2.107 },
    { "tr36814 { cell = 'pico' }", 100, 1.5, 10 },
    { "two_state { los = true, in_sight = pathloss.ci { sigma_db = 3.1 } }", 100, 1.5, 3.1 },
};

LONG_TEST_EACH(shadowing_has_the_deviation_of_the_state, HO_COUNT(deviations))
{
    double sigma_db = deviations[_i].sigma_db;

    play_ring(format("%s, shadowing = shadowing.map {}", deviations[_i].module),
              deviations[_i].ground_m, deviations[_i].z_m);
    assert_within_error(
        number("SELECT sqrt(avg(raw_dbm * raw_dbm) - pow(avg(raw_dbm), 2)) FROM measurements"),
        sigma_db, sigma_db / sqrt(2 * SITES));
}

static const struct {
    const char *ground;
    double switch_m;
} aerials[] = { { "uma", 22.5 }, { "umi", 22.5 }, { "rma", 10 } };

/* The UE climbs a metre a sample, so that the switch falls within a block. */
TEST_EACH(an_aerial_model_is_the_ground_model_up_to_its_height, HO_COUNT(aerials))
{
    for (int aerial = 0; aerial < 2; aerial++)
        play("carrier { pathloss = pathloss.%s%s { los = false } } cell {}"
             "ue { mobility = mobility.waypoints { points = {{0, 300, 0, 1.5}, {40, 300, 0, 41.5}} "
             "} }" OBSERVE(1000, 39.5),
             aerials[_i].ground, aerial ? "_av" : "");
    ck_assert_str_eq(
        rows("SELECT count(*), sum((a.rsrp_dbm = b.rsrp_dbm) = (a.z_m <= %g)) FROM samples a"
             " JOIN samples b USING (t_ms) WHERE a.run = 1 AND b.run = 2",
             aerials[_i].switch_m),
        "40|40");
}

/* Along 2 km of a street in steps of 0.25 m, past a site that is 100 m from it. */
static double greatest_step_db(double transition_m)
{
    play("carrier { pathloss = pathloss.uma { transition_m = %g }, shadowing = shadowing.map {} }"
         "cell { y_m = 100 } ue { x_m = -1000, mobility = mobility.waypoints { points = {{0, "
         "-1000, 0}, {80, 1000, 0}} } }" OBSERVE(10, 80),
         transition_m);
    return number("SELECT max(abs(step)) FROM (SELECT rsrp_dbm - lag(rsrp_dbm) OVER (ORDER BY t_ms)"
                  " AS step FROM samples WHERE run = (SELECT max(run) FROM samples))");
}

TEST(a_transition_takes_the_steps_out_of_the_signal)
{
    ck_assert_double_gt(greatest_step_db(0), 17); /* what the states differ by at 100 m */
    ck_assert_double_lt(greatest_step_db(20), 17 / 3.0);
}

TEST(a_transition_keeps_to_the_nearer_state_and_to_what_is_certain)
{
    play_ring("uma { los = true }", 100, 1.5);
    play_ring("uma { los = false }", 100, 1.5);
    play_ring("uma { transition_m = 0 }", 100, 1.5);
    play_ring("uma { transition_m = 10 }", 100, 1.5);

    double los_dbm = number("SELECT avg(raw_dbm) FROM measurements WHERE run = 1");
    double nlos_dbm = number("SELECT avg(raw_dbm) FROM measurements WHERE run = 2");

    ck_assert_double_le(number("SELECT max(abs(a.raw_dbm - b.raw_dbm)) FROM measurements a JOIN"
                               " measurements b USING (cell) WHERE a.run = 3 AND b.run = 4"),
                        (los_dbm - nlos_dbm) / 2 + 0.001);
    play_ring("uma { transition_m = 1000 }", 17, 1.5);
    ck_assert_double_lt(
        number("SELECT max(raw_dbm) - min(raw_dbm) FROM measurements WHERE run = 5"), 0.001);
}

static const struct {
    const char *module;
    double ground_m, z_m, freq_mhz;
    const char *probability;
} softs[] = {
    { "uma", 100, 1.5, 2000, STREET("100.0", "18", "63") },
    { "umi", 60, 1.5, 28000, STREET("60.0", "18", "36") },
    { "rma", 800, 1.5, 700, "exp(-0.79)" },
    { "indoor", 20, 24, 3500, "0.32 * exp(-13.5 / 32.6)" },
    { "umi_av", 500, 100, 2000, STREET("500.0", "155.16", "467.01") },
};

/* The state s is below a value where G + F is below tan(pi (s - 1/2)) / sqrt(20 / wavelength), and
 * the power is then s^2 of that in sight and 1 - s^2 of that out of it. */
TEST_EACH(the_soft_state_has_the_distribution_of_tr_38_901, HO_COUNT(softs))
{
    const char *states[] = { "true", "false", "'random'" };

    for (int i = 0; i < 3; i++)
        play_ring(format("%s { los = %s }, freq_mhz = %g", softs[_i].module, states[i],
                         softs[_i].freq_mhz),
                  softs[_i].ground_m, softs[_i].z_m);

    double los_mw = number("SELECT pow(10, avg(raw_dbm) / 10) FROM measurements WHERE run = 1");
    double nlos_mw = number("SELECT pow(10, avg(raw_dbm) / 10) FROM measurements WHERE run = 2");
    double probability = number("SELECT %s", softs[_i].probability), f = 0;
    const double values[] = { 0.03, 0.1, 0.5, 0.9 };

    for (int i = 0; i < 30; i++) /* bisection */
        f += ldexp(erfc(-f / M_SQRT2) / 2 < probability ? 2 : -2, -i);
    for (int i = 0; i < HO_COUNT(values); i++) {
        double s = values[i];
        double g = tan(M_PI * (s - 0.5)) / sqrt(20 * softs[_i].freq_mhz / 299.792458) - f;
        double share = erfc(-g / M_SQRT2) / 2;

        assert_within_error(number("SELECT avg(raw_dbm < %.9g) FROM measurements WHERE run = 3",
                                   10 * log10(s * s * los_mw + (1 - s * s) * nlos_mw)),
                            share, share_error(share, SITES));
    }
}

/* The runs share their maps, so the one without shadowing tells each site's s. */
TEST(in_the_soft_state_each_power_has_its_own_shadowing)
{
    const char *states[] = { "true", "false", "'random'" };

    for (int i = 0; i < 6; i++)
        play_ring(format("uma { los = %s }, shadowing = shadowing.map { %s }", states[i % 3],
                         i < 3 ? "sigma_db = 0" : ""),
                  100, 1.5);
#define MW(run) "total(pow(10, raw_dbm / 10) * (run = " #run "))"
    ck_assert_double_lt(
        number("SELECT max(abs(10 * log10((seen * los + (1 - seen) * nlos) / mixed))) FROM (SELECT "
               "(" MW(3) " - " MW(2) ") / (" MW(1) " - " MW(2) ") AS seen, " MW(4) " AS los, " MW(
                   5) " AS nlos, " MW(6) " AS mixed FROM measurements GROUP BY cell)"),
        0.05);
}

TEST(the_soft_state_keeps_to_what_is_certain)
{
    play_ring("uma { los = true }", 17, 1.5);
    play_ring("uma {}", 17, 1.5);
    ck_assert_double_lt(number("SELECT max(raw_dbm) - min(raw_dbm) FROM measurements"), 0.001);
}

TEST(a_model_with_states_cannot_be_a_state)
{
    assert_contains(refusal("pathloss.two_state { in_sight = pathloss.uma {} }"),
                    "pathloss.uma has a line of sight of its own");
    assert_contains(refusal("pathloss.two_state { out_of_sight = pathloss.buildings {} }"),
                    "pathloss.buildings has a line of sight of its own");
}

TEST(a_state_in_lua_is_asked_only_about_ues_and_about_every_site)
{
    play("carrier { pathloss = pathloss.two_state { out_of_sight = pathloss.lua {"
         "  loss_db = function(link) return 100 + link.ue.id end } } }"
         "layout.hex { sites = 127, sectors = 1 } ue {} simulation { duration_s = 0 }");
    ck_assert_double_eq(number("SELECT count(*) FROM coverage"), 0);
    ck_assert_double_ge(number("SELECT value FROM parameters WHERE name = 'carrier.exact_sites'"),
                        127);
}
