/* Prints a query's rows. */
#pragma once

#include "traces/store/trace.h"

#include <jansson.h>
#include <sqlite3.h>

enum format { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN };

/* Steps the statement to its end. Returns false if SQLite fails on the way. */
bool print_table(sqlite3_stmt *statement, enum format format);

/* The same for a user's query of a trace. Returns false with `error` set. */
bool print_query(struct ho_trace *trace, sqlite3_stmt *statement, enum format format,
                 struct ho_error *error);

/* The row that the statement is at, as a new object. */
json_t *row_as_json(sqlite3_stmt *statement);

/* A line of prose beside a table in text or Markdown. Whatever it holds stays text. */
void print_text_line(const char *text, enum format format);

/* For the eye: thousandths, or four figures of a small number, without trailing zeros. */
struct ho_phrase format_number(double number);
