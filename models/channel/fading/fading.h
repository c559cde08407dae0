/* Fading: loss that varies with time. A mast's cells fade together. */
#pragma once

#include "models/channel/path/path.h"

struct ho_fading_model {
    struct ho_module module;

    /* Adds to path->loss_db: a pure function of the seed, the UE, the mast and the time. */
    void (*fade)(const void *self, struct ho_path *path);
};

/* Turns neighbouring numbers into unrelated ones, so that one draw can serve all lanes. */
HO_INLINE uint32_t ho_scramble(uint32_t x)
{
    x = (x ^ x >> 16) * 0x85ebca6bU;
    x = (x ^ x >> 13) * 0xc2b2ae35U;
    return x ^ x >> 16;
}
