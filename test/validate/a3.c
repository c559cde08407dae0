/* When ns-3 3.37 starts a handover between two cells on a line. */
#include "test/validate/reference.h"
#include "test/validate/report.h"

static const struct {
    const char *name, *what;
    int rows;
} files[] = { { "a3_reference", "Start of an A3 handover", 64 },
              { "a3_reference_edge", "The same, in edge cases", 16 } };

/* ns-3 averages decibels, does not rescale its filter, and takes 0.001 ms to pass a report on. */
static const char scenario[] =
    "carrier { freq_mhz = freq_mhz, resource_blocks = n_rb }"
    "local a = cell { z_m = height_m, power_dbm = tx_dbm }"
    "cell { x_m = enb_distance_m, z_m = height_m, power_dbm = tx_dbm }"
    "ue { cell = a, mobility = mobility.linear { x_m = x0_m, z_m = height_m, vx_mps = speed_mps } }"
    "measurement { sample_ms = l1_sample_ms, period_ms = l1_period_ms, average = 'db',"
    "              filter_k = l3_k, filter_period_ms = l1_period_ms }"
    "link_failure { enabled = false }"
    "simulation { duration_s = duration_s, policy = policy.a3 { offset_db = a3_offset_db,"
    "             hysteresis_db = hysteresis_db, ttt_ms = ttt_ms } }";

TEST_EACH(handovers_start_when_they_do_in_ns3, HO_COUNT(files))
{
    double worst_ms = 0;

    import_reference(files[_i].name);
    ck_assert_double_eq(number("SELECT count(*) FROM reference"), files[_i].rows);
    for (int row = 1; row <= files[_i].rows; row++) {
        play("%s %s", row_as_lua(row), scenario);

        double error_ms =
            number("SELECT min(decision_ms) + 0.001 FROM handovers WHERE run = %d", row) -
            reference_value(row, "ho_start_ms");

        ck_assert_msg(fabs(error_ms) <= 0.01, "row %d is off by %g ms", row, error_ms);
        ck_assert_double_eq(number("SELECT count(*) FROM handovers WHERE run = %d", row),
                            reference_value(row, "handovers"));
        worst_ms = fmax(worst_ms, fabs(error_ms));
    }
    report(_i, files[_i].what, format("%d cases", files[_i].rows),
           format("worst error %.4f ms", worst_ms), "0.01 ms");
}
