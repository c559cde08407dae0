/* Layouts make many cells from one pattern, and return them as a list. */
#pragma once

#include "models/config/cell.h"

/* clang-format off */
#define HO_LAYOUT_PARAMS(X, sectors_) \
    X(BASE, cell, unset, cell, "For all its cells") \
    X(INTEGER, sectors, sectors_, 1, 36, "Cells at each site, evenly spaced from `azimuth_deg`, which for several is 90 if unset")
/* clang-format on */

/* Adds a site's cells, offset from the pattern's position. */
void ho_layout_site(struct ho_sim *sim, const struct ho_cell *pattern, int sectors, double east_m,
                    double north_m);
