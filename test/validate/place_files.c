/* Real buildings and terrain, against the figures that come with them. */
#include "test/models/input/places.h"

#include <stdlib.h>

static const char *path_of(const char *file)
{
    return format("path = '%s/data/places/%s'", getenv("REFERENCE"), file);
}

TEST(helsinki_has_its_buildings)
{
    const char *script = format("buildings { %s } layout.file { %s } simulation { duration_s = 0 }",
                                path_of("helsinki.osm.pbf"), path_of("helsinki-sites.csv"));
    const struct ho_scenario *scenario = prepared(script);

    assert_contains(notes_of(script), "494 buildings: 17 with a height, 154 with storeys only");
    ck_assert_int_eq(scenario->cells.count, 21);
    HO_EACH (cell, scenario->cells) {
        const struct ho_building *under =
            ho_building_at(scenario->buildings, (struct ho_point){ (*cell)->x_m, (*cell)->y_m });

        ck_assert_ptr_nonnull(under);
        ck_assert_double_eq_tol((*cell)->z_m - under->height_m, 5, 0.1);
    }
    HO_EACH (point, scenario->buildings->points) {
        double lat_deg = 0, lon_deg = 0;

        ho_geo_unproject(scenario->sim, (struct ho_vector){ point->x_m, point->y_m, 0 }, &lat_deg,
                         &lon_deg);
        ck_assert(lon_deg > 24.9351 && lon_deg < 24.9535 && lat_deg > 60.1641 && lat_deg < 60.1792);
    }
}

TEST(duke_has_its_buildings)
{
    assert_contains(notes_of(format("buildings { %s } %s", path_of("duke-buildings.osm"),
                                    site_at(36.003, -78.937))),
                    "158 buildings: 86 with a height, 3 with storeys only");
}

TEST(erlangen_has_its_buildings_in_metres_and_in_degrees)
{
    const char *path = path_of("erlangen.poly.xml");
    const struct ho_buildings *b =
        prepared(format("buildings { %s } cell { x_m = 646000, y_m = 5493000 }", path))->buildings;

    ck_assert_int_eq(b->all.count, 743);
    ck_assert_double_eq_tol(b->box.x_max_m - b->box.x_min_m, 2330, 0.5);
    ck_assert_double_eq_tol(b->box.y_max_m - b->box.y_min_m, 1583, 0.5);
    assert_contains(refusal("buildings { %s } %s", path, site_at(49.574, 11.02)), "give its crs");
    assert_contains(
        notes_of(format("buildings { %s, crs = 'EPSG:32632' } %s", path, site_at(49.574, 11.02))),
        "743 buildings: 0 with a height");
}

/* The site is at the middle of a pixel. Elsewhere a kept height lies between pixels, which lowers a
 * peak by up to its slope times the step. */
TEST(zion_has_its_heights)
{
    const struct ho_raster *terrain =
        prepared(
            format("terrain { %s, step_m = 12 } %s", path_of("zion-srtm.tif"), site_at(37.3, -113)))
            ->terrain;
    double lowest_m = INFINITY, highest_m = -INFINITY, known = 0;
    double pixel_m = M_PER_DEG * 3 / 3600;

    for (int i = 0; i < terrain->columns * terrain->rows; i++) {
        lowest_m = fmin(lowest_m, terrain->values[i]);
        highest_m = fmax(highest_m, terrain->values[i]);
        known += !isnan(terrain->values[i]);
    }
    ck_assert_double_eq_tol(ho_raster_at(terrain, 0, 0), 1695, 0.1);
    ck_assert_double_eq_tol(lowest_m, 1024, 2);
    ck_assert_double_eq_tol(highest_m, 2892, 2);
    ck_assert_double_eq_tol(known * 12 * 12 / (pixel_m * pixel_m * cos(37.3225 * HO_PI / 180)),
                            465 * 457, 200);
}
