/* How far a network's output is from its targets. */
#pragma once

/* Returns the mean loss of a row, and gives its gradient. All three arrays are rows x width. */
typedef double ho_loss(const float *out, const float *targets, int rows, int width,
                       float *gradient);

/* Summed over a row. An output whose target is NaN does not count. */
ho_loss ho_squared_error;

/* Of the softmax of a row, in nats. The targets are the classes' probabilities, times the
 * row's weight. */
ho_loss ho_cross_entropy;

/* Returns the logarithm of the sum of the scores' exponentials. */
float ho_softmax(const float *scores, int count, float *probabilities);
