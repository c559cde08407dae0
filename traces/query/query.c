#include "traces/query/query.h"

#include "core/base/suggest.h"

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
    else
        return statement;
    sqlite3_finalize(statement);
    sqlite3_finalize(second);
    return NULL;
}

static bool bind_run(struct ho_trace *trace, sqlite3_stmt *statement, int64_t *run,
                     struct ho_error *error)
{
    int index = sqlite3_bind_parameter_index(statement, ":run");

    if (sqlite3_bind_parameter_count(statement) > (index > 0)) {
        REFUSE(error, "the only parameter that a query can have is :run");
        return false;
    }
    if (!index && *run) {
        REFUSE(error,
               "this query is over all runs; for --run to choose one, write WHERE run = :run");
        return false;
    }
    if (!index)
        return true;
    *run = ho_trace_choose_run(trace, *run, error);
    if (!*run)
        return false;
    if (strstr(sqlite3_sql(statement), "-- Needs --trace full") &&
        ho_trace_integer(trace, "SELECT level NOT IN ('full', 'slots') FROM runs WHERE run = %lld",
                         *run)) {
        REFUSE(error, "%s: run %lld has no packets; run it again with --trace full", trace->path,
               (long long)*run);
        return false;
    }
    if (strstr(sqlite3_sql(statement), "Needs --trace events") &&
        ho_trace_integer(trace, "SELECT level = 'summary' FROM runs WHERE run = %lld", *run)) {
        REFUSE(error, "%s: run %lld has only totals; run it again with --trace events", trace->path,
               (long long)*run);
        return false;
    }
    return sqlite3_bind_int64(statement, index, *run) == SQLITE_OK || ho_trace_fail(trace, error);
}

sqlite3_stmt *ho_query_prepare(struct ho_trace *trace, const char *query, int64_t *run,
                               struct ho_error *error)
{
    bool is_word = *query && !strpbrk(query, " \t\r\n(*");
    char *named = is_word ? expand(trace, query, error) : NULL;
    sqlite3_stmt *statement =
        named || !is_word ? prepare_one(trace, named ? named : query, error) : NULL;

    sqlite3_free(named);
    if (!statement || bind_run(trace, statement, run, error))
        return statement;
    sqlite3_finalize(statement);
    return NULL;
}
