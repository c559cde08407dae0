/* The downlink formats of `rate.mcs`, with no run. */
#pragma once

#include "models/phy/rate/mcs.h"

extern const struct ho_rate_model ho_rate_mcs;

/* `table` is NR's: 1 for 64QAM and 2 for 256QAM. */
static inline const struct ho_formats *downlink_formats(int rat, int table)
{
    static struct ho_sim sim;
    static struct ho_mcs rate;

    rate = (struct ho_mcs){ .object.module = (const void *)&ho_rate_mcs,
                            .modulation = table - 1,
                            .mcs = -1,
                            .max_transmissions = 4,
                            .target_bler = 0.1 };
    return ho_formats_make(
        &sim,
        &(struct ho_carrier){
            .rat = rat, .rate = (void *)&rate, .resource_blocks = 25, .slot = ho_ms(1) },
        HO_DOWNLINK);
}
