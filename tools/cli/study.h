/* What the commands that run many settings of a scenario share: their axes, and the settings
 * that these span. */
#pragma once

#include "tools/cli/progress.h"
#include "traces/store/reading.h"
#include "traces/study/batch.h"

#include <argp.h>

enum { MOST_RUNS = 10000000, NOTES_SHOWN = 50, OPTION_STUDY_THREADS = 512 };

/* NAME=A,B,C */
struct axis {
    const char *name;
    HO_LIST(const char *) values;
};

struct study {
    struct ho_scope scope; /* these functions raise their errors in it */
    struct ho_batch batch;
    const char *output; /* NULL for the usual trace */
    HO_LIST(const char *)
    arguments; /* after the scenario; read after argp, which no error may leave */
    HO_LIST(struct axis) axes;
    struct axis policies; /* empty for the script's */
    HO_LIST(struct ho_variant) variants;
    int seeds; /* that each setting will be run with, if that is known; else 0 */
    int seed;  /* with which settings are tried out; -1 for the script's */

    struct progress progress;
    int planned; /* jobs in all; set it before study_run */
    int counts[HO_JOB_FAILED + 1];
    uint64_t notes[NOTES_SHOWN + 1]; /* hashes of those that were heard */
    int note_count;
};

/* For the keys that a command's own parser leaves: --threads, -o, and the arguments. */
error_t study_parse(struct study *study, int key, char *text, struct argp_state *state);

/* Splits at commas outside brackets and quotes. FIRST:LAST:STEP stands for those numbers. */
struct axis parse_axis(struct ho_scope *scope, const char *name, const char *list);

/* Adds an axis from the argument NAME=A,B,C. */
void study_add_axis(struct study *study, const char *argument);

/* Reads the scenario and fills `variants` with the product of the policies and the axes, each
 * setting once: an axis multiplies only the settings that read it. Refuses an axis that none reads,
 * a bad value, and a scenario that never loads. */
void study_plan(struct study *study);

void study_open_trace(struct study *study);

static inline struct ho_trace_reading study_reading(struct study *study)
{
    return (struct ho_trace_reading){ study->batch.trace, &study->scope };
}

/* Runs the jobs, with progress, each distinct note, and a message for each kind of failure. */
void study_run(struct study *study, struct ho_job *jobs, int count);
