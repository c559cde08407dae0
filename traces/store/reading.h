/* Queries for code that works in a scope: these raise their errors in it. */
#pragma once

#include "core/event/bus.h"
#include "traces/store/trace.h"

struct ho_trace_reading {
    struct ho_trace *trace;
    struct ho_scope *scope;
};

/* Gives the scope a trace that has just been opened, or raises the error that left it NULL. */
struct ho_trace_reading ho_reading_of(struct ho_scope *scope, struct ho_trace *trace,
                                      const struct ho_error *error);

/* Prepares one statement, which lasts until the scope closes: close that before the trace.
 * A mistake in the SQL is bad input, and is blamed on the user's text `source`. */
sqlite3_stmt *ho_read(const struct ho_trace_reading *reading, const char *source, const char *sql);

/* The same with one parameter, for a run. */
sqlite3_stmt *ho_read_for_run(const struct ho_trace_reading *reading, const char *source,
                              const char *sql);

/* The same for the next statement of a script, which *sql then moves past. NULL at the end. */
sqlite3_stmt *ho_read_next(const struct ho_trace_reading *reading, const char *source,
                           const char **sql);

/* Raises SQLite's last error. */
_Noreturn void ho_read_fail(const struct ho_trace_reading *reading, const char *source);

/* Steps to the next row. False at the end. */
bool ho_read_row(const struct ho_trace_reading *reading, sqlite3_stmt *statement);

/* A column of that row: NULL has no text and is NaN. */
struct ho_value ho_read_value(const struct ho_trace_reading *reading, sqlite3_stmt *statement,
                              int column);

/* Runs statements that give no rows. */
void ho_read_script(const struct ho_trace_reading *reading, const char *sql);

/* sqlite3_mprintf into the scope. */
const char *ho_sql(struct ho_scope *scope, const char *format, ...);
