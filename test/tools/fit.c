/* hosim fit, on levels from a closed form and from the simulator's own drives. */
#include "test/harness.h"

#include <stdio.h>
#include <stdlib.h>

/* 46 dBm, over the 600 subcarriers of 10 MHz. */
#define ELEMENT_DBM (46 - 10 * log10(600))

static double after(const char *text, const char *label)
{
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

/* The figure on the line of errors that has these words. */
static double error_db(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtod(strstr(text, words) - strlen("00.00 dB "), NULL);
}

static struct outcome fit(const char *arguments)
{
    struct outcome outcome = shell("hosim fit %s", arguments);

    ck_assert_msg(!outcome.status, "%s", outcome.err);
    return outcome;
}

struct law {
    double exponent[2], extra_db[2];
    double nearest_m, farthest_m, floor_dbm;
};

static const struct law usual = { { 3.2, 3.2 }, { 3, -3 }, 30, 900, -200 };

/* Two sites 2 km apart, and a spiral of 200 places around each. The log has no times. */
static void survey(struct law law)
{
    FILE *log = fopen("log.csv", "w");

    write_file("sites.csv", "name,x_m,y_m,z_m\nA,0,0,30\nB,2000,0,30\n");
    fputs("pci,x_m,y_m,rsrp\n", log);
    for (int i = 0; i < 400; i++) {
        int site = i % 2, step = i / 2;
        double ground_m = law.nearest_m * pow(law.farthest_m / law.nearest_m, step / 199.0);
        double loss_db =
            40 + law.extra_db[site] + 10 * law.exponent[site] * log10(hypot(ground_m, 28.5));

        fprintf(log, "%c,%.3f,%.3f,%.4f\n", "AB"[site], 2000 * site + ground_m * cos(step),
                ground_m * sin(step), fmax(ELEMENT_DBM - loss_db, law.floor_dbm));
    }
    fclose(log);
}

TEST(a_law_without_noise_is_recovered_exactly)
{
    survey(usual);

    const char *lua = fit("log.csv sites.csv").out;

    assert_contains(
        lua, "floating_intercept { intercept_db = 40.00, exponent = 3.200, sigma_db = 0.00 }");
    assert_contains(lua, "[\"A\"] = 3.00,\n  [\"B\"] = -3.00,");
    ck_assert_double_eq(error_db(lua, "on held-out blocks"), 0);
    ck_assert_double_eq(error_db(lua, "on held-out sites, with nothing"), 6);
    ck_assert_double_eq(error_db(lua, "on held-out sites, with each"), 0);
    assert_contains(fit("log.csv sites.csv -m log_distance fit.offsets=false").out,
                    "log_distance { loss_at_1m_db = 40.00, exponent = 3.200 }");
}

/* Free space at 2 GHz loses 38.468 dB in the first metre. */
TEST(the_close_in_model_keeps_free_space_and_needs_no_range_of_distance)
{
    survey((struct law){ { 2.5, 2.5 }, { -1.532, -1.532 }, 400, 500, -200 });
    assert_contains(fit("log.csv sites.csv -m ci fit.offsets=false").out,
                    "ci { exponent = 2.500, sigma_db = 0.00 }");
}

/* Each site is predicted with the other's exponent, which is out by 1. */
TEST(a_held_out_site_has_no_part_in_its_own_exponent)
{
    double sum = 0, squares = 0;

    for (int step = 0; step < 200; step++) {
        double db = 10 * log10(hypot(30 * pow(30, step / 199.0), 28.5));

        sum += db / 200;
        squares += db * db / 200;
    }
    survey((struct law){ { 2.5, 3.5 }, { 0, 0 }, 30, 900, -200 });

    const char *lua = fit("log.csv sites.csv").out;

    ck_assert_double_eq_tol(error_db(lua, "on held-out sites, with nothing"), sqrt(squares), 0.01);
    ck_assert_double_eq_tol(error_db(lua, "on held-out sites, with each"),
                            sqrt(squares - sum * sum), 0.01);
    ck_assert_double_eq_tol(error_db(lua, "on the places"), sqrt(squares - sum * sum) / 2, 0.01);
}

TEST(levels_at_the_floor_and_of_unknown_cells_are_left_out_with_a_note)
{
    struct law law = usual;

    law.floor_dbm = -105;
    survey(law);
    succeed("echo 'C,50,50,-70' >>log.csv; echo 'A,,,-70' >>log.csv");

    struct outcome outcome = fit("log.csv sites.csv");

    assert_contains(outcome.out, "exponent = 3.200, sigma_db = 0.00");
    assert_contains(outcome.err, "at the receiver's floor of -105 dBm");
    assert_contains(outcome.err,
                    "left out 1 of 402 levels, which are of cells that sites.csv lacks (C)");
    assert_contains(outcome.err, "left out 1 of 402 levels, which have no position");
}

TEST(strong_levels_from_far_away_are_pointed_out)
{
    survey(usual);
    succeed("for x in 10 20 30 40 50; do echo A,$x,9000,-80; done >>log.csv");
    assert_contains(fit("log.csv sites.csv").err, "beyond 4500 m the levels are");
    assert_contains(fit("log.csv sites.csv fit.max_distance_m=4500").out, "exponent = 3.200");
}

TEST(a_reused_pci_is_the_nearest_cell_that_has_it)
{
    survey(usual);
    succeed("sed -i 's/^[AB],/7,/; s/^name/PCI/' log.csv sites.csv");
    assert_contains(fit("log.csv sites.csv").out, "[1] = 3.00,\n  [2] = -3.00,");
}

static const struct {
    struct law law;
    const char *edit, *arguments, *message;
} refusals[] = {
    { { { 3, 3 }, { 0, 0 }, 400, 600, -200 }, "true", "", "too narrow a range of distance" },
    { { { -1, -1 }, { 80, 80 }, 30, 900, -200 },
      "true",
      "",
      "the levels do not fall with distance" },
    { .edit = "sed -i '41,$d' log.csv", "", "too few levels to fit: they give 39 means" },
    { .edit = "sed -i 's/^[AB]/Site &/' sites.csv",
      "",
      "all its levels are of cells that sites.csv lacks (A, B); its cells have names such as "
      "\"Site A\"" },
    { .edit = "printf 'name,x_m,y_m,azimuth_deg\\nA,0,0,0\\nA,0,0,120\\n' >sites.csv; sed -i /^B/d "
              "log.csv",
      "",
      "several cells of one site share" },
    { .edit = "sed -i '1s/.*/pci,t_s,other,rsrp/; 2,$s/,[^,]*/,1/' log.csv",
      "",
      "all its levels have no position" },
    { .edit = "true", "fit.max_distance_m=25", "farther than fit.max_distance_m" },
    { .edit = "true", "-m uma", "floating_intercept" },
    { .edit = "true", "-m ci pathloss.ci.exponent=3", "is what is fitted" },
    { .edit = "true", "-m buildings", "sites.csv: the model needs `buildings` or `terrain`" },
    { .edit = "true", "fit.squar_m=3", "square_m" },
};

TEST_EACH(what_cannot_be_fitted_is_refused, HO_COUNT(refusals))
{
    survey(refusals[_i].law.nearest_m ? refusals[_i].law : usual);
    succeed(refusals[_i].edit);

    struct outcome outcome = shell("hosim fit log.csv sites.csv %s", refusals[_i].arguments);

    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.out, "");
    assert_contains(outcome.err, refusals[_i].message);
}

/* Ten roads across a square of 2 km, with a level of each cell every 8 m. */
#define ROADS                                                                                     \
    "for i = 0, 9 do ue { mobility = mobility.linear { x_m = -1000, y_m = 200 * i - 900, vx_mps " \
    "= 40 } } end\n"                                                                              \
    "measurement { period_ms = 200, sample_ms = 200 }\n"                                          \
    "link_failure { enabled = false } simulation { duration_s = 50 }\n"

static void drive(const char *network, const char *log)
{
    write_file("drive.lua", format("%s\n%s", network, ROADS));
    succeed(format("rm -f trace.db; hosim run drive.lua --trace full -o trace.db && hosim export "
                   "trace.db --levels >%s",
                   log));
}

static void write_sectors(void)
{
    write_file("sites.csv", "name,x_m,y_m,azimuth_deg,downtilt_deg\n1,-400,0,90,4\n2,400,30,270,"
                            "2\n3,0,400,180,6\n4,50,-400,0,3\n");
}

/* The roads hold some 1,300 independent values, so sigma has a standard error of 2%. */
TEST_EACH(a_simulated_drive_gives_back_its_parameters, 2)
{
    double decorrelation_m = _i ? 60 : 25;

    write_sectors();
    drive(format("layout.file { path = 'sites.csv', pathloss = pathloss.log_distance { "
                 "loss_at_1m_db = 30, exponent = 3.4 }, shadowing = shadowing.map { sigma_db = 6, "
                 "decorrelation_m = %g } }",
                 decorrelation_m),
          "log.csv");

    const char *lua = fit("log.csv sites.csv").out;

    ck_assert_double_eq_tol(after(lua, "exponent = "), 3.4, 0.2);
    ck_assert_double_eq_tol(after(lua, "intercept_db = ") + 29 * after(lua, "exponent = "),
                            30 + 29 * 3.4, 0.6);
    ck_assert_double_eq_tol(after(lua, "sigma_db = "), 6, 0.35);
    ck_assert_double_eq_tol(after(lua, "decorrelation_m = "), decorrelation_m,
                            0.15 * decorrelation_m);
    ck_assert_double_gt(error_db(lua, "on held-out blocks"), error_db(lua, "on the places"));
}

/* Without its shadowing, the pasted model must miss the log by just the error that was printed. */
TEST_EACH(the_printed_lua_reproduces_the_fit, 3)
{
    write_sectors();
    drive("layout.file { path = 'sites.csv', pathloss = pathloss.uma {}, shadowing = shadowing.map "
          "{}, offsets_db = { ['2'] = 9, [3] = -4 } }",
          "log.csv");
    succeed("mv trace.db measured.db");

    const char *lua =
        fit(format("log.csv sites.csv -m %s",
                   (const char *[]){ "floating_intercept", "log_distance", "ci" }[_i]))
            .out;

    write_file("fitted.lua", lua);
    drive(succeed("sed 's/shadowing = fitted_shadowing,//' fitted.lua"), "again.csv");

    const char *squares =
        succeed("sqlite3 trace.db \"ATTACH 'measured.db' AS m; SELECT avg((a.raw_dbm - b.raw_dbm) "
                "* (a.raw_dbm - b.raw_dbm)) FROM main.measurements a JOIN m.measurements b USING "
                "(t_ms, ue, cell)\"");

    ck_assert_double_eq_tol(sqrt(strtod(squares, NULL)), error_db(lua, "on the places"), 0.02);
    ck_assert_double_eq_tol(after(lua, "[\"2\"] = ") - after(lua, "[\"3\"] = "), 13, 2);
}

#define BLOCKS                                              \
    "for x = -900, 900, 150 do for y = -880, 720, 200 do\n" \
    "  buildings { boxes = { { x, y, x + 60, y + 60, 10 + (x + 3 * y) % 23 } } } end end\n"

TEST(the_weight_of_diffraction_is_recovered_among_buildings)
{
    write_sectors();
    drive(BLOCKS
          "layout.file { path = 'sites.csv', offsets_db = { 2, -2 },\n"
          "  pathloss = pathloss.buildings { loss_at_1m_db = 35, exponent = 2.6, weight = 0.4 } }",
          "log.csv");
    write_file("town.lua", BLOCKS "layout.file { path = 'sites.csv' }");

    const char *lua = fit("log.csv town.lua").out;

    assert_contains(
        lua,
        "buildings { loss_at_1m_db = 35.00, exponent = 2.600, weight = 0.400, sigma_db = 0.00 }");
    assert_contains(lua, "[\"1\"] = 2.00,\n  [\"2\"] = -2.00,");
    ck_assert_double_gt(error_db(fit("log.csv town.lua -m log_distance").out, "on held-out blocks"),
                        2);
}

TEST(a_level_between_two_fixes_lies_between_them)
{
    write_sectors();
    drive("layout.file { path = 'sites.csv', pathloss = pathloss.ci { exponent = 3.1 } }",
          "log.csv");
    succeed("awk -F, -v OFS=, 'NR > 1 && $1 % 1000 { $7 = $8 = $9 = \"\" } 1' log.csv >sparse.csv");
    ck_assert_str_ne(succeed("grep -c ',,,$' sparse.csv"), "0\n");
    assert_contains(fit("sparse.csv sites.csv -m ci").out, "Fitted to 10040 levels");
    assert_contains(fit("sparse.csv sites.csv -m ci").out, "exponent = 3.100, sigma_db = 0.00");
}

TEST(names_from_a_file_stay_text_in_the_lua)
{
    survey(usual);
    succeed("sed -i 's/^A,/\"x\"\"]=error() --\\\\\",/' log.csv sites.csv; hosim fit log.csv "
            "sites.csv >fitted.lua");
    ck_assert_str_eq(shell("hosim run fitted.lua").err, "");
}

/* A ridge 80 m high runs north through the middle. */
TEST(terrain_counts_and_a_level_beyond_it_is_left_out)
{
    const char *terrain = "terrain { path = 'ridge.asc', crs = 'local' }\n";

    write_sectors();
    succeed("(printf 'ncols 7\\nnrows 7\\nxllcorner -1750\\nyllcorner -1750\\ncellsize 500\\n'; "
            "for row in 1 2 3 4 5 6 7; do echo 100 100 110 180 120 100 100; done) >ridge.asc");
    drive(format("%s layout.file { path = 'sites.csv', pathloss = pathloss.buildings { "
                 "loss_at_1m_db = 35, exponent = 2.6, weight = 0.7 } }",
                 terrain),
          "log.csv");
    write_file("hills.lua", format("%s layout.file { path = 'sites.csv' }", terrain));
    succeed("echo 50200,1,1,1,-100,1,5000,0,1.5 >>log.csv");

    struct outcome outcome = fit("log.csv hills.lua");

    assert_contains(outcome.out,
                    "loss_at_1m_db = 35.00, exponent = 2.600, weight = 0.700, sigma_db = 0.00");
    assert_contains(outcome.err,
                    "left out 1 of 10041 levels, which are where the terrain has no height");
}

TEST(settings_of_the_command_line_are_in_the_printed_calls)
{
    write_sectors();
    succeed("mkdir in; sed 1s/name/tag/ sites.csv >in/sites.csv");
    drive("carrier { freq_mhz = 900 } layout.file { path = 'sites.csv', power_dbm = 30, z_m = 60,"
          " antenna = antenna.sector { beamwidth_deg = 40 }, pathloss = pathloss.ci { exponent = 3 "
          "} }",
          "log.csv");

    const char *sql = "sqlite3 trace.db 'SELECT round(avg(raw_dbm), 2) FROM measurements'";
    const char *measured = succeed(sql);

    write_file("fitted.lua",
               fit("log.csv in/sites.csv -m ci cell.power_dbm=30 cell.z_m=60 carrier.freq_mhz=900"
                   " antenna.sector.beamwidth_deg=40 'layout.file.columns={ name = \"tag\" }'")
                   .out);
    drive(succeed("sed 's/shadowing = fitted_shadowing,//' fitted.lua"), "again.csv");
    ck_assert_str_eq(succeed(sql), measured);
}

TEST_EACH(an_exported_log_fits_whatever_the_cells_are_called, 2)
{
    write_file("sites.csv",
               _i ? "name,x_m,y_m\n2,-400,0\n1,400,0\n" : "name,x_m,y_m\nA,-400,0\nB,400,0\n");
    drive("layout.file { path = 'sites.csv', pathloss = pathloss.ci { exponent = 3.1 } }",
          "log.csv");
    assert_contains(fit("log.csv sites.csv -m ci").out, "exponent = 3.100, sigma_db = 0.00");
}

TEST(a_log_from_the_air_is_fitted_with_the_law_at_every_height)
{
    write_sectors();
    write_file("town.lua", BLOCKS "layout.file { path = 'sites.csv' }");
    write_file("air.lua",
               BLOCKS ROADS "layout.file { path = 'sites.csv', pathloss = pathloss.buildings {"
                            " loss_at_1m_db = 35, exponent = 2.6, weight = 0, clutter_m = 1e5 } }");
    succeed("hosim run air.lua ue.z_m=60 --trace full && hosim export air.db --levels >log.csv");

    struct outcome outcome = fit("log.csv town.lua");

    assert_contains(outcome.out, "loss_at_1m_db = 35.00, exponent = 2.600");
    assert_contains(outcome.out, "sigma_db = 0.00, clutter_m = 100000 }");
    ck_assert(!strstr(outcome.err, "block nothing"));
}
