/* `buildings`, from boxes and from files. */
#include "test/models/input/places.h"

/* 0.001 degrees each way from 50 N, 8 E, and a courtyard in it. */
#define OUTER "[[8,50],[8.001,50],[8.001,50.001],[8,50.001],[8,50]]"
#define INNER \
    "[[8.0004,50.0004],[8.0006,50.0004],[8.0006,50.0006],[8.0004,50.0006],[8.0004,50.0004]]"
#define NORTH_M (0.001 * M_PER_DEG)
#define EAST_M (NORTH_M * cos(50 * HO_PI / 180))

static const char *polygon(const char *properties, const char *rings)
{
    return format("{\"type\":\"Feature\",\"properties\":{%s},"
                  "\"geometry\":{\"type\":\"Polygon\",\"coordinates\":[%s]}}",
                  properties, rings);
}

static void write_features(const char *features)
{
    write_file("b.geojson", format("{\"type\":\"FeatureCollection\",\"features\":[%s]}", features));
}

/* The call comes first, and yet the site is the origin. */
static const char *script(const char *settings)
{
    return format("buildings { %s } %s", settings, site_at(50, 8));
}

static const struct ho_buildings *read_buildings(const char *settings)
{
    return prepared(script(settings))->buildings;
}

static void assert_box(struct ho_box box, struct ho_box expected, double error_m)
{
    ck_assert_double_eq_tol(box.x_min_m, expected.x_min_m, error_m);
    ck_assert_double_eq_tol(box.y_min_m, expected.y_min_m, error_m);
    ck_assert_double_eq_tol(box.x_max_m, expected.x_max_m, error_m);
    ck_assert_double_eq_tol(box.y_max_m, expected.y_max_m, error_m);
}

TEST(boxes_add_up_and_are_checked)
{
    const struct ho_buildings *b =
        prepared("cell {} buildings { boxes = {{1, 2, 3, 4, 30}} }"
                 " buildings { boxes = {{-9, -8, -7, -6}}, default_height_m = 7 }")
            ->buildings;

    ck_assert_int_eq(b->all.count, 2);
    ck_assert_float_eq(ho_building_at(b, (struct ho_point){ 2, 3 })->height_m, 30);
    ck_assert_float_eq(ho_building_at(b, (struct ho_point){ -8, -7 })->height_m, 7);
    assert_contains(refusal("buildings { boxes = {{0, 0, 1, 1}, {5, 0, 1, 1}} }"),
                    "test.lua:1: row 2 of buildings.boxes must have x_min_m < x_max_m");
    assert_contains(refusal("buildings { boxes = {{0, 0, 1, 1, -3}} }"), "height_m from 0 to 1000");
    assert_contains(refusal("buildings {}"), "needs a path or boxes");
}

static const char *const conversions[][2] = {
    { "b.geojson", "true" },
    { "b.gpkg", "ogr2ogr -t_srs EPSG:32632 b.gpkg b.geojson" },
    { "b.shp", "ogr2ogr -t_srs EPSG:3857 b.shp b.geojson" },
    { "B.SHP", "ogr2ogr b.shp b.geojson; for f in b.shp b.shx b.dbf b.prj; do "
               "mv $f $(echo $f | tr a-z A-Z); done" },
    { "b.fgb", "ogr2ogr -t_srs EPSG:3035 b.fgb b.geojson" }, /* whose northing comes first */
    { "b.json", "ogr2ogr -f GeoJSON -t_srs EPSG:25832 b.json b.geojson" },
    { "b.kml", "ogr2ogr b.kml b.geojson" },
};

TEST_EACH(every_format_and_coordinate_system_gives_the_same_building, HO_COUNT(conversions))
{
    write_features(polygon("\"height\":21.5", OUTER "," INNER));
    succeed(conversions[_i][1]);

    const struct ho_buildings *b = read_buildings(format("path = '%s'", conversions[_i][0]));

    ck_assert_int_eq(b->all.count, 1);
    ck_assert_int_eq(b->points.count, 8);
    ck_assert_float_eq(b->all.at->height_m, 21.5F);
    assert_box(b->box, (struct ho_box){ 0, 0, EAST_M, NORTH_M }, 0.01);
    ck_assert(ho_building_at(b, (struct ho_point){ 10, 10 }));
    ck_assert(!ho_building_at(b, (struct ho_point){ EAST_M / 2, NORTH_M / 2 }));
}

/* As an editor saves it: with new nodes numbered downwards from -1. */
TEST_EACH(openstreetmap_gives_only_what_is_tagged_as_a_building, 2)
{
    const char *path = _i ? "map.osm.xml" : "map.osm";
    const char *ring = "<nd ref='-1'/><nd ref='-2'/><nd ref='-3'/><nd ref='-1'/>";

    write_file(path, format("<?xml version='1.0'?>\n<osm version='0.6'>"
                            "<node id='-1' lat='50' lon='8'/><node id='-2' lat='50' lon='8.001'/>"
                            "<node id='-3' lat='50.001' lon='8'/>"
                            "<way id='-4'>%s<tag k='building' v='yes'/><tag k='note' v='a &quot;'/>"
                            "<tag k='building:levels' v='4'/></way>"
                            "<way id='5'>%s<tag k='landuse' v='grass'/></way>"
                            "<way id='6'>%s<tag k='building' v='no'/></way></osm>",
                            ring, ring, ring));

    const struct ho_buildings *b = read_buildings(format("path = '%s'", path));

    ck_assert_int_eq(b->all.count, 1);
    ck_assert_float_eq(b->all.at->height_m, 12);
    assert_box(b->box, (struct ho_box){ 0, 0, EAST_M, NORTH_M }, 0.01);
}

TEST(heights_are_read_as_people_type_them)
{
    static const struct {
        const char *name, *value;
        double height_m;
    } cases[] = {
        { "height", "12.5 m", 12.5 },   { "height", "12,5", 12.5 },
        { "height", "12m", 12 },        { "height", "40 ft", 12.192 },
        { "height", "40'", 12.192 },    { "height", " ~9", 9 },
        { "height", "7'6\\\"", 2.286 }, { "height", "20;25", 20 },
        { "height_ft", "100", 30.48 },  { "levels", "2,5", 7.5 },
        { "building:levels", "4", 12 }, { "height", "-1", 15 },
        { "height", "0", 15 },          { "height", "tall", 15 },
        { "height", "1,200", 15 },      { "height", "9999", 15 },
        { "height", "10-12 m", 15 },    { "height", "3 floors", 15 },
    };
    const char *features = polygon("\"height\":\"8\",\"levels\":\"9\"", OUTER);

    for (int i = 0; i < HO_COUNT(cases); i++)
        features = format("%s,%s", features,
                          polygon(format("\"%s\":\"%s\"", cases[i].name, cases[i].value), OUTER));
    write_features(features);

    const struct ho_buildings *b = read_buildings("path = 'b.geojson'");
    const char *notes = notes_of(script("path = 'b.geojson'"));

    ck_assert_float_eq(b->all.at->height_m, 8);
    for (int i = 0; i < HO_COUNT(cases); i++)
        ck_assert_double_eq_tol(b->all.at[i + 1].height_m, cases[i].height_m, 1e-4);
    assert_contains(notes, "19 buildings: 10 with a height, 2 with storeys only, at 3 m each, and "
                           "7 with neither, taken as 15 m");
    assert_contains(notes, "count as missing: 5");
}

TEST(another_attribute_can_hold_the_height)
{
    write_features(polygon("\"ROOF_FT\":50,\"height\":3", OUTER));
    ck_assert_float_eq_tol(
        read_buildings("path = 'b.geojson', height_attribute = 'roof_ft'")->all.at->height_m,
        15.24F, 1e-4F);
    assert_contains(refusal("%s", script("path = 'b.geojson', height_attribute = 'rof'")),
                    "no building in b.geojson has a height in \"rof\"");
}

TEST(broken_outlines_are_closed_kept_or_counted)
{
    write_features(format("%s,%s,%s,%s", polygon("", "[[8,50],[8.001,50],[8,50.001]]"),
                          polygon("", "[[8.002,50],[8.003,50.001],[8.003,50],[8.002,50.001]]"),
                          polygon("", "[[8,50],[8,50.001],[8,50.002],[8,50]]"),
                          polygon("", "[[null,50],[8.001,50],[8,50.001]]")));

    const struct ho_buildings *b = read_buildings("path = 'b.geojson'");

    ck_assert_int_eq(b->all.count, 2);
    ck_assert(ho_building_at(b, (struct ho_point){ 5, 50 }));
    ck_assert(ho_building_at(b, (struct ho_point){ 2.1 * EAST_M, NORTH_M / 2 }));
    ck_assert(!ho_building_at(b, (struct ho_point){ 2.5 * EAST_M, NORTH_M / 4 }));
    assert_contains(notes_of(script("path = 'b.geojson'")), "enclose nothing: 2");
}

TEST(other_polygons_are_told_from_buildings)
{
    write_features(format("%s,%s", polygon("\"building\":\"house\"", INNER), polygon("", OUTER)));
    ck_assert_int_eq(read_buildings("path = 'b.geojson'")->all.count, 1);
    write_features(polygon("", OUTER));
    succeed("ogr2ogr -nln lakes b.gpkg b.geojson; ogr2ogr -update -nln houses b.gpkg b.geojson");
    assert_contains(refusal("%s", script("path = 'b.gpkg'")), "such as \"lakes\" and \"houses\"");
    assert_contains(refusal("%s", script("path = 'b.gpkg', layer = 'x'")), "no layer \"x\"");
    ck_assert_int_eq(read_buildings("path = 'b.gpkg', layer = 'houses'")->all.count, 1);
    succeed("ogr2ogr -update -nln osm_buildings b.gpkg b.geojson");
    ck_assert_int_eq(read_buildings("path = 'b.gpkg'")->all.count, 1);
}

TEST(a_file_without_a_coordinate_system_needs_one)
{
    write_features(polygon("", OUTER));
    succeed("ogr2ogr -t_srs EPSG:32632 b.shp b.geojson; rm b.prj; ogr2ogr b.gpkg b.shp;"
            " ogr2ogr utm.geojson b.shp");
    assert_contains(refusal("%s", script("path = 'b.shp'")),
                    "b.shp: it names no coordinate system");
    assert_contains(refusal("%s", script("path = 'b.gpkg'")), "names no coordinate system");
    assert_contains(refusal("%s", script("path = 'utm.geojson'")), "give that as crs");
    assert_contains(refusal("%s", script("path = 'b.shp', crs = 'UTM'")),
                    "crs must be a known code");
    assert_box(read_buildings("path = 'b.shp', crs = 'EPSG:32632'")->box,
               (struct ho_box){ 0, 0, EAST_M, NORTH_M }, 0.01);
    write_features(polygon("", "[[10,20],[30,20],[30,500]]"));
    assert_box(read_buildings("path = 'b.geojson', crs = 'local'")->box,
               (struct ho_box){ 10, 20, 30, 500 }, 1e-9);
}

TEST(a_file_in_the_wrong_place_is_refused)
{
    write_features(polygon("", "[[50,8],[50,8.001],[50.001,8]]"));
    assert_contains(refusal("%s", script("path = 'b.geojson'")),
                    "are latitude and longitude swapped?");
    write_features(polygon("", "[[8,51],[8.001,51],[8,51.001]]"));
    assert_contains(refusal("%s", script("path = 'b.geojson'")), "111 km from the nearest cell");
    write_features(polygon("", "[[8,50.1],[8.001,50.1],[8,50.101]]"));
    assert_contains(notes_of(script("path = 'b.geojson'")), "11 km from the nearest cell");
}

TEST(a_damaged_file_is_refused_and_nothing_is_printed)
{
    write_features(format("%s,%s", polygon("", OUTER), polygon("", INNER)));
    succeed("ogr2ogr b.shp b.geojson; truncate -s -40 b.shp b.geojson; : >empty.gpkg");
    for (int i = 0; i < 3; i++) {
        const char *path = (const char *[]){ "b.shp", "b.geojson", "empty.gpkg" }[i];

        write_file("s.lua", script(format("path = '%s'", path)));

        struct outcome run = shell("hosim run s.lua");

        ck_assert_int_eq(run.status, 2);
        ck_assert_ptr_eq(strstr(run.err, format("hosim: %s: ", path)), run.err);
        ck_assert_str_eq(strchr(run.err, '\n'), "\n");
    }
}

TEST(all_parts_of_a_shapefile_are_inputs)
{
    write_features(polygon("", OUTER));
    succeed("ogr2ogr b.shp b.geojson");
    play("%s", script("path = 'b.shp'"));
    ck_assert_str_eq(rows("SELECT path FROM inputs WHERE path LIKE 'b.%%' ORDER BY 1"),
                     "b.dbf; b.prj; b.shp; b.shx");
}

/* UTM zone 32 has its easting of 500 km at 9 E, where it shrinks lengths by 0.9996. At the equator
 * a degree of the ellipsoid is 111,319.5 m eastwards and 110,574.3 m northwards. */
TEST(sumos_polygons_keep_its_metres_unless_the_scenario_is_in_degrees)
{
    write_file("a.poly.xml",
               "<additional><location netOffset='-499900,50' projParameter='+proj=utm +zone=32 "
               "+ellps=WGS84 +datum=WGS84 +units=m +no_defs'/>"
               "<poly type='water' shape='0,0 9,0 9,9'/>"
               "<poly type='building.yes' shape='100,50,0 200,50,0 200,150,0 100,50,0'>"
               "<param key='height' value='33'/></poly></additional>");

    const struct ho_buildings *b = prepared("cell {} buildings { path = 'a.poly.xml' }")->buildings;

    ck_assert_int_eq(b->all.count, 1);
    ck_assert_float_eq(b->all.at->height_m, 33);
    assert_box(b->box, (struct ho_box){ 100, 50, 200, 150 }, 1e-9);
    assert_box(
        prepared(format("buildings { path = 'a.poly.xml' } %s", site_at(0, 9)))->buildings->box,
        (struct ho_box){ 0, 0, 100 / 0.9996 / 111319.5 * M_PER_DEG,
                         100 / 0.9996 / 110574.3 * M_PER_DEG },
        0.01);
}

TEST(sumos_polygons_may_be_in_degrees_and_are_checked)
{
    write_file("a.xml", "<shapes><poly type='building' shape='8,50 8.001,50 8,50.001'/></shapes>");
    assert_box(read_buildings("path = 'a.xml'")->box, (struct ho_box){ 0, 0, EAST_M, NORTH_M },
               0.01);
    write_file("a.xml", "<shapes>\n<poly type='building' shape='0,0 1;0 1,1'/></shapes>");
    assert_contains(refusal("%s", script("path = 'a.xml'")),
                    "a.xml:2: a point must be x,y or x,y,z, not \"1;0\"");
    write_file("a.xml", "<net><edge/></net>");
    assert_contains(refusal("%s", script("path = 'a.xml'")), "it has no <poly>");
}

TEST(feet_can_be_declared_and_an_underground_building_is_left_out)
{
    write_features(format("%s,%s", polygon("\"height\":100", OUTER),
                          polygon("\"location\":\"underground\"", INNER)));

    const char *notes = notes_of(script("path = 'b.geojson', height_unit = 'ft'"));

    assert_contains(notes, "has 1 buildings");
    assert_contains(notes, "they are 30 to 30 m tall");
    assert_contains(notes, "which are underground: 1");
}

TEST_EACH(a_missing_dbf_and_unused_buildings_are_noted, 2)
{
    write_features(polygon("\"height\":10", OUTER));
    succeed(format("ogr2ogr b.shp b.geojson; %s", _i ? "rm b.dbf" : "true"));

    const char *notes =
        notes_of(format("%s %s", _i ? "" : "carrier { pathloss = pathloss.buildings {} }",
                        script("path = 'b.shp'")));

    ck_assert_int_eq(strstr(notes, "has no .dbf") != NULL, _i);
    ck_assert_int_eq(strstr(notes, "block nothing") != NULL, _i);
}
