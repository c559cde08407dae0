#include "traces/store/reading.h"

#include <math.h>
#include <stdarg.h>

/* SQLITE_ERROR is a mistake in the SQL, and not in the file. */
void ho_read_fail(const struct ho_trace_reading *reading, const char *source)
{
    struct ho_error error = { 0 };

    if (source && sqlite3_errcode(reading->trace->db) == SQLITE_ERROR)
        ho_raise(reading->scope, HO_BAD_INPUT, "%s: %s", source,
                 sqlite3_errmsg(reading->trace->db));
    ho_trace_fail(reading->trace, &error);
    ho_pass_on(reading->scope, &error);
}

static void close_trace(void *trace)
{
    ho_trace_close(trace);
}

struct ho_trace_reading ho_reading_of(struct ho_scope *scope, struct ho_trace *trace,
                                      const struct ho_error *error)
{
    if (!trace)
        ho_pass_on(scope, error);
    ho_defer(scope, close_trace, trace);
    return (struct ho_trace_reading){ trace, scope };
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

sqlite3_stmt *ho_read_next(const struct ho_trace_reading *reading, const char *source,
                           const char **sql)
{
    sqlite3_stmt *statement = NULL;

    if (sqlite3_prepare_v2(reading->trace->db, *sql, -1, &statement, sql) != SQLITE_OK)
        ho_read_fail(reading, source);
    ho_defer(reading->scope, finalize, statement);
    return statement;
}

static sqlite3_stmt *prepare(const struct ho_trace_reading *reading, const char *source,
                             const char *sql, int parameters)
{
    sqlite3_stmt *statement = ho_read_next(reading, source, &sql);

    if (*sql || sqlite3_bind_parameter_count(statement) != parameters)
        ho_raise(reading->scope, HO_BAD_INPUT, "%s: give one SQL expression, without parameters",
                 source);
    return statement;
}

sqlite3_stmt *ho_read(const struct ho_trace_reading *reading, const char *source, const char *sql)
{
    return prepare(reading, source, sql, 0);
}

sqlite3_stmt *ho_read_for_run(const struct ho_trace_reading *reading, const char *source,
                              const char *sql)
{
    return prepare(reading, source, sql, 1);
}

bool ho_read_row(const struct ho_trace_reading *reading, sqlite3_stmt *statement)
{
    int step = sqlite3_step(statement);

    if (step != SQLITE_ROW && step != SQLITE_DONE)
        ho_read_fail(reading, reading->trace->path);
    return step == SQLITE_ROW;
}

struct ho_value ho_read_value(const struct ho_trace_reading *reading, sqlite3_stmt *statement,
                              int column)
{
    int type = sqlite3_column_type(statement, column);

    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        return (struct ho_value){ .number = sqlite3_column_double(statement, column) };

    const char *text = (const char *)sqlite3_column_text(statement, column);

    return (struct ho_value){ text ? ho_format(reading->scope, "%s", text) : NULL, NAN };
}

void ho_read_script(const struct ho_trace_reading *reading, const char *sql)
{
    if (!ho_trace_exec(reading->trace, "%s", sql))
        ho_read_fail(reading, NULL);
}

const char *ho_sql(struct ho_scope *scope, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);

    if (!sql)
        ho_raise(scope, HO_FAILED, "out of memory");
    ho_defer(scope, sqlite3_free, sql);
    return sql;
}
