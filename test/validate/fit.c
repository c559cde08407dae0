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

    const char *lua = succeed("hosim fit \"$REFERENCE/data/places/duke-rsrp.csv\" duke.lua");

    if (getenv("FIGURES"))
        fputs(lua, stderr);
    return lua;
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

TEST(a_distance_law_has_the_figures_that_come_with_the_data)
{
    const char *lua = fit_duke("");

    ck_assert_double_eq_tol(after(lua, "away, as "), 6691, 100); /* the grids' origins differ */
    ck_assert_double_eq_tol(after(lua, "exponent = "), 2.92, 0.05);
    ck_assert_double_eq_tol(after(lua, "sigma_db = "), 9.0, 0.1);
    ck_assert_double_le(pooled_error_db(lua), 9.1);
}

TEST(buildings_gain_what_the_data_says)
{
    const char *lua = fit_duke(
        format("buildings { path = '%s/data/places/duke-buildings.osm', default_height_m = 12 }",
               getenv("REFERENCE")));

    ck_assert_double_eq_tol(after(lua, "exponent = "), 2.83, 0.05);
    ck_assert_double_eq_tol(after(lua, "weight = "), 0.15, 0.01);
    ck_assert_double_eq_tol(after(lua, "sigma_db = "), 8.6, 0.1);
    ck_assert_double_le(pooled_error_db(lua), 9.1);
}
