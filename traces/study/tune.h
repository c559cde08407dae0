/* Tuning: what may vary, how a run is scored, and the search. */
#pragma once

#include "core/numeric/optimiser.h"
#include "core/numeric/statistics.h"
#include "traces/query/indicator.h"
#include "traces/study/study.h"

enum { HO_FIRST_FRESH_SEED = 1 };

/* The tuning seeds are far from 1, 2, 3, so that a later sweep's are fresh too. */
enum { HO_USUAL_TRIALS = 30, HO_FIRST_TUNING_SEED = 1000001 };
#define HO_USUAL_TUNING \
    .seeds = 5, .first_seed = HO_FIRST_TUNING_SEED, .fresh_seeds = 20, .search_seed = 1

/* An axis with more than one value. A range's axis holds its two ends. */
struct ho_tuned_parameter {
    int axis;
    bool listed; /* then its dimension counts the axis's values */
    struct ho_dimension dimension;
};

struct ho_goal {
    struct ho_indicator is;
    int sign;               /* 1 if less is better, and -1 if more is */
    const char *constraint; /* as the user wrote it, if it is one */
    double bound;
    bool strict;
    sqlite3_stmt *query;
};

/* A setting on some seeds. */
struct ho_tried {
    struct ho_variant variant;
    double *values; /* for each indicator, on each seed; NaN if the run failed or gave NULL */
    int seeds;
    bool on_front;
};

struct ho_tuning {
    struct ho_study study;
    HO_LIST(struct ho_tuned_parameter) parameters;
    int seeds, first_seed; /* of each trial */
    int fresh_seeds, search_seed;
    int most_trials; /* 0 for the usual number */
    bool grid;       /* in place of Bayesian optimisation */

    /* The objective, the constraints, and then any others of the Pareto front. */
    HO_LIST(struct ho_goal) indicators;
    int constraints;
    int front[2]; /* its indicators; equal if none is asked for */

    HO_LIST(struct ho_tried) trials;
    struct ho_tried *best;         /* NULL if none met the constraints */
    struct ho_tried winner, usual; /* that and the script's own setting, on fresh seeds if any */
};

/* tune_space.c */

/* NAME=LOW:HIGH, NAME=A,B,C or NAME=VALUE. */
void ho_tune_add_range(struct ho_tuning *tuning, const char *argument);

/* Fills the ranges' axes with as many values as keep the product within `budget`, and at least two.
 * Returns the product. */
double ho_tune_spread_grid(struct ho_tuning *tuning, int budget);

/* Checks the settings as ho_study_plan does, at the ends of the ranges and of long lists. */
void ho_tune_plan_corners(struct ho_tuning *tuning);

/* The setting at a point of the tuned parameters' dimensions, or without a point the script's own.
 */
struct ho_variant ho_tune_setting_at(struct ho_tuning *tuning, const struct ho_search_point *point);

/* tune_score.c */

struct ho_goal ho_constraint_parse(struct ho_scope *scope, const char *text);

/* Runs each trial on its seeds, from `first_seed`, and fills in its values. Only runs show which
 * metrics there are, so a wrong name is refused by the first call. */
void ho_trials_score(struct ho_tuning *tuning, struct ho_tried *trials, int count, int first_seed);

struct ho_interval ho_trial_interval(const struct ho_tried *trial, int indicator);

/* The mean, signed so that less is better; for a constraint, how far it is beyond its bound. NaN
 * unless every seed has a value, since those that have none are seldom a fair sample. */
double ho_trial_cost(const struct ho_tuning *tuning, const struct ho_tried *trial, int indicator);

bool ho_trial_meets(const struct ho_tuning *tuning, const struct ho_tried *trial, int constraint);

/* Whether it has an objective and meets every constraint. */
bool ho_trial_is_feasible(const struct ho_tuning *tuning, const struct ho_tried *trial);

/* tune_search.c */

/* Checks all that it can, opens the trace, runs the trials, and judges the best on fresh seeds. */
void ho_tune_search(struct ho_tuning *tuning, const char *trace);

/* Raises an error if no trial was feasible. */
void ho_tune_require_winner(struct ho_tuning *tuning);
