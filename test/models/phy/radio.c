#include "test/models/models.h"

static const struct {
    const char *carrier;
    int blocks;
    double subcarrier_hz;
} bands[] = {
    { "bandwidth_mhz = 1.4", 6, 15e3 },
    { "bandwidth_mhz = 3", 15, 15e3 },
    { "bandwidth_mhz = 10", 50, 15e3 },
    { "bandwidth_mhz = 20", 100, 15e3 },
    { "rat = 'nr', bandwidth_mhz = 20", 106, 15e3 },
    { "rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 100", 273, 30e3 },
    { "rat = 'mmwave', freq_mhz = 28000, bandwidth_mhz = 400", 264, 120e3 },
};

#define LOSS_120_DB "pathloss = pathloss.log_distance { loss_at_1m_db = 120, exponent = 0 }"

TEST_EACH(power_and_noise_are_those_of_one_resource_element, HO_COUNT(bands))
{
    double rsrp_dbm = 46 - 120 - 10 * log10(12 * bands[_i].blocks);

    play("carrier { %s, noise_figure_db = 7, " LOSS_120_DB
         " } cell {} ue { receive_antennas = 1 }" OBSERVE(1000, 1),
         bands[_i].carrier);
    ck_assert_double_eq_tol(number("SELECT rsrp_dbm FROM samples"), rsrp_dbm, 0.001);
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples"),
                            rsrp_dbm + 174 - 7 - 10 * log10(bands[_i].subcarrier_hz), 0.001);
}

TEST(wideband_power_meets_the_noise_of_the_whole_band)
{
    play("carrier { rsrp = 'wideband', " LOSS_120_DB " } cell {} ue {}" OBSERVE(1000, 1));
    ck_assert_double_eq_tol(number("SELECT rsrp_dbm FROM samples"), 46 - 120, 0.001);
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples"),
                            46 - 120 + 174 - 70 - 9 + 10 * log10(2), 0.001); /* two antennas */
}

/* A neighbour at -105 dBm, and the share of its power that interferes. RSSI has 2 of 12
 * subcarriers for reference signals, and the load on the other 10. */
static const struct {
    const char *carrier, *neighbour;
    double share;
} mixes[] = {
    { "", "carrier = c", 1 },
    { "", "carrier = c, channel = 1", 0 },
    { "", "carrier = carrier {}", 0 },
    { "interference_db = -10", "carrier = c", 0.1 },
    { "interference = 'load', min_load = 0.25", "carrier = c", 0.25 },
};

TEST_EACH(sinr_and_rsrq_count_what_shares_the_channel, HO_COUNT(mixes))
{
    double others_mw = mixes[_i].share * to_mw(-105) + to_mw(NOISE_DBM);
    double rssi_mw =
        strstr(mixes[_i].carrier, "load")
            ? (2 + 10 * mixes[_i].share) * (to_mw(-100) + to_mw(-105)) + 12 * to_mw(NOISE_DBM)
            : 12 * (to_mw(-100) + others_mw);

    play("local c = carrier { %s } cell { levels = { { 0, -100 } } } cell { levels = { { 0, -105 } "
         "}, %s } ue {}"
         "simulation { duration_s = 0.3, policy = policy.lua { decide = function(report)"
         "  metric('rsrq', report.serving.rsrq_db) metric('sinr', report.serving.sinr_db) end } }",
         mixes[_i].carrier, mixes[_i].neighbour);
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples"), -100 - 10 * log10(others_mw),
                            0.001);
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'sinr'"),
                            -100 - 10 * log10(others_mw), 0.001);
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'rsrq'"),
                            -100 - 10 * log10(rssi_mw), 0.001);
}

TEST(a_busy_neighbour_interferes_fully)
{
    play("carrier { interference = 'load' } ue { cell = cell { levels = { { 0, -80 } } } }"
         "ue { cell = cell { levels = { { 0, -85 } } }, traffic = traffic.full_buffer {} }" OBSERVE(
             40, 4));
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples WHERE ue = 1 AND t_ms = 4000"), 5,
                            0.01);
}

/* 100 cells on two channels, of which a UE tracks 16. With 1 mW at 1 m, each gives d^-3 mW. */
TEST(cells_that_are_not_tracked_still_interfere_exactly)
{
    play("carrier { rsrp = 'wideband', pathloss = pathloss.log_distance { loss_at_1m_db = 46 } }"
         "for i = 0, 99 do cell { x_m = i // 10 * 200, y_m = i %% 10 * 200, channel = i %% 3 %% 2 "
         "} end "
         "placement.uniform { count = 10, receive_antennas = 1,"
         " mobility = mobility.random_waypoint { speed_mps = 50 } }"
         "measurement { period_ms = 200, sample_ms = 200 } simulation { duration_s = 10 }");
    ck_assert_double_gt(number("SELECT handovers FROM summary"), 10);
    ck_assert_double_eq(number("SELECT count(*) FROM measurements WHERE ue = 1 AND t_ms = 0"), 16);
    ck_assert_double_lt(
        number(
            "SELECT max(abs(sinr_db - rsrp_dbm + 10 * log10(pow(10, -9.5) + (SELECT"
            " sum(pow(pow(c.x_m - s.x_m, 2) + pow(c.y_m - s.y_m, 2) + pow(c.z_m - s.z_m, 2), -1.5))"
            " FROM cells c WHERE c.cell <> s.cell AND c.channel = own.channel))))"
            " FROM samples s JOIN cells own USING (cell)"),
        0.001);
}

TEST(scripted_levels_are_held_joined_and_stepped)
{
    play("cell { levels = { { 1, -80 }, { 3, -90 }, { 3, -70 }, { 4, -60 } } } ue {}" OBSERVE(1000,
                                                                                              5));
    ck_assert_str_eq(rows("SELECT rsrp_dbm FROM samples"), "-80; -80; -85; -70; -60; -60");
}
