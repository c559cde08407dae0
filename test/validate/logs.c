/* The log reader on real files, against the figures that come with them. */
#include "test/harness.h"

static const struct {
    const char *file, *cells, *figures;
    int duration_s, changes;
} logs[] = {
    { "nemo-uav-30m", "9", "58 changes in 1384 rows, at a mean of -79.03 dBm", 1798, 58 },
    { "nemo-uav-100m", "13", "46 changes in 2817 rows, at a mean of -83.67 dBm", 3540, 46 },
    { "ucc-drive", "24", "39 changes in 1646 rows", 1718, 39 },
};

static struct outcome replay(const char *file, const char *more)
{
    struct outcome outcome =
        shell("hosim replay \"$REFERENCE/data/logs/%s.csv\" -o trace.db %s", file, more);

    ck_assert_msg(!outcome.status, "%s", outcome.err);
    return outcome;
}

TEST_EACH(a_real_log_has_its_figures, HO_COUNT(logs))
{
    const char *notes = replay(logs[_i].file, "--policy logged").err;

    assert_contains(notes, logs[_i].figures);
    ck_assert_double_eq_tol(number("SELECT duration_s FROM runs"), logs[_i].duration_s, 0.5);
    ck_assert_double_eq(number("SELECT handovers FROM summary"), logs[_i].changes);
    ck_assert_str_eq(rows("SELECT count(*) FROM (SELECT source FROM handovers UNION "
                          "SELECT target FROM handovers)"),
                     logs[_i].cells);
}

/* The means of the column RS SNR, and the shares of it below -8 dB, by Python's csv module. Rows
 * come faster around a handover, so those over time differ a little. */
TEST_EACH(a_flight_has_the_sinr_that_it_logged, 2)
{
    replay(logs[_i].file, "--policy logged link_failure.outage_db=-8");
    ck_assert_double_eq_tol(number("SELECT mean_sinr_db FROM summary"), _i ? -2.13 : 0.63, 0.5);
    ck_assert_double_eq_tol(number("SELECT outage_ratio FROM summary"), _i ? 0.166 : 0.044, 0.01);
}

TEST(a_drive_without_neighbours_replays_only_what_was_logged)
{
    replay("ucc-drive", "");
    ck_assert_str_eq(rows("SELECT policy FROM runs"), "logged");
    ck_assert_double_eq_tol(number("SELECT distance_m FROM ues"), 11460, 0.005 * 11460);
}

TEST(one_command_sets_the_flight_beside_three_policies)
{
    replay("nemo-uav-30m", "");
    ck_assert_str_eq(rows("SELECT policy FROM summary WHERE handovers > 0 ORDER BY policy"),
                     "a3; hindsight; logged; rate");
    ck_assert_double_gt(number("SELECT min(distance_m) FROM ues"), 100);
    ck_assert_int_eq(shell("hosim report trace.db --run 4 -o flight.html").status, 0);
}

TEST_EACH(the_strongest_cell_changes_as_often_as_in_the_matrix, 2)
{
    replay(_i ? "kit-50kmh" : "kit-30kmh", "--policy none --trace full measurement.period_ms=10");
    ck_assert_str_eq(rows("WITH best AS (SELECT t_ms, cell, max(raw_dbm) FROM measurements "
                          "GROUP BY t_ms) SELECT count(*), sum(changed) FROM (SELECT cell <> "
                          "lag(cell) OVER (ORDER BY t_ms) AS changed FROM best)"),
                     _i ? "8600|96" : "5400|42");
    ck_assert_double_eq(number("SELECT count(*) FROM cells"), 5);
}
