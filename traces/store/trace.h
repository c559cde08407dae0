/* A trace file: any number of runs in one SQLite database, complete in itself. */
#pragma once

#include "core/module/module.h"

#include <pthread.h>
#include <sqlite3.h>

enum { HO_TRACE_APPLICATION_ID = 0x486F5369, HO_TRACE_FORMAT = 2 };
#define HO_LEVELS "summary|events|full|slots"

struct ho_trace {
    sqlite3 *db;
    char *path;
    char *uri; /* by which it was opened */
    bool writable;
    bool outdated;        /* the file was of an older format when it was opened */
    bool folds;           /* a reader that found a log, and may be the last to close */
    pthread_mutex_t lock; /* held through each transaction, since runs may share a trace */
    struct ho_trace_table {
        const struct ho_topic *topic;
        sqlite3_stmt *insert_one, *insert_many;
    } * tables; /* of a writable trace; ends with a row that has no topic */
};

/* NULL, with `error` set, if the file is missing or is not a trace. It stays as it was at this
 * moment, whatever is written to the file. One of an older format is migrated in a temporary copy.
 */
struct ho_trace *ho_trace_read(const char *path, struct ho_error *error);

/* The same without the migration, for a reader that takes whatever tables there are. */
struct ho_trace *ho_trace_read_as_stored(const char *path, struct ho_error *error);

/* Makes the file, or opens it to add runs and migrates it. Any other file at that path is left
 * alone. */
struct ho_trace *ho_trace_write(const char *path, const struct ho_registry *registry,
                                struct ho_error *error);

/* An empty trace that has no file. */
struct ho_trace *ho_trace_in_memory(const struct ho_registry *registry, struct ho_error *error);

/* Ends the writing, as closing would. False if the file has no room for what is in its log. */
bool ho_trace_fold(struct ho_trace *trace);

void ho_trace_close(struct ho_trace *trace);

/* Runs SQL made by sqlite3_mprintf, whose %Q and %w keep text as text. False if it fails. */
bool ho_trace_exec(struct ho_trace *trace, const char *format, ...);

/* The first value that such a query gives: 0 if there is none, and -1 if it fails. */
int64_t ho_trace_integer(struct ho_trace *trace, const char *format, ...);

/* Sets `error` from SQLite's last one, rolls back, and returns false. */
bool ho_trace_fail(struct ho_trace *trace, struct ho_error *error);
bool ho_trace_refuse_damaged(const struct ho_trace *trace, struct ho_error *error);
