#include "test/harness.h"

#define NOW " simulation { duration_s = 0 }"
#define METRES_A_DEGREE (6371e3 * M_PI / 180)
#define KML(marks) \
    "<kml xmlns='http://www.opengis.net/kml/2.2'><Document>" marks "</Document></kml>"

static void write_sites(const char *height)
{
    write_file(
        "s.geojson",
        format(
            "{\"type\": \"FeatureCollection\", \"features\": ["
            "{\"type\": \"Feature\", \"properties\": {\"name\": \"A \\\"1\\\"\", \"azimuth\": 90},"
            " \"geometry\": {\"type\": \"Point\", \"coordinates\": [9, 50]}},"
            "{\"type\": \"Feature\", \"properties\": {\"name\": \"B\", \"height_ft\": %s},"
            " \"geometry\": {\"type\": \"Point\", \"coordinates\": [9, 50.01]}}]}",
            height));
}

TEST_EACH(points_are_sites_and_their_attributes_are_columns, 4)
{
    const char *path = (const char *[]){ "s.geojson", "s.gpkg", "s.shp", "s.kml" }[_i];

    write_sites("100");
    if (_i)
        succeed(format("ogr2ogr %s %s s.geojson", _i < 3 ? "-t_srs EPSG:32632" : "", path));
    play("layout.file { path = '%s' }" NOW, path);
    ck_assert_str_eq(rows("SELECT name, azimuth_deg, round(z_m, 2) FROM cells"),
                     "A \"1\"|90|25; B||30.48");
    ck_assert_double_eq_tol(number("SELECT max(y_m) FROM cells"), METRES_A_DEGREE / 100, 0.01);
}

TEST(an_attribute_may_have_a_decimal_comma_and_a_bad_one_names_its_feature)
{
    write_sites("\"12,5\"");
    play("layout.file { path = 's.geojson', where = { name = 'B' } }" NOW);
    ck_assert_double_eq_tol(number("SELECT z_m FROM cells"), 3.81, 1e-9);
    write_sites("\"tall\"");
    assert_contains(refusal("layout.file { path = 's.geojson' }"),
                    "s.geojson: feature 2: height_ft must be a number");
}

TEST_EACH(an_altitude_is_read_only_if_it_counts_from_the_ground, 2)
{
    write_file("s.kml", format(KML("<Placemark><Point><altitudeMode>%s</altitudeMode><coordinates>"
                                   "9,50,40</coordinates></Point></Placemark>"),
                               _i ? "relativeToGround" : "absolute"));
    play("layout.file { path = 's.kml' }" NOW);
    ck_assert_double_eq(number("SELECT z_m FROM cells"), _i ? 40 : 25);
    ck_assert_double_eq(number("SELECT count(*) FROM notes WHERE text LIKE '%%third%%'"), !_i);
}

TEST(each_line_is_a_route_and_pins_beside_them_are_skipped)
{
    write_file("r.kml",
               KML("<Placemark><name>Start</name><Point><coordinates>9,50</coordinates></Point>"
                   "</Placemark><Placemark><name>Bus</name><LineString><coordinates>9,50 9,50.001"
                   "</coordinates></LineString></Placemark><Placemark><name>Bus</name><LineString>"
                   "<coordinates>9,50 9,50.001 9,49.999</coordinates></LineString></Placemark>"));
    play("cell {} placement.file { path = 'r.kml', speed_mps = 50 }");
    ck_assert_str_eq(rows("SELECT name, round(distance_m) FROM ues"), "Bus|111; Bus|334");
    assert_contains(rows("SELECT text FROM notes"), "skipped 1 of 3 features");
    assert_contains(refusal("cell {} placement.file { path = 'r.kml' }"), "lines have no times");
}

/* On zone 32's middle, at longitude 9, a northing is 0.9996 of the meridian's length from the
 * equator, which has 110,574.3 m a degree there. */
TEST(files_in_a_grid_line_up_with_those_in_degrees)
{
    double north_m = 1000 / 0.9996 / 110574.3 * METRES_A_DEGREE;

    write_file("a.csv", "lat,lon\n0,9\n");
    write_file("b.csv", "x,y\n500000,1000\n");
    write_file("m.csv", "t_s,x,y\n0,500000,1000\n1,500000,1000\n");
    write_file("r.csv",
               "x,y,rsrp\n499990,990,-60\n499990,1010,-80\n500010,990,-60\n500010,1010,-80\n");
    play("layout.file { path = 'a.csv' } local crs = 'EPSG:32632'"
         " layout.file { path = 'b.csv', crs = crs, map = radio_map { path = 'r.csv', crs = crs } }"
         " placement.file { path = 'm.csv', crs = crs }");
    ck_assert_double_eq_tol(number("SELECT y_m FROM cells WHERE cell = 2"), north_m, 0.01);
    ck_assert_double_eq_tol(number("SELECT y_m FROM samples"), north_m, 0.01);
    ck_assert_double_eq_tol(number("SELECT raw_dbm FROM measurements WHERE cell = 2"), -70, 0.01);
    ck_assert_str_eq(rows("SELECT text FROM notes"), "");
}
