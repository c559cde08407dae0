/* A cell's quality from several beams (TS 38.331, 5.5.3.3). */
#include "test/models/models.h"

#include <stdlib.h>

/* Without path loss, a cell of 0 dBm has its antenna's gain as its RSRP. */
#define NO_LOSS \
    "rsrp = 'wideband', pathloss = pathloss.log_distance { loss_at_1m_db = 0, exponent = 0 }"

static const struct fan {
    int sectors, beams;
    double span_deg;
    int averaged;
    double threshold_dbm;
} fans[] = {
    { 1, 8, 105, 4, -100 }, { 1, 8, 105, 4, 5 },   { 1, 8, 105, 3, 22 }, { 3, 8, 105, 16, -5 },
    { 3, 1, 0, 16, -100 },  { 4, 5, 40, 7, -100 }, { 1, 12, 330, 5, 0 }, { 2, 2, 170, 3, -100 },
    { 1, 3, 0, 2, 0 },      { 1, 1, 0, 4, 0 },
};

static int descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static double by_sorting_dbm(const struct fan *fan, double bearing_deg)
{
    double dbm[32], sum_mw = 0;
    int total = fan->sectors * fan->beams, count = 0;

    for (int b = 0; b < total; b++) {
        int sector = b / fan->beams;
        double axis_deg = 250 + sector * 360.0 / fan->sectors - fan->span_deg / 2 +
                          b % fan->beams * fan->span_deg / fmax(fan->beams - 1, 1);

        dbm[b] = 23 - fmin(30, 12 * pow(remainder(bearing_deg - axis_deg, 360) / 15, 2));
    }
    qsort(dbm, (size_t)total, sizeof *dbm, descending);
    while (count < total && count < fan->averaged && dbm[count] > fan->threshold_dbm)
        sum_mw += to_mw(dbm[count++]);
    return count ? 10 * log10(sum_mw / count) : dbm[0];
}

TEST_EACH(quality_is_that_of_a_sort_of_all_beams, HO_COUNT(fans))
{
    const struct fan *fan = &fans[_i];

    play("carrier { " NO_LOSS " } cell { power_dbm = 0, azimuth_deg = 250,"
         "  antenna = antenna.beams { sectors = %d, beams = %d, span_deg = %g } }"
         "for i = 1, 180 do local a = math.rad(2 * i + 0.13)"
         "  ue { x_m = 100 * math.sin(a), y_m = 100 * math.cos(a) } end "
         "measurement { beams_to_average = %d, beam_threshold_dbm = %g } simulation { duration_s = "
         "0.3 }",
         fan->sectors, fan->beams, fan->span_deg, fan->averaged, fan->threshold_dbm);

    const char *measured = rows("SELECT raw_dbm FROM measurements ORDER BY ue");

    for (int ue = 1; ue <= 180; ue++) {
        char *end;

        ck_assert_double_eq_tol(strtod(measured, &end), by_sorting_dbm(fan, 2 * ue + 0.13), 0.01);
        measured = end + 1;
    }
}

/* The UE is on the axis of one of A's two beams, and the other is 12 dB down. B, on the same
 * carrier, and C, on another, have no beams. */
TEST(the_best_beam_alone_serves_and_interferes)
{
    play("local near, far = carrier { " NO_LOSS " }, carrier { " NO_LOSS " }"
         "ue { y_m = 100, cell = cell { carrier = near, power_dbm = 0, azimuth_deg = 7.5,"
         "                             antenna = antenna.beams { beams = 2, span_deg = 15 } } }"
         "cell { carrier = near, power_dbm = 21 } cell { carrier = far, power_dbm = 10 }"
         "measurement { beams_to_average = 2, beam_threshold_dbm = 0, gaps = false }"
         "simulation { duration_s = 0.3, policy = policy.lua { decide = function(r)"
         "  metric('a', r.serving.rsrp_dbm) metric('b_sinr', r.neighbours[1].sinr_db)"
         "  metric('b', r.neighbours[1].rsrp_dbm) metric('c', r.neighbours[2].rsrp_dbm) end } }");
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'a'"),
                            10 * log10((to_mw(23) + to_mw(11)) / 2), 0.01);
    ck_assert_str_eq(
        rows(
            "SELECT round(value, 2) FROM metrics WHERE name IN ('b', 'b_sinr', 'c') ORDER BY name"),
        "21; -2; 10");
    ck_assert_str_eq(rows("SELECT DISTINCT round(rsrp_dbm, 2), round(sinr_db, 2) FROM samples"),
                     "23|5.01"); /* 23 - 21 dB, and 3.01 from the UE's two antennas */
}

/* With more cells than slots, each blend has to follow its cell. */
TEST(tracking_few_cells_changes_no_value)
{
    for (int tracked = 16; tracked <= 64; tracked += 48)
        play("layout.hex { sites = 37, sectors = 1, antenna = antenna.beams { sectors = 3 } }"
             "ue { mobility = mobility.linear { x_m = -1200, y_m = 70, vx_mps = 100 } }"
             "measurement { beams_to_average = 3, beam_threshold_dbm = -90, tracked_cells = %d }"
             "simulation { duration_s = 20 }",
             tracked);
    ck_assert_double_gt(number("SELECT count(DISTINCT cell) FROM measurements WHERE run = 1"), 16);
    ck_assert_double_lt(
        number("SELECT max(abs(a.raw_dbm - b.raw_dbm)) FROM measurements a JOIN measurements b"
               " USING (t_ms, cell) WHERE a.run = 1 AND b.run = 2"),
        1e-3);
}

TEST(averaging_needs_a_threshold)
{
    assert_contains(refusal("measurement { beams_to_average = 2 }"), "needs beam_threshold_dbm");
}
