/* A set of bytes, as ranges that are in order and do not touch. All zeros is the empty set. */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

struct ho_byte_range {
    int64_t from, to;
};

struct ho_ranges {
    struct ho_byte_range *at;
    int count, room;
};

void ho_ranges_add(struct ho_scope *scope, struct ho_ranges *set, int64_t from, int64_t to);
void ho_ranges_remove(struct ho_scope *scope, struct ho_ranges *set, int64_t from, int64_t to);

/* The index of the first range that ends after that byte, or the count. */
int ho_ranges_find(const struct ho_ranges *set, int64_t byte);

static inline bool ho_ranges_overlap(const struct ho_ranges *set, int64_t from, int64_t to)
{
    int index = set->count ? ho_ranges_find(set, from) : 0;

    return index < set->count && set->at[index].from < to;
}
