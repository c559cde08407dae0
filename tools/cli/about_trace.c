/* The catalogue's topics, tables, views and named queries. What SQL defines is read back from an
 * empty trace in memory, comments included. */
#include "models/run/run.h"
#include "tools/cli/catalogue.h"
#include "tools/cli/cli.h"
#include "traces/query/query.h"
#include "traces/store/reading.h"

#include <stdio.h>
#include <string.h>

static void explain_fields(struct page *page, const struct ho_topic *topic, bool in_lua)
{
    static const char *const types[] = {
        [HO_FIELD_INTEGER] = "integer",
        [HO_FIELD_REAL] = "real",
        [HO_FIELD_TEXT] = "text",
        [HO_FIELD_ID] = "id",
        [HO_FIELD_VALUE] = "number or text",
    };

    page_items(page, in_lua ? "Field | Type | Meaning" : "Column | Type | Meaning");
    if (!in_lua)
        page_item(page, "run", "id", "The run");
    for (const struct ho_field *field = topic->fields; field->name; field++)
        page_item(page, field->name, in_lua && field->kind ? field->kind : types[field->type],
                  field->doc);
}

static void explain_topic(struct page *page, const struct entry *entry)
{
    const struct ho_topic *topic = entry->subject;

    page_paragraph(page,
                   ho_format(&page->scope, "In a scenario: `on(\"%s\", function(row) ... end)`.",
                             topic->name));
    explain_fields(page, topic, true);
}

static void explain_table(struct page *page, const struct entry *entry)
{
    const struct ho_topic *topic = entry->subject;

    page_paragraph(page, ho_format(&page->scope, "Written from level `%s`; the topic is `%s`.",
                                   ho_choice_name(HO_LEVELS, topic->level).text, topic->name));
    explain_fields(page, topic, false);
}

/* A table that is written out in SQL has a line for each column, with a comment. */
static void explain_definition(struct page *page, const struct entry *entry)
{
    page_items(page, "Column | Type | Meaning");
    for (const char *line = entry->subject; (line = strchr(line, '\n')); line++) {
        struct ho_phrase name, type, doc;

        if (sscanf(line, " %99[a-z_] %99[A-Z]%*[^-]-- %199[^\n]", name.text, type.text, doc.text) ==
            3)
            page_item(page, name.text, type.text, doc.text);
    }
}

static void explain_result(struct page *page, const struct entry *entry)
{
    page_paragraph(page, entry->subject);
}

static sqlite3_stmt *prepare(struct ho_scope *scope, sqlite3 *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;

    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        ho_raise(scope, HO_FAILED, "%s", sqlite3_errmsg(db));
    return statement;
}

/* The first block of comment lines, as one line. */
static const char *comment_of(struct ho_scope *scope, const char *sql)
{
    const char *text = "";

    for (const char *line = strstr(sql, "-- "); line && !strncmp(line, "-- ", 3);) {
        int length = (int)strcspn(line, "\n");

        text = ho_format(scope, "%s%s%.*s", text, *text ? " " : "", length - 3, line + 3);
        line += length + (line[length] != 0);
    }
    return text;
}

static void add_result(struct catalogue *catalogue, sqlite3 *db, const char *name, const char *sql,
                       struct entry entry)
{
    struct ho_scope *scope = &catalogue->page.scope;
    sqlite3_stmt *statement = prepare(scope, db, sql);
    const char *columns = "Columns:";

    for (int c = 0, count = sqlite3_column_count(statement); c < count; c++)
        columns = ho_format(scope, "%s `%s`%c", columns, sqlite3_column_name(statement, c),
                            c + 1 < count ? ',' : '.');
    sqlite3_finalize(statement);
    entry.explain = explain_result;
    entry.subject = columns;
    catalogue_add(catalogue, name, entry);
}

static void add_views(struct catalogue *catalogue, sqlite3 *db)
{
    struct ho_scope *scope = &catalogue->page.scope;
    sqlite3_stmt *views =
        prepare(scope, db, "SELECT name, sql FROM sqlite_schema WHERE type = 'view' ORDER BY name");

    while (sqlite3_step(views) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(views, 0);
        const char *doc = comment_of(scope, (const char *)sqlite3_column_text(views, 1));

        add_result(catalogue, db, name, ho_format(scope, "SELECT * FROM %s", name),
                   (struct entry){ "table", .doc = ho_format(scope, "(View) %s", doc) });
    }
    sqlite3_finalize(views);
}

static void add_topics(struct catalogue *catalogue, const char *kind, bool as_tables)
{
    for (const struct ho_topic *const *t = registry->topics; *t; t++)
        if (!as_tables || (*t)->table)
            catalogue_add(catalogue, as_tables ? (*t)->table : (*t)->name,
                          (struct entry){ kind, .doc = (*t)->doc, .subject = *t,
                                          .explain = as_tables ? explain_table : explain_topic });
}

void gather_trace(struct catalogue *catalogue)
{
    struct ho_scope *scope = &catalogue->page.scope;
    struct ho_error error = { 0 };
    struct ho_trace *trace =
        ho_reading_of(scope, ho_trace_in_memory(registry, &error), &error).trace;
    const char *runs = ho_asset("traces/store/runs.sql");

    add_topics(catalogue, "topic", false);
    catalogue_add(catalogue, "runs",
                  (struct entry){ "table", .doc = comment_of(scope, runs),
                                  .explain = explain_definition, .subject = runs });
    add_topics(catalogue, "table", true);
    add_views(catalogue, trace->db);
    for (const struct ho_asset *asset = ho_assets; asset->path; asset++)
        if (*ho_query_name(asset).text)
            add_result(catalogue, trace->db, ho_query_name(asset).text, asset->text,
                       (struct entry){ "query", .doc = comment_of(scope, asset->text) });
}
