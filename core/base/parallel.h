/* A loop over independent items, on threads when that is worth it. */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

struct ho_threads {
    struct ho_scope *scope;
    int count;
    double credit_s, rest_until_s; /* by the wall clock; no result depends on them */
    struct ho_scope *scopes;       /* by thread */
};

/* More items than this outgrow the caches. */
enum { HO_ITEMS_BEYOND_CACHE = 5000 };

/* Calls `work` for each index below `count`. It may change only its own item and the thread's
 * scratch space, and must not publish or schedule. Of several errors, the first item's is raised.
 */
void ho_in_parallel(struct ho_threads *threads, int count, int64_t ns_each,
                    void (*work)(void *context, int index, int thread), void *context);
