#include "models/geometry/geo.h"
#include "models/input/gdal/dataset.h"
#include "models/input/gdal/raster_file.h"
#include "models/input/units.h"
#include "models/network/place_files.h"

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, required, "A raster of heights above sea level, such as a GeoTIFF, through GDAL") \
    X(TEXT, crs, unset, "The coordinate system, in place of the file's own: such as \"EPSG:32632\", a PROJ string, or \"local\" for the scenario's metres") \
    X(CHOICE, unit, unset, "m|ft", "Of its heights; unset, the one that the file names, or else metres") \
    X(NUMBER, radius_m, unset, 1, 1e6, "How far beyond the cells it is read; unset, all of a small file, else 1,000 pixels, but from 3 to 30 km") \
    X(NUMBER, step_m, unset, 0.1, 1e4, "Between the heights that are kept; unset, half a pixel, or what keeps them to 4 million")
/* clang-format on */
HO_PARAMS(PARAMS);

extern const struct ho_module ho_terrain_module;

enum { USUAL_VALUES = 4000000, LOWEST_M = -500, HIGHEST_M = 9000 };

static void make(struct ho_sim *sim, void *self)
{
    if (((const params *)self)->object.id > 1)
        ho_refuse(sim, self, "a scenario has one terrain; join the files with gdalwarp");
}

static double step_for_usual_values_m(struct ho_box box)
{
    return sqrt((box.x_max_m - box.x_min_m) * (box.y_max_m - box.y_min_m) / USUAL_VALUES);
}

/* The part of `extent` within that distance of the box around the cells. */
static struct ho_box near_cells(const struct ho_scenario *scenario, struct ho_box extent,
                                double radius_m)
{
    struct ho_box box = { INFINITY, INFINITY, -INFINITY, -INFINITY };

    HO_EACH (cell, scenario->cells)
        box =
            ho_box_around(box, (struct ho_box){ (*cell)->x_m - radius_m, (*cell)->y_m - radius_m,
                                                (*cell)->x_m + radius_m, (*cell)->y_m + radius_m });
    return (struct ho_box){ fmax(box.x_min_m, extent.x_min_m), fmax(box.y_min_m, extent.y_min_m),
                            fmin(box.x_max_m, extent.x_max_m), fmin(box.y_max_m, extent.y_max_m) };
}

static void check_place(const struct ho_scenario *scenario, const params *p, struct ho_box extent)
{
    struct ho_box shared = near_cells(scenario, extent, 0);

    if (shared.x_min_m > shared.x_max_m || shared.y_min_m > shared.y_max_m)
        ho_refuse(scenario->sim, p,
                  "no cell is on %s, which reaches from (%.0f, %.0f) to (%.0f, %.0f) m; check its "
                  "crs, and that latitude and longitude are not swapped",
                  p->path, extent.x_min_m, extent.y_min_m, extent.x_max_m, extent.y_max_m);
}

static struct ho_raster_file *open_file(struct ho_sim *sim, const params *p)
{
    struct ho_raster_file *file = ho_raster_file_open(sim, p->path, p->crs);
    const struct ho_unit *unit =
        ho_unit_of(p->unit < 0 ? file->unit : ho_choice_name("m|ft", p->unit).text, "m");

    if (file->is_picture)
        ho_refuse(sim, p, "%s is a picture in colours, not a raster of heights", p->path);
    file->scale = unit ? unit->scale : 1;
    /* Many files do not declare their value for no data, such as -9999. */
    file->least = LOWEST_M;
    file->most = HIGHEST_M;
    return file;
}

static void report_heights(struct ho_sim *sim, const params *p, const struct ho_raster_file *file,
                           const struct ho_raster *terrain)
{
    float lowest_m = INFINITY, highest_m = -INFINITY;

    if (file->excess > 0)
        ho_refuse(sim, p,
                  "%s has a height of %.0f m, and no ground is above %d m; if it is in feet, give "
                  "unit = \"ft\"",
                  p->path, file->excess, HIGHEST_M);
    for (int i = 0; i < terrain->columns * terrain->rows; i++) {
        lowest_m = fminf(lowest_m, terrain->values[i]);
        highest_m = fmaxf(highest_m, terrain->values[i]);
    }
    if (lowest_m <= highest_m)
        ho_note(
            sim,
            ho_format(&sim->scope, "%s has ground from %.0f to %.0f m above sea level%s", p->path,
                      lowest_m, highest_m,
                      p->unit < 0 && !ho_unit_of(file->unit, "m")
                          ? ", if it is in metres; it names no unit, and unit = \"ft\" reads feet"
                          : ""));
}

void ho_terrain_read(struct ho_scenario *scenario)
{
    struct ho_sim *sim = scenario->sim;
    const params *p = ho_object_by_id(sim, &ho_terrain_module, 1);

    if (!p)
        return;

    bool had_origin = ho_geo_proj_string(sim);
    struct ho_raster_file *file = open_file(sim, p);
    double pixel_m = 0, radius_m = p->radius_m;
    struct ho_box box = ho_raster_file_extent(file, &pixel_m);
    double step_m = isnan(p->step_m) ? pixel_m / 2 : p->step_m;

    if (!had_origin)
        ho_note_origin(sim, p->path);
    check_place(scenario, p, box);
    if (isnan(radius_m) && step_for_usual_values_m(box) > step_m)
        radius_m = fmax(3e3, fmin(1000 * pixel_m, 30e3));
    if (!isnan(radius_m))
        box = near_cells(scenario, box, radius_m);
    if (isnan(p->step_m))
        step_m = fmax(step_m, step_for_usual_values_m(box));
    if (isnan(p->step_m) && step_m > 1.5 * pixel_m)
        ho_note(sim, ho_format(&sim->scope,
                               "%s has pixels of %.3g m, but a height is kept only every %.3g m; "
                               "terrain's radius_m and step_m change that",
                               p->path, pixel_m, step_m));

    struct ho_raster *terrain = ho_alloc(&sim->scope, sizeof *terrain);

    *terrain = ho_raster_file_read(file, 1, box, step_m);
    report_heights(sim, p, file, terrain);
    scenario->terrain = terrain;
    ho_gdal_close(file->gdal);
    ho_movers_meet_terrain(scenario);
}

HO_MODULE(ho_module, terrain_module) = {
    HO_NAMED("terrain", NULL),
    .doc = "The ground, from which the heights of cells, UEs and buildings count.",
    .role = HO_ENTITY,
    .make = make,
};
