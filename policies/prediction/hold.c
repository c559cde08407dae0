/* Sample-and-hold, the baseline of TR 38.744. */
#include "models/policy/predictor.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static void predict(const void *self, const struct ho_prediction_task *task,
                    const struct ho_rsrp_history *histories, struct ho_forecast *forecasts,
                    int count, int thread)
{
    for (int i = 0; i < count; i++)
        for (int lead = 0; lead < task->lead_count; lead++)
            forecasts[i].dbm[lead] = histories[i].filtered_dbm[HO_HISTORY - 1];
}

HO_MODULE(ho_predictor_model, predictor_hold) = {
    { HO_NAMED("predictor", "hold"), .doc = "Keeps the latest filtered value." },
    .predict = predict,
};
