/* Link abstraction: the rate that an SINR gives a UE which has the cell to itself. */
#pragma once

#include "models/config/carrier.h"

/* A link over a block of samples. */
struct ho_link_block {
    ho_lanes sinr, sinr_db, mbps;
    int antennas; /* whose combining gain the SINR includes */
};

struct ho_rate_model {
    struct ho_module module;

    /* Sets block->mbps from its SINR, as if all slots were downlink; 0 without a signal. */
    void (*rate)(const void *self, const struct ho_carrier *carrier, struct ho_link_block *block);
};

/* The rate of a staircase of { sinr_db, efficiency } rows, which is 0 below the first. */
HO_INLINE void ho_staircase(const double *steps, int count, double mbps_per_unit,
                            struct ho_link_block *restrict block)
{
    HO_EACH_LANE (i)
        block->mbps[i] = 0;
    for (const double *step = steps; step < steps + 2 * (ptrdiff_t)count; step += 2) {
        float from_db = (float)step[0], mbps = (float)(step[1] * mbps_per_unit);

        HO_EACH_LANE (i) {
            float below = block->mbps[i];

            block->mbps[i] = block->sinr_db[i] >= from_db ? mbps : below;
        }
    }
}
