/* Records are copied into one batch while a thread writes the other. A short run never fills the
 * first, and is written in one transaction with no thread at all. */
#include "traces/store/recorder.h"

#include "core/lua/script.h"
#include "traces/store/runs.h"
#include "traces/store/schema.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH_BYTES = 1 << 19 };

struct rows {
    char *at;
    int count, room;
};

struct channel {
    struct ho_recorder *recorder;
    struct ho_trace_table *table;
    struct rows filling, writing;
};

struct ho_recorder {
    struct ho_trace *trace;
    struct ho_run *run;
    enum ho_level level;
    int64_t id;
    size_t bytes; /* in the batch that is filling */
    pthread_t writer;
    bool writing;
    struct ho_error error; /* the writer's; read it only after joining */
    int channel_count;
    struct channel channels[];
};

int64_t ho_trace_find_run(struct ho_trace *trace, const struct ho_run *run, enum ho_level level)
{
    pthread_mutex_lock(&trace->lock);

    int64_t id = ho_runs_find(trace, run->key, level);

    if (!id && run->untaught)
        id = ho_runs_find_trained(trace, run, level);
    pthread_mutex_unlock(&trace->lock);
    return id;
}

/* Runs `work` as one transaction. Its failure is left in recorder->error. */
static bool transact(struct ho_recorder *recorder, bool (*work)(struct ho_recorder *, const char *),
                     const char *argument)
{
    struct ho_trace *trace = recorder->trace;

    pthread_mutex_lock(&trace->lock);

    bool done = (ho_trace_exec(trace, "BEGIN IMMEDIATE") && work(recorder, argument) &&
                 ho_trace_exec(trace, "COMMIT")) ||
                ho_trace_fail(trace, &recorder->error);

    pthread_mutex_unlock(&trace->lock);
    return done;
}

static bool insert_batch(struct ho_recorder *recorder, const char *unused)
{
    if (ho_runs_is_gone(recorder->trace, recorder->id))
        return true;
    for (int i = 0; i < recorder->channel_count; i++) {
        const struct channel *channel = &recorder->channels[i];

        if (!ho_schema_insert(recorder->trace, channel->table, recorder->id, channel->writing.at,
                              channel->writing.count))
            return false;
    }
    return true;
}

static void *write_batch(void *recorder)
{
    transact(recorder, insert_batch, NULL);
    return NULL;
}

/* Waits for the writer and swaps the batches. Returns false if it has failed. */
static bool swap_batches(struct ho_recorder *recorder)
{
    if (recorder->writing)
        pthread_join(recorder->writer, NULL);
    recorder->writing = false;
    recorder->bytes = 0;
    for (int i = 0; i < recorder->channel_count; i++) {
        struct channel *channel = &recorder->channels[i];
        struct rows written = channel->writing;

        channel->writing = channel->filling;
        channel->filling = (struct rows){ written.at, 0, written.room };
    }
    return recorder->error.status == HO_OK;
}

static void hear(void *context, const void *record)
{
    struct channel *channel = context;
    struct ho_recorder *recorder = channel->recorder;
    struct ho_scope *scope = &recorder->run->sim.scope;
    struct rows *rows = &channel->filling;
    size_t size = channel->table->topic->size;

    rows->at = ho_make_room(scope, rows->at, rows->count, &rows->room, size);
    memcpy(rows->at + rows->count++ * size, record, size);
    recorder->bytes += size;
    if (recorder->bytes < BATCH_BYTES)
        return;
    if (!swap_batches(recorder))
        ho_raise(scope, HO_FAILED, "%s", recorder->error.message);
    recorder->writing = !pthread_create(&recorder->writer, NULL, write_batch, recorder);
    if (!recorder->writing)
        ho_raise(scope, HO_FAILED, "cannot start a thread to write %s", recorder->trace->path);
}

static bool insert_run(struct ho_recorder *recorder, const char *unused)
{
    const struct ho_run *run = recorder->run;
    const struct ho_simulation *simulation = run->sim.scenario->simulation;

    recorder->id = ho_runs_insert(
        recorder->trace,
        &(struct ho_run_row){
            .key = run->key,
            .setting = run->setting,
            .world = run->world_key,
            .path = run->sim.path,
            .text = run->sim.script->text,
            .policy = ((const struct ho_module *)ho_module_of(simulation->policy))->name,
            .overrides = run->sim.overrides.at,
            .override_count = run->sim.overrides.count,
            .seed = simulation->seed,
            .map_seed = simulation->map_seed,
            .duration = run->sim.scenario->end,
            .warmup = run->sim.scenario->warmup,
            .ping_pong = ho_ms(run->sim.scenario->simulation->ping_pong_ms),
            .level = recorder->level,
        });
    return recorder->id > 0;
}

struct ho_recorder *ho_recorder_open(struct ho_trace *trace, struct ho_run *run,
                                     enum ho_level level, struct ho_error *error)
{
    size_t tables = 0;

    while (trace->tables[tables].topic)
        tables++;

    struct ho_recorder *recorder = calloc(1, sizeof *recorder + tables * sizeof(struct channel));

    if (!recorder) {
        *error = (struct ho_error){ HO_FAILED, .message = "out of memory" };
        return NULL;
    }
    *recorder = (struct ho_recorder){ .trace = trace, .run = run, .level = level };
    if (!transact(recorder, insert_run, NULL)) {
        *error = recorder->error;
        free(recorder);
        return NULL;
    }
    for (struct ho_trace_table *table = trace->tables; table->topic; table++)
        if (table->topic->level <= level) {
            struct channel *channel = &recorder->channels[recorder->channel_count++];

            *channel = (struct channel){ .recorder = recorder, .table = table };
            ho_run_listen(run, table->topic, hear, channel); /* a failure is the run's own */
        }
    return recorder;
}

bool ho_recorder_flush(struct ho_recorder *recorder, struct ho_error *error)
{
    if (swap_batches(recorder) && transact(recorder, insert_batch, NULL))
        return true;
    *error = recorder->error;
    return false;
}

/* Another process may have finished the same run meanwhile; then its copy is the one kept. */
static bool keep_best_copy(struct ho_recorder *recorder)
{
    struct ho_trace *trace = recorder->trace;
    int64_t twin = ho_runs_find(trace, recorder->run->key, recorder->level), own = recorder->id;

    if (twin <= 0)
        return twin == 0 &&
               ho_runs_delete_lesser(trace, own, recorder->run->key, recorder->level, true);
    recorder->id = twin;
    return ho_runs_delete(trace, own);
}

static bool set_status(struct ho_recorder *recorder, const char *status)
{
    const struct ho_error *error = ho_run_error(recorder->run);

    if (recorder->error.status != HO_OK)
        error = &recorder->error;
    return ho_trace_exec(
        recorder->trace,
        "UPDATE runs SET status = %Q, reached_s = %lld / 1e9, error = %Q WHERE run = %lld", status,
        recorder->run->sim.queue.now, error->status == HO_OK ? NULL : error->message, recorder->id);
}

static bool conclude(struct ho_recorder *recorder, const char *status)
{
    if (!insert_batch(recorder, NULL))
        return false;
    if (!strcmp(status, "complete"))
        return keep_best_copy(recorder) && set_status(recorder, status);
    if (ho_runs_is_gone(recorder->trace, recorder->id) &&
        ho_runs_find(recorder->trace, recorder->run->key, recorder->level) > 0)
        return keep_best_copy(recorder);
    return ho_runs_delete_lesser(recorder->trace, recorder->id, recorder->run->key, recorder->level,
                                 false) &&
           set_status(recorder, status);
}

int64_t ho_recorder_close(struct ho_recorder *recorder, bool complete, struct ho_error *error)
{
    const char *status = complete ? "complete" : "interrupted";
    int64_t id = 0;

    if (ho_run_error(recorder->run)->status != HO_OK)
        status = "failed";
    if (swap_batches(recorder) && transact(recorder, conclude, status))
        id = recorder->id;
    else {
        *error = recorder->error;
        transact(recorder, set_status, "failed"); /* on a full disk it may stay `running` */
    }
    free(recorder);
    return id;
}
