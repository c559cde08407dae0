/* What the files behind table.h share: table_text.c splits the text into rows, table_header.c finds
 * the header and the columns, and table.c gives the rows under it. */
#pragma once

#include "models/input/table.h"

#include <csv.h>

enum { HO_MAX_COLUMNS = 16384 };

struct ho_csv {
    struct ho_table table;
    struct csv_parser parser;
    char *file;
    const char *next;
    int lines_read;
    const char *first_row;
    int lines_above;     /* that row */
    const char *trailer; /* the first of the remarks that were cut off its end */

    /* The row's cells are written over one another in `text`, each with a NUL. */
    char *text, *text_end;
    HO_LIST(const char *) cells;
    bool row_ended;
    int header_width, first_width; /* of the header and the first row, empty cells included */
    bool has_short_rows;

    char decimal_mark; /* once a number has shown it */
    const char *doubt; /* the complaint about a number like 1,234, until then */
};

/* Takes over the text. */
struct ho_csv *ho_csv_open(struct ho_sim *sim, const char *path, char *text);

/* Goes back to the first line. */
void ho_csv_rewind(struct ho_csv *r, char separator);

/* libcsv gets a line at a time, so that rows know their lines. False for a quote left open. */
bool ho_csv_parse_row(struct ho_csv *r);

/* Without the empty cells at its end. */
int ho_csv_filled_width(const struct ho_csv *r);

/* Numbers, dates and times, as against words. */
bool ho_csv_is_figure(const char *text);

/* The row's cells, or else their numbers, become the table's headings. */
void ho_csv_take_headings(struct ho_csv *r, bool numbered);

/* The separator is the one that splits the header most. The comma is tried last, since in a file
 * of one column it is a decimal mark. */
void ho_csv_find_header(struct ho_csv *r, bool (*is_header)(const struct ho_table *, const void *),
                        const void *context);
