/* What the learned predictors read. They learn the change from the latest filtered value, so one
 * that knows nothing holds it. */
#pragma once

#include "models/policy/predictor.h"

enum { HO_HISTORY_CHANNELS = 3, HO_HISTORY_INPUTS = HO_HISTORY * HO_HISTORY_CHANNELS };

static inline float ho_latest_dbm(const struct ho_rsrp_history *history)
{
    return history->filtered_dbm[HO_HISTORY - 1];
}

/* For each measurement in turn: the raw and the filtered value against the latest, and the level.
 * They are scaled to be of the order of 1. */
static inline void ho_history_inputs(const struct ho_rsrp_history *history, float *inputs)
{
    const float change_db = 4, usual_dbm = -100, range_db = 20;

    for (int i = 0; i < HO_HISTORY; i++) {
        *inputs++ = (history->raw_dbm[i] - ho_latest_dbm(history)) / change_db;
        *inputs++ = (history->filtered_dbm[i] - ho_latest_dbm(history)) / change_db;
        *inputs++ = (history->filtered_dbm[i] - usual_dbm) / range_db;
    }
}
