/* Diffraction by Bullington's method (ITU-R P.526, 4.5.1, and P.1812, 4.3.1): the edges that rise
 * highest, as seen from the two ends, make one knife edge. */
#pragma once

#include "core/base/vector.h"

/* A point of a path's profile. */
struct ho_profile_point {
    float distance_m, height_m; /* from the mast, and above its antenna */
};

/* An edge as a receiver at some place has it, whatever that receiver's height. */
struct ho_knife_edge {
    float grazing_m; /* the height, above the ground there, at which the direct ray touches it */
    float ratio;     /* of its distance from the mast to that from the receiver */
};

/* It is far below any ray. */
#define HO_NO_KNIFE_EDGE ((struct ho_knife_edge){ -1e5F, 1 })

/* `ground` is the receiver's. */
struct ho_knife_edge ho_knife_edge_of(struct ho_profile_point point,
                                      struct ho_profile_point ground);

/* The mast's horizon, and the edge that matters most to a receiver at that height. */
void ho_dominant_edges(const struct ho_profile_point *points, int count,
                       struct ho_profile_point ground, float height_m,
                       struct ho_knife_edge edges[2]);

/* The parameter v, for a receiver at that height; `scale` is 2 / (wavelength * distance). With a
 * line of sight it is that of the edge which comes nearest. */
HO_INLINE float ho_bullington_v(struct ho_knife_edge horizon, struct ho_knife_edge other,
                                float height_m, float scale)
{
    float a = horizon.grazing_m - height_m, b = other.grazing_m - height_m;
    float blocked = a * ho_maxf(a * horizon.ratio, b * other.ratio);
    float clear = ho_minf(a * a * horizon.ratio, b * b * other.ratio);

    return copysignf(sqrtf(scale * (a > 0 ? blocked : clear)), a);
}

/* J(v), which is 0 up to about -0.78. */
HO_INLINE float ho_knife_edge_db(float v)
{
    float x = ho_maxf(v, -1) - 0.1F;

    return ho_maxf(6.9F + 20 * ho_log10f(sqrtf(x * x + 1) + x), 0);
}

HO_INLINE float ho_bullington_db(float knife_edge_db, float distance_m)
{
    return knife_edge_db +
           (1 - ho_from_db(-4.3429448F / 6 * knife_edge_db)) * (10 + 2e-5F * distance_m);
}
