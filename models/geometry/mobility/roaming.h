/* What the random mobility models share: an area to stay in, and ranges of speed and pause. */
#pragma once

#include "models/geometry/area/area.h"
#include "models/geometry/mobility/mobility.h"

/* clang-format off */
#define HO_ROAMING_PARAMS(X) \
    X(OBJECT, area, unset, area, "Where it stays; unset, the placement's area, or else around the cells") \
    X(NUMBER, speed_mps, unset, 0, HO_MAX_MPS, "A constant speed, in place of a range") \
    X(NUMBER, min_speed_mps, unset, 0.001, HO_MAX_MPS, "Each leg's speed is uniform from this; unset, 1") \
    X(NUMBER, max_speed_mps, unset, 0.001, HO_MAX_MPS, "Up to this; unset, 20") \
    X(NUMBER, pause_s, unset, 0, HO_MAX_S, "A constant pause after each leg, in place of a range") \
    X(NUMBER, min_pause_s, unset, 0, HO_MAX_S, "Each pause is uniform from this; unset, 0") \
    X(NUMBER, max_pause_s, unset, 0, HO_MAX_S, "Up to this; unset, the least") \
    X(NUMBER, z_m, unset, 0, 1e5, "Its height; unset, the UE's own")
/* clang-format on */

/* The start of such a module's instance. */
struct ho_roaming {
    HO_MEMBERS(HO_ROAMING_PARAMS)
};

/* For the descriptor. After them the ranges are set, and leg->area is the area to use. */
void ho_roaming_make(struct ho_sim *sim, void *self);
void ho_roaming_prepare(struct ho_sim *sim, void *self, struct ho_leg *leg);

/* Makes the leg a pause. */
void ho_roaming_pause(const void *self, struct ho_leg *leg);
double ho_roaming_speed_mps(const void *self, struct ho_leg *leg);
