/* Many runs of one scenario into one trace, a run on each thread. Runs that the trace already
 * holds are not run again, and one that fails is recorded without stopping the others. A learned
 * policy is trained once for neighbouring jobs of one variant. */
#pragma once

#include "models/run/run.h"
#include "traces/store/trace.h"

/* What sets runs apart, other than their seed. */
struct ho_variant {
    const char *policy; /* NULL for the script's */
    struct ho_override *overrides;
    int override_count;
    bool learns; /* known once it has been tried out */
};

enum ho_job_state { HO_JOB_WAITING, HO_JOB_KNOWN, HO_JOB_DONE, HO_JOB_FAILED };

struct ho_job {
    const struct ho_variant *variant;
    int seed; /* -1 for the script's */

    enum ho_job_state state; /* still waiting if the batch was stopped first */
    int64_t run;             /* its number in the trace */
};

struct ho_batch {
    struct ho_trace *trace;
    const char *path, *text;            /* of the scenario */
    const struct ho_registry *registry; /* NULL for the built-in one */
    enum ho_level level;
    int threads;
    const atomic_int *stop; /* optional */

    /* Optional. Called after each job, by one thread at a time; `error` says why it failed. */
    void (*report)(void *context, const struct ho_job *job, const struct ho_error *error);
    /* Optional. Hears the runs' notes, on any thread; of a known run, only those of its loading. */
    ho_listener *note;
    void *context;

    int counts[HO_JOB_FAILED + 1]; /* of the jobs so far, by state */
};

/* Returns false, with `error` set, only if the trace cannot be written. */
bool ho_batch_run(struct ho_batch *batch, struct ho_job *jobs, int count, struct ho_error *error);

/* Opens a job's run, which may leave overrides unread. NULL, with `error` set, if that fails. */
struct ho_run *ho_batch_open(const struct ho_batch *batch, const struct ho_job *job,
                             struct ho_error *error);
