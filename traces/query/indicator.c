#include "traces/query/indicator.h"

#include "core/base/suggest.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct ho_indicator ho_indicator_parse(struct ho_scope *scope, const char *text)
{
    int depth = 0;

    for (const char *c = text; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (!depth && !sqlite3_strnicmp(c, " AS ", 4) && c[4])
            return (struct ho_indicator){ c + 4, ho_format(scope, "%.*s", (int)(c - text), text) };
    }
    return (struct ho_indicator){ text, text };
}

#define FLOW_FIGURES                              \
    "SELECT name FROM pragma_table_info('flows')" \
    " WHERE type <> 'TEXT' AND name NOT IN ('run', 'ue', 'flow')"

/* Every name, and the SQL for its value in a row of `summary`. Counts become reals, or else
 * ping_pongs / handovers would be 0. A metric is the run's own, or the sum over its UEs. A log
 * shows no failures, so `logged` has no count of them. A flow's stall is `mean_stall_ms` over
 * that flow alone. */
static const char names_sql[] =
    "SELECT name, format(CASE WHEN name IN ('run', 'seed') OR type = 'TEXT' THEN '%s'"
    " WHEN name GLOB '*failures*' THEN 'iif(policy = ''logged'', NULL, %s + 0.0)'"
    " ELSE '%s + 0.0' END, name), 1"
    " FROM pragma_table_info('summary')"
    " UNION ALL SELECT name, format('(SELECT %s FROM hindsight_shares WHERE run = s.run)', name), 0"
    " FROM pragma_table_info('hindsight_shares') WHERE name GLOB 'hindsight_*'"
    " UNION ALL SELECT 'cell_changes', 'handovers + (SELECT total(recovered_cell <> source)"
    " FROM failures f WHERE f.run = s.run)', 0"
    " UNION ALL SELECT name, format('(SELECT coalesce(sum(value) FILTER (WHERE ue IS NULL),"
    " sum(value)) FROM metrics WHERE run = s.run AND name = %Q)', name), 0"
    " FROM (SELECT DISTINCT name FROM metrics)"
    " UNION ALL SELECT format('flow%d.%s', flow, name), format('(SELECT avg(%s) FROM %s"
    " AND run = s.run AND flow = %d)', name, source, flow), 0"
    " FROM (SELECT DISTINCT flow FROM flows),"
    " (SELECT name, 'flows WHERE 1' AS source FROM (" FLOW_FIGURES ")"
    " UNION ALL SELECT 'stall_ms', 'stalls JOIN runs USING (run) LEFT JOIN secondary_changes c"
    " USING (run, ue, attempt) WHERE to_ms >= warmup_s * 1000 AND c.kind ISNULL')"
    " UNION ALL SELECT name, format('(SELECT iif(typeof(v) = ''integer'', v + 0.0, v) FROM (SELECT"
    " coalesce((SELECT value FROM overrides WHERE run = s.run AND name = %Q), (SELECT min(value)"
    " FROM parameters WHERE run = s.run AND name = %Q HAVING min(value) = max(value))) AS v))',"
    " name, name), 0 FROM (SELECT DISTINCT name FROM overrides)";

/* Puts each flowN.NAME in double quotes, or SQL would look for a table flowN. */
static const char *quote_flows(struct ho_scope *scope, const char *text)
{
    const char *done = "", *rest = text;

    for (int length; *text; text += length) {
        const char *close = strchr("'\"", *text) ? strchr(text + 1, *text) : NULL;
        int prefix = 0;

        length = 0;
        while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.')
            length++;
        if (!length)
            length = close ? (int)(close - text) + 1 : 1;
        sscanf(text, "flow%*[0-9].%n", &prefix);
        if (prefix) {
            done = ho_format(scope, "%s%.*s\"%.*s\"", done, (int)(text - rest), rest, length, text);
            rest = text + length;
        }
    }
    return ho_format(scope, "%s%s", done, rest);
}

static const char *columns_for(const struct ho_trace_reading *reading, const char *expression)
{
    sqlite3_stmt *names = ho_read(reading, NULL, names_sql);
    const char *columns = NULL;

    while (ho_read_row(reading, names)) {
        const char *name = (const char *)sqlite3_column_text(names, 0);

        if (sqlite3_column_int(names, 2) || strstr(expression, name))
            columns = ho_sql(reading->scope, "%s%s%s AS \"%w\"", columns, columns ? ", " : "",
                             sqlite3_column_text(names, 1), name);
    }
    return columns;
}

static const char *tr36839_join(const struct ho_trace_reading *reading, const char *expression)
{
    if (!strstr(expression, "tr36839."))
        return ""; /* SQLite would compute the view even if nothing used it */

    sqlite3_stmt *join = ho_read(
        reading, NULL,
        "SELECT format('JOIN (SELECT run, %s FROM tr36839) tr36839 USING (run)',"
        " group_concat(format('%s + 0.0 AS %s', name, name))) FROM pragma_table_info('tr36839')"
        " WHERE name <> 'run'");

    ho_read_row(reading, join);

    const char *text = ho_read_value(reading, join, 0).text;

    sqlite3_reset(join);
    return text;
}

struct attempt {
    const struct ho_trace_reading *reading;
    const char *expression, *sql;
};

static void try_out(void *argument)
{
    const struct attempt *attempt = argument;

    ho_read(attempt->reading, attempt->expression, attempt->sql);
}

_Noreturn static void refuse(const struct ho_trace_reading *reading)
{
    static const char unknown[] = "no such column: ";
    struct ho_error error = reading->scope->error;
    const char *word = strstr(error.message, unknown);

    if (strstr(error.message, "misuse of"))
        ho_raise(
            reading->scope, HO_BAD_INPUT,
            "%s; an indicator is worked out for each run, so use `hosim query` to sum over runs",
            error.message);
    if (!word)
        ho_pass_on(reading->scope, &error);

    struct ho_suggestion suggestion = { .word = word + strlen(unknown) };
    const char *figure = suggestion.word + (strncmp(suggestion.word, "flows.", 6) ? 0 : 6);
    bool of_flows =
        !strcmp(figure, "stall_ms") ||
        ho_trace_integer(reading->trace, "SELECT count(*) FROM (" FLOW_FIGURES ") WHERE name = %Q",
                         figure) > 0;

    if (of_flows || figure != suggestion.word)
        ho_raise(reading->scope, HO_BAD_INPUT,
                 "\"%s\" has a value for each flow; give the flow's number, as in flow1.%s",
                 suggestion.word, of_flows ? figure : "goodput_mbps");

    sqlite3_stmt *names = ho_read(
        reading, NULL,
        ho_sql(reading->scope,
               "%s UNION ALL SELECT 'tr36839.' || name, 0, 0 FROM pragma_table_info('tr36839')",
               names_sql));

    while (ho_read_row(reading, names))
        ho_suggest(&suggestion, (const char *)sqlite3_column_text(names, 0));
    if (!strcmp(suggestion.best.text, suggestion.word))
        ho_raise(reading->scope, HO_BAD_INPUT, "in SQL, write \"%s\" with the double quotes",
                 suggestion.word);
    ho_raise(reading->scope, HO_BAD_INPUT, "%s has no indicator, metric or override \"%s\"%s",
             reading->trace->path, suggestion.word,
             *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                   : "; see `hosim describe table.summary`");
}

const char *ho_indicator_sql(const struct ho_trace_reading *reading, const char *expression)
{
    if (!*expression)
        ho_raise(reading->scope, HO_BAD_INPUT, "an SQL expression is empty");
    /* A metric's name needs no quotes when it stands alone, whatever it holds. */
    if (ho_trace_integer(reading->trace, "SELECT count(*) FROM (%s) WHERE name = %Q", names_sql,
                         expression) > 0)
        expression = ho_sql(reading->scope, "\"%w\"", expression);
    expression = quote_flows(reading->scope, expression);

    /* Nested, so that a name which several tables have is `summary`'s. */
    static const char pattern[] =
        "SELECT runs.run AS run, (SELECT (%s\n) FROM (SELECT %s FROM summary s) summary"
        " WHERE summary.run = runs.run AND (%s\n)) AS value FROM runs %s";
    const char *columns = columns_for(reading, expression),
               *join = tr36839_join(reading, expression);

    /* It is tried out in the WHERE clause too, where SQLite allows no aggregate. */
    struct attempt attempt = {
        reading, expression, ho_sql(reading->scope, pattern, expression, columns, expression, join)
    };

    /* Or else SQLite would take a misspelt "name" for a string. */
    sqlite3_db_config(reading->trace->db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    if (!ho_try(reading->scope, try_out, &attempt))
        refuse(reading);
    return ho_sql(reading->scope, pattern, expression, columns, "1", join);
}

/* The run is a constant of the query, or the view tr36839 would work through the whole trace. */
sqlite3_stmt *ho_indicator_query(const struct ho_trace_reading *reading, const char *expression)
{
    return ho_read_for_run(reading, expression,
                           ho_sql(reading->scope, "SELECT value FROM (%s) WHERE run = :run",
                                  ho_indicator_sql(reading, expression)));
}

struct ho_value ho_indicator_value(const struct ho_trace_reading *reading, sqlite3_stmt *query,
                                   int64_t run)
{
    struct ho_value value = { .number = NAN };

    sqlite3_bind_int64(query, 1, run);
    if (ho_read_row(reading, query))
        value = ho_read_value(reading, query, 0);
    sqlite3_reset(query);
    return value;
}
