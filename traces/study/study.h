/* Many settings of one scenario: the axes that span them, and their runs. */
#pragma once

#include "traces/store/reading.h"
#include "traces/study/batch.h"

enum { HO_MOST_RUNS = 10000000 };

/* NAME=A,B,C */
struct ho_axis {
    const char *name;
    HO_LIST(const char *) values;
};

struct ho_study {
    struct ho_scope scope; /* these functions raise their errors in it */
    struct ho_batch batch; /* its registry and its `stop` must be given */
    HO_LIST(struct ho_axis) axes;
    struct ho_axis policies; /* empty for the script's */
    HO_LIST(struct ho_variant) variants;
    int seeds;   /* that each setting will be run with, if that is known; else 0 */
    int seed;    /* with which settings are tried out; -1 for the script's */
    int planned; /* jobs in all */
};

/* Splits at commas outside brackets and quotes. FIRST:LAST:STEP stands for those numbers. */
struct ho_axis ho_axis_parse(struct ho_scope *scope, const char *name, const char *list);

/* Adds an axis from the argument NAME=A,B,C. */
void ho_study_add_axis(struct ho_study *study, const char *argument);

/* Reads the scenario and fills `variants` with the product of the policies and the axes, each
 * setting once: an axis multiplies only the settings that read it. Refuses an axis that none reads,
 * a bad value, and a scenario that never loads. */
void ho_study_plan(struct ho_study *study);

void ho_study_open_trace(struct ho_study *study, const char *path);

static inline struct ho_trace_reading ho_study_reading(struct ho_study *study)
{
    return (struct ho_trace_reading){ study->batch.trace, &study->scope };
}

void ho_study_run(struct ho_study *study, struct ho_job *jobs, int count);

/* A sweep is a study whose settings each have `seeds` seeds, from `seed` on, or else the script's.
 * This plans it, and returns the `planned` jobs of one shard, counting from 1. */
struct ho_job *ho_sweep_plan(struct ho_study *study, int shard, int shards);

/* Runs each policy, by default a3, rate and hindsight, and then `logged` on the log at the batch's
 * `path`. The trace is opened once all have loaded. Returns their numbers in it, as "1, 2, 3". */
const char *ho_replay_study(struct ho_study *study, const struct ho_override *overrides, int count,
                            const char *trace);
