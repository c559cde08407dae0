/* What a map of the run has under it: the buildings, and each carrier's coverage. Both are bounded,
 * and cost nothing unless they are heard. */
#pragma once

#include "core/event/bus.h"
#include "models/phy/radio.h"

/* clang-format off */
#define HO_BUILDING_FIELDS(X, T) \
    X(T, INTEGER, building, "Its number, from 1") \
    X(T, REAL, height_m, "Above its ground") \
    X(T, TEXT, outline, "As well-known text (WKT), in the scenario's metres; rings after the first are courtyards") \
    X(T, INTEGER, total, "How many the scenario has, with those that are left out")
HO_RECORD(building, HO_BUILDING_FIELDS);

#define HO_COVERAGE_POINT_FIELDS(X, T) \
    X(T, ID, carrier, carrier, "The carrier") \
    X(T, REAL, x_m, "East") \
    X(T, REAL, y_m, "North") \
    X(T, REAL, z_m, "Above the ground") \
    X(T, REAL, step_m, "From one point to the next") \
    X(T, ID, cell, cell, "The strongest cell") \
    X(T, REAL, rsrp_dbm, "Its RSRP, with shadowing and without fading") \
    X(T, REAL, sinr_db, "Its SINR, with the first UE's receive antennas")
HO_RECORD(coverage_point, HO_COVERAGE_POINT_FIELDS);
/* clang-format on */

void ho_ground_plan_publish(const struct ho_radio *radio);
