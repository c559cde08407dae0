/* Packets at a constant rate. */
#pragma once

#include "models/traffic/traffic.h"

/* clang-format off */
#define HO_CBR_PARAMS(X, size, budget, interval) \
    HO_PACKET_PARAMS(X, size, budget) \
    X(NUMBER, interval_ms, interval, HO_MIN_INTERVAL_MS, HO_MAX_DELAY_MS, "Time between packets")
/* clang-format on */

/* For a module that has exactly those parameters. */
void ho_cbr_next(const void *self, struct ho_source *source);
