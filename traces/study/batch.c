#include "traces/study/batch.h"

#include "models/run/run_key.h"
#include "traces/store/model.h"
#include "traces/store/runs.h"
#include "traces/store/schema.h"
#include "traces/study/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Neighbouring jobs of one variant. They share a learned policy's model. */
struct group {
    struct ho_job *jobs;
    int count;
    atomic_int done;
    pthread_mutex_t lock; /* held while the model is made */
    struct ho_knowledge *knowledge;
    struct ho_error *failure; /* why there is none */
};

struct task {
    struct group *group;
    struct ho_job *job;
};

struct plan {
    struct ho_scope scope;
    const struct ho_batch *batch;
    struct ho_job *jobs;
    int count;
    HO_LIST(struct group) groups;
    HO_LIST(struct task) tasks;
};

static bool stopped(const struct ho_batch *batch)
{
    return batch->stop && *batch->stop;
}

static struct ho_run_options options_of(const struct ho_batch *batch,
                                        const struct ho_variant *variant)
{
    return (struct ho_run_options){ .path = batch->path,
                                    .text = batch->text,
                                    .overrides = variant->overrides,
                                    .override_count = variant->override_count,
                                    .policy = variant->policy,
                                    .stop = batch->stop,
                                    .registry = batch->registry,
                                    .allow_unread = true };
}

struct ho_run *ho_batch_open(const struct ho_batch *batch, const struct ho_job *job,
                             struct ho_error *error)
{
    struct ho_run_options options = options_of(batch, job->variant);
    struct ho_override overrides[options.override_count + 1];
    struct ho_phrase seed;

    for (int i = 0; i < options.override_count; i++)
        overrides[i] = options.overrides[i];
    options.overrides = overrides;
    snprintf(seed.text, sizeof seed.text, "%d", job->seed);
    if (job->seed >= 0)
        overrides[options.override_count++] =
            (struct ho_override){ .name = HO_SEED_NAME, .value = seed.text };
    return ho_run_open(&options, error);
}

/* A run whose script failed has no settings of its own, so its row is made from what was asked for.
 */
static bool insert_unstarted(const struct ho_batch *batch, struct ho_job *job, const char *why)
{
    const struct ho_variant *variant = job->variant;
    struct ho_trace *trace = batch->trace;
    struct ho_run_row row = {
        .setting = ho_hash_text(ho_hash_text(HO_HASH_START, batch->text), variant->policy),
        .path = batch->path,
        .text = batch->text,
        .policy = variant->policy,
        .overrides = variant->overrides,
        .override_count = variant->override_count,
        .seed = job->seed,
        .map_seed = -1,
        .duration = -1,
        .level = batch->level,
    };

    for (int i = 0; i < variant->override_count; i++)
        row.setting = ho_hash_text(ho_hash_text(row.setting, variant->overrides[i].name),
                                   variant->overrides[i].value);
    row.key = ho_hash(row.setting, &job->seed, sizeof job->seed);
    job->run = ho_runs_insert(trace, &row);

    bool done = job->run > 0;

    for (int i = 0; done && i < variant->override_count; i++)
        done = ho_schema_insert(
            trace, ho_schema_table(trace, &ho_override_topic), job->run,
            &(struct ho_override_record){ variant->overrides[i].name,
                                          ho_override_value(&variant->overrides[i]) },
            1);
    return done && ho_runs_delete_lesser(trace, job->run, row.key, row.level, false) &&
           ho_trace_exec(trace, "UPDATE runs SET status = 'failed', error = %Q WHERE run = %lld",
                         why, job->run);
}

static bool record_unstarted(const struct ho_batch *batch, struct ho_job *job,
                             struct ho_error *error)
{
    struct ho_trace *trace = batch->trace;

    job->state = HO_JOB_FAILED;
    pthread_mutex_lock(&trace->lock);

    bool done = (ho_trace_exec(trace, "BEGIN IMMEDIATE") &&
                 insert_unstarted(batch, job, error->message) && ho_trace_exec(trace, "COMMIT")) ||
                ho_trace_fail(trace, error);

    pthread_mutex_unlock(&trace->lock);
    return done;
}

/* Gives the run its group's model, which the first to come makes. */
static bool teach(const struct ho_batch *batch, struct group *group, struct ho_run *run,
                  struct ho_error *error)
{
    struct ho_run_options options = options_of(batch, group->jobs->variant);

    if (batch->note && !ho_model_path(run))
        batch->note(batch->context, &(struct ho_note_record){ .text = HO_TRAINS_FIRST });
    pthread_mutex_lock(&group->lock);
    if (group->failure)
        *error = *group->failure;
    else if (!group->knowledge && !(group->knowledge = ho_model_for(run, &options, error)) &&
             (group->failure = malloc(sizeof *error)))
        *group->failure = *error;
    pthread_mutex_unlock(&group->lock);
    if (error->status == HO_OK && !ho_run_teach(run, group->knowledge))
        *error = *ho_run_error(run);
    return error->status == HO_OK;
}

/* `error` is the run's if it failed, or the trace's if this returns false. */
static bool do_task(const struct ho_batch *batch, const struct task *task, struct ho_error *error)
{
    struct ho_job *job = task->job;
    struct ho_run *run = ho_batch_open(batch, job, error);
    struct ho_run_options options = options_of(batch, job->variant);
    struct ho_recording recording = { run,          &options,    batch->trace,
                                      batch->level, batch->note, .context = batch->context };

    if (run && batch->note)
        ho_run_listen(run, &ho_note_topic, batch->note, batch->context);

    bool shares_model = run && run->untaught && !ho_model_follows_seed(run) &&
                        ho_trace_find_run(batch->trace, run, batch->level) <= 0;
    bool ready = run && (!shares_model || teach(batch, task->group, run, error));
    bool sound = ready && ho_record_once(&recording, error);
    bool unstarted = !ready || (!run->sim.started && ho_run_error(run)->status != HO_OK);

    ho_run_close(run);
    if (unstarted)
        return stopped(batch) || record_unstarted(batch, job, error);
    job->run = recording.id;
    if (recording.id && recording.complete)
        job->state = recording.known ? HO_JOB_KNOWN : (sound ? HO_JOB_DONE : HO_JOB_FAILED);
    return recording.id > 0;
}

static void leave(struct group *group)
{
    if (++group->done < group->count)
        return;
    ho_knowledge_free(group->knowledge);
    free(group->failure);
    pthread_mutex_destroy(&group->lock);
}

/* A group's first job, which may have to train, goes a few groups ahead of its others. So threads
 * train side by side, and only a few models are held at once. */
static void order_tasks(void *argument)
{
    struct plan *plan = argument;
    int lead = plan->batch->threads - 1;

    for (struct ho_job *job = plan->jobs; job < plan->jobs + plan->count; job++) {
        if (job == plan->jobs || job->variant != job[-1].variant)
            HO_PUSH(&plan->scope, plan->groups,
                    (struct group){ .jobs = job, .lock = PTHREAD_MUTEX_INITIALIZER });
        plan->groups.at[plan->groups.count - 1].count++;
    }
    for (int g = 0; g < plan->groups.count + lead; g++) {
        struct group *groups = plan->groups.at;

        if (g < plan->groups.count)
            HO_PUSH(&plan->scope, plan->tasks, (struct task){ &groups[g], groups[g].jobs });
        for (int i = 1; g >= lead && i < groups[g - lead].count; i++)
            HO_PUSH(&plan->scope, plan->tasks,
                    (struct task){ &groups[g - lead], &groups[g - lead].jobs[i] });
    }
}

/* Without indexes, `summary` takes square time in a trace that is read before its sweep ends. At
 * fuller levels they would cost too much to keep up. */
static void index_early(const struct ho_batch *batch, int task)
{
    enum { RUNS_WITHOUT_INDEX = 200 };

    if (task != RUNS_WITHOUT_INDEX || batch->level != HO_LEVEL_SUMMARY)
        return;
    pthread_mutex_lock(&batch->trace->lock);
    ho_schema_index(batch->trace);
    pthread_mutex_unlock(&batch->trace->lock);
}

static bool do_tasks(struct ho_batch *batch, const struct task *tasks, int count,
                     struct ho_error *error)
{
    atomic_bool writable = true;

#pragma omp parallel for num_threads(batch->threads) schedule(dynamic)
    for (int i = 0; i < count; i++) {
        struct ho_error own = { 0 };
        bool written = !writable || stopped(batch) || do_task(batch, &tasks[i], &own);

        leave(tasks[i].group);
        index_early(batch, i);
#pragma omp critical
        if (!written) {
            *error = own;
            writable = false;
        } else if (tasks[i].job->state != HO_JOB_WAITING) {
            batch->counts[tasks[i].job->state]++;
            if (batch->report)
                batch->report(batch->context, tasks[i].job, &own);
        }
    }
    return writable;
}

bool ho_batch_run(struct ho_batch *batch, struct ho_job *jobs, int count, struct ho_error *error)
{
    struct plan plan = { .batch = batch, .jobs = jobs, .count = count };
    bool done = ho_try(&plan.scope, order_tasks, &plan);

    if (!done)
        *error = plan.scope.error;
    done = done && do_tasks(batch, plan.tasks.at, count, error);
    ho_schema_index(batch->trace);
    ho_scope_close(&plan.scope);
    return done;
}
