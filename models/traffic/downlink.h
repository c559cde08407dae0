/* The way of a packet from the server to the cell. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

/* clang-format off */
#define HO_DOWNLINK_PARAMS(X) \
    X(NUMBER, core_ms, 1, 0, HO_MAX_DELAY_MS, "Between the server and the cell, each way") \
    X(NUMBER, processing_ms, unset, 0, HO_MAX_DELAY_MS, "In the cell and the UE together, counted before transmission; unset, 3 in LTE, and in NR half of N1 + N2 symbols") \
    X(FLAG, slot_alignment, true, "Whether a packet waits for the start of a slot; if not, it joins the one under way") \
    X(INTEGER, queue_packets, 10000, 1, 1e7, "Most packets of one flow on their way, those still in the core included; more are dropped") \
    X(INTEGER, queue_bytes, unset, 1, 2e9, "The same in bytes") \
    X(NUMBER, discard_ms, unset, 0, HO_MAX_DELAY_MS, "PDCP's discard timer, for flows that set none: a packet that has waited this long at the cell is dropped")
/* clang-format on */

struct ho_downlink {
    HO_MEMBERS(HO_DOWNLINK_PARAMS)
    ho_time core;
};

extern const struct ho_module ho_downlink_module;
