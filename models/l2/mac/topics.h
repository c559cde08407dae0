/* What the MAC publishes. */
#pragma once

#include "core/event/bus.h"

/* clang-format off */
#define HO_LOAD_FIELDS(X, T) \
    X(T, REAL, t_ms, "The end of that second") \
    X(T, ID, cell, cell, "The cell") \
    X(T, TEXT, direction, "`downlink` or `uplink`") \
    X(T, REAL, load, "The share of that direction's airtime that was in use") \
    X(T, INTEGER, ues, "The UEs that it serves then")
HO_RECORD(load, HO_LOAD_FIELDS);

#define HO_PREAMBLE_FIELDS(X, T) \
    X(T, REAL, t_ms, "The end of its occasion") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The cell") \
    X(T, INTEGER, transmission, "From 1 within one random access") \
    X(T, INTEGER, dedicated, "1 if no other UE could choose it") \
    X(T, REAL, power_dbm, "With which the UE sent it") \
    X(T, TEXT, outcome, "`answered`, `collided`, `unheard`, or `unanswered` if the UE missed the response")
HO_RECORD(preamble, HO_PREAMBLE_FIELDS);

#define HO_TRANSMISSION_FIELDS(X, T) \
    X(T, REAL, t_ms, "The start of its slot") \
    X(T, ID, cell, cell, "The cell") \
    X(T, ID, ue, ue, "The UE") \
    X(T, TEXT, direction, "`downlink` or `uplink`") \
    X(T, INTEGER, blocks, "Resource blocks") \
    X(T, INTEGER, mcs, "NULL except under `rate.mcs`") \
    X(T, INTEGER, layers, "MIMO layers") \
    X(T, INTEGER, bytes, "The size of the transport block") \
    X(T, INTEGER, harq_attempt, "From 1") \
    X(T, REAL, sinr_db, "In that slot, before it is divided among layers") \
    X(T, INTEGER, ok, "1 if it was decoded")
HO_RECORD(transmission, HO_TRANSMISSION_FIELDS);
/* clang-format on */

static inline const char *ho_direction_name(int direction)
{
    return direction ? "uplink" : "downlink";
}
