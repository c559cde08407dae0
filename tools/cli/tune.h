/* The parts of `hosim tune`: what may vary, how a run is scored, the search, and the report. */
#pragma once

#include "core/numeric/optimiser.h"
#include "core/numeric/statistics.h"
#include "tools/cli/study.h"
#include "tools/cli/table.h"
#include "traces/query/indicator.h"

enum { FIRST_FRESH_SEED = 1 };

/* An axis with more than one value. A range's axis holds its two ends. */
struct knob {
    int axis;
    bool listed; /* then its dimension counts the axis's values */
    struct ho_dimension dimension;
};

struct indicator {
    struct ho_indicator is;
    int sign;               /* 1 if less is better, and -1 if more is */
    const char *constraint; /* as the user wrote it, if it is one */
    double bound;
    bool strict;
    sqlite3_stmt *query;
};

/* A setting on some seeds. */
struct trial {
    struct ho_variant variant;
    double *values; /* for each indicator, on each seed; NaN if the run failed or gave NULL */
    int seeds;
    bool on_front;
};

struct tuning {
    struct study study;
    HO_LIST(struct knob) knobs;
    int seeds, first_seed; /* of each trial */
    int fresh_seeds, search_seed;

    /* The objective, the constraints, and then any others of the Pareto front. */
    HO_LIST(struct indicator) indicators;
    int constraints;
    int front[2]; /* its indicators; equal if none is asked for */

    HO_LIST(struct trial) trials;
    struct trial *best;         /* NULL if none met the constraints */
    struct trial winner, usual; /* that and the script's own setting, on fresh seeds if any */
};

/* tune_space.c */

/* NAME=LOW:HIGH, NAME=A,B,C or NAME=VALUE. */
void add_knob(struct tuning *tuning, const char *argument);

/* Fills the ranges' axes with as many values as keep the product within `budget`, and at least two.
 * Returns the product. */
double spread_grid(struct tuning *tuning, int budget);

/* Checks the settings as study_plan does, at the ends of the ranges and of long lists. */
void plan_corners(struct tuning *tuning);

/* The setting at a point of the knobs' dimensions, or without a point the script's own. */
struct ho_variant setting_at(struct tuning *tuning, const struct ho_point *point);

/* tune_score.c */

struct indicator parse_constraint(struct ho_scope *scope, const char *text);

/* Runs each trial on its seeds, from `first_seed`, and fills in its values. Only runs show which
 * metrics there are, so a wrong name is refused by the first call. */
void score_trials(struct tuning *tuning, struct trial *trials, int count, int first_seed);

struct ho_interval interval_of(const struct trial *trial, int indicator);

/* The mean, signed so that less is better; for a constraint, how far it is beyond its bound. NaN
 * unless every seed has a value, since those that have none are seldom a fair sample. */
double cost_of(const struct tuning *tuning, const struct trial *trial, int indicator);

bool meets(const struct tuning *tuning, const struct trial *trial, int constraint);

/* Whether it has an objective and meets every constraint. */
bool is_feasible(const struct tuning *tuning, const struct trial *trial);

/* tune_search.c */

/* These fill `trials`: with the study's variants, or with at most `budget` of the optimiser's. */
void search_grid(struct tuning *tuning);
void search_by_models(struct tuning *tuning, int budget);

/* Fills `winner` and `usual`. The best of many trials flatters itself on the seeds that chose it.
 */
void judge_winner(struct tuning *tuning);

/* tune_report.c */

/* Whether every fresh seed gave the winner its tuning values, and the default one value too. */
bool seeds_change_nothing(const struct tuning *tuning);

/* The NAME=VALUE of each knob that the setting reads. */
const char *arguments_of(struct tuning *tuning, const struct trial *trial, const char *separator);

void print_tuning(struct tuning *tuning, enum format format);
