/* A table of values that is filled row by row, and prints just as a query does. */
#pragma once

#include "tools/cli/table.h"
#include "traces/store/reading.h"

struct sheet {
    struct ho_trace_reading reading; /* lends its scope and its connection */
    HO_LIST(const char *) names;
    HO_LIST(struct ho_value) cells;
    int rows; /* add 1 at the end of each */
};

/* The row's next cell. Only the first row's names count. NaN and NULL are blanks. */
void put_value(struct sheet *sheet, const char *name, struct ho_value value);
void put_number(struct sheet *sheet, const char *name, double number);
void put_text(struct sheet *sheet, const char *name, const char *text);

/* It must have a row. */
void print_sheet(const struct sheet *sheet, enum format format);
