/* `terrain`, and the rasters under it. */
#include "models/input/gdal/raster_file.h"
#include "test/models/input/places.h"

/* 41 pixels of 0.001 degrees each way around 50 N, 8 E. It is 500 m high there, and rises by 2 m a
 * pixel eastwards and 3 m northwards. `hole` is in the pixel 10 east of the middle. */
static void write_slope(const char *hole)
{
    succeed(format("awk 'BEGIN { print \"ncols 41\\nnrows 41\\nxllcenter 7.98\\nyllcenter 49.98\\n"
                   "cellsize 0.001\\nNODATA_value -1\"; for (y = 20; y >= -20; y--) {"
                   " for (x = -20; x <= 20; x++) printf \"%%s \", x == 10 && !y ? %s :"
                   " 500 + 2 * x + 3 * y; print \"\" } }' >t.asc;"
                   " gdal_translate -q -ot Float32 -a_srs EPSG:4326 t.asc t.tif",
                   hole));
}

static const char *script(const char *settings)
{
    return format("terrain { %s } %s", settings, site_at(50, 8));
}

static double height_m(const struct ho_scenario *scenario, double lat_deg, double lon_deg)
{
    struct ho_vector at_m;

    ck_assert(!ho_geo_project(scenario->sim, lat_deg, lon_deg, &at_m));
    return ho_raster_at(scenario->terrain, at_m.x, at_m.y);
}

static const char *const conversions[][2] = {
    { "path = 't.tif'", "true" },
    { "path = 't.asc', crs = 'EPSG:4326'", "true" },
    { "path = 'u.tif'", "gdalwarp -q -r bilinear -et 0 -t_srs EPSG:32632 t.tif u.tif" },
    { "path = 'u.img'", "gdalwarp -q -r bilinear -et 0 -t_srs EPSG:3035 t.tif u.img" },
    { "path = 'u.bil'", "gdal_translate -q -of EHdr t.tif u.bil" },
    { "path = 'u.nc'", "gdal_translate -q t.tif u.nc" },
    { "path = 'u.gpkg'", "gdal_translate -q t.tif u.gpkg" },
    { "path = 'u.tif'",
      "gdal_translate -q -scale 100 200 0 1000 -a_scale 0.1 -a_offset 100 t.tif u.tif" },
    { "path = 'u.tif'",
      "gdal_translate -q -scale 0 3048 0 10000 -a_srs EPSG:4326+6360 t.tif u.tif" }, /* in feet */
};

TEST_EACH(every_format_and_coordinate_system_gives_the_same_ground, HO_COUNT(conversions))
{
    write_slope("520");
    succeed(conversions[_i][1]);

    const struct ho_scenario *scenario = prepared(script(conversions[_i][0]));

    ck_assert_double_eq_tol(height_m(scenario, 50, 8), 500, 0.1);
    ck_assert_double_eq_tol(height_m(scenario, 50.0105, 7.9873), 500 - 2 * 12.7 + 3 * 10.5, 0.1);
    ck_assert_double_nan(height_m(scenario, 50.023, 8));
}

TEST_EACH(no_data_is_never_a_height_whether_it_is_declared_or_not, 2)
{
    write_slope(_i ? "-32768" : "-1");

    const struct ho_scenario *scenario = prepared(script("path = 't.tif'"));

    ck_assert_double_nan(height_m(scenario, 50, 8.01));
    ck_assert_double_eq_tol(height_m(scenario, 50, 8.009), 518, 0.5);
}

/* 10,000 million pixels of 2 m, which are stored nowhere and read as 0. */
TEST(only_the_part_near_the_cells_is_read)
{
    succeed("gdal_create -outsize 100000 100000 -ot Int16 -co TILED=YES -co SPARSE_OK=YES"
            " -a_srs EPSG:32632 -a_ullr 330000 5640000 530000 5440000 t.tif");

    const struct ho_raster *terrain = prepared(script("path = 't.tif'"))->terrain;

    ck_assert_double_eq_tol(terrain->step_m, 3, 1e-9);
    ck_assert_float_eq(ho_raster_at(terrain, 2990, -2990), 0);
    ck_assert_float_nan(ho_raster_at(terrain, 3010, 0));
    terrain = prepared(script("path = 't.tif', radius_m = 100, step_m = 10"))->terrain;
    ck_assert_int_eq(terrain->columns * terrain->rows, 21 * 21);
    assert_contains(refusal("%s", script("path = 't.tif', step_m = 1")),
                    "over the limit of 16777216");
}

TEST(a_file_of_the_whole_globe_is_read_across_the_date_line)
{
    succeed("gdal_create -outsize 360 180 -burn 7 -a_srs EPSG:4326 -a_ullr -180 90 180 -90 t.tif");

    const struct ho_scenario *scenario =
        prepared(format("terrain { path = 't.tif' } %s", site_at(-17, 179.9)));

    ck_assert_double_eq_tol(height_m(scenario, -17, 179), 7, 1e-4);
    ck_assert_double_eq_tol(height_m(scenario, -17, -179), 7, 1e-4);
}

TEST(a_file_that_cannot_be_placed_is_refused)
{
    write_slope("520");
    assert_contains(refusal("%s", script("path = 't.asc'")),
                    "t.asc: it names no coordinate system");
    assert_contains(refusal("terrain { path = 't.tif' } %s", site_at(51, 8)),
                    "no cell is on t.tif");
    assert_contains(refusal("terrain { path = 't.tif' } %s", site_at(8, 50)), "swapped?");
    assert_contains(refusal("terrain { path = 't.tif' } terrain { path = 't.tif' }"),
                    "one terrain");
    succeed("gdal_create -outsize 9 9 plain.tif; head -c 3000 t.tif >cut.tif;"
            " gdal_create -outsize 9 9 -bands 3 -a_srs EPSG:4326 -a_ullr 7 51 9 49 rgb.tif");
    assert_contains(refusal("%s", script("path = 'plain.tif'")), "where its pixels are");
    assert_contains(refusal("%s", script("path = 'rgb.tif'")), "is a picture");
    assert_contains(refusal("%s", script("path = 'cut.tif'")), "damaged or cut short");
}

TEST_EACH(a_geotiff_that_was_written_reads_back, 2)
{
    struct ho_sim *sim = prepared(_i ? site_at(50, 8) : "cell {}")->sim;
    struct ho_raster raster = { 0, 0, 100, 3, 2, (float[]){ 1, 2, 3, 4, 5, NAN } };

    ho_geotiff_write(sim, "w.tif", &raster, (const char *[]){ "level" }, 1);

    struct ho_raster back = ho_raster_file_read(ho_raster_file_open(sim, "w.tif", NULL), 1,
                                                (struct ho_box){ 0, 0, 200, 100 }, 100);

    for (int i = 0; i < 5; i++)
        ck_assert_float_eq_tol(back.values[i], raster.values[i], 1e-3F);
    ck_assert_float_nan(back.values[5]);
    if (_i)
        ck_assert_str_eq(succeed("gdallocationinfo -valonly -wgs84 w.tif 8.0014 50.0009"), "5\n");
}

TEST(the_projection_has_an_inverse)
{
    struct ho_sim *sim = prepared(site_at(-60, 179))->sim;
    struct ho_vector at_m;
    double lat_deg = 0, lon_deg = 0;

    ho_geo_project(sim, -63, -175, &at_m);
    ck_assert(ho_geo_unproject(sim, at_m, &lat_deg, &lon_deg));
    ck_assert_double_eq_tol(lat_deg, -63, 1e-10);
    ck_assert_double_eq_tol(lon_deg, -175, 1e-10);
    ck_assert(!ho_geo_unproject(prepared("cell {}")->sim, at_m, &lat_deg, &lon_deg));
}

TEST(heights_in_feet_need_their_unit)
{
    succeed("gdal_create -outsize 9 9 -ot Int16 -burn 9488 -a_srs EPSG:4326 -a_ullr 7.99 50.01 "
            "8.01 49.99 t.tif");
    assert_contains(refusal("%s", script("path = 't.tif'")), "has a height of 9488 m");
    assert_contains(notes_of(script("path = 't.tif', unit = 'ft'")), "ground from 2892 to 2892 m");
}

TEST(the_ground_under_a_vehicle_of_sumo_counts_once)
{
    write_slope("520");
    write_file("m.xml",
               "<fcd-export><timestep time='0'><vehicle id='a' x='0' y='0' z='500'/></timestep>"
               "<timestep time='2'><vehicle id='a' x='30' y='0' z='501'/></timestep></fcd-export>");
    play("placement.file { path = 'm.xml' } %s simulation { duration_s = 2 }",
         script("path = 't.tif'"));
    ck_assert_str_eq(rows("SELECT DISTINCT z_m FROM samples"), "1.5");
}

/* The ground rises by 30 m under it. Frame 3 counts from home, and frame 10 from the terrain. */
TEST_EACH(a_mission_keeps_its_height_above_home_or_the_terrain, 2)
{
    int frame = _i ? 10 : 3;

    write_slope("520");
    write_file("m.waypoints",
               format("QGC WPL 110\n0 1 0 16 0 0 0 0 50 8 500 1\n1 0 %d 16 0 0 0 0 50 8 50 1\n"
                      "2 0 %d 16 0 0 0 0 50.01 8 50 1\n",
                      frame, frame));
    play(
        "%s placement.file { path = 'm.waypoints', speed_mps = 50 } simulation { duration_s = 25 }",
        script("path = 't.tif'"));
    ck_assert_double_eq_tol(number("SELECT max(z_m) FROM samples"), 50, 0.5);
    ck_assert_double_eq_tol(number("SELECT min(z_m) FROM samples"), _i ? 50 : 20, 0.5);
}
