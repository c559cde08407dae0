/* Carries the latest filtered value on, along the least-squares slope of the last few. */
#include "models/policy/predictor.h"

#define PARAMS(X) X(INTEGER, points, 4, 2, HO_HISTORY, "Measurements that the slope is fitted to")
HO_PARAMS(PARAMS);

/* In dB from one to the next. */
static double slope(const float *dbm, int count)
{
    double product = 0, square = 0;

    for (int i = 0; i < count; i++) {
        double from_middle = i - (count - 1) / 2.0;

        product += from_middle * dbm[i];
        square += from_middle * from_middle;
    }
    return count > 1 ? product / square : 0;
}

static void predict(const void *self, const struct ho_prediction_task *task,
                    const struct ho_rsrp_history *histories, struct ho_forecast *forecasts,
                    int count, int thread)
{
    const params *p = self;

    for (int i = 0; i < count; i++) {
        const float *dbm = histories[i].filtered_dbm;
        int points = histories[i].count < p->points ? histories[i].count : p->points;
        double db_per_ms = slope(dbm + HO_HISTORY - points, points) / task->spacing_ms;

        for (int lead = 0; lead < task->lead_count; lead++)
            forecasts[i].dbm[lead] = (float)(dbm[HO_HISTORY - 1] + db_per_ms * task->lead_ms[lead]);
    }
}

HO_MODULE(ho_predictor_model, predictor_linear) = {
    { HO_NAMED("predictor", "linear"),
      .doc = "Carries the latest filtered value on, along the slope of the last few." },
    .predict = predict,
};
