/* Placements make many UEs from one pattern, and return them as a list. */
#pragma once

#include "models/config/ue.h"
#include "models/geometry/area/area.h"

/* clang-format off */
#define HO_INDOOR_SHARE_PARAMS(X) \
    X(NUMBER, indoor_share, unset, 0, 1, "The chance that a UE is indoors: as `indoor` says, or else in a building; unset, `indoor` holds for all") \
    X(INTEGER, min_floors, unset, 1, 200, "With `indoor_share`: the fewest floors that a building has; unset, 4, or `max_floors` if less") \
    X(INTEGER, max_floors, 8, 1, 200, "The most. A UE is on any floor of its building, and each above the first adds 3 m to `z_m`")

#define HO_PLACEMENT_PARAMS(X) \
    X(OBJECT, area, unset, area, "Where they start, and where random mobility keeps them; unset, around the cells made so far") \
    X(NUMBER, min_distance_m, 0, 0, HO_MAX_M, "Least ground distance, outdoors, from where they start to the cells made so far") \
    X(BASE, ue, unset, ue, "For all its UEs, but for their position")
/* clang-format on */

/* The start of the instance of every placement. */
struct ho_placement {
    HO_MEMBERS(HO_INDOOR_SHARE_PARAMS)
};

/* A copy of the pattern to be the next UE, indoors or not by the placement's share. */
struct ho_ue *ho_placement_next_ue(struct ho_sim *sim, const void *placement,
                                   struct ho_ue *pattern);

/* Adds UEs at uniform points. Each point depends on the UE's id alone, not on how many there are.
 */
void ho_place_uniformly(struct ho_sim *sim, const void *placement, struct ho_ue *pattern,
                        struct ho_area *area, double min_distance_m, int count);
