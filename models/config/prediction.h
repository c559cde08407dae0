/* The settings of measurement prediction (TR 38.744). */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

/* clang-format off */
#define HO_PREDICTION_PARAMS(X) \
    X(OBJECT, predictor, unset, predictor, "Gives the L3 RSRP that events are tested on; unset, nothing is predicted") \
    X(NUMBER, ahead_ms, 0, 0, HO_MAX_DELAY_MS, "Case A: events are tested on the forecast for this much later; a whole number of measurement periods, up to 63") \
    X(INTEGER, skipped_periods, 0, 0, 15, "Case B: the periods that are predicted after each that is measured; 1 skips 50% and 4 skips 80% (MRRT)") \
    X(NUMBER, match_ms, 80, 0, HO_MAX_DELAY_MS, "A predicted event is right if the actual one is within this time of it") \
    X(NUMBER, reference_ttt_ms, unset, 0, HO_MAX_DELAY_MS, "Time-to-trigger of the actual events that those are scored against; unset, the trigger's own")
/* clang-format on */

struct ho_prediction {
    HO_MEMBERS(HO_PREDICTION_PARAMS)
};

extern const struct ho_module ho_prediction_module;
