/* Named queries: the files of traces/query/queries, whose first line says what they give. */
#pragma once

#include "core/base/asset.h"
#include "traces/store/trace.h"

/* The name of the query that an asset holds; empty if it holds none. */
struct ho_phrase ho_query_name(const struct ho_asset *asset);

/* The run that was asked for, or with 0 the latest. 0, with `error` set, if there is none. */
int64_t ho_trace_choose_run(struct ho_trace *trace, int64_t run, struct ho_error *error);

/* Prepares a named query, all of a table's or view's rows for :run, or else one statement of SQL.
 * NULL, with `error` set, if that fails. */
sqlite3_stmt *ho_query_prepare(struct ho_trace *trace, const char *query, struct ho_error *error);

/* False, with `error` set, if a run of that level lacks the rows that the query needs. */
bool ho_query_suits(sqlite3_stmt *statement, enum ho_level level, struct ho_error *error);

/* Binds :run to *run, which it first settles by ho_trace_choose_run. For a query without :run, *run
 * must be 0. */
bool ho_query_bind(struct ho_trace *trace, sqlite3_stmt *statement, int64_t *run,
                   struct ho_error *error);
