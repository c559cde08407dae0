#include "test/models/models.h"

/* A cell whose RSRP is its antenna's gain, and UEs all round it, 100 m away at several heights. */
static void surround(const char *cell)
{
    play("carrier { rsrp = 'wideband', pathloss = pathloss.log_distance { loss_at_1m_db = 0, "
         "exponent = 0 } }"
         "cell { power_dbm = 0, z_m = 30, %s } for i = 0, 719 do local a = math.rad(i / 2 + 0.13)"
         "  ue { x_m = 100 * math.sin(a), y_m = 100 * math.cos(a), z_m = i %% 7 * 10 } end" OBSERVE(
             1000, 0.5),
         cell);
}

#define BEARING "degrees(atan2(x_m, y_m))"
#define BELOW "degrees(atan((30 - z_m) / 100))"
#define OFF(axis) "degrees(acos(cos(radians(" BEARING " - (" axis ")))))"

static const struct {
    const char *cell, *gain_dbi;
} patterns[] = {
    { "", "0" },
    { "azimuth_deg = 10, antenna = antenna.isotropic { gain_dbi = 5 }", "5" },
    { "azimuth_deg = 200", "14 - min(25, 12 * pow(" OFF("200") " / 70, 2))" },
    /* TR 36.814 */
    { "azimuth_deg = -30, downtilt_deg = 15, antenna = antenna.sector { sidelobe_db = 20 }",
      "14 - min(25, 12 * pow(" OFF("-30") " / 70, 2) + min(20, 12 * pow((" BELOW
                                          " - 15) / 10, 2)))" },
    /* TR 38.901 */
    { "azimuth_deg = 90, antenna = antenna.sector { gain_dbi = 8, beamwidth_deg = 65,"
      " vertical_beamwidth_deg = 65, max_attenuation_db = 30 }",
      "8 - min(30, 12 * pow(" OFF("90") " / 65, 2) + 12 * pow(" BELOW " / 65, 2))" },
};

TEST_EACH(gain_follows_the_pattern, HO_COUNT(patterns))
{
    surround(patterns[_i].cell);
    ck_assert_double_lt(
        number("SELECT max(abs(rsrp_dbm - (%s))) FROM samples", patterns[_i].gain_dbi), 0.01);
}

static const struct {
    int sectors, beams;
    double span_deg;
} fans[] = {
    { 1, 8, 105 }, { 3, 8, 105 }, { 3, 1, 0 }, { 4, 5, 40 }, { 1, 12, 330 }, { 2, 2, 170 }
};

TEST_EACH(the_best_beam_is_that_of_a_search_through_all, HO_COUNT(fans))
{
    int sectors = fans[_i].sectors, beams = fans[_i].beams;
    double span_deg = fans[_i].span_deg;

    surround(format(
        "azimuth_deg = 250, antenna = antenna.beams { sectors = %d, beams = %d, span_deg = %g }",
        sectors, beams, span_deg));

    const char *best =
        format("WITH b(i) AS (SELECT 0 UNION SELECT i + 1 FROM b WHERE i + 1 < %d),"
               " best AS (SELECT rsrp_dbm, beam, i, min(" OFF(
                   "250 + i / %d * %f + i %% %d * %f - %f") ") AS off"
                                                            " FROM samples, b GROUP BY ue)",
               sectors * beams, beams, 360.0 / sectors, beams, span_deg / fmax(beams - 1, 1),
               span_deg / 2);

    ck_assert_double_lt(
        number("%s SELECT max(abs(rsrp_dbm - 23 + min(30, 12 * pow(off / 15, 2)))) FROM best",
               best),
        0.01);
    ck_assert_double_eq(number("%s SELECT total(beam <> i + 1) FROM best", best), 0);
}

#define GAIN "NAME a panel\nGAIN 10 dBd\n"
#define ACROSS "HORIZONTAL 3\n0 0\n180 36\n270 9\n"
#define DOWN "VERTICAL 3\n4 0\n94 45\n274 18\n"
#define MSI_CELL "azimuth_deg = 90, downtilt_deg = 6, antenna = antenna.file { path = 'a.msi' }"

static const char *const spellings[] = {
    GAIN ACROSS DOWN,
    "\r\ngain\t12,15dBi\r\nvertical 3\r\n-86 -18\r\n4,0 0\r\n94 -45\r\n" ACROSS,
    "GAIN 10\nHORIZONTAL 4\n0 1\n180 37\n270 10\n360 1\n" DOWN,
};

TEST_EACH(a_pattern_from_a_file_is_interpolated_turned_and_tilted, HO_COUNT(spellings))
{
    write_file("a.msi", spellings[_i]);
    surround(MSI_CELL);
    ck_assert_double_lt(
        number("SELECT max(abs(rsrp_dbm - 12.15 + min(45, max(a / 5, -a / 10, -0.3 * a - 18) + "
               "max(b / 2, -b / 5)))) FROM (SELECT rsrp_dbm, degrees(atan2(-y_m, x_m)) AS a, " BELOW
               " - 4 - 6 * x_m / 100 AS b FROM samples)"),
        0.01);
}

static const char *const faults[][2] = {
    { ACROSS DOWN, "a.msi:8: the file ends with no GAIN" },
    { GAIN ACROSS, "the file ends with no VERTICAL" },
    { "GAIN 10 dB\n", "a.msi:1: GAIN must be" },
    { GAIN "HORIZONTAL 2\n0 0\n" DOWN, "a.msi:5: HORIZONTAL ends after 1 of its 2 points" },
    { GAIN ACROSS "300 1\n" DOWN, "a.msi:7: the point at 300 is more than" },
    { GAIN "HORIZONTAL 2\n5 0\n5 1\n", "a.msi:5: angles must rise" },
    { GAIN ACROSS DOWN ACROSS, "a.msi:11: a second HORIZONTAL" },
};

TEST_EACH(a_faulty_pattern_is_refused_with_its_line, HO_COUNT(faults))
{
    write_file("a.msi", faults[_i][0]);

    const char *message = refusal("cell { " MSI_CELL " }");

    assert_contains(message, faults[_i][1]);
}
