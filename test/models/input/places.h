/* What the tests of place files share. */
#pragma once

#include "models/geometry/buildings.h"
#include "models/geometry/geo.h"
#include "models/geometry/raster.h"
#include "test/harness.h"

#define M_PER_DEG (6371e3 * HO_PI / 180)

/* A run that is ready to start. It lasts until the test ends. */
static inline struct ho_scenario *prepared(const char *text)
{
    static struct ho_scope runs;
    struct ho_error error = { 0 };
    struct ho_run *run =
        ho_run_open(&(struct ho_run_options){ .path = "test.lua", .text = text }, &error);

    ck_assert_msg(run, "%s", error.message);
    ho_run_entrust(&runs, run);
    return run->sim.scenario;
}

/* Lua for one cell there, which is then the origin. */
static inline const char *site_at(double lat_deg, double lon_deg)
{
    write_file("site.csv", format("lat_deg,lon_deg\n%.9f,%.9f\n", lat_deg, lon_deg));
    return " layout.file { path = 'site.csv' } simulation { duration_s = 0 } ";
}

static inline const char *notes_of(const char *text)
{
    play("%s", text);
    return rows("SELECT text FROM notes");
}
