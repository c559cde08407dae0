/* Arrays cut from one allocation, so that what is read together lies together. */
#pragma once

#include "core/base/vector.h"

/* Without memory it only adds up their sizes. */
struct ho_slab {
    char *memory;
    size_t used;
};

/* Room for `count` items, rounded up to whole blocks of lanes. */
static inline void *ho_carve(struct ho_slab *slab, int count, size_t size)
{
    void *part = slab->memory ? slab->memory + slab->used : NULL;

    slab->used += (count * size + sizeof(ho_lanes) - 1) / sizeof(ho_lanes) * sizeof(ho_lanes);
    return part;
}
