/* Bayesian optimisation: the minimum of a costly, noisy function under constraints, in few trials.
 * The caller asks for points, and tells what it found at each:
 *
 *     while (optimiser.trials.count < budget && ho_optimiser_ask(&optimiser, &point))
 *         ho_optimiser_tell(&optimiser, (double[]){ cost(&point), excess(&point) });
 *
 * The points follow from the seed and from what was told, whatever the budget. */
#pragma once

#include "core/numeric/gaussian_process.h"

enum { HO_MOST_CONSTRAINTS = 8, HO_MOST_TRIALS = 500 };

struct ho_dimension {
    double low, high;
    bool logarithmic; /* needs low > 0 */
    bool whole;
    bool unordered; /* whole numbers that only name things */
};

struct ho_optimiser {
    struct ho_scope *scope;
    struct ho_dimension dimensions[HO_MOST_DIMENSIONS];
    int dimension_count, constraint_count, seed;

    HO_LIST(struct ho_trial {
        struct ho_search_point place; /* in the unit cube */
        double outcomes[1 + HO_MOST_CONSTRAINTS];
    })
    trials;
    int told;
};

/* The value a share of the way along, rounded to what the dimension resolves: a whole number, or
 * else a thousandth of its range or better, in few digits. */
double ho_dimension_value(const struct ho_dimension *dimension, double share);

/* So many points only fill the space. They may all be asked for before any is told. */
int ho_optimiser_opening(const struct ho_optimiser *optimiser);

/* Gives a point that it has not given before. False if it finds none. */
bool ho_optimiser_ask(struct ho_optimiser *optimiser, struct ho_search_point *point);

/* For the earliest point not yet told: the cost, then each constraint's excess, which must not be
 * above 0. NaN stands for a failure. */
void ho_optimiser_tell(struct ho_optimiser *optimiser, const double *outcomes);
