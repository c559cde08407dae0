/* A reader's `where`: a row passes if each column named holds one of the values given for it. */
#pragma once

#include "models/input/table.h"

struct ho_filter {
    const struct ho_table *table;
    const struct ho_map *where;
    int *columns; /* for each of its pairs */
};

/* `object` is the reader. */
struct ho_filter ho_filter(const struct ho_table *table, const void *object,
                           const struct ho_map *where);
bool ho_filter_passes(const struct ho_filter *filter);
