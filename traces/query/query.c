#include "traces/query/query.h"

#include "core/base/suggest.h"
#include "traces/store/runs.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "traces/query/queries/"
#define NEEDS "-- Needs --trace "

struct ho_phrase ho_query_name(const struct ho_asset *asset)
{
    struct ho_phrase name = { "" };

    sscanf(asset->path, FOLDER "%99[^.]", name.text);
    return name;
}

int64_t ho_choose_run(const struct ho_trace_reading *reading, int64_t run)
{
    struct ho_trace *trace = reading->trace;
    int64_t found =
        ho_trace_integer(trace, "SELECT max(run) FROM runs WHERE %lld IN (0, run)", run);

    if (found < 0)
        ho_read_fail(reading, NULL);
    if (!found && run)
        ho_raise(reading->scope, HO_BAD_INPUT, "%s has no run %lld; the query `runs` lists them",
                 trace->path, (long long)run);
    if (!found)
        ho_raise(reading->scope, HO_BAD_INPUT, "%s holds no run", trace->path);
    return found;
}

/* The SQL that a name stands for. */
static const char *expand(const struct ho_trace_reading *reading, const char *name)
{
    struct ho_suggestion suggestion = { .word = name };

    for (const struct ho_asset *asset = ho_assets; asset->path; asset++) {
        if (!strcmp(ho_query_name(asset).text, name))
            return asset->text;
        ho_suggest(&suggestion, ho_query_name(asset).text);
    }
    if (ho_trace_integer(reading->trace,
                         "SELECT count(*) FROM pragma_table_info(%Q) WHERE name = 'run'", name) > 0)
        return ho_sql(reading->scope, "SELECT * FROM \"%w\" WHERE run = :run", name);

    sqlite3_stmt *tables =
        ho_read(reading, NULL, "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')");

    while (ho_read_row(reading, tables))
        ho_suggest(&suggestion, ho_read_value(reading, tables, 0).text);
    ho_raise(reading->scope, HO_BAD_INPUT, "there is no query, table or view \"%s\"%s", name,
             *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                   : "; see `hosim list query`");
}

sqlite3_stmt *ho_query_prepare(const struct ho_trace_reading *reading, const char *query)
{
    const char *rest = *query && !strpbrk(query, " \t\r\n(*") ? expand(reading, query) : query;
    sqlite3_stmt *statement = ho_read_next(reading, reading->trace->path, &rest), *second = NULL;
    bool has_more = sqlite3_prepare_v2(reading->trace->db, rest, -1, &second, NULL) || second;

    sqlite3_finalize(second);
    if (!statement || has_more)
        ho_raise(reading->scope, HO_BAD_INPUT, "give one SQL statement");
    if (!sqlite3_stmt_readonly(statement))
        ho_raise(reading->scope, HO_BAD_INPUT, "a query cannot change the trace");
    if (sqlite3_bind_parameter_count(statement) >
        (sqlite3_bind_parameter_index(statement, ":run") > 0))
        ho_raise(reading->scope, HO_BAD_INPUT, "the only parameter that a query can have is :run");
    return statement;
}

void ho_query_check_level(struct ho_scope *scope, sqlite3_stmt *query, enum ho_level level)
{
    const char *comment = strstr(sqlite3_sql(query), NEEDS);
    char needed[16];

    if (comment && sscanf(comment, NEEDS "%15[a-z]", needed) == 1 &&
        ho_choice_find(HO_LEVELS, needed) > (int)level)
        ho_raise(scope, HO_BAD_INPUT,
                 "a run at the level `%s` lacks the rows for this; run it with --trace %s",
                 ho_choice_name(HO_LEVELS, (int)level).text, needed);
}

int64_t ho_query_bind(const struct ho_trace_reading *reading, sqlite3_stmt *query, int64_t run)
{
    if (!sqlite3_bind_parameter_count(query) && run)
        ho_raise(reading->scope, HO_BAD_INPUT,
                 "this query is over all runs; for --run to choose one, write WHERE run = :run");
    if (!sqlite3_bind_parameter_count(query))
        return 0;
    run = ho_choose_run(reading, run);
    ho_query_check_level(
        reading->scope, query,
        ho_trace_integer(reading->trace,
                         "SELECT " HO_LEVEL_RANK("runs") " FROM runs WHERE run = %lld", run));
    sqlite3_bind_int64(query, 1, run);
    return run;
}
