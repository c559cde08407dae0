/* The A3 rule, for the policies that are it under other settings. */
#pragma once

#include "models/policy/policy.h"

/* clang-format off */
#define HO_A3_PARAMS(X, offset, hysteresis, ttt, interval) \
    X(NUMBER, offset_db, offset, -100, 100, "The lead that a neighbour must have") \
    X(NUMBER, hysteresis_db, hysteresis, 0, 100, "Added to that lead for entering, and taken from it for leaving") \
    X(NUMBER, ttt_ms, ttt, 0, HO_MAX_DELAY_MS, "How long the lead must last") \
    X(NUMBER, report_interval_ms, interval, 1, HO_MAX_DELAY_MS, "The UE reports again after this, if it has not been moved") \
    HO_QUANTITY_PARAM(X, rsrp) \
    HO_CARRIERS_PARAM(X, needed)
#define HO_RSS_PARAMS(X) HO_A3_PARAMS(X, 3, 0, 300, 100)
/* clang-format on */

/* The start of such a policy's instance. */
struct ho_a3 {
    HO_MEMBERS(HO_RSS_PARAMS)
};

void ho_a3_start(void *self, struct ho_host *host);
int ho_a3_triggers(const void *self, struct ho_trigger out[HO_MAX_TRIGGERS]);
