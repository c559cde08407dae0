/* The statistics of a fit: least squares, errors on held-out places, and spatial correlation. */
#pragma once

#include "traces/study/fit/places.h"

struct ho_regression {
    struct ho_scope *scope;
    struct ho_places places;
    int cells; /* in the scenario */
    bool has_intercept, has_offsets;
    double min[HO_FIT_TERMS], max[HO_FIT_TERMS];
};

struct ho_solution {
    double factor[HO_FIT_TERMS];
    double spread_db[HO_FIT_TERMS]; /* each term's deviation, beyond what the constants explain */
    double intercept_db;
    double *offset_db; /* by cell id; 0 for a cell without places */
};

enum { HO_NO_FOLD = -1 };

/* Least squares within the bounds, on all the places but those of one fold. */
struct ho_solution ho_regress(const struct ho_regression *regression, int without_fold);

double ho_residual_db(const struct ho_solution *solution, const struct ho_place *place);

/* Predicts each of the places' folds from the others, and pools the errors. */
struct ho_held_out ho_hold_out(const struct ho_regression *regression, int folds);

/* Where the correlation of a cell's residuals falls to 1/e, or NaN if it never does. `closest_m` is
 * the least distance at which there are enough pairs to measure it. */
double ho_decorrelation_m(struct ho_places places, double *closest_m);
