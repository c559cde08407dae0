#include "traces/query/query.h"

#include "core/base/suggest.h"
#include "traces/store/runs.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "traces/query/queries/"
#define REFUSE(error, ...)           \
    ((error)->status = HO_BAD_INPUT, \
     snprintf((error)->message, sizeof(error)->message, __VA_ARGS__))

struct ho_phrase ho_query_name(const struct ho_asset *asset)
{
    struct ho_phrase name = { "" };

    sscanf(asset->path, FOLDER "%99[^.]", name.text);
    return name;
}

int64_t ho_trace_choose_run(struct ho_trace *trace, int64_t run, struct ho_error *error)
{
    int64_t found =
        ho_trace_integer(trace, "SELECT max(run) FROM runs WHERE %lld IN (0, run)", run);

    if (found < 0)
        ho_trace_fail(trace, error);
    else if (!found && run)
        REFUSE(error, "%s has no run %lld; the query `runs` lists them", trace->path,
               (long long)run);
    else if (!found)
        REFUSE(error, "%s holds no run", trace->path);
    return found < 0 ? 0 : found;
}

static int suggest_row(void *suggestion, int count, char **values, char **names)
{
    ho_suggest(suggestion, values[0]);
    return 0;
}

/* The SQL that a word stands for, to be freed by SQLite. */
static char *expand(struct ho_trace *trace, const char *word, struct ho_error *error)
{
    struct ho_suggestion suggestion = { .word = word };

    for (const struct ho_asset *asset = ho_assets; asset->path; asset++) {
        if (!strcmp(ho_query_name(asset).text, word))
            return sqlite3_mprintf("%s", asset->text);
        ho_suggest(&suggestion, ho_query_name(asset).text);
    }
    if (ho_trace_integer(trace, "SELECT count(*) FROM pragma_table_info(%Q) WHERE name = 'run'",
                         word) > 0)
        return sqlite3_mprintf("SELECT * FROM \"%w\" WHERE run = :run", word);
    sqlite3_exec(trace->db, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')",
                 suggest_row, &suggestion, NULL);
    REFUSE(error, "there is no query, table or view \"%s\"%s", word,
           *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                 : "; see `hosim list query`");
    return NULL;
}

static sqlite3_stmt *prepare_one(struct ho_trace *trace, const char *sql, struct ho_error *error)
{
    sqlite3_stmt *statement = NULL, *second = NULL;
    const char *rest = NULL;

    if (sqlite3_prepare_v2(trace->db, sql, -1, &statement, &rest) != SQLITE_OK) {
        if (sqlite3_errcode(trace->db) == SQLITE_ERROR)
            REFUSE(error, "%s: %s", trace->path, sqlite3_errmsg(trace->db));
        else
            ho_trace_fail(trace, error);
    } else if (!statement || sqlite3_prepare_v2(trace->db, rest, -1, &second, NULL) || second)
        REFUSE(error, "give one SQL statement");
    else if (!sqlite3_stmt_readonly(statement))
        REFUSE(error, "a query cannot change the trace");
    else if (sqlite3_bind_parameter_count(statement) >
             (sqlite3_bind_parameter_index(statement, ":run") > 0))
        REFUSE(error, "the only parameter that a query can have is :run");
    else
        return statement;
    sqlite3_finalize(statement);
    sqlite3_finalize(second);
    return NULL;
}

/* A named query says in a comment which level it needs. */
bool ho_query_suits(sqlite3_stmt *statement, enum ho_level level, struct ho_error *error)
{
    const char *sql = sqlite3_sql(statement);

    if (level < HO_LEVEL_FULL && strstr(sql, "-- Needs --trace full"))
        REFUSE(error, "this query needs packets; run the scenario again with --trace full");
    else if (level < HO_LEVEL_EVENTS && strstr(sql, "-- Needs --trace events"))
        REFUSE(error,
               "this query needs more than totals; run the scenario again with --trace events");
    else
        return true;
    return false;
}

bool ho_query_bind(struct ho_trace *trace, sqlite3_stmt *statement, int64_t *run,
                   struct ho_error *error)
{
    if (!sqlite3_bind_parameter_count(statement)) {
        if (*run)
            REFUSE(error,
                   "this query is over all runs; for --run to choose one, write WHERE run = :run");
        return !*run;
    }
    *run = ho_trace_choose_run(trace, *run, error);
    return *run &&
           ho_query_suits(
               statement,
               ho_trace_integer(
                   trace, "SELECT " HO_LEVEL_RANK("runs") " FROM runs WHERE run = %lld", *run),
               error) &&
           (sqlite3_bind_int64(statement, 1, *run) == SQLITE_OK || ho_trace_fail(trace, error));
}

sqlite3_stmt *ho_query_prepare(struct ho_trace *trace, const char *query, struct ho_error *error)
{
    if (!*query || strpbrk(query, " \t\r\n(*"))
        return prepare_one(trace, query, error);

    char *sql = expand(trace, query, error);
    sqlite3_stmt *statement = sql ? prepare_one(trace, sql, error) : NULL;

    sqlite3_free(sql);
    return statement;
}
