/* A fluid's rate is computed. It must be what the scheduler gives to packets that never run out. */
#include "test/models/models.h"

static const char *const carriers[] = {
    "layers = 1",
    "layers = 2",
    "duplex = 'tdd'",
    "rat = 'nr', layers = 1",
    "rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 20, subcarrier_khz = 30",
};

/* One run has fluids and the next packets. `sinrs_db` are the UEs' in 10 MHz, with two antennas. */
static void compare(const char *carrier, const char *sinrs_db, int first_run, double tolerance)
{
    for (int packets = 0; packets < 2; packets++)
        play_totals("carrier { %s, pathloss = pathloss.log_distance { loss_at_1m_db = 100 } }"
                    "cell { z_m = 1.5, power_dbm = 46 } downlink { queue_packets = 200 }"
                    "for _, db in ipairs { %s } do"
                    "  ue { x_m = 10 ^ ((44.4 - db) / 30), traffic = %s } end %s",
                    carrier, sinrs_db,
                    packets ? "traffic.cbr { bytes = 4000, interval_ms = 0.1 }"
                            : "traffic.full_buffer {}",
                    OBSERVE(40, 10));

    const char *ratios =
        format("FROM (SELECT p.throughput_mbps / f.throughput_mbps AS x "
               "FROM flows f JOIN flows p USING (ue) WHERE f.run = %d AND p.run = %d)",
               first_run, first_run + 1);

    if (getenv("FIGURES")) {
        printf("%s at %s dB: %s\n", carrier, sinrs_db, rows("SELECT round(x, 3) %s", ratios));
        fflush(stdout);
    }
    ck_assert_double_lt(number("SELECT max(abs(x - 1)) %s", ratios), tolerance);
}

TEST_EACH(a_fluid_alone_has_the_rate_of_packets, HO_COUNT(carriers))
{
    for (int i = 0; i < 5; i++)
        compare(carriers[_i], format("%d", 9 * i), 2 * i + 1, 0.05);
}

TEST_EACH(three_fluids_have_the_shares_of_proportional_fair, HO_COUNT(carriers))
{
    compare(carriers[_i], "3, 12, 24", 1, 0.1);
}
