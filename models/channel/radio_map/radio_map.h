/* Cells whose levels come from a map. To the link budget a map is a path loss, so fading,
 * interference and the uplink treat such a cell as any other. */
#pragma once

#include "models/channel/path/path.h"
#include "models/config/scenario.h"

/* Reads the maps and gives each cell its part. It waits for the script's end, so that the sites,
 * and not a map, set the origin for degrees. */
void ho_radio_maps_prepare(struct ho_scenario *scenario);

/* Whether the link budget has yet looked where a map has no level, and the note is still to come.
 * That may have been past the end of the run, so the second looks again, up to `until`. */
bool ho_radio_maps_missed(const struct ho_scenario *scenario);
void ho_radio_maps_check(const struct ho_track *track, ho_time until);
