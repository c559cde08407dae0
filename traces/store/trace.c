/* Writers use a write-ahead log, which survives a kill or a power cut and lets others read.
 * The last to close, writer or reader, folds it back, so a trace at rest is one ordinary file. */
#include "traces/store/trace.h"

#include "models/run/run.h"
#include "traces/store/functions.h"
#include "traces/store/schema.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A run that has begun has much to lose, and indexing or merging a huge trace takes long. */
enum { PATIENCE_MS = 60000, RUN_PATIENCE_MS = 3600000, RETRY_MS = 5 };

#define NO_ROOM "cannot write: the disk is full, or a quota or size limit is reached"
#define FOLD "PRAGMA journal_mode = DELETE"

HO_PRINTF(4)
static bool fail(const char *path, struct ho_error *error, enum ho_status status,
                 const char *format, ...)
{
    char why[sizeof error->message / 2];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    error->status = status;
    snprintf(error->message, sizeof error->message, "%s: %s", path, why);
    return false;
}

static bool refuse_stranger(const struct ho_trace *trace, struct ho_error *error)
{
    return fail(trace->path, error, HO_BAD_INPUT, "not a hosim trace%s",
                trace->writable ? ", so it is left as it is; choose another file with -o" : "");
}

bool ho_trace_refuse_damaged(const struct ho_trace *trace, struct ho_error *error)
{
    return fail(trace->path, error, HO_BAD_INPUT, "the trace is damaged or cut short");
}

static bool describe_failure(const struct ho_trace *trace, struct ho_error *error)
{
    const char *path = trace->path;
    int code = sqlite3_errcode(trace->db), detail = sqlite3_extended_errcode(trace->db);
    int system = sqlite3_system_errno(trace->db); /* stale, but for the two codes below */
    bool from_system = system && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);

    if (code == SQLITE_NOTADB)
        return refuse_stranger(trace, error);
    if (code == SQLITE_CORRUPT)
        return ho_trace_refuse_damaged(trace, error);
    if (code == SQLITE_BUSY)
        return fail(path, error, HO_FAILED, "another program keeps it locked");
    if (code == SQLITE_FULL || detail == SQLITE_IOERR_WRITE || detail == SQLITE_IOERR_SHMSIZE)
        return fail(path, error, HO_FAILED, NO_ROOM "%s",
                    trace->writable ? "; complete runs are safe while any -wal file stays with it"
                                    : " (for a temporary file, see TMPDIR)");
    return fail(path, error, code == SQLITE_CANTOPEN ? HO_BAD_INPUT : HO_FAILED, "%s%s%s",
                sqlite3_errmsg(trace->db), from_system ? ": " : "",
                from_system ? strerror(system) : "");
}

bool ho_trace_fail(struct ho_trace *trace, struct ho_error *error)
{
    describe_failure(trace, error);
    if (trace->db && !sqlite3_get_autocommit(trace->db))
        ho_trace_exec(trace, "ROLLBACK");
    return false;
}

bool ho_trace_exec(struct ho_trace *trace, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);

    bool done = sql && sqlite3_exec(trace->db, sql, NULL, NULL, NULL) == SQLITE_OK;

    sqlite3_free(sql);
    return done;
}

int64_t ho_trace_integer(struct ho_trace *trace, const char *format, ...)
{
    va_list arguments;
    sqlite3_stmt *query = NULL;

    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);

    bool ready = sql && sqlite3_prepare_v2(trace->db, sql, -1, &query, NULL) == SQLITE_OK;
    int step = ready ? sqlite3_step(query) : SQLITE_ERROR;
    int64_t value =
        step == SQLITE_ROW ? sqlite3_column_int64(query, 0) : (step == SQLITE_DONE ? 0 : -1);

    if (query)
        sqlite3_finalize(query);
    sqlite3_free(sql);
    return value;
}

/* -1 if there is no such file. */
static int64_t file_bytes(const char *path)
{
    struct stat status;

    return stat(path, &status) ? -1 : status.st_size;
}

static int64_t log_bytes(const struct ho_trace *trace)
{
    return file_bytes(sqlite3_filename_wal(sqlite3_db_filename(trace->db, "main")));
}

/* A path is only ever a file's name, even if it looks like ":memory:" or a URI. */
static char *uri_of(const char *path, const char *query)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);

    sqlite3_str_appendall(uri, *path == '/' ? "file://" : "file:./");
    for (; *path; path++)
        if (*path == '/')
            sqlite3_str_appendall(uri, "/");
        else
            sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*path);
    sqlite3_str_appendf(uri, "?%s", query);
    return sqlite3_str_finish(uri);
}

/* What a reader's own connection may not do. If it fails, all stays as it was. */
static void tend(const char *path, const char *sql)
{
    char *uri = uri_of(path, "mode=rw");
    sqlite3 *db = NULL;

    if (uri && !sqlite3_open_v2(uri, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI, NULL))
        sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_close(db);
    sqlite3_free(uri);
}

/* Connects, and begins to read. Returns the format: 0 if it is no trace, and -1 on failure. */
static int64_t look(struct ho_trace *trace, const char *query)
{
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;

    sqlite3_close(trace->db);
    sqlite3_free(trace->uri);
    trace->db = NULL;
    trace->uri = uri_of(trace->path, query);
    if (!trace->uri || sqlite3_open_v2(trace->uri, &trace->db, flags, NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(trace->db, PATIENCE_MS) != SQLITE_OK ||
        !ho_add_sql_functions(trace->db) || !ho_trace_exec(trace, "BEGIN"))
        return -1;
    return ho_trace_integer(
        trace,
        "SELECT CASE WHEN application_id = %d THEN max(user_version, 1)"
        "  WHEN application_id = 0 AND NOT EXISTS (SELECT * FROM sqlite_schema) THEN %d"
        "  ELSE 0 END FROM pragma_application_id, pragma_user_version",
        HO_TRACE_APPLICATION_ID, trace->writable);
}

static int64_t look_as_reader(struct ho_trace *trace)
{
    int64_t format = look(trace, "mode=ro");

    if (format >= 0 || !trace->db)
        return format;

    int code = sqlite3_errcode(trace->db);

    if (sqlite3_extended_errcode(trace->db) == SQLITE_READONLY_ROLLBACK) {
        tend(trace->path, "PRAGMA schema_version"); /* a writer was killed as it opened or closed */
        return look(trace, "mode=ro");
    }
    /* It is marked as having a log, which is empty, and whose index cannot be made here. */
    if ((code == SQLITE_READONLY || code == SQLITE_CANTOPEN || code == SQLITE_IOERR) &&
        log_bytes(trace) <= 0)
        return look(trace, "mode=ro&immutable=1");
    return format;
}

/* SQLite would blame a read-only folder on a missing file, or find it only at the first write. */
static bool check_access(const struct ho_trace *trace, struct ho_error *error)
{
    enum { LEAST_DATABASE_BYTES = 512 };
    struct stat status;
    bool exists = !stat(trace->path, &status);

    /* SQLite takes a file of one byte for an empty one. */
    if (exists &&
        (!S_ISREG(status.st_mode) || (status.st_size && status.st_size < LEAST_DATABASE_BYTES)))
        return refuse_stranger(trace, error);
    if (exists ? access(trace->path, trace->writable ? R_OK | W_OK : R_OK)
               : !trace->writable || errno != ENOENT)
        return fail(trace->path, error, HO_BAD_INPUT, "%s", strerror(errno));
    if (!trace->writable)
        return true;

    char *copy = exists ? realpath(trace->path, NULL) : strdup(trace->path);
    int cause = !copy || access(dirname(copy), W_OK) ? errno : 0;

    free(copy);
    return !cause || fail(trace->path, error, HO_BAD_INPUT, "cannot write in its folder: %s",
                          strerror(cause));
}

/* A reader stays in this transaction, so it sees one moment of a trace that is growing. */
static bool connect(struct ho_trace *trace, struct ho_error *error)
{
    if (!check_access(trace, error))
        return false;

    int64_t format = trace->writable ? look(trace, "mode=rwc") : look_as_reader(trace);

    if (format < 0 && sqlite3_errcode(trace->db) == SQLITE_CANTOPEN && log_bytes(trace) > 0)
        return fail(trace->path, error, HO_BAD_INPUT,
                    "its -wal file cannot be read here; copy both to a folder that can be written");
    if (format < 0)
        return ho_trace_fail(trace, error);
    if (format > HO_TRACE_FORMAT)
        return fail(trace->path, error, HO_BAD_INPUT,
                    "written in format %lld by a newer hosim; this one reads up to format %d",
                    (long long)format, HO_TRACE_FORMAT);
    if (!format && !ho_trace_integer(trace, "SELECT count(*) FROM sqlite_schema"))
        return fail(trace->path, error, HO_BAD_INPUT, "not a hosim trace, or not yet: it is empty");
    if (!format)
        return refuse_stranger(trace, error);

    /* SQLite notices only a cut that takes a whole page, and reads the rest of one as zeros. */
    if (log_bytes(trace) < 0 &&
        file_bytes(trace->path) <
            ho_trace_integer(
                trace, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))
        return ho_trace_refuse_damaged(trace, error);
    trace->outdated = format < HO_TRACE_FORMAT;
    trace->folds = !trace->writable && log_bytes(trace) >= 0;
    return !trace->writable || ho_trace_exec(trace, "COMMIT") || ho_trace_fail(trace, error);
}

static struct ho_trace *new_trace(const char *path, bool writable, struct ho_error *error)
{
    struct ho_trace *trace = calloc(1, sizeof *trace);

    if (!trace || !(trace->path = strdup(path))) {
        free(trace);
        fail(path, error, HO_FAILED, "out of memory");
        return NULL;
    }
    trace->writable = writable;
    pthread_mutex_init(&trace->lock, NULL);
    return trace;
}

static struct ho_trace *open_trace(const char *path, bool writable, struct ho_error *error)
{
    struct ho_trace *trace = new_trace(path, writable, error);

    if (!trace || connect(trace, error))
        return trace;
    ho_trace_close(trace);
    return NULL;
}

struct ho_trace *ho_trace_read_as_stored(const char *path, struct ho_error *error)
{
    return open_trace(path, false, error);
}

/* Reading must not change the file, which may be read-only. SQLite keeps a database without a name
 * in a temporary file, which goes with its connection. */
static bool move_to_copy(struct ho_trace *trace)
{
    sqlite3 *file = trace->db;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    sqlite3_backup *backup = sqlite3_open_v2("", &trace->db, flags, NULL) == SQLITE_OK
                                 ? sqlite3_backup_init(trace->db, "main", file, "main")
                                 : NULL;
    bool done = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;

    sqlite3_backup_finish(backup);
    sqlite3_close(file);
    return done && ho_add_sql_functions(trace->db);
}

struct ho_trace *ho_trace_read(const char *path, struct ho_error *error)
{
    struct ho_trace *trace = open_trace(path, false, error);

    if (!trace || !trace->outdated ||
        (move_to_copy(trace) && ho_schema_migrate(trace, &ho_builtin_registry)))
        return trace;
    ho_trace_fail(trace, error);
    ho_trace_close(trace);
    return NULL;
}

/* A change of journal cannot be left to SQLite's waiting: that does not always apply, and where it
 * does it shuts out new readers. */
static bool start_log(struct ho_trace *trace)
{
    sqlite3_busy_timeout(trace->db, 0);
    for (int waited_ms = 0; waited_ms < PATIENCE_MS; waited_ms += sqlite3_sleep(RETRY_MS)) {
        /* Until it has been read, one who is closing can still fold the new log away. */
        bool done = ho_trace_exec(trace, "PRAGMA page_size = 16384; PRAGMA synchronous = NORMAL;"
                                         "PRAGMA journal_mode = WAL; PRAGMA schema_version");

        if (done && log_bytes(trace) >= 0)
            return sqlite3_busy_timeout(trace->db, RUN_PATIENCE_MS) == SQLITE_OK;
        if (!done && sqlite3_errcode(trace->db) != SQLITE_BUSY)
            break;
    }
    return false;
}

static struct ho_trace *furnish(struct ho_trace *trace, bool ready,
                                const struct ho_registry *registry, struct ho_error *error)
{
    if (ready && ho_schema_create(trace, registry))
        return trace;
    ho_trace_fail(trace, error);
    ho_trace_close(trace);
    return NULL;
}

struct ho_trace *ho_trace_in_memory(const struct ho_registry *registry, struct ho_error *error)
{
    struct ho_trace *trace = new_trace(":memory:", true, error);

    return trace
               ? furnish(trace,
                         !sqlite3_open(trace->path, &trace->db) && ho_add_sql_functions(trace->db),
                         registry, error)
               : NULL;
}

struct ho_trace *ho_trace_write(const char *path, const struct ho_registry *registry,
                                struct ho_error *error)
{
    struct ho_trace *trace = open_trace(path, true, error);

    return trace ? furnish(trace, start_log(trace), registry, error) : NULL;
}

bool ho_trace_fold(struct ho_trace *trace)
{
    ho_schema_close(trace);
    sqlite3_busy_timeout(trace->db, 0); /* while others have it open, it is theirs to fold */
    return ho_trace_exec(trace, FOLD) || (sqlite3_errcode(trace->db) == SQLITE_BUSY &&
                                          ho_trace_exec(trace, "PRAGMA wal_checkpoint(PASSIVE)"));
}

void ho_trace_close(struct ho_trace *trace)
{
    if (!trace)
        return;
    if (trace->tables)
        ho_trace_fold(trace);
    sqlite3_close(trace->db);
    if (trace->folds)
        tend(trace->path, FOLD);
    pthread_mutex_destroy(&trace->lock);
    sqlite3_free(trace->uri);
    free(trace->path);
    free(trace);
}
