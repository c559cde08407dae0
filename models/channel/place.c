#include "models/channel/place.h"

#include "models/config/scenario.h"
#include "models/geometry/buildings.h"
#include "models/geometry/raster.h"

#include <stdio.h>
#include <string.h>

static void note_covered_antennas(const struct ho_scenario *scenario)
{
    const struct ho_cell *first = NULL;
    int count = 0;

    HO_EACH (each, scenario->cells) {
        const struct ho_cell *cell = *each;
        const struct ho_building *building =
            ho_building_at(scenario->buildings, (struct ho_point){ cell->x_m, cell->y_m });

        if (!cell->levels.count && building && building->height_m >= cell->z_m && !count++)
            first = cell;
    }
    if (count)
        ho_note(scenario->sim,
                ho_format(&scenario->sim->scope,
                          "%d cells, such as cell %d, are inside a building and no higher than its "
                          "roof, so that building does not block them; heights count from the "
                          "ground, not from the roof",
                          count, first->object.id));
}

static bool uses_buildings(const struct ho_scenario *scenario)
{
    HO_EACH (cell, scenario->cells) {
        const void *pathloss = (*cell)->pathloss ? (*cell)->pathloss : (*cell)->carrier->pathloss;
        const struct ho_module *module = pathloss ? ho_module_of(pathloss) : NULL;

        if (module && !strcmp(module->name, "buildings"))
            return true;
    }
    return false;
}

/* A building that is off the terrain has no roof's height, and blocks nothing. */
void ho_place_prepare(struct ho_scenario *scenario)
{
    if (!scenario->buildings || !scenario->buildings->all.count)
        return;
    ho_buildings_index(&scenario->sim->scope, scenario->buildings);
    note_covered_antennas(scenario);
    if (!uses_buildings(scenario))
        ho_note(scenario->sim, HO_UNUSED_BUILDINGS_NOTE);
    if (scenario->terrain)
        HO_EACH (building, scenario->buildings->all)
            building->ground_m =
                ho_raster_at(scenario->terrain, (building->box.x_min_m + building->box.x_max_m) / 2,
                             (building->box.y_min_m + building->box.y_max_m) / 2);
}

float ho_terrain_under_cell(const struct ho_scenario *scenario, const struct ho_cell *cell)
{
    float height_m = scenario->terrain ? ho_raster_at(scenario->terrain, cell->x_m, cell->y_m) : 0;

    if (isnan(height_m))
        ho_refuse(scenario->sim, cell,
                  "cell %d, at (%.0f, %.0f) m, is where the terrain has no height", cell->object.id,
                  cell->x_m, cell->y_m);
    return height_m;
}

/* A block can begin before the UE arrives, and end after it has left. */
static void refuse_if_present(const struct ho_track *track, int lane, double x_m, double y_m)
{
    struct ho_scenario *scenario = track->sampling->scenario->sim->scenario;
    const struct ho_ue *ue = scenario->ues.at[track->ue - 1];
    ho_time t = ho_lane_time(track, lane);

    if (t + track->sampling->interval <= ho_seconds(ue->start_s) ||
        t > ho_earlier(scenario->end, ho_seconds(ue->stop_s)))
        return;
    ho_refuse(scenario->sim, ue,
              "at %g s UE %d is at (%.0f, %.0f) m, where the terrain has no height; if its file "
              "has one, raise terrain.radius_m",
              ho_to_seconds(t), track->ue, x_m, y_m);
}

void ho_terrain_under_track(struct ho_track *track)
{
    const struct ho_sampling *sampling = track->sampling;

    for (int i = 0; i < HO_LANES; i++) {
        double x_m = sampling->origin_x_m + track->x_m[i],
               y_m = sampling->origin_y_m + track->y_m[i];

        track->terrain_m[i] = ho_raster_at(sampling->scenario->terrain, x_m, y_m);
        if (isnan(track->terrain_m[i])) {
            if (track->ue) /* a map of coverage has none, and leaves such points out */
                refuse_if_present(track, i, x_m, y_m);
            track->terrain_m[i] = 0;
        }
    }
}
