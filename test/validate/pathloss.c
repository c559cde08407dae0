/* Path loss against the values of other implementations. */
#include "test/validate/reference.h"
#include "test/validate/report.h"

static const struct {
    const char *name;   /* in the column `model` */
    const char *module; /* Lua, which may use the row's columns */
    int rows;
    double tolerance_db;
} models[] = {
    { "uma", "pathloss.uma { los = los == 1 }", 16, 0.02 },
    { "umi", "pathloss.umi { los = los == 1 }", 8, 0.02 },
    { "rma", "pathloss.rma { los = los == 1 }", 8, 0.02 },
    { "inh", "pathloss.indoor { los = los == 1 }", 8, 0.02 },
    { "uma_av", "pathloss.uma_av { los = los == 1 }", 5, 0.02 },
    { "umi_av", "pathloss.umi_av { los = los == 1 }", 4, 0.02 },
    { "rma_av", "pathloss.rma_av { los = los == 1 }", 4, 0.02 },
    { "hata_urban_large", "pathloss.hata { city = 'large' }", 1, 0.02 },
    { "hata_urban_medium", "pathloss.hata {}", 1, 0.02 },
    { "hata_suburban_medium", "pathloss.hata { environment = 'suburban' }", 1, 0.02 },
    /* This row is 0.09 dB above Hata's formula, and ns-3 itself allows 0.1 dB. */
    { "hata_open_large", "pathloss.hata { environment = 'open', city = 'large' }", 1, 0.1 },
    { "cost231_medium", "pathloss.cost231 {}", 1, 0.02 },
    { "abg_uma", "pathloss.abg {}", 5, 0.02 },
};

TEST_EACH(loss_is_that_of_other_implementations, HO_COUNT(models))
{
    double worst_db = 0;
    int runs = 0;

    import_reference("pathloss_vectors");
    for (int row = 1; row <= number("SELECT count(*) FROM reference"); row++) {
        if (!reference_value(row, format("model = '%s'", models[_i].name)))
            continue;
        play("%s carrier { freq_mhz = 1000 * f_ghz, rsrp = 'wideband', pathloss = %s }"
             "cell { z_m = h_bs, power_dbm = 0 } ue { x_m = d2d_m, z_m = h_ut }"
             "simulation { duration_s = 0.1 }",
             row_as_lua(row), models[_i].module);

        double error_db = number("SELECT -rsrp_dbm FROM samples WHERE run = %d", ++runs) -
                          reference_value(row, "expected_db");

        ck_assert_msg(fabs(error_db) <= models[_i].tolerance_db, "row %d is off by %g dB", row,
                      error_db);
        worst_db = fmax(worst_db, fabs(error_db));
    }
    ck_assert_int_eq(runs, models[_i].rows);
    report(_i, format("`%s`", models[_i].name), format("%d vector%s", runs, runs > 1 ? "s" : ""),
           format("worst error %.4f dB", worst_db), format("%g dB", models[_i].tolerance_db));
}
