/* L1-RSRP of the tracked cells, for LTM: a sliding mean that is renewed at every sample
 * (TS 38.133, 9.14). Each cell counts with its best beam, and a serving cell with its serving one.
 */
#pragma once

#include "core/base/slab.h"
#include "models/phy/radio.h"

struct ho_l1_rsrp {
    int rows;
    float *dbm;     /* a row of the tracked cells for each sample of the window */
    int64_t *since; /* by index, the first sample that is that cell's */
};

void ho_l1_rsrp_lay_out(struct ho_phy *phy, struct ho_slab *slab);

/* Samples in the window for the tracked cell of that index, and in the longest of any UE. */
int ho_l1_window_samples(const struct ho_phy *phy, int index);
int ho_longest_l1_window(const struct ho_radio *radio);

/* These two are safe in ho_in_parallel. The first is for an index that has a new cell. */
void ho_l1_rsrp_forget(struct ho_phy *phy, int index);
void ho_l1_rsrp_sample(struct ho_phy *phy);

/* With the measurement error. NaN until the cell has had a sample. */
float ho_l1_rsrp_dbm(const struct ho_phy *phy, int index);
