#include "traces/study/ns3.h"

#include "models/run/ns3/bridge.h"
#include "traces/store/model.h"
#include "traces/store/plugin.h"
#include "traces/store/reading.h"
#include "traces/study/recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct session {
    struct ho_ns3 bridge;
    struct ho_scope scope;
    const struct ho_ns3_options *options;
    struct ho_recording recording;
};

static void require(struct session *session, bool done, const struct ho_error *error)
{
    if (!done)
        ho_pass_on(&session->scope, error);
}

static void say_line(void *context, const void *record)
{
    const struct ho_ns3_simulator *simulator = context;

    simulator->say(simulator->context, ((const struct ho_output_record *)record)->text, false);
}

static void say_note(void *context, const void *record)
{
    const struct ho_ns3_simulator *simulator = context;

    simulator->say(simulator->context, ((const struct ho_note_record *)record)->text, true);
}

static const char *program_name(const struct session *session)
{
    const char *path = session->bridge.simulator.program, *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

static struct ho_run_options run_options(struct session *session)
{
    const struct ho_ns3_options *options = session->options;
    struct ho_scope *scope = &session->scope;
    const struct ho_registry *registry = &ho_builtin_registry;
    HO_LIST(struct ho_override) overrides = { 0 };

    for (const char *const *path = options->plugins; path && *path; path++)
        registry = ho_plugin_admit(scope, registry, *path);
    for (const char *const *word = options->overrides; word && *word; word++) {
        struct ho_override override = ho_override_parse(scope, *word);

        if (!strcmp(override.name, HO_SEED_NAME))
            ho_raise(scope, HO_BAD_INPUT, "%s: the seed is %s's own", *word,
                     session->bridge.simulator.name);
        HO_PUSH(scope, overrides, override);
    }
    HO_PUSH(scope, overrides,
            (struct ho_override){
                .name = HO_SEED_NAME,
                .value = ho_format(scope, "%lld", (long long)session->bridge.simulator.seed) });
    return (struct ho_run_options){
        .path = options->script ? options->script : program_name(session),
        .text = options->script ? NULL : "",
        .overrides = overrides.at,
        .override_count = overrides.count,
        .policy = options->policy,
        .backend = &session->bridge.backend,
        .registry = registry,
    };
}

static void open_run(void *argument)
{
    struct session *session = argument;
    struct ho_ns3 *bridge = &session->bridge;
    struct ho_run_options options = run_options(session);
    struct ho_error error = { 0 };

    bridge->run = ho_run_open(&options, &error);
    require(session, bridge->run, &error);
    ho_run_entrust(&session->scope, bridge->run);
    require(session, ho_model_teach(bridge->run, &options) && ho_ns3_take_triggers(bridge),
            ho_run_error(bridge->run));

    const char *path = session->options->trace;
    struct ho_trace *trace =
        path
            ? ho_reading_of(&session->scope, ho_trace_write(path, options.registry, &error), &error)
                  .trace
            : NULL;

    session->recording = (struct ho_recording){
        bridge->run, NULL, trace, HO_LEVEL_EVENTS, say_note, say_line, .context = &bridge->simulator
    };
    require(session,
            ho_recording_begin(&session->recording, &error) &&
                (!trace ||
                 ho_trace_exec(
                     trace,
                     "UPDATE runs SET scenario = '%q:%q', duration_s = NULL WHERE key = '%016llx'",
                     bridge->simulator.name, program_name(session), bridge->run->key) ||
                 ho_trace_fail(trace, &error)),
            &error);
}

struct ho_ns3 *ho_ns3_open(const struct ho_ns3_options *options,
                           const struct ho_ns3_simulator *simulator, struct ho_ns3_error *error)
{
    struct session *session = calloc(1, sizeof *session);

    if (!session) {
        *error = (struct ho_ns3_error){ HO_FAILED, "out of memory" };
        return NULL;
    }
    *session = (struct session){ .bridge = { ho_ns3_backend, *simulator }, .options = options };
    if (ho_try(&session->scope, open_run, session))
        return &session->bridge;
    ho_ns3_close(&session->bridge, 0, false, error);
    return NULL;
}

bool ho_ns3_close(struct ho_ns3 *bridge, int64_t now, bool complete, struct ho_ns3_error *error)
{
    struct session *session = HO_OWNER(bridge, struct session, bridge);
    struct ho_recording *recording = &session->recording;
    struct ho_error first = session->scope.error, last = { 0 };

    if (first.status == HO_OK) {
        ho_timer_stop(&bridge->run->network.next_tick); /* ns-3 has measured nothing more */
        ho_run_until(bridge->run, ho_later(now, bridge->run->sim.queue.now));
    }
    if (recording->run)
        ho_recording_end(recording, complete, &last);
    if (recording->id &&
        !ho_trace_exec(recording->trace, "UPDATE runs SET duration_s = reached_s WHERE run = %lld",
                       recording->id))
        ho_trace_fail(recording->trace, &last);
    first = first.status == HO_OK ? last : first;
    error->status = first.status;
    snprintf(error->message, sizeof error->message, "%s", first.message);
    ho_scope_close(&session->scope);
    free(session);
    return first.status == HO_OK;
}
