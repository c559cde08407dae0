#include "models/network/ground_plan.h"

#include "models/channel/pathloss/pathloss.h"
#include "models/config/finite.h"
#include "models/geometry/buildings.h"
#include "models/phy/coverage.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HO_TOPIC(building, HO_BUILDING_FIELDS, "buildings", HO_LEVEL_EVENTS,
         "The buildings nearest to the middle of the cells, up to 50,000 corners in all.");
HO_TOPIC(coverage_point, HO_COVERAGE_POINT_FIELDS, "coverage", HO_LEVEL_EVENTS,
         "What a UE outdoors would get as the run starts, at up to about 10,000 points around the "
         "cells. There is none of a replay, with plugins, or of a carrier with a scripted cell, a "
         "loss in Lua or `shadowing.independent`.");

enum {
    MOST_CORNERS = 50000,
    CORNER_BYTES = 32,
    MOST_POINTS = 10000,
    POINTS_A_CELL = 250,
    MOST_LINKS = 4000000,
    LEAST_MARGIN_M = 150,
};
#define HEIGHT_M 1.5

static struct ho_box box_of_cells(struct ho_cell *const *cells, int count)
{
    struct ho_box box = { INFINITY, INFINITY, -INFINITY, -INFINITY };

    for (int i = 0; i < count; i++)
        box = ho_box_around(
            box, (struct ho_box){ cells[i]->x_m, cells[i]->y_m, cells[i]->x_m, cells[i]->y_m });
    return box;
}

struct ranked {
    double distance_m;
    int building;
};

static int nearer(const void *one, const void *other)
{
    const struct ranked *a = one, *b = other;

    if (a->distance_m == b->distance_m)
        return a->building - b->building;
    return a->distance_m < b->distance_m ? -1 : 1;
}

static int corners_of(const struct ho_buildings *buildings, const struct ho_building *building)
{
    int corners = 0;

    for (int r = 0; r < building->ring_count; r++)
        corners += buildings->rings.at[building->first_ring + r].point_count;
    return corners;
}

/* A ring of WKT repeats its first point at its end. */
static const char *outline_of(struct ho_scope *scope, const struct ho_buildings *buildings,
                              const struct ho_building *building)
{
    size_t size =
        CORNER_BYTES * (size_t)(corners_of(buildings, building) + building->ring_count + 1);
    char *text = ho_alloc(scope, size);
    size_t used = 0;

    for (int r = 0; r < building->ring_count; r++) {
        struct ho_ring ring = buildings->rings.at[building->first_ring + r];
        const char *opening = r ? "),(" : "POLYGON((";

        for (int i = 0; i <= ring.point_count; i++) {
            struct ho_point point = buildings->points.at[ring.first_point + i % ring.point_count];

            used += snprintf(text + used, size - used, "%s%.1f %.1f", i ? "," : opening, point.x_m,
                             point.y_m);
        }
    }
    snprintf(text + used, size - used, "))");
    return text;
}

static void publish_buildings(const struct ho_scenario *scenario, const struct ho_outlet *outlet)
{
    struct ho_scope *scope = &scenario->sim->scope;
    const struct ho_buildings *buildings = scenario->buildings;
    struct ho_box cells = box_of_cells(scenario->cells.at, scenario->cells.count);
    int total = buildings->all.count, room = MOST_CORNERS;
    struct ranked *order = ho_alloc(scope, total * sizeof *order);

    for (int i = 0; i < total; i++) {
        struct ho_box box = buildings->all.at[i].box;

        order[i] =
            (struct ranked){ hypot(box.x_min_m + box.x_max_m - cells.x_min_m - cells.x_max_m,
                                   box.y_min_m + box.y_max_m - cells.y_min_m - cells.y_max_m) /
                                 2,
                             i };
    }
    qsort(order, total, sizeof *order, nearer);
    for (int i = 0; i < total; i++) {
        const struct ho_building *building = &buildings->all.at[order[i].building];
        int corners = corners_of(buildings, building);

        if (corners > room)
            continue;
        room -= corners;
        ho_publish(outlet,
                   &(struct ho_building_record){ order[i].building + 1, building->height_m,
                                                 outline_of(scope, buildings, building), total });
    }
    ho_free(scope, order);
}

static bool is_named(const void *model, const char *name)
{
    return model && !strcmp(((const struct ho_module *)ho_module_of(model))->name, name);
}

static bool is_in_lua(const struct ho_pathloss_model *model)
{
    return !strcmp(model->module.name, "lua");
}

/* A user's code is asked only about where UEs are, so that the trace's level changes no result. */
static bool can_be_mapped(const struct ho_freq_layer *layer)
{
    HO_EACH (cell, layer->cells)
        if ((*cell)->levels.count)
            return false;
    HO_EACH (mast, layer->masts)
        if (ho_pathloss_has((*mast)->pathloss, is_in_lua) || is_named((*mast)->shadowing, "lua") ||
            is_named((*mast)->shadowing, "independent"))
            return false;
    return layer->cells.count;
}

/* It reaches about as far beyond the cells as they are apart. Streets need all the points. */
static struct ho_raster grid_around(const struct ho_scenario *scenario,
                                    const struct ho_freq_layer *layer)
{
    struct ho_box box = box_of_cells(layer->cells.at, layer->cells.count);
    double east_m = box.x_max_m - box.x_min_m, north_m = box.y_max_m - box.y_min_m;
    double masts = layer->masts.count, cells = scenario->cells.count;
    double margin_m =
        fmax(LEAST_MARGIN_M, fmax(sqrt(east_m * north_m / masts), fmax(east_m, north_m) / masts));
    double points = fmin(scenario->buildings ? MOST_POINTS : POINTS_A_CELL * cells,
                         fmin(MOST_POINTS, MOST_LINKS / cells)) /
                    scenario->layers.count;
    double width_m = east_m + 2 * margin_m, depth_m = north_m + 2 * margin_m;
    double step_m =
        ceil(fmax(sqrt(width_m * depth_m / points), 4 * fmax(width_m, depth_m) / points));

    return (struct ho_raster){ .x_m = round((box.x_min_m - margin_m) / step_m) * step_m,
                               .y_m = round((box.y_min_m - margin_m) / step_m) * step_m,
                               .step_m = step_m,
                               .columns = (int)ceil(width_m / step_m) + 1,
                               .rows = (int)ceil(depth_m / step_m) + 1 };
}

static void publish_coverage(const struct ho_radio *radio, const struct ho_freq_layer *layer,
                             const struct ho_outlet *outlet)
{
    const struct ho_scenario *scenario = radio->scenario;
    struct ho_coverage coverage = { .grid = grid_around(scenario, layer),
                                    .carrier = &layer->carrier,
                                    .height_m = HEIGHT_M,
                                    .receive_antennas = scenario->ues.at[0]->receive_antennas };
    const struct ho_raster *grid = &coverage.grid, *maps = coverage.maps;

    ho_coverage_compute(radio, &coverage);
    for (int row = 0, i = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++, i++)
            if (!isnan(maps[HO_COVERAGE_CELL].values[i]))
                ho_publish(outlet, &(struct ho_coverage_point_record){
                                       .carrier = layer->carrier.object.id,
                                       .x_m = grid->x_m + column * grid->step_m,
                                       .y_m = grid->y_m + row * grid->step_m,
                                       .z_m = HEIGHT_M,
                                       .step_m = grid->step_m,
                                       .cell = (int)maps[HO_COVERAGE_CELL].values[i],
                                       .rsrp_dbm = maps[HO_COVERAGE_RSRP_DBM].values[i],
                                       .sinr_db = maps[HO_COVERAGE_SINR_DB].values[i] });
    for (int m = 0; m < HO_COVERAGE_MAPS; m++)
        ho_free(&scenario->sim->scope, maps[m].values);
}

void ho_ground_plan_publish(const struct ho_radio *radio)
{
    const struct ho_scenario *scenario = radio->scenario;
    const struct ho_outlet *buildings = ho_outlet(&scenario->sim->bus, &ho_building_topic),
                           *coverage = ho_outlet(&scenario->sim->bus, &ho_coverage_point_topic);

    if (scenario->buildings && ho_heard(buildings))
        publish_buildings(scenario, buildings);
    if (!ho_heard(coverage) || !scenario->ues.count || scenario->replay || ho_has_plugins(scenario))
        return;
    HO_EACH (layer, scenario->layers)
        if (can_be_mapped(*layer))
            publish_coverage(radio, *layer, coverage);
}
