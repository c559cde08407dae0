#include "test/models/models.h"

/* 50 blocks of 12 by 14 elements a millisecond, a quarter of them overhead. */
#define LTE_MBPS(bits) ((bits)*50 * 12 * 14 * 0.75 / 1000)
#define SHANNON "rate = rate.shannon {}"
#define TABLE "rate = rate.table { points = { { 0, 1 }, { 10, 2.5 } } }"

static const struct {
    const char *carrier;
    double sinr_db, mbps;
} cases[] = {
    { SHANNON, -10.1, 0 },
    { SHANNON, 0, 10 * 0.6 },
    { SHANNON, 11.76091, 10 * 0.6 * 4 },
    { SHANNON, 40, 10 * 4.4 },
    { "bandwidth_mhz = 20, rate = rate.shannon { attenuation = 1, max_bps_hz = 99 }", 30.09876,
      200 },
    { "rate = rate.cqi {}", -6.8, 0 },
    { "rate = rate.cqi {}", -6.6, LTE_MBPS(2 * 78 / 1024.0) },
    { "rate = rate.cqi {}", 11.6, LTE_MBPS(4 * 616 / 1024.0) },
    { "rate = rate.cqi {}", 11.8, LTE_MBPS(6 * 466 / 1024.0) },
    { "rate = rate.cqi {}", 40, LTE_MBPS(6 * 948 / 1024.0) },
    { "rate = rate.cqi { modulation = '256qam' }", 40, LTE_MBPS(8 * 948 / 1024.0) },
    { TABLE, -0.1, 0 },
    { TABLE, 9.9, 10 },
    { TABLE, 10.1, 25 },
};

TEST_EACH(sinr_gives_the_rate_of_the_model, HO_COUNT(cases))
{
    play("carrier { %s } cell { levels = { { 0, %f } } } ue {}" OBSERVE(1000, 1), cases[_i].carrier,
         NOISE_DBM + cases[_i].sinr_db);
    ck_assert_double_eq_tol(number("SELECT mean_rate_mbps FROM ues"), cases[_i].mbps, 0.001);
}

/* TS 38.214, table 5.2.2.1-3: bits a symbol and the code rate in 1,024ths, from the SINR in dB. */
static const double qam256[][3] = {
    { -6.7, 2, 78 },  { -2.3, 2, 193 }, { 2.4, 2, 449 },  { 5.9, 4, 378 },  { 8.1, 4, 490 },
    { 10.3, 4, 616 }, { 11.7, 6, 466 }, { 14.1, 6, 567 }, { 16.3, 6, 666 }, { 18.7, 6, 772 },
    { 21, 6, 873 },   { 22.7, 8, 711 }, { 24.5, 8, 797 }, { 26.5, 8, 885 }, { 28.5, 8, 948 },
};

TEST_EACH(each_cqi_of_the_256qam_table_has_its_efficiency, HO_COUNT(qam256))
{
    play("carrier { rate = rate.cqi { modulation = '256qam' } } cell { levels = { { 0, %f } } } ue "
         "{}" OBSERVE(1000, 1),
         NOISE_DBM + qam256[_i][0] + 0.1);
    ck_assert_double_eq_tol(number("SELECT mean_rate_mbps FROM ues"),
                            LTE_MBPS(qam256[_i][1] * qam256[_i][2] / 1024), 0.001);
}

/* Table 5.3.2-1 of TS 38.101-1 and -2. */
static const struct {
    int freq_mhz, subcarrier_khz, bandwidth_mhz, blocks;
} bands[] = {
    { 2000, 15, 35, 188 },   { 2000, 15, 45, 242 },    { 3500, 30, 35, 92 },
    { 3500, 30, 45, 119 },   { 3500, 30, 100, 273 },   { 3500, 60, 10, 11 },
    { 3500, 60, 50, 65 },    { 3500, 60, 100, 135 },   { 28000, 60, 50, 66 },
    { 28000, 60, 100, 132 }, { 28000, 120, 400, 264 },
};

TEST_EACH(a_slot_has_the_standards_blocks_and_shortens_with_the_spacing, HO_COUNT(bands))
{
    play("carrier { rat = 'nr', freq_mhz = %d, subcarrier_khz = %d, bandwidth_mhz = %d,"
         "          rate = rate.cqi {} } cell { levels = { { 0, -50 } } } ue {}" OBSERVE(1000, 1),
         bands[_i].freq_mhz, bands[_i].subcarrier_khz, bands[_i].bandwidth_mhz);
    ck_assert_double_eq_tol(number("SELECT mean_rate_mbps FROM ues") / LTE_MBPS(6 * 948 / 1024.0),
                            bands[_i].blocks / 50.0 * bands[_i].subcarrier_khz / 15, 0.001);
}
