/* A predictor of L3 RSRP (TR 38.744). It stands between a UE's L3 filter and its events, and sees
 * only what that UE has measured. */
#pragma once

#include "models/policy/policy.h"

enum { HO_HISTORY = 8, HO_MOST_LEADS = 16, HO_MOST_HISTORIES = 16 };

/* One cell's latest measurements, the newest last. All are finite: until there are enough, the
 * oldest is repeated in front. */
struct ho_rsrp_history {
    int count;                      /* of the real ones, from 1 */
    float raw_dbm[HO_HISTORY];      /* before the L3 filter */
    float filtered_dbm[HO_HISTORY]; /* after it */
};

/* L3 RSRP at each lead. One that is not finite is replaced by the latest measurement. */
struct ho_forecast {
    float dbm[HO_MOST_LEADS];
};

/* What is asked of a predictor. It is the same throughout a run. */
struct ho_prediction_task {
    struct ho_sim *sim;
    int threads;
    double spacing_ms; /* between two measurements */
    int lead_count;
    double lead_ms[HO_MOST_LEADS]; /* after the newest measurement, ascending */
};

/* A history from a training run, and the L3 RSRP that followed it. */
struct ho_prediction_example {
    struct ho_rsrp_history history;
    struct ho_forecast actual;
};

/* clang-format off */
#define HO_LEARNED_PREDICTOR_PARAMS(X) \
    HO_LEARNED_PARAMS(X) \
    X(INTEGER, episodes, 4, 1, 5000, "Training runs") \
    X(INTEGER, examples, 80000, 1, 1e7, "Most histories to learn from; each training run ends once it has given its share")
/* clang-format on */

/* The start of a learned predictor's instance. */
struct ho_learned_predictor {
    HO_MEMBERS(HO_LEARNED_PREDICTOR_PARAMS)
};

struct ho_predictor_model {
    struct ho_module module;

    /* For up to HO_MOST_HISTORIES cells of one UE. It runs on threads, so it may change only what
     * it keeps for that `thread`, and must not allocate or raise an error. */
    void (*predict)(const void *self, const struct ho_prediction_task *task,
                    const struct ho_rsrp_history *histories, struct ho_forecast *forecasts,
                    int count, int thread);

    /* Optional, and before all else but `train`. */
    void (*start)(void *self, const struct ho_prediction_task *task);

    /* A learned predictor has both. `load` checks all that it takes. */
    void (*train)(void *self, const struct ho_prediction_task *task,
                  const struct ho_prediction_example *examples, int count,
                  struct ho_knowledge *knowledge);
    void (*load)(void *self, const struct ho_prediction_task *task,
                 const struct ho_knowledge *knowledge);
};
