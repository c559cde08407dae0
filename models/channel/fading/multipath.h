/* Multipath fading with Jakes's Doppler spectrum, which Rayleigh and Rician fading share. */
#pragma once

#include "models/channel/fading/fading.h"

/* clang-format off */
#define HO_MULTIPATH_PARAMS(X) \
    X(INTEGER, diversity, 1, 1, 64, "Independent fades whose powers are averaged, as over a wide band's taps and the UE's antennas") \
    X(NUMBER, min_doppler_hz, 0, 0, 1e4, "Doppler frequency at rest, from things that move nearby; the UE's own adds to it")
/* clang-format on */

/* The start of both modules' instances. */
struct ho_multipath {
    HO_MEMBERS(HO_MULTIPATH_PARAMS)
};

/* `direct_share` is the part of the mean power that comes in one steady ray. */
void ho_multipath_fade(const struct ho_multipath *multipath, float direct_share,
                       struct ho_path *path);
