/* Scores predictions by TR 38.744's metrics: the mean absolute error of L3 RSRP, and the F1 of A3
 * events. A UE that acts on a predicted event leaves its cell, so the actual one would never come.
 * Both are therefore tested against the cell of a reference UE, which measures everything and
 * changes cell `match_ms` after each actual event. */
#pragma once

#include "models/rrc/ran.h"

enum ho_stream { HO_PREDICTED, HO_ACTUAL, HO_STREAMS };

/* Of one cell in one stream. */
struct ho_scored_event {
    enum { HO_EVENT_IDLE, HO_EVENT_TIMING, HO_EVENT_LISTED } state;
    bool unmatched;
    ho_time due, fired;
};

struct ho_reference_ue {
    const struct ho_cell *serving, *target; /* NULL if it has none */
    ho_time change;                         /* to the target */
};

struct ho_prediction_totals {
    double error_db;
    int64_t predictions, events[HO_STREAMS], matched;
};

/* After the UE's tick. Safe in ho_in_parallel. */
void ho_prediction_score(struct ho_rrc *rrc);

/* Publishes the run's scores as metrics. */
void ho_prediction_finish(struct ho_ran *ran);
