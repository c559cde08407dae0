/* A queue whose items keep their numbers: it holds those from `first` until `end`. All zeros is an
 * empty one. Adding an item may move the others. */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

#define HO_RING(...)        \
    struct {                \
        __VA_ARGS__ *at;    \
        int64_t first, end; \
        int64_t room;       \
    }
#define HO_RING_AT(ring, number) (&(ring).at[(number) & ((ring).room - 1)])
#define HO_RING_ADD(scope, ring)                                                                \
    ((ring).end - (ring).first < (ring).room                                                    \
         ? 0                                                                                    \
         : ((ring).at =                                                                         \
                ho_ring_grow(scope, (ring).at, (ring).first, &(ring).room, sizeof *(ring).at)), \
     HO_RING_AT(ring, (ring).end++))

/* Gives an empty ring an array of 2, 4 or 8 items, which it uses until it grows. */
#define HO_RING_START(ring, array) ((ring).at = (array), (ring).room = HO_COUNT(array))

void *ho_ring_grow(struct ho_scope *scope, void *items, int64_t first, int64_t *room, size_t size);
