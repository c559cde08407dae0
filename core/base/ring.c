#include "core/base/ring.h"

#include <string.h>

/* Most rings never outgrow this, and lie among their owners. */
enum { SMALL = 8 };

void *ho_ring_grow(struct ho_scope *scope, void *items, int64_t first, int64_t *room, size_t size)
{
    int64_t larger = *room ? 2 * *room : 4;
    char *moved = (larger <= SMALL ? ho_alloc_aligned : ho_alloc)(scope, (size_t)larger * size);

    for (int64_t n = first; n < first + *room; n++)
        memcpy(moved + (n & (larger - 1)) * size, (char *)items + (n & (*room - 1)) * size, size);
    if (*room > SMALL)
        ho_free(scope, items);
    *room = larger;
    return moved;
}
