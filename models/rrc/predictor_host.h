/* Hosts the predictor: keeps what each UE has measured, and puts forecasts where events read the L3
 * filter's output. Beside that it filters every period's value, as a UE that skipped none would.
 * Only scores and training read that. */
#pragma once

#include "core/base/slab.h"
#include "models/config/prediction.h"
#include "models/policy/predictor.h"
#include "models/rrc/prediction_score.h"

/* clang-format off */
#define HO_PREDICTED_FIELDS(X, T) \
    X(T, REAL, t_ms, "The time that it was for") \
    X(T, ID, ue, ue, "The UE") \
    X(T, ID, cell, cell, "The cell") \
    X(T, REAL, lead_ms, "How long before that the UE last measured, when it predicted") \
    X(T, REAL, predicted_dbm, "The L3 RSRP that events were tested on") \
    X(T, REAL, actual_dbm, "That of a UE that measured in every period")
HO_RECORD(predicted, HO_PREDICTED_FIELDS);
/* clang-format on */

struct ho_prediction_examples {
    struct ho_scope *scope;
    HO_LIST(struct ho_prediction_example) list;
};

/* Ticks are counted in measurement periods from the start of the run. */
struct ho_predictor_host {
    const struct ho_prediction *settings;
    const struct ho_predictor_model *model;
    struct ho_prediction_task task;
    int ahead_ticks, stride_ticks; /* the second is from one measurement to the next */
    float weight[2];               /* of the UE's own filter, in FR1 and FR2 */
    const struct ho_outlet *outlet;
    struct ho_prediction_totals *totals;     /* in order of UE id */
    struct ho_prediction_examples *examples; /* in a training run, whose UEs hold their values */
};

enum { HO_MOST_AHEAD_TICKS = 63 };

/* All zeros is a cell that has not been measured. */
struct ho_predicted_cell {
    int64_t next_tick; /* after the last in which it was on a carrier that needs no gaps */
    int ticks;         /* that it has been so, counted until `told_dbm` is full */
    bool measured;
    float own[HO_QUANTITIES]; /* the UE's own filter */
    struct ho_rsrp_history history;
    struct ho_forecast forecast;
    float told_dbm[HO_MOST_AHEAD_TICKS + 1]; /* what events were given, as a ring by tick */

    float dbm[HO_STREAMS]; /* for the present tick */
    struct ho_scored_event events[HO_STREAMS];

    int64_t example_end; /* the tick of its last lead; 0 if none is open */
    struct ho_prediction_example example;
};

struct ho_ue_prediction {
    struct ho_reference_ue reference;
    struct ho_predicted_cell cells[]; /* by index of the tracked cells */
};

/* Sets ran->predictor_host, if the scenario has a predictor. */
void ho_predictor_prepare(struct ho_ran *ran);
void ho_predictor_lay_out(struct ho_rrc *rrc, struct ho_slab *slab);

/* The predictor, if it needs a model; else NULL. */
void *ho_learned_predictor(const struct ho_ran *ran);

/* The model keeps the task that it was trained for, and is refused for any other. */
void ho_predictor_train(struct ho_ran *ran, const struct ho_prediction_examples *examples,
                        struct ho_knowledge *knowledge);
void ho_predictor_load(struct ho_ran *ran, const struct ho_knowledge *knowledge);

/* In place of the L3 filter, for a carrier that needs no gaps. Safe in ho_in_parallel. */
void ho_predictor_tick(struct ho_rrc *rrc, const struct ho_freq_layer *layer, int thread);

/* Of the present tick: to the trace, or in a training run as examples. */
void ho_predictor_publish(struct ho_rrc *rrc);

static inline int64_t ho_present_tick(const struct ho_ran *ran)
{
    return ho_now(ran->scenario) / ran->scenario->period;
}

/* How long after a measurement the value for this tick lay, in ticks; 0 if it was not predicted. */
static inline int ho_present_lead(const struct ho_ran *ran)
{
    const struct ho_predictor_host *host = ran->predictor_host;

    return host->ahead_ticks +
           (int)((ho_present_tick(ran) - host->ahead_ticks) % host->stride_ticks);
}

/* NaN unless the cell has a value for the present tick. */
static inline float ho_stream_dbm(const struct ho_predicted_cell *cell, enum ho_stream stream,
                                  int64_t tick)
{
    return cell->next_tick == tick + 1 ? cell->dbm[stream] : NAN;
}
