#include "models/input/filter.h"

struct ho_filter ho_filter(const struct ho_table *table, const void *object,
                           const struct ho_map *where)
{
    int *columns = ho_alloc(&table->sim->scope, (size_t)where->count * sizeof *columns);

    for (int i = 0; i < where->count; i++) {
        if (where->at[i].object)
            ho_refuse(table->sim, object, "write where = { HEADING = value or list of values }");
        columns[i] = ho_table_require(table, ho_table_heading(table->sim, where->at[i].key));
    }
    return (struct ho_filter){ table, where, columns };
}

/* The pairs of one column are next to each other. */
bool ho_filter_passes(const struct ho_filter *filter)
{
    for (int i = 0; i < filter->where->count;) {
        bool met = false;

        for (int column = filter->columns[i];
             i < filter->where->count && filter->columns[i] == column; i++)
            met = met || ho_table_equals(filter->table, column, filter->where->at[i].value);
        if (!met)
            return false;
    }
    return true;
}
