/* The files of `buildings` and `terrain`. They are read once the script has ended, so that the
 * origin is the same wherever it calls them, and so that the cells are known. */
#pragma once

#include "models/config/scenario.h"

void ho_buildings_read(struct ho_scenario *scenario);
void ho_terrain_read(struct ho_scenario *scenario);

/* Makes the heights of placement.file's UEs count from the terrain. */
void ho_movers_meet_terrain(struct ho_scenario *scenario);

/* Says where the origin is, for a scenario whose cells are in metres. */
void ho_note_origin(struct ho_sim *sim, const char *path);
