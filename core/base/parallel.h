/* A loop over independent items, on threads when that is worth it. */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

struct ho_threads {
    struct ho_scope *scope;
    int count;
    double credit_s, rest_until_s; /* by the wall clock; no result depends on them */
    bool running;
    struct ho_error error; /* of the loop that is running */
    int error_rank;
};

/* More items than this outgrow the caches. */
enum { HO_ITEMS_BEYOND_CACHE = 5000 };

/* Calls `work` for each index below `count`. It may change only its own item and the thread's
 * scratch space, and must not allocate, publish or schedule. */
void ho_in_parallel(struct ho_threads *threads, int count, int64_t ns_each,
                    void (*work)(void *context, int index, int thread), void *context);

/* Raises the error. A thread cannot, so there this returns, and the end of the loop raises the
 * error of the lowest rank. */
void ho_raise_from_loop(struct ho_threads *threads, int rank, const struct ho_error *error);
