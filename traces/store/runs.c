#include "traces/store/runs.h"

#include "core/base/file.h"
#include "core/lua/script.h"
#include "models/run/training.h"

#include <stdio.h>
#include <string.h>

static char *list_overrides(const struct ho_run_row *row)
{
    sqlite3_str *text = sqlite3_str_new(NULL);

    for (int i = 0; i < row->override_count; i++) {
        const struct ho_override *override = &row->overrides[i];

        if (override->read && strcmp(override->name, HO_SEED_NAME) != 0)
            sqlite3_str_appendf(text, "%s%s=%s", sqlite3_str_length(text) ? " " : "",
                                override->name, override->value);
    }
    return sqlite3_str_finish(text);
}

int64_t ho_runs_insert(struct ho_trace *trace, const struct ho_run_row *row)
{
    const char *slash = strrchr(row->path, '/');
    char *overrides = list_overrides(row);
    bool done = ho_trace_exec(
        trace,
        "INSERT INTO runs (key, setting, scenario, script, policy, seed, map_seed, version,"
        " duration_s, warmup_s, status, level, overrides, world, ping_pong_ms)"
        " VALUES ('%016llx', '%016llx', %Q, %Q, %Q, nullif(%d, -1), nullif(%d, -1), %Q,"
        " nullif(%lld, -1) / 1e9, %lld / 1e9, 'running', %Q, %Q, iif(%d, '%016llx', NULL),"
        " %lld / 1e6)",
        row->key, row->setting, slash ? slash + 1 : row->path, row->text, row->policy, row->seed,
        row->map_seed, HO_VERSION, row->duration, row->warmup,
        ho_choice_name(HO_LEVELS, row->level).text, overrides, row->world != 0, row->world,
        row->ping_pong);

    sqlite3_free(overrides);
    return done ? sqlite3_last_insert_rowid(trace->db) : 0;
}

int64_t ho_runs_find(struct ho_trace *trace, uint64_t key, enum ho_level level)
{
    return ho_trace_integer(trace,
                            "SELECT run FROM runs WHERE key = '%016llx' AND status = 'complete'"
                            " AND " HO_LEVEL_RANK("runs") " >= %d",
                            key, level);
}

/* Empty if the file cannot be read. */
static struct ho_phrase hash_now(const struct ho_run *run, const char *path)
{
    const char *script = run->sim.path, *slash = strrchr(script, '/');
    int folder = slash && *path != '/' ? (int)(slash - script) + 1 : 0;
    char *whole = sqlite3_mprintf("%.*s%s", folder, script, path);
    struct ho_phrase text = { "" };
    uint64_t hash = 0;

    if (whole && !ho_file_digest(whole, &hash))
        snprintf(text.text, sizeof text.text, "%016llx", (unsigned long long)hash);
    sqlite3_free(whole);
    return text;
}

/* Each earlier copy says which files the training read then. If they are as they were, it would
 * read just those again, and come to the same key. */
int64_t ho_runs_find_trained(struct ho_trace *trace, const struct ho_run *run, enum ho_level level)
{
    char *sql = sqlite3_mprintf(
        "SELECT path, run IS NOT lead(run) OVER (ORDER BY run, path) FROM runs JOIN inputs"
        " USING (run) WHERE key BETWEEN '%016llx' AND '%016llx' ORDER BY run, path",
        run->key & ~HO_KEY_TRAINING_BITS, run->key | HO_KEY_TRAINING_BITS);
    sqlite3_stmt *files = NULL;
    int64_t id = sqlite3_prepare_v2(trace->db, sql, -1, &files, NULL) == SQLITE_OK ? 0 : -1;
    uint64_t key = run->key;

    while (!id && sqlite3_step(files) == SQLITE_ROW) {
        const char *path = (const char *)sqlite3_column_text(files, 0);

        if (path && !ho_run_has_read(run, path))
            key ^= ho_training_file_bits(path, hash_now(run, path).text);
        if (sqlite3_column_int(files, 1)) { /* the last of that copy's */
            id = ho_runs_find(trace, key, level);
            key = run->key;
        }
    }
    sqlite3_finalize(files);
    sqlite3_free(sql);
    return id;
}

bool ho_runs_is_gone(struct ho_trace *trace, int64_t run)
{
    return ho_trace_integer(trace, "SELECT count(*) FROM runs WHERE run = %lld", run) == 0;
}

bool ho_runs_delete(struct ho_trace *trace, int64_t run)
{
    for (const struct ho_trace_table *table = trace->tables; table->topic; table++)
        if (!ho_trace_exec(trace, "DELETE FROM \"%w\" WHERE run = %lld", table->topic->table, run))
            return false;
    return ho_trace_exec(trace, "DELETE FROM runs WHERE run = %lld", run);
}

bool ho_runs_delete_lesser(struct ho_trace *trace, int64_t run, uint64_t key, enum ho_level level,
                           bool complete)
{
    for (;;) {
        int64_t copy = ho_trace_integer(
            trace,
            "SELECT run FROM runs WHERE key = '%016llx' AND run <> %lld"
            " AND " HO_LEVEL_RANK("runs") " <= %d"
                                          " AND (%d OR status IN ('failed', 'interrupted'))",
            key, run, level, complete);

        if (copy <= 0 || !ho_runs_delete(trace, copy))
            return copy == 0;
    }
}
