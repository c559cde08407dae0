/* Which column of a table holds what: by the script's `columns` map, or else by a usual heading. */
#pragma once

#include "models/input/table.h"

/* What a reader can take from a table. Its list ends with one that has no name. */
struct ho_column_rule {
    const char *name;
    const char *usual; /* further headings, best first: "a|b" */
    int group;         /* if not 0, those that share it are ways to give one thing */
    double min, max;
};

struct ho_columns {
    const struct ho_column_rule *quantities;
    const struct ho_map *map; /* a quantity's name to a heading, a column number, or "" for none */
};

/* Refuses a map with other names or values. `object` is the reader. */
void ho_columns_check(struct ho_sim *sim, const void *object, const struct ho_columns *columns);

/* Whether the map names that quantity, or another of its group. */
bool ho_columns_speak_of(const struct ho_columns *columns, int quantity);

/* Whether the table has a column for it, and which (or HO_NO_COLUMN). Only the second refuses a
 * heading that is mapped but missing. */
bool ho_columns_have(const struct ho_columns *columns, const struct ho_table *table, int quantity);
int ho_columns_find(const struct ho_columns *columns, const struct ho_table *table, int quantity);
