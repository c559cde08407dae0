/* What handovers, and links that fail, cost in data. */
#pragma once

#include "policies/rate/rates.h"

/* From the channel that a report tells of until a handover on it has been commanded: the L1
 * average, the L3 filter and the preparation. */
#define HO_REPORT_LAG_S 0.2

struct ho_prices {
    float handover_mbit, ping_pong_mbit; /* the second on top of the first */
    float no_data_mbit_per_s;
    float qout_db; /* far below any SINR if no link fails */
};

/* The chance that a link which was reported at that SINR carries neither data nor a command. */
HO_INLINE float ho_outage_chance(const struct ho_prices *prices, float sinr_db)
{
    const float steepness = 2.5F; /* its odds fall by this many dB for each dB */

    return 1 /
           (1 + ho_from_db(ho_minf((ho_maxf(sinr_db, -100) - prices->qout_db) * steepness, 100)));
}

/* A UE that cannot be commanded away waits for T310, and re-establishes. */
static inline float ho_failure_mbit(const struct ho_prices *prices)
{
    const float no_data_s = 1.3F;

    return prices->handover_mbit + no_data_s * prices->no_data_mbit_per_s;
}
