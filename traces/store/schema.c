#include "traces/store/schema.h"

#include "core/base/asset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_AN_INSERT = 32 };

#define OWN_PREFIX "own_"

static const char *const sql_types[] = {
    [HO_FIELD_INTEGER] = " INTEGER", [HO_FIELD_REAL] = " REAL", [HO_FIELD_TEXT] = " TEXT",
    [HO_FIELD_ID] = " INTEGER",      [HO_FIELD_VALUE] = "",
};

static bool ensure_column(struct ho_trace *trace, const char *table, const char *name,
                          const char *type)
{
    return sqlite3_table_column_metadata(trace->db, NULL, table, name, 0, 0, 0, 0, 0) ==
               SQLITE_OK ||
           ho_trace_exec(trace, "ALTER TABLE \"%w\" ADD \"%w\"%s", table, name, type);
}

static int ensure_run_column(void *trace, int count, char **values, char **names)
{
    return !ensure_column(trace, "runs", values[0], values[1]);
}

/* `runs` has no topic, so its columns are read from an empty one. */
static bool create_runs(struct ho_trace *trace)
{
    const char *sql = ho_asset("traces/store/runs.sql");
    sqlite3 *empty = NULL;
    bool done = ho_trace_exec(trace, "%s", sql) && !sqlite3_open(":memory:", &empty) &&
                !sqlite3_exec(empty, sql, NULL, NULL, NULL) &&
                !sqlite3_exec(empty, "SELECT name, ' ' || type FROM pragma_table_info('runs')",
                              ensure_run_column, trace, NULL);

    sqlite3_close(empty);
    return done;
}

static bool create_table(struct ho_trace *trace, const struct ho_topic *topic)
{
    sqlite3_str *columns = sqlite3_str_new(trace->db);

    for (const struct ho_field *field = topic->fields; field->name; field++)
        sqlite3_str_appendf(columns, ",\n  \"%w\"%s", field->name, sql_types[field->type]);

    bool done =
        ho_trace_exec(trace, "CREATE TABLE IF NOT EXISTS \"%w\" (\n  run INTEGER NOT NULL%z\n)",
                      topic->table, sqlite3_str_finish(columns));

    for (const struct ho_field *field = topic->fields; done && field->name; field++)
        done = ensure_column(trace, topic->table, field->name, sql_types[field->type]);
    return done;
}

/* clang-format off */
static const char *const new_in_format_2[] = {
    "beam_switches", "buildings", "coverage", "files", "frames", "impacts", "l1_reports", "loads",
    "offsets", "origins", "packet_flows", "preambles", "predictions", "secondary_attempts",
    "secondary_changes", "secondary_samples", "segments", "stalls", "transmissions",
};
/* clang-format on */

const char *ho_schema_prefix_of_old(const char *table)
{
    for (int i = 0; i < HO_COUNT(new_in_format_2); i++)
        if (!sqlite3_stricmp(table, new_in_format_2[i]))
            return OWN_PREFIX;
    return "";
}

/* The format is read again, since another writer may have migrated the file since it was opened.
 * The legacy way of renaming leaves the old views unchecked. */
static bool rename_own_tables(struct ho_trace *trace)
{
    bool old = ho_trace_integer(trace, "PRAGMA user_version") == 1, done = true;

    for (int i = 0; old && done && i < HO_COUNT(new_in_format_2); i++) {
        const char *name = new_in_format_2[i];

        if (sqlite3_table_column_metadata(trace->db, NULL, name, NULL, 0, 0, 0, 0, 0) == SQLITE_OK)
            done = ho_trace_exec(trace,
                                 "PRAGMA legacy_alter_table = ON; DROP INDEX IF EXISTS %s_by_run;"
                                 "ALTER TABLE %s RENAME TO " OWN_PREFIX "%s",
                                 name, name, name);
    }
    return done;
}

bool ho_schema_migrate(struct ho_trace *trace, const struct ho_registry *registry)
{
    bool done = ho_trace_exec(trace, "BEGIN IMMEDIATE") && rename_own_tables(trace) &&
                ho_trace_exec(trace, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                              HO_TRACE_APPLICATION_ID, HO_TRACE_FORMAT) &&
                create_runs(trace);

    for (const struct ho_topic *const *topic = registry->topics; done && *topic; topic++)
        done = !(*topic)->table || create_table(trace, *topic);
    return done && ho_trace_exec(trace, "%s %s; COMMIT",
                                 trace->outdated ? ho_asset("traces/store/from_format_1.sql") : "",
                                 ho_asset("traces/store/views.sql"));
}

bool ho_schema_create(struct ho_trace *trace, const struct ho_registry *registry)
{
    size_t topics = 0;

    while (registry->topics[topics])
        topics++;

    struct ho_trace_table *table = trace->tables = calloc(topics + 1, sizeof *table);

    for (const struct ho_topic *const *topic = registry->topics; table && *topic; topic++)
        if ((*topic)->table)
            table++->topic = *topic;
    return table && ho_schema_migrate(trace, registry);
}

/* Parameter 1 is the run, in every row. */
static sqlite3_stmt *prepare_insert(struct ho_trace *trace, const struct ho_topic *topic, int rows)
{
    sqlite3_str *text = sqlite3_str_new(trace->db);
    sqlite3_stmt *insert = NULL;

    /* OR FAIL spares SQLite a journal for each statement; a failure rolls back anyway. */
    sqlite3_str_appendf(text, "INSERT OR FAIL INTO \"%w\" (run", topic->table);
    for (const struct ho_field *field = topic->fields; field->name; field++)
        sqlite3_str_appendf(text, ", \"%w\"", field->name);
    for (int row = 0; row < rows; row++) {
        sqlite3_str_appendall(text, row ? "), (?1" : ") VALUES (?1");
        for (const struct ho_field *field = topic->fields; field->name; field++)
            sqlite3_str_appendall(text, ", ?");
    }
    sqlite3_str_appendall(text, ")");

    char *sql = sqlite3_str_finish(text);

    sqlite3_prepare_v3(trace->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &insert, NULL);
    sqlite3_free(sql);
    return insert;
}

static void bind(sqlite3_stmt *insert, int index, const struct ho_field *field, const void *record)
{
    struct ho_value value = ho_field_value(field, record);
    bool whole = field->type != HO_FIELD_REAL && fabs(value.number) < 0x1p53 &&
                 value.number == (double)(int64_t)value.number;

    if (value.text)
        sqlite3_bind_text(insert, index, value.text, -1, SQLITE_STATIC);
    else if (whole)
        sqlite3_bind_int64(insert, index, (int64_t)value.number);
    else if (isfinite(value.number))
        sqlite3_bind_double(insert, index, value.number);
    else
        sqlite3_bind_null(insert, index);
}

bool ho_schema_insert(struct ho_trace *trace, struct ho_trace_table *table, int64_t run,
                      const void *records, int count)
{
    const struct ho_topic *topic = table->topic;
    const char *record = records;

    while (count > 0) {
        int rows = count < ROWS_AN_INSERT ? 1 : ROWS_AN_INSERT, index = 1;
        sqlite3_stmt **insert = rows == 1 ? &table->insert_one : &table->insert_many;

        if (!*insert && !(*insert = prepare_insert(trace, topic, rows)))
            return false;
        sqlite3_bind_int64(*insert, index, run);
        for (count -= rows; rows > 0; rows--, record += topic->size)
            for (const struct ho_field *field = topic->fields; field->name; field++)
                bind(*insert, ++index, field, record);
        sqlite3_step(*insert);

        int code = sqlite3_reset(*insert);

        if (code != SQLITE_OK ||
            count < ROWS_AN_INSERT) /* its texts last only as long as the run */
            sqlite3_clear_bindings(*insert);
        if (code != SQLITE_OK)
            return false;
    }
    return true;
}

/* By run alone would do harm: SQLite prefers any index to making its own, and would then join two
 * runs in square time. So it also has the columns that runs are joined on. */
static bool create_index(struct ho_trace *trace, const struct ho_topic *topic)
{
    static const char *const keys[] = { "t_ms", "ue", "seq" };
    sqlite3_str *columns = sqlite3_str_new(trace->db);

    for (int i = 0; i < HO_COUNT(keys); i++)
        for (const struct ho_field *field = topic->fields; field->name; field++)
            if (!strcmp(field->name, keys[i]))
                sqlite3_str_appendf(columns, ", %s", keys[i]);
    return ho_trace_exec(trace, "CREATE INDEX IF NOT EXISTS \"%w_by_run\" ON \"%w\" (run%z)",
                         topic->table, topic->table, sqlite3_str_finish(columns));
}

void ho_schema_index(struct ho_trace *trace)
{
    if (ho_trace_integer(trace, "SELECT count(*) FROM runs") < 2)
        return;

    bool done = ho_trace_exec(trace, "BEGIN IMMEDIATE");

    for (const struct ho_trace_table *table = trace->tables; done && table->topic; table++)
        done = create_index(trace, table->topic);
    ho_trace_exec(trace, done ? "COMMIT" : "ROLLBACK");
}

void ho_schema_close(struct ho_trace *trace)
{
    ho_schema_index(trace);
    for (struct ho_trace_table *table = trace->tables; table->topic; table++) {
        sqlite3_finalize(table->insert_one);
        sqlite3_finalize(table->insert_many);
    }
    free(trace->tables);
    trace->tables = NULL;
}
