/* What the trees see of a cell: its rates beside the best, and where the UE is going. */
#pragma once

#include "policies/rate/rates.h"

enum { HO_OUTLOOK_FEATURES = 17 };

extern const char *const ho_outlook_names[HO_OUTLOOK_FEATURES];

struct ho_outlook {
    bool contends[HO_LANES]; /* only these slots have features */
    float features[HO_LANES][HO_OUTLOOK_FEATURES];
};

void ho_outlook_take(struct ho_outlook *outlook, struct ho_host *host,
                     const struct ho_report *report, const struct ho_rates *rates);
