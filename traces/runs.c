#include "traces/runs.h"

#include "models/run.h"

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
