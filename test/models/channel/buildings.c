/* pathloss.buildings, against Bullington's construction as ITU-R P.526, 4.5.1, words it. */
#include "test/harness.h"

#include <math.h>

/* With these the loss is the diffraction term alone, and RSRP is minus that. */
#define ONLY_DIFFRACTION                                                                          \
    "carrier { rsrp = 'wideband', pathloss = pathloss.buildings { loss_at_1m_db = 0, exponent = " \
    "0, "                                                                                         \
    "weight = 1, clutter_m = 1e5 } } link_failure { enabled = false } "
#define WAVELENGTH_M (299.792458 / 2000)

struct edge {
    double distance_m, height_m;
};

static double bullington_db(double mast_m, double ue_m, double distance_m, const struct edge *edges,
                            int count)
{
    double from_mast = -INFINITY, from_ue = -INFINITY, v = -INFINITY;

    for (const struct edge *e = edges; e < edges + count; e++) {
        double back_m = distance_m - e->distance_m;

        from_mast = fmax(from_mast, (e->height_m - mast_m) / e->distance_m);
        from_ue = fmax(from_ue, (e->height_m - ue_m) / back_m);
        v = fmax(v, (e->height_m - (mast_m * back_m + ue_m * e->distance_m) / distance_m) *
                        sqrt(2 * distance_m / (WAVELENGTH_M * e->distance_m * back_m)));
    }
    if (v > 0) {
        double point_m = (ue_m - mast_m + from_ue * distance_m) / (from_mast + from_ue),
               back_m = distance_m - point_m;

        v = (mast_m + from_mast * point_m - (mast_m * back_m + ue_m * point_m) / distance_m) *
            sqrt(2 * distance_m / (WAVELENGTH_M * point_m * back_m));
    }

    double j = v > -0.78 ? 6.9 + 20 * log10(sqrt(pow(v - 0.1, 2) + 1) + v - 0.1) : 0;

    return j + (1 - exp(-j / 6)) * (10 + 0.02 * distance_m / 1000);
}

static const struct edge walls[] = { { 100, 28 }, { 130, 28 }, { 300, 15 }, { 340, 15 } };
static const struct {
    double distance_m, height_m;
    int walls;
} places[] = { { 80, 1.5, 0 },  { 200, 1.5, 2 }, { 200, 25, 2 }, { 200, 28, 2 },  { 200, 120, 2 },
               { 380, 1.5, 4 }, { 380, 12, 4 },  { 380, 24, 4 }, { 3000, 1.5, 4 } };

/* The two blocks lie across the way to the UE, in each direction of the compass in turn. */
TEST_EACH(the_loss_is_bullingtons_at_any_height, 4 * HO_COUNT(places))
{
    __auto_type place = &places[_i / 4];

    play(ONLY_DIFFRACTION
         "local east, north = table.unpack(({ { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } })[%d]) "
         "local function block(a, b, z) local x1, x2, y1, y2 = a * east - 50 * north, b * east + "
         "50 * north, "
         "a * north - 50 * east, b * north + 50 * east "
         "return { 7 + math.min(x1, x2), 9 + math.min(y1, y2), 7 + math.max(x1, x2), 9 + "
         "math.max(y1, y2), z } end "
         "buildings { boxes = { block(100, 130, 28), block(300, 340, 15) } } "
         "cell { x_m = 7, y_m = 9, z_m = 30, power_dbm = 0 } simulation { duration_s = 0 } "
         "ue { x_m = 7 + %g * east, y_m = 9 + %g * north, z_m = %g }",
         _i % 4 + 1, place->distance_m, place->distance_m, place->height_m);
    ck_assert_double_eq_tol(
        -number("SELECT rsrp_dbm FROM samples"),
        bullington_db(30, place->height_m, place->distance_m, walls, place->walls), 0.3);
}

/* Each goes 0.1 m from one sample to the next, out of a shadow of over 30 dB. Nodes are 1.6 m apart
 * across the rays there. */
TEST_EACH(the_loss_is_continuous_round_a_corner_and_upwards, 2)
{
    play(ONLY_DIFFRACTION
         "buildings { boxes = { { 100, -50, 180, 50, 28 } } } cell { z_m = 30, power_dbm = 0 } "
         "measurement { sample_ms = 10, period_ms = 10 } simulation { duration_s = 15 } "
         "ue { x_m = 200, mobility = mobility.linear { %s = 10 } }",
         _i ? "vz_mps" : "vy_mps");
    ck_assert_double_lt(number("SELECT min(rsrp_dbm) FROM samples"), -30);
    ck_assert_double_eq_tol(number("SELECT max(rsrp_dbm) FROM samples"), 0, 1e-3);
    ck_assert_double_lt(number("SELECT max(abs(step)) FROM (SELECT rsrp_dbm - lag(rsrp_dbm) OVER "
                               "(ORDER BY t_ms) AS step FROM samples)"),
                        5);
}

TEST(two_antennas_on_one_mast_each_have_their_own_shadow)
{
    play(ONLY_DIFFRACTION "buildings { boxes = { { 100, -50, 130, 50, 28 } } } "
                          "cell { z_m = 30, power_dbm = 0 } cell { z_m = 60, power_dbm = 0 } "
                          "ue { x_m = 200 } simulation { duration_s = 0.2 }");
    for (int cell = 1; cell <= 2; cell++)
        ck_assert_double_eq_tol(-number("SELECT raw_dbm FROM measurements WHERE cell = %d", cell),
                                bullington_db(30 * cell, 1.5, 200, walls, 2), 0.3);
}

TEST(an_antenna_under_a_roof_is_not_blocked_by_it)
{
    play(ONLY_DIFFRACTION
         "buildings { boxes = { { -10, -10, 10, 10, 20 } } } cell { z_m = 10, power_dbm = 0 } "
         "ue { x_m = 500 } simulation { duration_s = 0 }");
    ck_assert_double_eq_tol(number("SELECT rsrp_dbm FROM samples"), 0, 1e-3);

    const char *notes = rows("SELECT text FROM notes");

    assert_contains(notes, "heights count from the ground");
    assert_contains(notes, "beyond the outermost buildings");
}

TEST(it_needs_a_place_that_does_not_repeat)
{
    const char *bare = refusal(ONLY_DIFFRACTION "cell {}");
    const char *wrapped = refusal(
        ONLY_DIFFRACTION
        "buildings { boxes = { { 5, 5, 9, 9, 9 } } } layout.hex { sites = 7, wrap = true }");

    assert_contains(bare, "needs `buildings` or `terrain`");
    assert_contains(wrapped, "buildings do not repeat");
}

TEST(cars_keep_to_the_streets_and_turn_as_often_as_asked)
{
    play("cell {} measurement { sample_ms = 1000, period_ms = 1000 } simulation { duration_s = "
         "4000 } "
         "link_failure { enabled = false } "
         "ue { mobility = mobility.manhattan { columns = 3, rows = 2, x_m = 1000, speed_mps = 20 } "
         "} "
         "ue { mobility = mobility.manhattan { columns = 9999, rows = 9999, speed_mps = 100, "
         "turn_share = 0.3 } }");
    ck_assert_str_eq(
        rows(
            "SELECT round(min(x_m)), round(max(x_m)), round(min(y_m)), round(max(y_m)), "
            "max(min(abs(x_m - 100 * round(x_m / 100)), abs(y_m - 100 * round(y_m / 100)))) < 1e-6 "
            "FROM samples WHERE ue = 1"),
        "1000|1300|0|200|1");
    /* The second passes one crossing between two samples. */
    ck_assert_double_eq_tol(
        number("SELECT avg(dx > 1e-3 AND dy > 1e-3) FROM (SELECT abs(x_m - lag(x_m) OVER w) AS dx, "
               "abs(y_m - lag(y_m) OVER w) AS dy FROM samples WHERE ue = 2 WINDOW w AS (ORDER BY "
               "t_ms))"),
        0.3, 0.03);
}

/* Level ground at 500 m, but for a ridge along the line 2 km east of the first cell. */
static const char *hills(double ridge_m)
{
    succeed(
        format("awk 'BEGIN { print \"ncols 201\\nnrows 21\\nxllcenter -1000\\nyllcenter "
               "-500\\ncellsize 50\"; "
               "for (i = 0; i < 201 * 21; i++) print (i %% 201 == 60 ? %g : 500) }' > hills.asc",
               ridge_m));
    return "terrain { path = 'hills.asc', crs = 'local' } ";
}

/* The earth's bulge raises a point by d1 d2 / 2R, with R four thirds of the true radius. */
TEST(a_ridge_casts_a_shadow)
{
    play(ONLY_DIFFRACTION "%s cell { z_m = 30, power_dbm = 0 } ue { x_m = 6000, z_m = 40 } "
                          "simulation { duration_s = 0 }",
         hills(600));
    ck_assert_double_eq_tol(
        -number("SELECT rsrp_dbm FROM samples"),
        bullington_db(530, 540, 6000, &(struct edge){ 2000, 600 + 2000 * 4000 / (2 * 8495e3) }, 1),
        0.2);
}

/* Over level ground the horizon of a mast of 30 m is 23 km away. */
TEST(the_earth_itself_casts_one)
{
    struct edge bulge[399];

    for (int i = 1; i <= HO_COUNT(bulge); i++)
        bulge[i - 1] = (struct edge){ 100 * i, 100.0 * i * (40000 - 100 * i) / (2 * 8495e3) };
    write_file("plain.asc", "ncols 3\nnrows 2\nxllcenter 0\nyllcenter -12500\ncellsize 25000\n"
                            "0 0 0\n0 0 0\n");
    play(ONLY_DIFFRACTION
         "terrain { path = 'plain.asc', crs = 'local', step_m = 250, radius_m = 5e4 } "
         "cell { z_m = 30, power_dbm = 0 } ue { x_m = 40000 } simulation { duration_s = 0 }");
    ck_assert_double_eq_tol(-number("SELECT rsrp_dbm FROM samples"),
                            bullington_db(30, 1.5, 40000, bulge, HO_COUNT(bulge)), 0.3);
}

TEST(a_building_stands_on_the_terrain)
{
    play(ONLY_DIFFRACTION
         "%s buildings { boxes = { { 100, -50, 130, 50, 28 } } } "
         "cell { z_m = 30, power_dbm = 0 } ue { x_m = 200 } simulation { duration_s = 0 }",
         hills(500));
    ck_assert_double_eq_tol(-number("SELECT rsrp_dbm FROM samples"),
                            bullington_db(30, 1.5, 200, walls, 2), 0.3);
}

/* From the top of the ridge, the UE is 300 m east and 400 m below. From the foot, it is 53 degrees
 * up, where that law gives a line of sight; at 0 degrees it gives none. */
TEST_EACH(every_model_counts_heights_from_the_ground, 3)
{
    static const char *const models[] = {
        "law",
        "pathloss.lua { loss_db = function(link) return 100 * math.log(link.distance_m, 10) end }",
        "pathloss.two_state { in_sight = law, elevation_a = 30, elevation_b = 10 }"
    };

    play("%s local law = pathloss.log_distance { loss_at_1m_db = 0, exponent = 10 } "
         "carrier { rsrp = 'wideband', pathloss = %s } simulation { duration_s = 0 } "
         "cell { x_m = %d, z_m = 10, power_dbm = 100 } ue { x_m = %d, z_m = 10 }",
         hills(900), models[_i], _i < 2 ? 2000 : 2300, _i < 2 ? 2300 : 2000);
    ck_assert_double_eq_tol(number("SELECT rsrp_dbm FROM samples"), 100 - 100 * log10(500), 0.01);
}

TEST(nothing_is_made_up_off_the_terrain)
{
    const char *script = format(
        "%s cell {} ue { mobility = mobility.linear { vy_mps = 100 }, stop_s = %%g }", hills(600));
    const char *message = refusal(script, 9.0);

    assert_contains(message, "m, where the terrain has no height");
    play(script, 5.2);
}

/* At 2 GHz free space loses 98.47 dB in a kilometre, and an exponent of 3 another 30. */
TEST_EACH(a_drone_above_the_clutter_has_free_space, 3)
{
    double height_m = (double[]){ 20, 50, 120 }[_i];

    play("carrier { rsrp = 'wideband', pathloss = pathloss.buildings { exponent = 3, clutter_m = "
         "20 } } "
         "buildings { boxes = { { -20, -20, -10, -10, 9 } } } cell { z_m = %g, power_dbm = 0 } "
         "ue { x_m = 1000, z_m = %g } simulation { duration_s = 0 }",
         height_m, height_m);
    ck_assert_double_eq_tol(-number("SELECT rsrp_dbm FROM samples"), 98.47 + 30 - 15 * _i, 0.01);
}
