#include "models/network/layout/layout.h"

/* Three sectors that point at neighbouring sites, the first due east, each make a hexagon. */
#define USUAL_FIRST_AZIMUTH_DEG 90

void ho_layout_site(struct ho_sim *sim, const struct ho_cell *pattern, int sectors, double east_m,
                    double north_m)
{
    double first_deg = pattern->azimuth_deg;

    if (sectors > 1 && isnan(first_deg))
        first_deg = USUAL_FIRST_AZIMUTH_DEG;
    for (int sector = 0; sector < sectors; sector++) {
        struct ho_cell *cell = ho_object_copy(sim, pattern);

        cell->x_m += east_m;
        cell->y_m += north_m;
        cell->azimuth_deg = fmod(first_deg + 360 + 360.0 * sector / sectors, 360);
        ho_object_add(sim, cell);
    }
}
