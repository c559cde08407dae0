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

#define HO_BEAM_SWITCH_FIELDS(X, T) \
    X(T, REAL, t_ms, "When the new beam began to serve") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "Its serving cell") \
    X(T, INTEGER, from_beam, "The cell's beam until then, from 1") \
    X(T, INTEGER, to_beam, "And from then on") \
    X(T, TEXT, cause, "`report`, `policy`, `recovery` from a beam failure, or `ideal`") \
    X(T, REAL, gain_db, "What it did to the SINR; NULL if beams are ideal")
HO_RECORD(beam_switch, HO_BEAM_SWITCH_FIELDS);

#define HO_L1_REPORT_FIELDS(X, T) \
    X(T, REAL, t_ms, "The sample that it is up to") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "Its serving cell") \
    X(T, INTEGER, beam, "One of the cell's four strongest beams") \
    X(T, REAL, l1_rsrp_dbm, "Its L1-RSRP, through the UE's present beam") \
    X(T, INTEGER, serving, "1 for the beam that serves")
HO_RECORD(l1_report, HO_L1_REPORT_FIELDS);
/* clang-format on */

static inline const char *ho_direction_name(int direction)
{
    return direction ? "uplink" : "downlink";
}
