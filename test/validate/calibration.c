/* TR 38.901's large-scale calibration (7.8.1), against the companies' results in R1-165974. */
#include "test/validate/reference.h"
#include "test/validate/report.h"

enum { DROPS = 40, ROWS = 126 };

static const char *const scenarios[] = { "uma", "umi", "indoor" };
static const int bands_ghz[] = { 6, 30 };

/* Adds each UE's value to the table `found`. Every drop has maps of its own. */
static void collect(const char *scenario, int freq_ghz, const char *overrides, const char *metrics)
{
    succeed(format("rm -f drops.db*; hosim sweep calibration/%s freq_ghz=%d %s --seeds %d "
                   "--trace events -o drops.db",
                   scenario, freq_ghz, overrides, DROPS));
    succeed(format("sqlite3 drops.db \"ATTACH 'trace.db' AS out; CREATE TEMP VIEW ue AS "
                   "SELECT rsrp_dbm - power_dbm AS gain_db, sinr_db FROM samples "
                   "LEFT JOIN cells USING (run, cell) WHERE t_ms = 0;"
                   "INSERT INTO found SELECT '%s', %d, * FROM (%s)\"",
                   scenario, freq_ghz, metrics));
}

TEST(coupling_gain_and_sinr_are_within_the_range_of_the_companies)
{
    int within = 0;
    double worst_db = 0;

    import_reference("tr38901_calibration");
    succeed("sqlite3 trace.db 'CREATE TABLE found (scenario, f_ghz, metric, db);"
            "CREATE INDEX ranked ON found (scenario, f_ghz, metric, db)'");
    for (int s = 0; s < HO_COUNT(scenarios); s++)
        for (int b = 0; b < HO_COUNT(bands_ghz); b++) {
            collect(scenarios[s], bands_ghz[b], "",
                    "SELECT 'coupling_gain', gain_db FROM ue UNION ALL "
                    "SELECT 'sinr', sinr_db FROM ue");
            collect(scenarios[s], bands_ghz[b], "carrier.noise_figure_db=-100",
                    "SELECT 'sir', sinr_db FROM ue");
        }
    ck_assert_int_eq(number("SELECT count(*) FROM found WHERE db IS NULL"), 0);
    ck_assert_int_eq(number("SELECT count(*) FROM reference"), ROWS);
    for (int row = 1; row <= ROWS; row++) {
        const char *which = rows("SELECT printf('scenario = %%Q AND f_ghz = %%s AND metric = %%Q',"
                                 " scenario, f_ghz, metric) FROM reference WHERE rowid = %d",
                                 row);
        double percentile = reference_value(row, "percentile");
        double count = number("SELECT count(*) FROM found WHERE %s", which);
        double found_db = number("SELECT db FROM found WHERE %s ORDER BY db LIMIT 1 OFFSET %d",
                                 which, (int)(count * percentile / 100));
        double least_db = reference_value(row, "least_db"),
               greatest_db = reference_value(row, "greatest_db");

        ck_assert_double_gt(count, 10000);
        if (found_db >= least_db && found_db <= greatest_db)
            within++;
        else
            report(
                1,
                rows(
                    "SELECT printf('Outside it: `%%s` at %%s GHz, `%%s`, percentile %%s', scenario,"
                    " f_ghz, metric, percentile) FROM reference WHERE rowid = %d",
                    row),
                format("%.2f to %.2f dB", least_db, greatest_db), format("%.2f dB", found_db), "");
        worst_db = fmax(worst_db, fabs(found_db - reference_value(row, "mean_db")));
    }
    report(0, "Percentiles within the companies' range", format("%d values", ROWS),
           format("%d", within), "at least 95%");
    report(2, "Greatest distance from the companies' mean", "", format("%.2f dB", worst_db),
           "not checked");
    ck_assert_double_ge(within, 0.95 * ROWS);
}
