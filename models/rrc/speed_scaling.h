/* Mobility states, found by counting handovers (TS 36.331, 5.5.6.2; TS 36.304, 5.2.4.3). */
#pragma once

#include "models/rrc/ran.h"

enum { HO_COUNTED_HANDOVERS = 17 };

struct ho_recent_handovers {
    ho_time at[HO_COUNTED_HANDOVERS]; /* the latest first */
    int count;
};

void ho_speed_count(struct ho_rrc *rrc);

/* The factor on the UE's time-to-trigger now. */
double ho_speed_scale(const struct ho_rrc *rrc);
