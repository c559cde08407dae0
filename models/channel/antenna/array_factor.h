/* A row of equally spaced elements, with a row of beams (TR 38.901, 7.3). A direction is given by
 * its sine from broadside, in which all beams have the same shape. */
#pragma once

#include "core/base/vector.h"

struct ho_element_row {
    float elements, spacing;           /* the latter in wavelengths */
    float first_sine, step, last_beam; /* of the beams' axes, which count from 0 */
};

/* sin(pi x), for x within a half of 0, to a part in ten million. */
HO_INLINE float ho_sin_pi(float x)
{
    float y = x * x;

    return x *
           (3.1415926F + y * (-5.1677101F + y * (2.5500774F + y * (-0.5982904F + y * 0.0776559F))));
}

/* For an angle within half a turn of 0. */
HO_INLINE float ho_sin_deg(float angle_deg)
{
    float x = fabsf(angle_deg) * (1.0F / 180);

    return copysignf(ho_sin_pi(ho_minf(x, 1 - x)), angle_deg);
}

/* Its beams share the sines within `reach` of `centre` evenly. */
HO_INLINE struct ho_element_row ho_element_row(int elements, double spacing, int beams,
                                               float centre, float reach)
{
    float step = 2 * reach / (float)beams;

    return (struct ho_element_row){ (float)elements, (float)spacing, centre - reach + step / 2,
                                    step, (float)beams - 1 };
}

HO_INLINE float ho_nearest_beam(const struct ho_element_row *row, float sine)
{
    return ho_minf(ho_maxf(rintf((sine - row->first_sine) / row->step), 0), row->last_beam);
}

/* That beam's gain over one element's, as a ratio. A null is 50 dB deep. */
HO_INLINE float ho_array_factor(const struct ho_element_row *row, float beam, float sine)
{
    float turns = row->spacing * (sine - row->first_sine - beam * row->step);
    float one = ho_maxf(fabsf(turns - rintf(turns)), 1e-6F), all = row->elements * one;
    float ratio = ho_sin_pi(all - rintf(all)) / ho_sin_pi(one);

    return ho_maxf(ratio * ratio / row->elements, 1e-5F * row->elements);
}
