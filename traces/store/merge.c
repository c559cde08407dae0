#include "traces/store/merge.h"

#include "core/base/asset.h"
#include "traces/store/runs.h"
#include "traces/store/schema.h"

/* Row `a` of runs makes row `b` needless. */
#define COVERS(a, b)                                                                               \
    a ".key = " b                                                                                  \
      ".key AND " HO_LEVEL_RANK(a) " >= " HO_LEVEL_RANK(b) " AND (" a ".status = 'complete' OR " b \
                                                           ".status <> 'complete')"

/* Each run to copy gets the next number that the trace has never used. */
static const char choose_runs[] =
    "CREATE TEMP TABLE moved (old INTEGER PRIMARY KEY, new INTEGER);"
    "INSERT INTO moved SELECT run, row_number() OVER (ORDER BY run)"
    "  + coalesce((SELECT seq FROM main.sqlite_sequence WHERE name = 'runs'), 0)"
    " FROM other.runs theirs WHERE NOT EXISTS (SELECT * FROM main.runs ours WHERE " COVERS(
        "ours", "theirs") ")";

static const char choose_replaced[] =
    "CREATE TEMP TABLE replaced AS SELECT ours.run FROM moved JOIN other.runs theirs"
    " ON theirs.run = old, main.runs ours WHERE theirs.status = 'complete' AND " COVERS("theirs",
                                                                                        "ours");

/* A table or column that only the other trace has, as from a plugin, is made first. */
static bool copy_table(struct ho_trace *trace, const char *source, const char *table)
{
    sqlite3_stmt *columns = NULL;
    sqlite3_str *names = sqlite3_str_new(trace->db), *additions = sqlite3_str_new(trace->db);
    bool done =
        ho_trace_exec(trace, "CREATE TABLE IF NOT EXISTS main.\"%w\" (run INTEGER NOT NULL)",
                      table) &&
        sqlite3_prepare_v2(
            trace->db,
            "SELECT name, name NOT IN (SELECT name FROM pragma_table_info(?1, 'main'))"
            " FROM pragma_table_info(?2, 'other') WHERE name <> 'run'",
            -1, &columns, NULL) == SQLITE_OK &&
        sqlite3_bind_text(columns, 1, table, -1, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_bind_text(columns, 2, source, -1, SQLITE_STATIC) == SQLITE_OK;

    while (done && sqlite3_step(columns) == SQLITE_ROW) {
        sqlite3_str_appendf(names, ", \"%w\"", sqlite3_column_text(columns, 0));
        if (sqlite3_column_int(columns, 1))
            sqlite3_str_appendf(additions, "ALTER TABLE main.\"%w\" ADD \"%w\";", table,
                                sqlite3_column_text(columns, 0));
    }
    done = sqlite3_finalize(columns) == SQLITE_OK && done;

    char *list = sqlite3_str_finish(names);

    done = ho_trace_exec(trace, "%z", sqlite3_str_finish(additions)) && done &&
           ho_trace_exec(trace,
                         "INSERT INTO main.\"%w\" (run%s) SELECT moved.new%s FROM other.\"%w\" t"
                         " CROSS JOIN moved ON moved.old = t.run ORDER BY t.rowid",
                         table, list, list, source) &&
           (ho_trace_integer(trace, "SELECT count(*) FROM replaced") == 0 ||
            ho_trace_exec(trace, "DELETE FROM main.\"%w\" WHERE run IN replaced", table));
    sqlite3_free(list);
    return done;
}

static bool copy_tables(struct ho_trace *trace, bool outdated)
{
    sqlite3_stmt *next = NULL;
    char *table = NULL;
    bool done =
        sqlite3_prepare_v2(
            trace->db,
            "SELECT min(s.name) FROM other.sqlite_schema s, pragma_table_info(s.name, 'other') c"
            " WHERE s.type = 'table' AND c.cid = 0 AND c.name = 'run' AND s.name > ?1",
            -1, &next, NULL) == SQLITE_OK;

    /* One name at a time, since no statement may be under way when a table is altered. */
    while (done) {
        sqlite3_bind_text(next, 1, table ? table : "", -1, SQLITE_TRANSIENT);
        sqlite3_free(table);
        table = sqlite3_step(next) == SQLITE_ROW
                    ? sqlite3_mprintf("%s", sqlite3_column_text(next, 0))
                    : NULL;
        done = sqlite3_reset(next) == SQLITE_OK && table;
        if (!done || !*table)
            break;

        char *ours = sqlite3_mprintf("%s%s", outdated ? ho_schema_prefix_of_old(table) : "", table);

        done = ours && copy_table(trace, table, ours);
        sqlite3_free(ours);
    }
    sqlite3_free(table);
    if (next)
        sqlite3_finalize(next);
    return done;
}

static bool copy_runs(struct ho_trace *trace, bool outdated, struct ho_merge_count *count)
{
    /* An empty write takes this trace's lock; BEGIN IMMEDIATE would take the other's too. */
    if (!ho_trace_exec(trace, "BEGIN; DELETE FROM main.runs WHERE false; %s; %s", choose_runs,
                       choose_replaced))
        return false;

    int64_t added = ho_trace_integer(trace, "SELECT count(*) FROM moved");
    int64_t all = ho_trace_integer(trace, "SELECT count(*) FROM other.runs");

    if (added < 0 || all < 0 || (added && !copy_tables(trace, outdated)))
        return false;
    count->added += added;
    count->known += all - added;
    return ho_trace_exec(trace, "%s DROP TABLE moved; DROP TABLE replaced; COMMIT",
                         outdated ? ho_asset("traces/store/from_format_1.sql") : "");
}

bool ho_trace_merge(struct ho_trace *trace, const char *path, struct ho_merge_count *count,
                    struct ho_error *error)
{
    struct ho_trace *other = ho_trace_read_as_stored(path, error);

    if (!other)
        return false;

    bool attached = ho_trace_exec(trace, "ATTACH %Q AS other", other->uri);
    bool done =
        (attached && copy_runs(trace, other->outdated, count)) || ho_trace_fail(trace, error);

    /* SQLite does not say which of the two files is damaged. */
    if (!done && error->status == HO_BAD_INPUT &&
        ho_trace_integer(other, "SELECT quick_check = 'ok' FROM pragma_quick_check") != 1)
        ho_trace_refuse_damaged(other, error);
    if (attached)
        ho_trace_exec(trace, "DETACH other");
    ho_trace_close(other);
    return done;
}
