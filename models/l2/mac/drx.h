/* Discontinuous reception (DRX) while connected (TS 38.321, 5.7). */
#pragma once

#include "core/module/sim.h"

/* clang-format off */
#define HO_DRX_PARAMS(X) \
    X(NUMBER, cycle_ms, unset, 1, 10240, "The long cycle; unset, there is no DRX") \
    X(NUMBER, on_ms, 10, 0.1, 10240, "The time at the start of each cycle in which the UE listens (drx-onDurationTimer)") \
    X(NUMBER, inactivity_ms, 100, 0, 1e5, "It also listens this long after any new transmission (drx-InactivityTimer)")
/* clang-format on */

struct ho_drx {
    HO_MEMBERS(HO_DRX_PARAMS)
    ho_time cycle, on, inactivity;
};

extern const struct ho_module ho_drx_module;

struct ho_mac_link;

/* Once its inactivity timer has run out, the first time from `t` on at which the UE listens for new
 * downlink data. */
ho_time ho_drx_next_awake(const struct ho_mac_link *link, ho_time t);
