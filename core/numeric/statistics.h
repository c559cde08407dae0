/* The mean of independent values, such as an indicator over seeds, with its 95% confidence
 * interval by Student's t. */
#pragma once

/* The bounds are NaN below two values, and so is the mean of none. */
struct ho_interval {
    double mean, low, high;
    int count;
};

/* NaN values are left out. */
struct ho_interval ho_mean_interval(const double *values, int count);

/* The same for values that come one at a time. All zeros is an empty tally. */
struct ho_tally {
    double mean, squared_deviations;
    int count;
};

void ho_tally_add(struct ho_tally *tally, double value);
struct ho_interval ho_tally_interval(const struct ho_tally *tally);

/* From the mean to either bound. */
double ho_tally_half_width(const struct ho_tally *tally);
