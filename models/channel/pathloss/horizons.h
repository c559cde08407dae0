/* What stands between one antenna and each place around it: two edges at each node of a polar grid.
 * They hold for any frequency, and for a receiver at any height. */
#pragma once

#include "models/channel/path/path.h"
#include "models/channel/pathloss/bullington.h"

#include <stdint.h>

/* The upper halves of an edge's two floats, which keep them to 0.2%. */
typedef uint32_t ho_packed_edge;

struct ho_horizons {
    float x_m, y_m, z_m; /* the mast's */
    int rays, rings;
    float middle_m; /* the distance of the middle ring */
    ho_packed_edge (
        *nodes)[2]; /* ray by ray, clockwise from south, with the first again at the end */
};

/* Rings lie closest near the mast, and the last stands for all beyond. */
HO_INLINE float ho_ring_at(const struct ho_horizons *horizons, float ground_m)
{
    return ho_minf((float)horizons->rings * ground_m / (ground_m + horizons->middle_m),
                   (float)horizons->rings - 1.001F);
}

HO_INLINE float ho_ray_at(const struct ho_horizons *horizons, float bearing_deg)
{
    return ho_minf(ho_maxf(bearing_deg + 180, 0) * ((float)horizons->rays / 360),
                   (float)horizons->rays - 0.001F);
}

HO_INLINE struct ho_knife_edge ho_unpack_edge(ho_packed_edge packed)
{
    return (
        struct ho_knife_edge){ (union ho_float_bits){ .bits = (int)(packed & 0xFFFF0000) }.value,
                               (union ho_float_bits){ .bits = (int)(packed << 16) }.value };
}

/* Fills in the nodes, by tracing each ray over the scenario's buildings and terrain. */
void ho_horizons_trace(struct ho_horizons *horizons, const struct ho_sampling *sampling);
