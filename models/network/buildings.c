#include "models/geometry/buildings.h"

#include "models/geometry/geo.h"
#include "models/input/footprints/footprints.h"
#include "models/network/place_files.h"

/* clang-format off */
#define PARAMS(X) \
    X(PATH, path, unset, "OpenStreetMap, GeoJSON, GeoPackage, a shapefile or KML, through GDAL; or SUMO's polygons") \
    X(ROWS, boxes, unset, "x_min_m, y_min_m, x_max_m, y_max_m, [height_m]", "Buildings whose walls run east and north") \
    X(NUMBER, default_height_m, 15, 0, HO_MAX_BUILDING_M, "Of a building that has neither a height nor storeys") \
    X(NUMBER, storey_m, 3, 1, 10, "The height of a storey") \
    X(TEXT, crs, unset, "The coordinate system, in place of the file's own: such as \"EPSG:32632\", a PROJ string, or \"local\" for the scenario's metres") \
    X(TEXT, layer, unset, "The only layer to read") \
    X(TEXT, height_attribute, unset, "The attribute with the height above the ground; unset, `height` or a like name") \
    X(CHOICE, height_unit, unset, "m|ft", "Of the file's heights that are plain numbers; unset, the one in the attribute's name, or else metres")
/* clang-format on */
HO_PARAMS(PARAMS);

extern const struct ho_module ho_buildings_module;

enum { NEAR_KM = 2, FARTHEST_KM = 50 };
#define LEAST_WIDTH_M 0.01

struct placing {
    const params *settings;
    struct ho_footprints file;
    HO_LIST(struct ho_point) points;
    int by_height, by_storeys, by_default, bad_heights, empty, others;
    double lowest_m, highest_m;
};

static void add_box(struct ho_sim *sim, const params *p, int row)
{
    const double *box = p->boxes.at + (ptrdiff_t)row * p->boxes.width;
    double west = box[0], south = box[1], east = box[2], north = box[3];
    double height_m = isnan(box[4]) ? p->default_height_m : box[4];

    if (!(west < east && south < north))
        ho_refuse(sim, p,
                  "row %d of buildings.boxes must have x_min_m < x_max_m and y_min_m < y_max_m",
                  row + 1);
    if (fmax(fmax(-west, east), fmax(-south, north)) > HO_MAX_M)
        ho_refuse(sim, p, "row %d of buildings.boxes is beyond the limit of %g m", row + 1,
                  (double)HO_MAX_M);
    if (height_m < 0 || height_m > HO_MAX_BUILDING_M)
        ho_refuse(sim, p, "row %d of buildings.boxes must have a height_m from 0 to %d, not %g",
                  row + 1, HO_MAX_BUILDING_M, height_m);
    ho_building_add(&sim->scope, sim->scenario->buildings, height_m);
    ho_building_add_ring(
        &sim->scope, sim->scenario->buildings,
        (struct ho_point[]){ { west, south }, { east, south }, { east, north }, { west, north } },
        4);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (!p->path && !p->boxes.count)
        ho_refuse(sim, p, "buildings needs a path or boxes");
    if (!p->path && (p->crs || p->layer || p->height_attribute || p->height_unit >= 0))
        ho_refuse(sim, p,
                  "crs, layer, height_attribute and height_unit are for a path, not for boxes");
    if (!sim->scenario->buildings)
        sim->scenario->buildings = ho_alloc(&sim->scope, sizeof *sim->scenario->buildings);
    for (int i = 0; i < p->boxes.count; i++)
        add_box(sim, p, i);
}

/* Into `points`, without the last if that is the first again. */
static void project(struct placing *placing, const struct ho_outline *outline, int number)
{
    struct ho_sim *sim = placing->file.sim;
    const struct ho_vertex *vertices = placing->file.vertices.at + outline->first_vertex,
                           *last = &vertices[outline->count - 1];
    bool is_closed = last->lat_deg == vertices->lat_deg && last->lon_deg == vertices->lon_deg;

    placing->points.count = 0;
    for (const struct ho_vertex *v = vertices; v < last + !is_closed; v++) {
        struct ho_vector at_m = { v->lon_deg, v->lat_deg, 0 };
        const char *fault =
            placing->file.in_degrees ? ho_geo_project(sim, v->lat_deg, v->lon_deg, &at_m) : NULL;

        if (!fault && fmax(fabs(at_m.x), fabs(at_m.y)) > HO_MAX_M)
            fault = ho_format(&sim->scope, "it is beyond the limit of %g m", (double)HO_MAX_M);
        if (fault)
            ho_feature_refuse(
                sim, &(struct ho_map_feature){ .path = placing->file.path, .number = number },
                fault);
        HO_PUSH(&sim->scope, placing->points, (struct ho_point){ at_m.x, at_m.y });
    }
}

/* Not by its signed area, which is 0 for an outline that crosses itself evenly. */
static bool has_area(const struct ho_point *points, int count)
{
    for (int i = 2; i < count; i++) {
        double ax = points[i - 1].x_m - points->x_m, ay = points[i - 1].y_m - points->y_m,
               bx = points[i].x_m - points->x_m, by = points[i].y_m - points->y_m;

        if (fabs(ax * by - ay * bx) > LEAST_WIDTH_M * hypot(ax, ay))
            return true;
    }
    return false;
}

static double height_of(struct placing *placing, const struct ho_footprint *footprint)
{
    if (!isnan(footprint->height_m)) {
        placing->by_height++;
        return footprint->height_m;
    }
    placing->bad_heights += footprint->has_bad_height;
    if (!isnan(footprint->storeys)) {
        placing->by_storeys++;
        return footprint->storeys * placing->settings->storey_m;
    }
    placing->by_default++;
    return placing->settings->default_height_m;
}

/* Each outer outline is a building of its own, since they may overlap or lie far apart. */
static void place(struct placing *placing, const struct ho_footprint *footprint)
{
    struct ho_sim *sim = placing->file.sim;
    struct ho_buildings *buildings = sim->scenario->buildings;
    double height_m = height_of(placing, footprint);
    int before = buildings->all.count;
    bool has_outer = false;

    placing->lowest_m = fmin(placing->lowest_m, height_m);
    placing->highest_m = fmax(placing->highest_m, height_m);
    for (int i = 0; i < footprint->outline_count; i++) {
        const struct ho_outline *outline = &placing->file.outlines.at[footprint->first_outline + i];

        project(placing, outline, footprint->number);

        bool is_whole = has_area(placing->points.at, placing->points.count);

        if (!outline->is_inner && (has_outer = is_whole))
            ho_building_add(&sim->scope, buildings, height_m);
        if (has_outer && is_whole)
            ho_building_add_ring(&sim->scope, buildings, placing->points.at, placing->points.count);
    }
    placing->empty += buildings->all.count == before;
}

static void note_count(const struct placing *placing, int count, const char *what)
{
    struct ho_sim *sim = placing->file.sim;

    if (count)
        ho_note(sim, ho_format(&sim->scope, "%s: %s: %d", placing->file.path, what, count));
}

static void note_counts(const struct placing *placing)
{
    struct ho_sim *sim = placing->file.sim;

    ho_note(sim, ho_format(&sim->scope,
                           "%s has %d buildings: %d with a height, %d with storeys only, at %g m "
                           "each, and %d with neither, taken as %g m; they are %.0f to %.0f m tall",
                           placing->file.path,
                           placing->by_height + placing->by_storeys + placing->by_default,
                           placing->by_height, placing->by_storeys, placing->settings->storey_m,
                           placing->by_default, placing->settings->default_height_m,
                           placing->lowest_m, placing->highest_m));
    note_count(placing, placing->file.underground, "buildings left out, which are underground");
    note_count(placing, placing->bad_heights,
               "heights that are no length up to 1,000 m, and count as missing");
    note_count(placing, placing->empty, "buildings left out, whose outlines enclose nothing");
    note_count(placing, placing->others,
               "polygons left out, which are not marked as buildings as the others are");
}

/* Of the buildings from `first` on. */
static void check_distance(const struct placing *placing, int first)
{
    struct ho_sim *sim = placing->file.sim;
    const struct ho_buildings *buildings = sim->scenario->buildings;
    struct ho_box box = buildings->all.at[first].box;
    double km = INFINITY;

    for (int i = first; i < buildings->all.count; i++)
        box = ho_box_around(box, buildings->all.at[i].box);
    HO_EACH (each, sim->scenario->cells) {
        double x_m = (*each)->x_m, y_m = (*each)->y_m;

        km = fmin(km, hypot(x_m - fmax(box.x_min_m, fmin(x_m, box.x_max_m)),
                            y_m - fmax(box.y_min_m, fmin(y_m, box.y_max_m))) /
                          1e3);
    }
    if (km <= NEAR_KM)
        return;

    const char *text = ho_format(
        &sim->scope,
        "the buildings of %s are %.0f km from the nearest cell, around (%.0f, %.0f) m; %s",
        placing->file.path, km, (box.x_min_m + box.x_max_m) / 2, (box.y_min_m + box.y_max_m) / 2,
        placing->file.in_degrees
            ? "check the file's crs, and that latitude and longitude are not swapped"
            : "if the file's metres are those of a map, give its crs, such as \"EPSG:32632\"");

    if (km > FARTHEST_KM)
        ho_refuse(sim, placing->settings, "%s", text);
    ho_note(sim, text);
}

void ho_note_origin(struct ho_sim *sim, const char *path)
{
    double lat_deg = 0, lon_deg = 0;

    if (ho_geo_unproject(sim, (struct ho_vector){ 0 }, &lat_deg, &lon_deg))
        ho_note(sim, ho_format(&sim->scope,
                               "x_m and y_m count from latitude %.7f, longitude %.7f, in %s, since "
                               "no site or route is in degrees",
                               lat_deg, lon_deg, path));
}

static void read_file(struct ho_sim *sim, const params *p)
{
    struct placing placing = { p,
                               .file = { .sim = sim,
                                         .path = p->path,
                                         p->crs,
                                         p->layer,
                                         p->height_attribute,
                                         p->height_unit < 0 ? NULL
                                         : p->height_unit   ? "ft"
                                                            : "m" },
                               .lowest_m = INFINITY };
    int first = sim->scenario->buildings->all.count;
    bool had_origin = ho_geo_proj_string(sim);

    ho_footprints_read(&placing.file);
    HO_EACH (footprint, placing.file.all)
        if (footprint->evidence == placing.file.evidence)
            place(&placing, footprint);
        else
            placing.others++;
    if (sim->scenario->buildings->all.count == first)
        ho_refuse(sim, p,
                  "no outline in %s encloses anything; if it is in degrees, give crs = "
                  "\"EPSG:4326\"",
                  p->path);
    if (p->height_attribute && !placing.by_height)
        ho_refuse(sim, p, "no building in %s has a height in \"%s\"", p->path, p->height_attribute);
    check_distance(&placing, first);
    note_counts(&placing);
    ho_geo_declare(sim, p->path, placing.file.in_degrees);
    if (!had_origin)
        ho_note_origin(sim, p->path);
    ho_free(&sim->scope, placing.file.vertices.at);
    ho_free(&sim->scope, placing.file.outlines.at);
    ho_free(&sim->scope, placing.file.all.at);
}

void ho_buildings_read(struct ho_scenario *scenario)
{
    for (int id = 1; id <= ho_object_count(scenario->sim, &ho_buildings_module); id++) {
        const params *p = ho_object_by_id(scenario->sim, &ho_buildings_module, id);

        if (p->path)
            read_file(scenario->sim, p);
    }
}

HO_MODULE(ho_module, buildings_module) = {
    HO_NAMED("buildings", NULL),
    .doc = "Footprints with flat roofs, for `pathloss.buildings`. Several calls add up.",
    .role = HO_ENTITY,
    .make = make,
};
