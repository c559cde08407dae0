#include "test/models/models.h"

#define DISTANCE "max(1, sqrt(x_m * x_m + y_m * y_m + pow(z_m - 25, 2)))"
#define FREE_SPACE(distance) "20 * log10(4 * pi() * " distance " * 3.5e9 / 299792458)"
#define PER_KM(at_1km, slope) #at_1km " + " #slope " * log10(" DISTANCE " / 1000)"
#define HATA(base, gain)                                                  \
    "max(" FREE_SPACE(DISTANCE) ", " base " - 13.82 * log10(25) - (" gain \
                                ") + (44.9 - 6.55 * log10(25)) * log10(" DISTANCE " / 1000))"
#define OKUMURA "69.55 + 26.16 * log10(3500)"
#define MEDIUM_CITY "(1.1 * log10(3500) - 0.7) * z_m - 1.56 * log10(3500) + 0.8"
#define LARGE_CITY "3.2 * pow(log10(11.75 * z_m), 2) - 4.97"

static const struct {
    const char *module, *loss_db;
} laws[] = {
    { "friis {}", FREE_SPACE(DISTANCE) },
    { "friis {}, extra_loss_db = 20", "20 + " FREE_SPACE(DISTANCE) },
    { "log_distance { exponent = 3.5 }", FREE_SPACE("1") " + 35 * log10(" DISTANCE ")" },
    { "log_distance { loss_at_1m_db = 15.3, exponent = 3.76 }",
      "128.1 + 37.6 * log10(" DISTANCE " / 1000)" },
    { "ci { exponent = 2.1 }", FREE_SPACE("1") " + 21 * log10(" DISTANCE ")" },
    { "cif {}",
      FREE_SPACE("1") " + 31.9 * (1 + 0.06 * (3.5 - 24.2) / 24.2) * log10(" DISTANCE ")" },
    { "abg { alpha = 3.53, beta_db = 22.4, gamma = 2.13 }",
      "22.4 + 21.3 * log10(3.5) + 35.3 * log10(" DISTANCE ")" },
    { "floating_intercept {}", "72 + 29.2 * log10(" DISTANCE ")" },
    { "two_state { los = true }", FREE_SPACE(DISTANCE) },
    { "two_state { los = false, out_of_sight = pathloss.floating_intercept {} }",
      "72 + 29.2 * log10(" DISTANCE ")" },
    { "tr36814 {}", PER_KM(128.1, 37.6) },
    { "tr36814 { cell = 'pico' }", PER_KM(140.7, 36.7) },
    { "tr36814 { model = 2, los = true }", PER_KM(103.4, 24.2) },
    { "tr36814 { model = 2, los = false }", PER_KM(131.1, 42.8) },
    { "tr36814 { model = 2, los = true, cell = 'pico' }", PER_KM(103.8, 20.9) },
    { "tr36814 { model = 2, los = false, cell = 'pico' }", PER_KM(145.4, 37.5) },
    { "indoor { los = true }", "32.4 + 20 * log10(3.5) + 17.3 * log10(" DISTANCE ")" },
    { "hata {}", HATA(OKUMURA, MEDIUM_CITY) },
    { "hata { environment = 'suburban' }",
      HATA(OKUMURA " - 2 * pow(log10(125), 2) - 5.4", MEDIUM_CITY) },
    { "hata { environment = 'open', city = 'large' }",
      HATA(OKUMURA " - 4.78 * pow(log10(3500), 2) + 18.33 * log10(3500) - 40.94", LARGE_CITY) },
    { "cost231 { city = 'large' }", HATA("49.3 + 33.9 * log10(3500)", LARGE_CITY) },
};

/* From the antenna itself to 100 km. */
TEST_EACH(loss_follows_its_law, HO_COUNT(laws))
{
    play("carrier { freq_mhz = 3500, rsrp = 'wideband', pathloss = pathloss.%s } cell { power_dbm "
         "= 0 }"
         "ue { z_m = 25 } for i = 0, 50 do ue { x_m = 0.6 * 10 ^ (i / 10), y_m = -0.8 * 10 ^ (i / "
         "10) } end" OBSERVE(1000, 0.5),
         laws[_i].module);
    ck_assert_double_lt(number("SELECT max(abs(rsrp_dbm + %s)) FROM samples", laws[_i].loss_db),
                        0.001);
    ck_assert_double_eq(number("SELECT count(rsrp_dbm) FROM samples"), 52);
}

/* Worked from the formulas at 2 GHz, for a 25 m mast. */
static const struct {
    const char *module;
    double ground_m, z_m, loss_db;
} spots[] = {
    { "uma { los = true }", 900, 1.5, 107.082 },
    { "uma { los = false }", 300, 5, 114.304 },
    { "umi { los = true }", 900, 1.5, 108.976 },
    { "umi { los = false }", 300, 5, 115.238 },
    { "rma { los = true, building_height_m = 20 }", 900, 1.5, 107.609 },
    { "rma { los = true, building_height_m = 40 }", 4000, 1.5, 140.847 },
    { "rma { los = false, building_height_m = 20, street_width_m = 10 }", 900, 3, 134.488 },
    { "indoor { los = false }", 40, 24, 86.160 },
    { "uma_av { los = false }", 900, 100, 115.546 },
    { "umi_av { los = true }", 900, 100, 99.730 },
    { "umi_av { los = false }", 900, 100, 121.181 },
    { "rma_av { los = true }", 900, 100, 98.464 },
    { "rma_av { los = false }", 3000, 20, 124.185 },
};

TEST_EACH(loss_at_a_spot_is_that_of_the_standard, HO_COUNT(spots))
{
    play("carrier { rsrp = 'wideband', pathloss = pathloss.%s } cell { power_dbm = 0 }"
         "ue { x_m = %g, z_m = %g }" OBSERVE(1000, 0.5),
         spots[_i].module, spots[_i].ground_m, spots[_i].z_m);
    ck_assert_double_eq_tol(number("SELECT -rsrp_dbm FROM samples"), spots[_i].loss_db, 0.002);
}

static const char *const limited[] = { "uma",    "umi",    "rma",     "indoor", "uma_av",
                                       "umi_av", "rma_av", "tr36814", "hata",   "cost231" };

TEST_EACH(levels_stay_finite_far_outside_the_range_with_one_note, HO_COUNT(limited))
{
    for (int z_m = 0; z_m <= 30; z_m += 30)
        play("carrier { freq_mhz = %d, pathloss = pathloss.%s {}, shadowing = shadowing.map {} } "
             "cell { z_m = %d }"
             "for _, x in ipairs { 0, 2e4 } do for _, z in ipairs { 0, 1, 30, 1e4 } do ue { x_m = "
             "x, z_m = z } end end" OBSERVE(1000, 0.5),
             strcmp(limited[_i], "hata") ? 2000 : 900, limited[_i], z_m);
    ck_assert_double_eq(number("SELECT count(*) FROM samples WHERE rsrp_dbm BETWEEN -300 AND 46"),
                        16);
    ck_assert_str_eq(
        rows("SELECT count(*) FROM notes WHERE text LIKE '%%outside its range%%' GROUP BY run"),
        "1; 1");
}

/* Alternating, and more of each than are computed at once. */
TEST(a_cell_may_have_its_own_path_loss_shadowing_and_walls)
{
    play("carrier { rsrp = 'wideband', pathloss = pathloss.tr36814 {}, extra_loss_db = 20 }"
         "local pico, shade = pathloss.tr36814 { cell = 'pico' }, shadowing.map {}"
         "for i = 1, 45 do local x, y = 1000 * math.cos(i), 1000 * math.sin(i)"
         "  cell { x_m = x, y_m = y, power_dbm = 0 }"
         "  cell { x_m = x, y_m = y, power_dbm = 0, pathloss = pico, extra_loss_db = 5 }"
         "  cell { x_m = x, y_m = y, power_dbm = 0, shadowing = shade } end "
         "ue { z_m = 25 } measurement { period_ms = 10, tracked_cells = 135 }"
         "simulation { duration_s = 0.001 }");
    ck_assert_str_eq(
        rows("SELECT DISTINCT round(raw_dbm, 2) FROM measurements WHERE cell %% 3 ORDER BY 1"),
        "-148.1; -145.7");
    assert_within_error(
        number("SELECT sqrt(avg(pow(raw_dbm + 148.1, 2))) FROM measurements WHERE cell %% 3 = 0"),
        8, 8 / sqrt(90));
}
