/* Placements make many UEs from one pattern, and return them as a list. */
#pragma once

#include "models/config/ue.h"
#include "models/geometry/area/area.h"

/* clang-format off */
#define HO_PLACEMENT_PARAMS(X) \
    X(OBJECT, area, unset, area, "Where they start, and where random mobility keeps them; unset, around the cells made so far") \
    X(BASE, ue, unset, ue, "For all its UEs, but for their position")
/* clang-format on */

/* Adds UEs at uniform points. Each point depends on the UE's id alone, not on how many there are.
 */
void ho_place_uniformly(struct ho_sim *sim, const struct ho_ue *pattern, struct ho_area *area,
                        int count);
