/* hosim fit on Duke's drive test, with the selection and assumptions of the data's README. */
#include "test/harness.h"

#include <stdio.h>
#include <stdlib.h>

static const char *fit_duke(const char *more)
{
    write_file(
        "duke.lua",
        format("layout.file { path = '%s/data/places/duke-sites.csv',\n"
               "  antenna = antenna.sector { beamwidth_deg = 65, max_attenuation_db = 30 } }\n"
               "fit { min_distance_m = 20, max_distance_m = 250, square_m = 5, z_m = 1.5 }\n%s",
               getenv("REFERENCE"), more));

    return succeed("hosim fit \"$REFERENCE/data/places/duke-rsrp.csv\" duke.lua");
}

static double after(const char *text, const char *label)
{
    assert_contains(text, label);
    return strtod(strstr(text, label) + strlen(label), NULL);
}

/* The slopes come from the other site. Each held-out cell's offset is the mean of its own errors,
 * since the list gives no powers. */
static double pooled_error_db(const char *lua)
{
    return after(lua, "with nothing taken from their levels\n--");
}

static const char *row(const char *model, const char *lua)
{
    return format("%s\t%.2f\t%.0f\t%.2f\t%.2f\t%.2f\n", model, after(lua, "exponent = "),
                  after(lua, "decorrelation_m = "), after(lua, "sigma_db = "),
                  after(lua, "that were fitted\n--"), after(lua, "blocks of 100 m\n--"));
}

TEST(both_models_have_the_figures_that_come_with_the_data)
{
    const char *law = fit_duke("");
    const char *buildings = fit_duke(
        format("buildings { path = '%s/data/places/duke-buildings.osm', default_height_m = 12 }",
               getenv("REFERENCE")));

    ck_assert_double_eq_tol(after(law, "away, as "), 6691, 100); /* the grids' origins differ */
    ck_assert_double_eq_tol(after(law, "exponent = "), 2.92, 0.05);
    ck_assert_double_eq_tol(after(law, "sigma_db = "), 9.0, 0.1);
    ck_assert_double_le(pooled_error_db(law), 9.1);

    ck_assert_double_eq_tol(after(buildings, "exponent = "), 2.83, 0.05);
    ck_assert_double_eq_tol(after(buildings, "weight = "), 0.15, 0.01);
    ck_assert_double_eq_tol(after(buildings, "sigma_db = "), 8.6, 0.1);
    ck_assert_double_le(pooled_error_db(buildings), 9.1);

    write_file("table.tsv",
               format("Model\tExponent\tDecorrelation, m\tRMS error, dB\tHeld-out blocks, dB\t"
                      "Held-out site, dB\n%s%s",
                      row("floating_intercept", law), row("buildings", buildings)));
    fputs(succeed("\"$SOURCE/tools/gen/figures.sh\" fit.md duke <table.tsv"), stderr);
}
