#include "traces/study/ns3.h"

#include "models/run/ns3/mirror.h"
#include "traces/store/model.h"
#include "traces/store/plugin.h"
#include "traces/store/recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct visit {
    struct ho_guest guest;
    struct ho_scope scope;
    const struct ho_guest_options *options;
    struct ho_trace *trace;
    struct ho_recorder *recorder;
};

static void require(struct visit *visit, bool done, const struct ho_error *error)
{
    if (!done)
        ho_pass_on(&visit->scope, error);
}

static void say_line(void *context, const void *record)
{
    const struct ho_simulator *simulator = context;

    simulator->say(simulator->context, ((const struct ho_output_record *)record)->text, false);
}

static void say_note(void *context, const void *record)
{
    const struct ho_simulator *simulator = context;

    simulator->say(simulator->context, ((const struct ho_note_record *)record)->text, true);
}

static const char *program_name(const struct visit *visit)
{
    const char *path = visit->guest.simulator.program, *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

static struct ho_run_options run_options(struct visit *visit)
{
    const struct ho_guest_options *options = visit->options;
    struct ho_scope *scope = &visit->scope;
    const struct ho_registry *registry = &ho_builtin_registry;
    HO_LIST(struct ho_override) overrides = { 0 };

    for (const char *const *path = options->plugins; path && *path; path++)
        registry = ho_plugin_admit(scope, registry, *path);
    for (const char *const *word = options->overrides; word && *word; word++) {
        struct ho_override override = ho_override_parse(scope, *word);

        if (!strcmp(override.name, HO_SEED_NAME))
            ho_raise(scope, HO_BAD_INPUT, "%s: the seed is %s's own", *word,
                     visit->guest.simulator.name);
        HO_PUSH(scope, overrides, override);
    }
    HO_PUSH(scope, overrides,
            (struct ho_override){
                .name = HO_SEED_NAME,
                .value = ho_format(scope, "%lld", (long long)visit->guest.simulator.seed) });
    return (struct ho_run_options){
        .path = options->script ? options->script : program_name(visit),
        .text = options->script ? NULL : "",
        .overrides = overrides.at,
        .override_count = overrides.count,
        .policy = options->policy,
        .guest = &visit->guest,
        .registry = registry,
    };
}

static void record(struct visit *visit)
{
    struct ho_run *run = visit->guest.run;
    struct ho_error error = { 0 };

    visit->trace = ho_trace_write(visit->options->trace, run->sim.registry, &error);
    require(visit, visit->trace, &error);
    visit->recorder = ho_recorder_open(visit->trace, run, HO_LEVEL_EVENTS, &error);
    require(visit, visit->recorder, &error);
    require(visit,
            ho_trace_exec(visit->trace,
                          "UPDATE runs SET scenario = '%q:%q', duration_s = NULL"
                          " WHERE key = '%016llx'",
                          visit->guest.simulator.name, program_name(visit), run->key) ||
                ho_trace_fail(visit->trace, &error),
            &error);
}

static void open_run(void *argument)
{
    struct visit *visit = argument;
    struct ho_guest *guest = &visit->guest;
    struct ho_run_options options = run_options(visit);
    struct ho_error error = { 0 };

    guest->run = ho_run_open(&options, &error);
    require(visit, guest->run, &error);
    require(visit,
            ho_model_teach(guest->run, &options) && ho_guest_take_triggers(guest) &&
                ho_run_listen(guest->run, &ho_output_topic, say_line, &guest->simulator) &&
                ho_run_listen(guest->run, &ho_note_topic, say_note, &guest->simulator),
            ho_run_error(guest->run));
    if (visit->options->trace)
        record(visit);
}

struct ho_guest *ho_guest_open(const struct ho_guest_options *options,
                               const struct ho_simulator *simulator, struct ho_guest_error *error)
{
    struct visit *visit = calloc(1, sizeof *visit);

    if (!visit) {
        *error = (struct ho_guest_error){ HO_FAILED, "out of memory" };
        return NULL;
    }
    *visit = (struct visit){ .guest.simulator = *simulator, .options = options };
    if (ho_try(&visit->scope, open_run, visit))
        return &visit->guest;
    ho_guest_close(&visit->guest, 0, false, error);
    return NULL;
}

static bool end_run(struct ho_run *run, ho_time now)
{
    ho_timer_stop(&run->world.ticker); /* the simulator has measured nothing more */
    return ho_run_until(run, ho_later(now, run->sim.queue.now)) && ho_run_finish(run);
}

static void close_record(struct visit *visit, bool complete, struct ho_error *error)
{
    int64_t id = ho_recorder_close(visit->recorder, complete, error);

    if (id &&
        !ho_trace_exec(visit->trace, "UPDATE runs SET duration_s = reached_s WHERE run = %lld", id))
        ho_trace_fail(visit->trace, error);
}

bool ho_guest_close(struct ho_guest *guest, int64_t now, bool complete,
                    struct ho_guest_error *error)
{
    struct visit *visit = HO_OWNER(guest, struct visit, guest);
    struct ho_error first = visit->scope.error, last = { 0 };

    if (first.status == HO_OK && !end_run(guest->run, now))
        first = *ho_run_error(guest->run);
    if (visit->recorder)
        close_record(visit, complete, &last);
    first = first.status == HO_OK ? last : first;
    error->status = first.status;
    snprintf(error->message, sizeof error->message, "%s", first.message);
    ho_trace_close(visit->trace);
    ho_run_close(guest->run);
    ho_scope_close(&visit->scope);
    free(visit);
    return first.status == HO_OK;
}
