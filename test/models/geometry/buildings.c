/* Lines over footprints, against sampling them point by point; and rasters. */
#include "models/geometry/buildings.h"

#include "core/base/random.h"
#include "models/geometry/raster.h"
#include "test/harness.h"

#include <math.h>

enum { MOST = 400 };

/* Ten corners at random distances from a centre, so that it is seldom convex. */
static void add_star(struct ho_scope *scope, struct ho_buildings *buildings, struct ho_point centre,
                     double least_m, double most_m, struct ho_rng *rng)
{
    struct ho_point corners[10];

    for (int i = 0; i < HO_COUNT(corners); i++) {
        double radius_m = ho_between(rng, least_m, most_m), angle = 0.2 * acos(-1) * i;

        corners[i] = (struct ho_point){ centre.x_m + radius_m * cos(angle),
                                        centre.y_m + radius_m * sin(angle) };
    }
    ho_building_add_ring(scope, buildings, corners, HO_COUNT(corners));
}

/* By the winding angle, which shares nothing with the code under test. */
static bool is_inside(const struct ho_buildings *all, const struct ho_building *building,
                      struct ho_point at)
{
    bool inside = false;

    for (int r = building->first_ring; r < building->first_ring + building->ring_count; r++) {
        const struct ho_point *points = all->points.at + all->rings.at[r].first_point;
        double angle = 0;

        for (int i = 0, count = all->rings.at[r].point_count; i < count; i++) {
            struct ho_point a = { points[i].x_m - at.x_m, points[i].y_m - at.y_m };
            struct ho_point b = { points[(i + 1) % count].x_m - at.x_m,
                                  points[(i + 1) % count].y_m - at.y_m };

            angle += atan2(a.x_m * b.y_m - a.y_m * b.x_m, a.x_m * b.x_m + a.y_m * b.y_m);
        }
        inside ^= fabs(angle) > 1;
    }
    return inside;
}

TEST_EACH(a_line_is_over_a_building_just_where_its_points_are, 12)
{
    struct ho_scope scope = { 0 };
    struct ho_buildings buildings = { 0 };
    struct ho_rng rng = ho_rng(_i, "town", 0, 0);
    struct ho_crossing crossings[MOST];
    int agreed = 0;

    for (int i = 0; i < 1 + 3 * _i; i++) {
        struct ho_point centre = { ho_between(&rng, 0, 300), ho_between(&rng, 0, 200) };
        double size_m = i % 7 ? 20 : 120;

        ho_building_add(&scope, &buildings, 10 + i);
        add_star(&scope, &buildings, centre, size_m / 2, size_m, &rng);
        if (i % 2)
            add_star(&scope, &buildings, centre, 2, size_m / 3, &rng);
    }
    ho_buildings_index(&scope, &buildings);
    for (int line = 0; line < 12; line++) {
        struct ho_point from = { ho_between(&rng, -200, 500), ho_between(&rng, -200, 400) };
        struct ho_point to = { line % 4 ? ho_between(&rng, 0, 300) : from.x_m,
                               line % 3 ? ho_between(&rng, 0, 200) : from.y_m + !(line % 4) };
        double length_m = hypot(to.x_m - from.x_m, to.y_m - from.y_m);
        int count = ho_buildings_cross(&buildings, from, to, crossings, MOST);

        for (int i = 1; i < count; i++)
            ck_assert_float_le(crossings[i - 1].enter_m, crossings[i].enter_m);
        for (int step = 0; step < 50; step++) {
            double share = ho_uniform(&rng);
            struct ho_point at = { from.x_m + share * (to.x_m - from.x_m),
                                   from.y_m + share * (to.y_m - from.y_m) };
            const struct ho_building *tallest = NULL;
            int over = 0;

            for (int i = 0; i < count; i++)
                over += crossings[i].enter_m < share * length_m &&
                        share * length_m < crossings[i].leave_m;
            HO_EACH (building, buildings.all)
                if (is_inside(&buildings, building, at)) {
                    over--;
                    tallest = building;
                }
            agreed += !over && ho_building_at(&buildings, at) == tallest;
        }
    }
    ck_assert_int_eq(agreed, 12 * 50);
    ho_scope_close(&scope);
}

TEST(a_raster_is_bilinear_and_never_extrapolated)
{
    struct ho_raster raster = { 100, 200, 10, 3, 2, (float[]){ 0, 10, NAN, 20, 30, 40 } };

    ck_assert_float_eq_tol(ho_raster_at(&raster, 102.5, 205), 12.5, 1e-5);
    ck_assert_float_eq_tol(ho_raster_at(&raster, 96, 196), 0, 1e-5);
    ck_assert_float_eq_tol(ho_raster_at(&raster, 114, 200), 10, 1e-5);
    ck_assert_float_nan(ho_raster_at(&raster, 116, 200));
    ck_assert_float_nan(ho_raster_at(&raster, 94, 200));
    ck_assert_float_nan(ho_raster_at(&raster, 100, 216));
}
