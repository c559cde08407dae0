/* Prints a query's rows. */
#pragma once

#include "traces/store/reading.h"

#include <jansson.h>

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

/* Steps the statement to its end. */
void print_table(const struct ho_trace_reading *reading, sqlite3_stmt *statement,
                 enum format format);

/* Runs a script whose rows are lines of text. It may use these as :run, :ue and :t. */
struct moment {
    int64_t run, ue;
    double t_ms;
};
void print_lines(const struct ho_trace_reading *reading, const char *asset, struct moment moment);

/* A run's main indicators in a few lines. */
void print_summary(const struct ho_trace_reading *reading, int64_t run);

/* The row that the statement is at, as a new object. */
json_t *row_as_json(sqlite3_stmt *statement);

/* A line of prose beside a table in text or Markdown. Whatever it holds stays text. */
void print_text_line(const char *text, enum format format);

/* Rounded to thousandths, or to four figures of a small number, without trailing zeros. */
struct ho_phrase format_number(double number);
