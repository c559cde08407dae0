/* The L3 filter (TS 38.331, 5.5.3.2), on the carriers that the UE measures in each period. */
#pragma once

#include "core/base/slab.h"
#include "models/rrc/ran.h"

struct ho_l3 {
    float *filtered[HO_QUANTITIES];      /* by index of the tracked cells; NaN if not measured */
    bool above_s_measure;                /* so no neighbour is measured */
    struct ho_ue_prediction *prediction; /* usually NULL; with it, `filtered` has the forecasts */
};

/* The first value seeds the filter, and so does the first after the signal was lost. */
HO_INLINE float ho_l3_next(float old, float value, float weight)
{
    float blend = old + weight * (value - old);

    return ((old > -INFINITY) & (weight < 1)) ? blend : value;
}

void ho_l3_lay_out(struct ho_rrc *rrc, struct ho_slab *slab);

/* These two are safe in ho_in_parallel. After the first, the next value seeds the filter. */
void ho_l3_forget(struct ho_rrc *rrc, int index);
void ho_l3_tick(struct ho_rrc *rrc, int thread);

/* Filtered RSRP as it would be without a predictor, for accounting. */
float ho_l3_actual_dbm(const struct ho_rrc *rrc, int index);

void ho_l3_publish(const struct ho_rrc *rrc);
