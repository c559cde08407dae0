/* An indicator is an SQL expression that has a value for each run. It can name the columns of
 * `summary`, `runs` and `tr36839` (as tr36839.NAME), `hindsight_share`, any metric, any
 * overridden parameter, and a figure of one flow (as flowN.NAME). */
#pragma once

#include "traces/store/reading.h"

struct ho_indicator {
    const char *name, *expression;
};

/* From "EXPRESSION" or "EXPRESSION AS NAME". */
struct ho_indicator ho_indicator_parse(struct ho_scope *scope, const char *text);

/* A query with the columns `run` and `value`. It refuses an expression that SQLite does. */
const char *ho_indicator_sql(const struct ho_trace_reading *reading, const char *expression);

/* For one run at a time: a query that lasts as long as the scope, and its value for a run. */
sqlite3_stmt *ho_indicator_query(const struct ho_trace_reading *reading, const char *expression);
struct ho_value ho_indicator_value(const struct ho_trace_reading *reading, sqlite3_stmt *query,
                                   int64_t run);
