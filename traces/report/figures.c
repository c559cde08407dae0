#include "traces/report/figures.h"

#include "core/base/asset.h"
#include "traces/store/runs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct drawing {
    const struct ho_trace_reading *reading;
    int64_t run;
    json_t *parameters;
};

static void release(void *json)
{
    json_decref(json);
}

static json_t *own(struct ho_scope *scope, json_t *json)
{
    if (!json)
        ho_raise(scope, HO_FAILED, "out of memory");
    ho_defer(scope, release, json);
    return json;
}

json_t *ho_json_text(const char *text)
{
    json_t *string = json_string(text);

    if (string)
        return string;

    char *plain = sqlite3_mprintf("%s", text);

    for (char *c = plain; c && *c; c++)
        if (*c & 0x80)
            *c = '?';
    string = json_string(plain);
    sqlite3_free(plain);
    return string;
}

json_t *ho_json_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return fabs(number) < 0x1p53 && number == trunc(number) ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

static json_t *value_of(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);

    if (type == SQLITE_TEXT)
        return ho_json_text((const char *)sqlite3_column_text(statement, column));
    if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
        return json_null();
    return ho_json_number(sqlite3_column_double(statement, column));
}

static void bind(sqlite3_stmt *statement, int index, const json_t *value)
{
    if (json_is_string(value))
        sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_TRANSIENT);
    else if (json_is_integer(value))
        sqlite3_bind_int64(statement, index, json_integer_value(value));
    else if (json_is_real(value))
        sqlite3_bind_double(statement, index, json_real_value(value));
}

/* The next statement of a file, with its parameters bound; NULL at the end. */
static sqlite3_stmt *next(const struct drawing *drawing, const char *path, const char **sql)
{
    struct ho_scope *scope = drawing->reading->scope;
    sqlite3_stmt *statement = ho_read_next(drawing->reading, drawing->reading->trace->path, sql);

    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        const json_t *value = json_object_get(drawing->parameters, name + 1);

        if (!value)
            ho_raise(scope, HO_FAILED, "%s: the plan gives no %s", path, name);
        bind(statement, i, value);
    }
    return statement;
}

static void plan(const struct drawing *drawing, const char *path)
{
    const char *sql = ho_asset(path);

    for (sqlite3_stmt *statement; sql && (statement = next(drawing, path, &sql));)
        while (ho_read_row(drawing->reading, statement))
            for (int i = 0; i < sqlite3_column_count(statement); i++)
                json_object_set_new(drawing->parameters, sqlite3_column_name(statement, i),
                                    value_of(statement, i));
}

/* The level that the file names, if the run's is below it. */
static json_t *fuller_level(const struct drawing *drawing, const char *sql)
{
    const char *line = strstr(sql, "\n-- Level: ");
    char level[16];

    if (!line || sscanf(line, " -- Level: %15s", level) != 1 ||
        ho_trace_integer(drawing->reading->trace,
                         "SELECT " HO_LEVEL_RANK("runs") " < " HO_LEVEL_RANK(
                             "wanted") " FROM runs, (SELECT %Q AS level) wanted WHERE run = %lld",
                         level, (long long)drawing->run) <= 0)
        return json_null();
    return json_string(level);
}

static json_t *data_set(const struct drawing *drawing, const struct ho_asset *asset)
{
    struct ho_scope *scope = drawing->reading->scope;
    const char *rest = asset->text, *about = asset->text + strlen("-- ");
    sqlite3_stmt *query = next(drawing, asset->path, &rest);
    json_t *columns = own(scope, json_array()), *rows = own(scope, json_array());
    char *sql = sqlite3_expanded_sql(query);

    ho_defer(scope, sqlite3_free, sql);
    for (int i = 0; i < sqlite3_column_count(query); i++)
        json_array_append_new(columns, ho_json_text(sqlite3_column_name(query, i)));
    while (ho_read_row(drawing->reading, query)) {
        json_t *row = json_array();

        json_array_append_new(rows, row);
        for (int i = 0; i < sqlite3_column_count(query); i++)
            json_array_append_new(row, value_of(query, i));
    }

    json_object_set_new(drawing->parameters, "rows",
                        json_integer((json_int_t)json_array_size(rows)));

    sqlite3_stmt *thinning = next(drawing, asset->path, &rest);
    bool thinned = thinning && ho_read_row(drawing->reading, thinning);
    json_t *set = json_pack("{s:s%, s:o, s:O, s:O, s:o, s:o}", "about", about, strcspn(about, "\n"),
                            "sql", ho_json_text(sql ? sql : ""), "columns", columns, "rows", rows,
                            "thinned", thinned ? value_of(thinning, 0) : json_null(), "more",
                            fuller_level(drawing, asset->text));

    sqlite3_reset(thinning);
    return own(scope, set);
}

/* Adds the data sets of a folder, after its plan. */
static void add_sets(const struct drawing *drawing, const char *kind, json_t *sets)
{
    struct ho_scope *scope = drawing->reading->scope;
    const char *folder = ho_format(scope, "traces/report/figures/%s/", kind);
    const char *plan_path = ho_format(scope, "%splan.sql", folder);

    plan(drawing, plan_path);
    for (const struct ho_asset *asset = ho_assets; asset->path; asset++) {
        if (strncmp(asset->path, folder, strlen(folder)) != 0 || !strcmp(asset->path, plan_path))
            continue;

        const char *name = asset->path + strlen(folder);

        json_object_setn(sets, name, strcspn(name, "."), data_set(drawing, asset));
    }
}

json_t *ho_figures(const struct ho_trace_reading *reading, struct ho_figure_choice choice)
{
    struct ho_scope *scope = reading->scope;
    const char *path = reading->trace->path, *slash = strrchr(path, '/');
    json_t *sets = own(scope, json_object());
    struct drawing drawing = { reading, choice.run,
                               own(scope,
                                   json_pack("{s:I, s:I, s:f}", "run", (json_int_t)choice.run, "ue",
                                             (json_int_t)choice.ue, "from_ms", choice.from_ms)) };

    if (!strcmp(choice.kind, "sweep"))
        ho_figures_of_sweep(reading, &choice.compared, sets);
    add_sets(&drawing, choice.kind, sets);
    if (strcmp(choice.kind, "model") != 0 &&
        ho_trace_integer(reading->trace, "SELECT count(*) FROM runs WHERE policy = 'logged'") > 0)
        add_sets(&drawing, "replay", sets);
    return own(scope, json_pack("{s:s, s:o, s:O}", "kind", choice.kind, "source",
                                ho_json_text(slash ? slash + 1 : path), "sets", sets));
}

static int append(const char *bytes, size_t size, void *text)
{
    for (const char *angle; (angle = memchr(bytes, '<', size)); bytes = angle + 1) {
        sqlite3_str_appendf(text, "%.*s\\u003c", (int)(angle - bytes), bytes);
        size -= (size_t)(angle - bytes) + 1;
    }
    sqlite3_str_append(text, bytes, (int)size);
    return sqlite3_str_errcode(text);
}

const char *ho_figures_text(struct ho_scope *scope, const json_t *data)
{
    sqlite3_str *growing = sqlite3_str_new(NULL);
    int failed = json_dump_callback(data, append, growing, JSON_COMPACT | JSON_REAL_PRECISION(15));
    char *text = sqlite3_str_finish(growing);

    ho_defer(scope, sqlite3_free, text);
    if (failed || !text)
        ho_raise(scope, HO_FAILED, "out of memory");
    return text;
}
