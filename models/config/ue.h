/* A UE, as the script describes it. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

#define HO_KINDS "basic|rachless|conditional|daps|ltm"

#define HO_INDOORS "false|true|low_loss|high_loss|high_loss_r19|car|metallised_car"
enum ho_indoor {
    HO_OUTDOORS,
    HO_ANY_BUILDING,
    HO_LOW_LOSS,
    HO_HIGH_LOSS,
    HO_HIGH_LOSS_R19,
    HO_CAR,
    HO_METALLISED_CAR
};

static inline bool ho_is_building(enum ho_indoor indoor)
{
    return indoor != HO_OUTDOORS && indoor < HO_CAR;
}

/* clang-format off */
#define HO_UE_PARAMS(X) \
    X(OBJECT, cell, unset, cell, "The cell that it starts on; unset, the strongest that has room") \
    X(OBJECT, mobility, unset, mobility, "How it moves; unset, it stands still") \
    X(OBJECTS, traffic, unset, traffic, "Its flows") \
    X(NUMBER, power_dbm, 23, -100, 100, "Its greatest transmit power (Pcmax)") \
    X(INTEGER, receive_antennas, 2, 1, 4, "Their combining gain enters data SINR and link monitoring, but not RSRP or scripted and logged levels") \
    X(INTEGER, panels, 0, 0, 4, "For FR2, each with four beams; 0 is an isotropic antenna. One faces ahead, two face left and right, and three do both") \
    X(NUMBER, heading_deg, unset, -360, 360, "With panels: where it faces, clockwise from north; unset, the way that it moves") \
    X(NUMBER, turn_deg_per_s, 0, -1e4, 1e4, "With panels: how fast it turns from there, clockwise") \
    X(CHOICE, handover_kind, unset, HO_KINDS, "For this UE, in place of `handover.kind`") \
    X(CHOICE, traffic_class, embb, "embb|urllc|mmtc", "Its slice's service type, which only policies read") \
    X(NUMBER, x_m, 0, -HO_MAX_M, HO_MAX_M, "Where it starts, east, unless its mobility says") \
    X(NUMBER, y_m, 0, -HO_MAX_M, HO_MAX_M, "Where it starts, north, unless its mobility says") \
    X(NUMBER, z_m, 1.5, 0, 1e5, "Its height, unless its mobility says") \
    X(CHOICE, indoor, false, HO_INDOORS, "The building or car that it is in, whose loss (TR 38.901, 7.4.3) goes with it; `true` is `low_loss` or `high_loss`, with equal chances") \
    X(NUMBER, indoor_depth_m, unset, 0, 1000, "In a building: how far behind the wall it is; unset, the lesser of two draws from 0 to 25") \
    X(NUMBER, wall_sigma_db, unset, 0, 50, "Indoors: deviation of its wall's loss, which is drawn once; unset, TR 38.901's for its kind") \
    X(NUMBER, start_s, 0, 0, HO_MAX_S, "When it joins the run") \
    X(NUMBER, stop_s, unset, 0, HO_MAX_S, "When it leaves; unset, never") \
    X(FLAG, files_route, false, "Whether the network knows where it will go, as from a flight plan or a timetable") \
    X(TEXT, name, unset, "A label for the trace") \
    X(FLAG, multi_carrier, true, "Whether it can use carrier_aggregation and dual_connectivity") \
    X(OBJECTS, secondary_cells, unset, cell, "Those that it starts with, a PSCell first")
/* clang-format on */

struct ho_ue {
    HO_MEMBERS(HO_UE_PARAMS)
    struct ho_area *area; /* the one that a placement put it in */
};
