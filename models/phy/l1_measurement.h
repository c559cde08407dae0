/* L1 measurement: the mean of each tracked cell's samples over a period, with its error. From it
 * come RSRP, RSRQ and SINR (TS 38.215, 5.1). */
#pragma once

#include "core/base/slab.h"
#include "models/phy/radio.h"

/* Arrays go by index of the tracked cells. NaN is "not measured", and minus infinity "no signal".
 */
struct ho_l1 {
    float *raw_dbm;   /* of the latest tick only */
    bool fresh;       /* the latest tick brought values */
    int count;        /* of samples in the window */
    int64_t gathered; /* the next sample to add */
    float *reference_dbm;
    double *sum, *channel_mw;
    double *blended_sum; /* `sum` for consolidated beams, if there are any */
    struct ho_rng errors;
};

void ho_l1_lay_out(struct ho_phy *phy, struct ho_slab *slab);
void ho_l1_open(struct ho_phy *phy);

/* Starts to fetch what the next tick will read. Another thread may be ticking that UE. */
void ho_l1_prefetch(const struct ho_phy *phy);

/* The rest are safe in ho_in_parallel. */

/* Adds the block's samples before `until` to the window. */
void ho_l1_gather(struct ho_phy *phy, int64_t until);

/* The index has a new cell, whose first value will come from the next whole window. */
void ho_l1_forget(struct ho_phy *phy, int index);

/* Ends a period. Returns whether it had any samples. */
bool ho_l1_tick(struct ho_phy *phy, int thread);

/* After that, each quantity of the layer's cells, in the thread's scratch space. */
float *const *ho_l1_measure(struct ho_phy *phy, const struct ho_freq_layer *layer, int thread);
