/* Coverage: what a UE outdoors would get at each point of a grid, by the run's own link budget. */
#pragma once

#include "models/geometry/raster.h"
#include "models/phy/radio.h"

enum { HO_COVERAGE_CELL, HO_COVERAGE_RSRP_DBM, HO_COVERAGE_SINR_DB, HO_COVERAGE_MAPS };

struct ho_coverage {
    struct ho_raster grid; /* where; it has no values */
    const struct ho_carrier *carrier;
    double height_m;
    int receive_antennas;

    /* The results: the strongest cell's id, RSRP and SINR. NaN where no cell has a signal, or the
     * terrain has no height. */
    struct ho_raster maps[HO_COVERAGE_MAPS];
};

/* Fills the maps, for the cells and their load as they are now. Shadowing counts and fading does
 * not. The values are in the run's scope, where errors are raised too. */
void ho_coverage_compute(const struct ho_radio *radio, struct ho_coverage *coverage);
