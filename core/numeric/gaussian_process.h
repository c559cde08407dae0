/* Regression by a Gaussian process with a Matérn 5/2 kernel, over points of the unit cube. */
#pragma once

#include "core/base/scope.h"

enum { HO_MOST_DIMENSIONS = 12 };

struct ho_search_point {
    double at[HO_MOST_DIMENSIONS];
};

struct ho_gp {
    int dimensions, count;
    bool unordered[HO_MOST_DIMENSIONS]; /* along these, points that differ are 1 apart */
    const struct ho_search_point *points;
    const double *values;

    double length[HO_MOST_DIMENSIONS];
    double noise; /* its variance, over the process's */

    double mean, variance;    /* of the process: the likeliest, given the above */
    double *factor, *weights; /* Cholesky's factor of the correlations, and their solution */
    const struct ho_blas *blas;
};

struct ho_belief {
    double mean, sigma;
};

/* Conditions on the values, at least one, with the given lengths and a noise above 0. Returns
 * their log likelihood. */
double ho_gp_condition(struct ho_scope *scope, struct ho_gp *gp);

/* The same, with the most probable lengths and noise. */
void ho_gp_fit(struct ho_scope *scope, struct ho_gp *gp);

/* What the function is at a point, without the noise. */
struct ho_belief ho_gp_predict(const struct ho_gp *gp, const struct ho_search_point *point);

double ho_chance_below(struct ho_belief belief, double bound);

/* The mean of max(0, best - value). */
double ho_expected_improvement(struct ho_belief belief, double best);
