/* One UE's PHY: the cells that it tracks, their L1 measurement, and its links to serving cells. */
#pragma once

#include "models/phy/l1_measurement.h"
#include "models/phy/l1_rsrp.h"
#include "models/phy/link.h"
#include "models/phy/tracked_cells.h"

struct ho_phy {
    struct ho_radio *radio;
    int ue, antennas;
    struct ho_link *links; /* a list; the first is to the PCell */
    struct ho_tracked_cells tracked;
    struct ho_l1 l1;
    struct ho_l1_rsrp l1_rsrp;
    void *user; /* for the indications */
};

/* A scripted or logged level is what the receiver makes of it, so antennas add nothing. */
static inline int ho_antennas_for(const struct ho_phy *phy, const struct ho_cell *cell)
{
    return cell->levels.count ? 1 : phy->antennas;
}
