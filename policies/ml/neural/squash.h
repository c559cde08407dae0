/* Activations for vector loops. Both are good to 3 x 10^-7, and never subnormal. */
#pragma once

#include "core/base/vector.h"

HO_INLINE float ho_sigmoidf(float x)
{
    const float db_per_neper = 4.3429448F;

    return 1 / (1 + ho_from_db(ho_minf(-db_per_neper * x, 100)));
}

HO_INLINE float ho_tanhf(float x)
{
    return 2 * ho_sigmoidf(2 * x) - 1;
}
