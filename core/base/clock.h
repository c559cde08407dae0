/* Simulated time: whole nanoseconds from the start of the run. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef int64_t ho_time;

/* Later than any run (18 years), yet small enough to add to. Also "did not happen". */
#define HO_NEVER ((ho_time)1 << 59)

/* From a duration that is not negative. Unset (NaN) and huge ones give HO_NEVER. */
static inline ho_time ho_ms(double ms)
{
    return ms < (double)HO_NEVER / 1e6 ? (ho_time)(ms * 1e6 + 0.5) : HO_NEVER;
}

static inline ho_time ho_seconds(double s)
{
    return ho_ms(s * 1e3);
}

/* HO_NEVER gives NaN, which a trace stores as NULL. */
static inline double ho_to_ms(ho_time t)
{
    return t < HO_NEVER ? (double)t / 1e6 : NAN;
}

static inline double ho_to_seconds(ho_time t)
{
    return (double)t / 1e9;
}

static inline ho_time ho_earlier(ho_time a, ho_time b)
{
    return a < b ? a : b;
}

static inline ho_time ho_later(ho_time a, ho_time b)
{
    return a > b ? a : b;
}

/* The first multiple of `period` from `t` on, which is not negative. */
static inline ho_time ho_round_up(ho_time t, ho_time period)
{
    return (t + period - 1) / period * period;
}
