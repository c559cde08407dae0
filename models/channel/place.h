/* The scenario's buildings and terrain, as the channel uses them. */
#pragma once

#include "models/channel/path/path.h"

/* Indexes the buildings and stands them on the terrain. */
void ho_place_prepare(struct ho_scenario *scenario);

/* The height of the ground under a cell, and under a track. Both refuse what is off the terrain. */
float ho_terrain_under_cell(const struct ho_scenario *scenario, const struct ho_cell *cell);
void ho_terrain_under_track(struct ho_track *track);

#define HO_UNUSED_BUILDINGS_NOTE "the buildings block nothing, since no cell has pathloss.buildings"
