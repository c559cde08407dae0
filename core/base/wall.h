/* Real time, for time-outs and progress. No result may depend on it. */
#pragma once

#include <time.h>

static inline double ho_wall_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
