/* A user's query of a trace: SQL, the name of a table or view, or the name of a file in
 * traces/query/queries, whose first line says what it gives. Errors are raised in the scope. */
#pragma once

#include "core/base/asset.h"
#include "traces/store/reading.h"

/* The name of the query that an asset holds; empty if it holds none. */
struct ho_phrase ho_query_name(const struct ho_asset *asset);

/* The run that was asked for, or with 0 the latest. */
int64_t ho_choose_run(const struct ho_trace_reading *reading, int64_t run);

/* Prepares a query that only reads. The name of a table or view stands for its rows of :run. */
sqlite3_stmt *ho_query_prepare(const struct ho_trace_reading *reading, const char *query);

/* Refuses a query that says "-- Needs --trace LEVEL" if that is above this level. */
void ho_query_check_level(struct ho_scope *scope, sqlite3_stmt *query, enum ho_level level);

/* Binds :run as ho_choose_run chooses, and returns that. A query without :run takes only 0. */
int64_t ho_query_bind(const struct ho_trace_reading *reading, sqlite3_stmt *query, int64_t run);
