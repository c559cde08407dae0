/* Finds a column that tells movers apart, in a table that is being read as one mover. */
#pragma once

#include "models/input/name_table.h"
#include "models/input/sheet.h"

/* All zeros before the first row. */
struct ho_mixture {
    struct ho_name_table values; /* tagged by column */
    HO_LIST(struct ho_sighting {
        int row;
        double t_s;
        struct ho_vector at;
    })
    last_seen; /* for each value */
    struct ho_parting *columns;
    struct ho_sighting previous;
    double way;
    int shared_times;
};

void ho_mixture_add(struct ho_mixture *mixture, const struct ho_sheet *sheet, double t_s,
                    struct ho_vector at);

/* The column, or HO_NO_COLUMN. */
int ho_mixture_column(const struct ho_mixture *mixture, const struct ho_table *table);
