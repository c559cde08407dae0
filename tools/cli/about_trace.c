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

static void add_result(struct catalogue *catalogue, const struct ho_trace_reading *reading,
                       const char *name, const char *sql, struct entry entry)
{
    struct ho_scope *scope = &catalogue->page.scope;
    sqlite3_stmt *statement = ho_read_next(reading, NULL, &sql);
    const char *columns = "Columns:";

    for (int c = 0, count = sqlite3_column_count(statement); c < count; c++)
        columns = ho_format(scope, "%s `%s`%c", columns, sqlite3_column_name(statement, c),
                            c + 1 < count ? ',' : '.');
    entry.explain = explain_result;
    entry.subject = columns;
    catalogue_add(catalogue, name, entry);
}

static void add_views(struct catalogue *catalogue, const struct ho_trace_reading *reading)
{
    struct ho_scope *scope = &catalogue->page.scope;
    sqlite3_stmt *views = ho_read(
        reading, NULL, "SELECT name, sql FROM sqlite_schema WHERE type = 'view' ORDER BY name");

    while (ho_read_row(reading, views)) {
        const char *name = (const char *)sqlite3_column_text(views, 0);
        const char *doc = first_comment(scope, (const char *)sqlite3_column_text(views, 1));

        add_result(catalogue, reading, name, ho_format(scope, "SELECT * FROM %s", name),
                   (struct entry){ "table", .doc = ho_format(scope, "(View) %s", doc) });
    }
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
    struct ho_trace_reading reading =
        ho_reading_of(scope, ho_trace_in_memory(registry, &error), &error);
    const char *runs = ho_asset("traces/store/runs.sql");

    add_topics(catalogue, "topic", false);
    catalogue_add(catalogue, "runs",
                  (struct entry){ "table", .doc = first_comment(scope, runs),
                                  .explain = explain_definition, .subject = runs });
    add_topics(catalogue, "table", true);
    add_views(catalogue, &reading);
    for (const struct ho_asset *asset = ho_assets; asset->path; asset++)
        if (*ho_query_name(asset).text)
            add_result(catalogue, &reading, ho_query_name(asset).text, asset->text,
                       (struct entry){ "query", .doc = first_comment(scope, asset->text) });
}
