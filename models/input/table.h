/* A CSV file as people save it, read a row at a time. Headings are compared by their letters and
 * digits alone, in any case, so "Power (dBm)" is power_dbm. */
#pragma once

#include "core/module/sim.h"

enum { HO_NO_COLUMN = -1 };

struct ho_heading {
    const char *text, *key;
};

struct ho_table {
    struct ho_sim *sim;
    const char *path;
    int line; /* on which the current row starts */
    HO_LIST(struct ho_heading) headings;
    bool keeps_text;            /* after its last row, for ho_table_rewind */
    bool of_features, of_lines; /* see feature_table.h; `line` is then a feature's number */
};

/* The header is the first row that satisfies `is_header`. If none does it is the widest, for the
 * caller to say what it lacks. Any column also answers to its number from 1, as "column 3"; if that
 * satisfies `is_header` and the row holds numbers, the file has no header and those are its
 * headings. With no `is_header`, it is the last row above the first that holds numbers. */
struct ho_table *ho_table_open(struct ho_sim *sim, const char *path,
                               bool (*is_header)(const struct ho_table *, const void *context),
                               const void *context);

/* A table of features, from CSV text whose first column numbers them. It takes over the text. */
struct ho_table *ho_table_of_features(struct ho_sim *sim, const char *path, char *text);

/* Moves to the next row that is not empty. The cells that a short row lacks are missing values, and
 * remarks below the last row are passed over with a note. After it the file's text is freed. */
bool ho_table_next(struct ho_table *table);

/* Goes back to before the first row of a table that keeps its text. */
void ho_table_rewind(struct ho_table *table);

/* The column with that heading, or HO_NO_COLUMN. */
int ho_table_find(const struct ho_table *table, const char *heading);

/* The same as ho_table_find, but refuses a heading that is missing or there twice. */
int ho_table_require(const struct ho_table *table, const char *heading);

/* The heading that a script's text or column number stands for. */
const char *ho_table_heading(struct ho_sim *sim, struct ho_value value);

/* "a, b, c", for messages. */
const char *ho_table_headings(const struct ho_table *table);

/* Cells of the current row. A missing value, or HO_NO_COLUMN, gives NULL or NaN. */
const char *ho_table_text(const struct ho_table *table, int column);
double ho_table_number(struct ho_table *table, int column, double min, double max);

/* Compares numbers as numbers, and text in any letter case. */
bool ho_table_equals(const struct ho_table *table, int column, struct ho_value value);

/* Stops the run with "path:line: message". */
_Noreturn void ho_table_refuse(const struct ho_table *table, const char *format, ...) HO_PRINTF(2);
