/* Bursts of evenly spaced packets, between silences. Both last for exponential times. */
#pragma once

#include "models/traffic/traffic.h"

/* clang-format off */
#define HO_ON_OFF_PARAMS(X, size, budget, interval, on, off) \
    HO_PACKET_PARAMS(X, size, budget) \
    X(NUMBER, interval_ms, interval, HO_MIN_INTERVAL_MS, HO_MAX_DELAY_MS, "Time between the packets of a burst") \
    X(NUMBER, on_ms, on, HO_MIN_INTERVAL_MS, HO_MAX_DELAY_MS, "Mean length of a burst") \
    X(NUMBER, off_ms, off, 0, HO_MAX_DELAY_MS, "Mean length of a silence")
/* clang-format on */

/* For a module that starts with those parameters. */
void ho_on_off_make(struct ho_sim *sim, void *self);
void ho_on_off_next(const void *self, struct ho_source *source);
