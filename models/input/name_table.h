/* The distinct names in a file, numbered from 0 in order of appearance. */
#pragma once

#include "core/base/scope.h"

struct ho_tagged_name {
    const char *name;
    double tag; /* tells apart things of one name; not negative */
};

/* All zeros is an empty one. */
struct ho_name_table {
    HO_LIST(struct ho_tagged_name) labels;
    int *slots; /* a hash table of their numbers, from 1 */
    size_t slot_count;
};

/* The label's number. A new one is added, with a copy of its name. */
int ho_name_table_enrol(struct ho_scope *scope, struct ho_name_table *name_table,
                        struct ho_tagged_name label);
