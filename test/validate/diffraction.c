/* Bullington's method, and lines over real footprints, against other implementations. */
#include "models/channel/pathloss/bullington.h"
#include "models/geometry/buildings.h"
#include "models/geometry/geo.h"
#include "test/validate/reference.h"

#include <stdlib.h>

enum { MOST = 200 };

static int import_places(const char *name)
{
    import_reference(format("../data/places/%s", name));
    return (int)number("SELECT count(*) FROM reference");
}

TEST(each_profile_has_its_diffraction_loss)
{
    int count = import_places("diffraction");

    ck_assert_int_gt(count, 0);
    for (int row = 1; row <= count; row++) {
        float mast_m = (float)reference_value(row, "tx_z_m"),
              ue_m = (float)reference_value(row, "rx_z_m");
        struct ho_profile_point points[MOST],
            ground = { (float)reference_value(row, "distance_m"), -mast_m };
        float scale =
                  (float)(2 * reference_value(row, "freq_mhz") / 299.792458 / ground.distance_m),
              main_v = -INFINITY;
        char *text =
            (char *)rows("SELECT \"edges_distance:height_m\" FROM reference WHERE rowid = %d", row);
        struct ho_knife_edge edges[2];
        int edge_count = 0;

        for (; *text; edge_count++) {
            points[edge_count].distance_m = strtof(text, &text);
            points[edge_count].height_m = strtof(text + 1, &text) - mast_m;
            edges[0] = ho_knife_edge_of(points[edge_count], ground);
            main_v = fmaxf(main_v, ho_bullington_v(edges[0], edges[0], ue_m, scale));
        }
        ho_dominant_edges(points, edge_count, ground, ue_m, edges);

        float edge_db = ho_knife_edge_db(ho_bullington_v(edges[0], edges[1], ue_m, scale));

        ck_assert_float_eq_tol(main_v, reference_value(row, "main_edge_nu"), 0.001);
        ck_assert_float_eq_tol(ho_knife_edge_db(main_v), reference_value(row, "main_edge_p526_db"),
                               0.002);
        ck_assert_float_eq_tol(edge_db, reference_value(row, "bullington_edge_db"), 0.002);
        ck_assert_float_eq_tol(ho_bullington_db(edge_db, ground.distance_m),
                               reference_value(row, "bullington_p526_db"), 0.002);
    }
}

/* A length of a line, in which stretches that overlap count once. They come nearly in order. */
struct stretches {
    int count;
    double from_m[MOST], to_m[MOST];
};

static void add_stretch(struct stretches *s, double from_m, double to_m)
{
    int place = s->count++;

    for (; place && s->from_m[place - 1] > from_m; place--) {
        s->from_m[place] = s->from_m[place - 1];
        s->to_m[place] = s->to_m[place - 1];
    }
    s->from_m[place] = from_m;
    s->to_m[place] = to_m;
}

static double length_m(const struct stretches *s)
{
    double sum_m = 0, reached_m = 0;

    for (int i = 0; i < s->count; i++) {
        sum_m += fmax(s->to_m[i] - fmax(s->from_m[i], reached_m), 0);
        reached_m = fmax(reached_m, s->to_m[i]);
    }
    return sum_m;
}

static int count_distinct(const int *ids, int count)
{
    int distinct = 0;

    for (int i = 0; i < count; i++) {
        int first = 0;

        while (ids[first] != ids[i])
            first++;
        distinct += first == i;
    }
    return distinct;
}

static struct ho_point project(struct ho_sim *sim, int row, const char *lat, const char *lon)
{
    struct ho_vector at;

    ck_assert_ptr_null(
        ho_geo_project(sim, reference_value(row, lat), reference_value(row, lon), &at));
    return (struct ho_point){ at.x, at.y };
}

/* Every link goes down from its site, so it is under a roof from some point on. */
static void check_link(struct ho_sim *sim, int row)
{
    const struct ho_buildings *buildings = sim->scenario->buildings;
    struct ho_point from = project(sim, row, "site_lat_deg", "site_lon_deg"),
                    to = project(sim, row, "lat_deg", "lon_deg");
    double distance_m = hypot(to.x_m - from.x_m, to.y_m - from.y_m),
           mast_m = reference_value(row, "site_z_m");
    double slope = (reference_value(row, "z_m") - mast_m) / distance_m, clearance_m = INFINITY;
    struct ho_crossing crossings[MOST];
    struct stretches over = { 0 }, inside = { 0 };
    int count = ho_buildings_cross(buildings, from, to, crossings, MOST), passed[MOST],
        pierced[MOST];

    ck_assert_double_lt(slope, 0);
    for (int i = 0; i < count; i++) {
        double roof_m = buildings->all.at[crossings[i].building].height_m,
               under_m = (roof_m - mast_m) / slope;

        passed[i] = pierced[inside.count] = crossings[i].building;
        add_stretch(&over, crossings[i].enter_m, crossings[i].leave_m);
        if (under_m < crossings[i].leave_m)
            add_stretch(&inside, fmax(under_m, crossings[i].enter_m), crossings[i].leave_m);
        clearance_m = fmin(clearance_m, mast_m + slope * crossings[i].leave_m - roof_m);
    }
    ck_assert_double_eq_tol(distance_m, reference_value(row, "distance_2d_m"), 0.02);
    ck_assert_int_eq(inside.count > 0, reference_value(row, "blocked"));
    ck_assert_int_eq(count_distinct(pierced, inside.count),
                     reference_value(row, "buildings_crossed"));
    ck_assert_int_eq(count_distinct(passed, count), reference_value(row, "footprints_crossed"));
    ck_assert_double_eq_tol(length_m(&inside), reference_value(row, "inside_2d_m"), 0.1);
    ck_assert_double_eq_tol(length_m(&over), reference_value(row, "over_footprints_m"), 0.1);
    if (count)
        ck_assert_double_eq_tol(clearance_m, reference_value(row, "least_clearance_m"), 0.02);
}

TEST(each_link_in_helsinki_crosses_its_buildings)
{
    int count = import_places("line_of_sight");
    struct ho_error error = { 0 };
    const char *script = format(
        "local places = [[%s/data/places/]] layout.file { path = places .. 'helsinki-sites.csv' } "
        "buildings { path = places .. 'helsinki.osm.pbf' }",
        getenv("REFERENCE"));
    struct ho_run *run =
        ho_run_open(&(struct ho_run_options){ .path = "test.lua", .text = script }, &error);

    ck_assert_msg(run, "%s", error.message);
    ck_assert_int_gt(count, 0);
    for (int row = 1; row <= count; row++)
        check_link(&run->sim, row);
    ho_run_close(run);
}
