#include "core/numeric/statistics.h"

#include <math.h>

#define CONFIDENCE 0.95

/* P(|T| < sqrt(degrees) tan(angle)), which is a finite series for whole degrees of freedom. */
static double central_probability(double angle, int degrees)
{
    double cosine = cos(angle), term = degrees % 2 ? cosine : 1, sum = 0;

    for (int power = degrees % 2; power < degrees - 1; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return degrees % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

static double critical_t(int degrees)
{
    double root = sqrt(degrees);
    double low = atan(1.9 / root), high = atan(13 / root); /* it falls from 12.7 to 1.96 */

    while (high - low > 1e-14 * low) {
        double middle = (low + high) / 2;

        *(central_probability(middle, degrees) < CONFIDENCE ? &low : &high) = middle;
    }
    return root * tan(low);
}

/* Welford's update, which loses no digits to a large mean. */
void ho_tally_add(struct ho_tally *tally, double value)
{
    if (isnan(value))
        return;

    double deviation = value - tally->mean;

    tally->mean += deviation / ++tally->count;
    tally->squared_deviations += deviation * (value - tally->mean);
}

double ho_tally_half_width(const struct ho_tally *tally)
{
    int degrees = tally->count - 1;

    if (degrees < 1)
        return NAN;
    return critical_t(degrees) * sqrt(tally->squared_deviations / degrees / tally->count);
}

struct ho_interval ho_tally_interval(const struct ho_tally *tally)
{
    double mean = tally->count ? tally->mean : NAN, half_width = ho_tally_half_width(tally);

    return (struct ho_interval){ mean, mean - half_width, mean + half_width, tally->count };
}

struct ho_interval ho_mean_interval(const double *values, int count)
{
    struct ho_tally tally = { 0 };

    for (int i = 0; i < count; i++)
        ho_tally_add(&tally, values[i]);
    return ho_tally_interval(&tally);
}
