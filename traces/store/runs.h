/* The table `runs`, which holds each run once. Call these inside a transaction; a failure leaves
 * SQLite's error set. */
#pragma once

#include "core/module/sim.h"
#include "traces/store/trace.h"

/* SQL: the rank of a row of that table by its level. */
#define HO_LEVEL_RANK(row) \
    "((" row ".level = 'events') + 2 * (" row ".level = 'full') + 3 * (" row ".level = 'slots'))"

struct ho_run_row {
    uint64_t key, setting;
    uint64_t world; /* 0 if unknown */
    const char *path, *text, *policy;
    const struct ho_override *overrides; /* those that are read are listed */
    int override_count;
    int seed, map_seed; /* -1 if unknown */
    ho_time duration, warmup, ping_pong;
    enum ho_level level;
};

/* Adds a run as `running`. Returns its number, or 0. */
int64_t ho_runs_insert(struct ho_trace *trace, const struct ho_run_row *row);

/* The complete run with that key, at that level or a fuller one: 0 if there is none, or -1. */
int64_t ho_runs_find(struct ho_trace *trace, uint64_t key, enum ho_level level);

/* The same for a run that has yet to train: a copy whose training read files that are unchanged. */
struct ho_run;
int64_t ho_runs_find_trained(struct ho_trace *trace, const struct ho_run *run, enum ho_level level);

/* Whether it was deleted while under way, because another process finished the same run. */
bool ho_runs_is_gone(struct ho_trace *trace, int64_t run);

/* Deletes a run and all its rows. */
bool ho_runs_delete(struct ho_trace *trace, int64_t run);

/* Deletes the other copies of a run that it makes needless, of those at its level or below: all of
 * them if it is complete, and else those that failed or were interrupted. */
bool ho_runs_delete_lesser(struct ho_trace *trace, int64_t run, uint64_t key, enum ho_level level,
                           bool complete);
