/* What LTM does ahead of a switch (TS 38.300, 9.2.3.5): it tests its condition on L1-RSRP at every
 * sample, and keeps the UE synchronised with the best candidates, in both directions. */
#pragma once

#include "models/rrc/rrc.h"

static inline bool ho_ltm_has_candidates(const struct ho_rrc *rrc)
{
    return rrc->handovers.kind == HO_LTM && rrc->handovers.first;
}

void ho_ltm_sample(struct ho_rrc *rrc);
