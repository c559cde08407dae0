#include "tools/library/hosim.h"

#include "traces/store/plugin.h"
#include "traces/study/recording.h"
#include "traces/study/tune.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

struct ho_simulator {
    struct ho_scope scope;  /* holds the error */
    struct ho_scope asking; /* lasts for one ho_result */
    locale_t plain;         /* the program's own may spell numbers with a comma */
    struct ho_run *run;     /* NULL for a study */
    struct ho_recording recording;
    const char *best; /* of a tuning */
    bool busy, closing;
};

struct ho_row {
    struct ho_simulator *simulator;
    const struct ho_topic *topic;
    const void *record;
    void (*hear)(void *context, const struct ho_row *row);
    void *context;
};

/* The arguments of a call, for ho_try. */
struct call {
    struct ho_simulator *simulator;
    const struct ho_options *options;
    const char *text;
    struct ho_row row;
    double number;
    void (*study)(struct call *call);
    struct ho_tuning *tuning;
    int count;
};

static void require(struct ho_simulator *simulator, bool done, const struct ho_error *error)
{
    if (!done)
        ho_pass_on(&simulator->scope, error);
}

static bool attempt(struct ho_simulator *simulator, void (*work)(void *), struct call *call)
{
    if (ho_last_error(simulator))
        return false;

    locale_t own = uselocale(simulator->plain);

    call->simulator = simulator;
    ho_try(&simulator->scope, work, call);
    uselocale(own);
    return !ho_last_error(simulator);
}

static struct ho_run_options translate(struct ho_scope *scope, const struct ho_options *given)
{
    HO_LIST(struct ho_override) overrides = { 0 };
    const struct ho_registry *registry = &ho_builtin_registry;

    if (!given || !given->scenario)
        ho_raise(scope, HO_BAD_INPUT, "ho_open: the options name no scenario");
    for (const char *const *text = given->settings; text && *text; text++)
        HO_PUSH(scope, overrides, ho_override_parse(scope, *text));
    for (const char *const *path = given->plugins; path && *path; path++)
        registry = ho_plugin_admit(scope, registry, *path);
    return (struct ho_run_options){ .path = ho_format(scope, "%s", given->scenario),
                                    .text = given->script ? ho_format(scope, "%s", given->script)
                                                          : NULL,
                                    .overrides = overrides.at,
                                    .override_count = overrides.count,
                                    .policy = given->policy,
                                    .threads = given->threads,
                                    .registry = registry };
}

static enum ho_level level_of(struct ho_scope *scope, const struct ho_options *given,
                              const char *usual)
{
    int level = ho_choice_find(HO_LEVELS, given->level ? given->level : usual);

    if (level < 0)
        ho_raise(scope, HO_BAD_INPUT,
                 "ho_open: the level must be summary, events, full or slots, not \"%s\"",
                 given->level);
    return level;
}

static void open_run(void *argument)
{
    const struct ho_options *given = ((struct call *)argument)->options;
    struct ho_simulator *s = ((struct call *)argument)->simulator;
    struct ho_run_options options = translate(&s->scope, given);
    enum ho_level level = level_of(&s->scope, given, "events");
    struct ho_error error = { 0 };

    s->run = ho_run_open(&options, &error);
    require(s, s->run, &error);
    ho_run_entrust(&s->scope, s->run);

    struct ho_trace *trace = given->trace ? ho_trace_write(given->trace, options.registry, &error)
                                          : ho_trace_in_memory(options.registry, &error);

    s->recording =
        (struct ho_recording){ s->run, &options, ho_reading_of(&s->scope, trace, &error).trace,
                               .level = given->trace ? level : HO_LEVEL_SUMMARY };
    require(s, ho_recording_begin(&s->recording, &error), &error);
}

static struct ho_simulator *create(void (*work)(void *), struct call call)
{
    struct ho_simulator *simulator = calloc(1, sizeof *simulator);

    if (simulator) {
        simulator->plain = newlocale(LC_ALL_MASK, "C", NULL);
        attempt(simulator, work, &call);
    }
    return simulator;
}

struct ho_simulator *ho_open(const struct ho_options *options)
{
    return create(open_run, (struct call){ .options = options });
}

static void sweep(struct call *call)
{
    struct ho_study *study = &call->tuning->study;

    for (const char *const *text = call->options->settings; text && *text; text++)
        ho_study_add_axis(study, *text);
    study->seeds = call->count > 0 ? call->count : 0;
    study->seed = study->seeds ? 1 : -1;

    struct ho_job *jobs = ho_sweep_plan(study, 1, 1);

    ho_study_open_trace(study, call->options->trace);
    ho_study_run(study, jobs, study->planned);
    if (study->batch.counts[HO_JOB_FAILED])
        ho_raise(&study->scope, HO_FAILED, "%d of the runs failed; the table `runs` says why",
                 study->batch.counts[HO_JOB_FAILED]);
}

static void tune(struct call *call)
{
    struct ho_tuning *tuning = call->tuning;
    struct ho_scope *scope = &tuning->study.scope;
    const char *best = "";

    HO_PUSH(scope, tuning->indicators,
            (struct ho_goal){ ho_indicator_parse(scope, call->text), .sign = 1 });
    for (const char *const *text = call->options->settings; text && *text; text++)
        ho_tune_add_range(tuning, *text);
    tuning->most_trials = call->count > 0 ? call->count : 0;
    ho_tune_search(tuning, call->options->trace);
    ho_tune_require_winner(tuning);
    HO_EACH (parameter, tuning->parameters) {
        const struct ho_override *setting = &tuning->best->variant.overrides[parameter->axis];

        best = ho_format(scope, "%s%s=%s\n", best, setting->name, setting->value);
    }
    call->simulator->best = best;
}

static void replay(struct call *call)
{
    struct ho_run_options options =
        translate(&call->tuning->study.scope,
                  &(struct ho_options){ "", .settings = call->options->settings });

    ho_replay_study(&call->tuning->study, options.overrides, options.override_count,
                    call->options->trace);
}

static void run_study(void *argument)
{
    static const atomic_int never = 0;
    struct call *call = argument;
    struct ho_study *study = &call->tuning->study;
    struct ho_run_options options = translate(&study->scope, call->options);

    if (!call->options->trace)
        ho_raise(&study->scope, HO_BAD_INPUT, "a study needs a trace");
    study->batch =
        (struct ho_batch){ .path = options.path,
                           .text = options.text,
                           .registry = options.registry,
                           .level = level_of(&study->scope, call->options,
                                             call->study == replay ? "events" : "summary"),
                           .threads = options.threads > 0 ? options.threads : 1,
                           .stop = &never };
    if (options.policy)
        study->policies = ho_axis_parse(&study->scope, "--policy", options.policy);
    call->study(call);
}

/* A study has a scope of its own, which closes its trace. */
static void open_study(void *argument)
{
    struct call *call = argument;
    struct ho_simulator *s = call->simulator;
    struct ho_tuning tuning = { HO_USUAL_TUNING };

    call->tuning = &tuning;

    bool done = ho_try(&tuning.study.scope, run_study, call);
    struct ho_error error = tuning.study.scope.error;

    s->best = s->best ? ho_format(&s->scope, "%s", s->best) : NULL;
    ho_scope_close(&tuning.study.scope);
    require(s, done, &error);
}

struct ho_simulator *ho_sweep(const struct ho_options *options, int seeds)
{
    return create(open_study, (struct call){ .options = options, .study = sweep, .count = seeds });
}

struct ho_simulator *ho_tune(const struct ho_options *options, const char *minimise, int trials)
{
    return create(
        open_study,
        (struct call){ .options = options, .study = tune, .text = minimise, .count = trials });
}

struct ho_simulator *ho_replay_log(const struct ho_options *options)
{
    return create(open_study, (struct call){ .options = options, .study = replay });
}

const char *ho_best(const struct ho_simulator *simulator)
{
    return simulator ? simulator->best : NULL;
}

const char *ho_last_error(const struct ho_simulator *simulator)
{
    if (!simulator)
        return "out of memory";
    return simulator->scope.error.status == HO_OK ? NULL : simulator->scope.error.message;
}

/* The error waits until the user's function has returned, so that nothing jumps over it. */
static void pass_row(void *context, const void *record)
{
    struct ho_row row = *(struct ho_row *)context;
    struct ho_simulator *simulator = row.simulator;

    if (simulator->closing)
        return;
    row.record = record;
    row.hear(row.context, &row);
    if (ho_last_error(simulator))
        ho_raise(&simulator->run->sim.scope, HO_BAD_INPUT, "%s", ho_last_error(simulator));
}

static void subscribe(void *argument)
{
    struct call *call = argument;
    struct ho_simulator *s = call->simulator;
    struct ho_row *row = ho_alloc(&s->scope, sizeof *row);

    if (!s->run)
        ho_raise(&s->scope, HO_BAD_INPUT, "ho_on: a study is over when it returns");
    *row = call->row;
    row->topic = ho_topic_named(&s->scope, s->run->sim.registry, "ho_on", call->text);
    require(s, ho_run_listen(s->run, row->topic, pass_row, row), ho_run_error(s->run));
}

bool ho_on(struct ho_simulator *simulator, const char *topic,
           void (*hear)(void *context, const struct ho_row *row), void *context)
{
    return attempt(
        simulator, subscribe,
        &(struct call){ .text = topic, .row = { simulator, .hear = hear, .context = context } });
}

static void refuse_field(void *argument)
{
    const struct call *call = argument;
    const char *topic = call->row.topic->name;

    ho_raise(&call->simulator->scope, HO_BAD_INPUT,
             "a %s has no field \"%s\"; see `hosim describe topic.%s`", topic, call->text, topic);
}

static struct ho_value value_of(const struct ho_row *row, const char *name)
{
    for (const struct ho_field *field = row->topic->fields; field->name; field++)
        if (!strcmp(field->name, name))
            return ho_field_value(field, row->record);
    attempt(row->simulator, refuse_field, &(struct call){ .text = name, .row = *row });
    return (struct ho_value){ .number = NAN };
}

double ho_row_number(const struct ho_row *row, const char *field)
{
    struct ho_value value = value_of(row, field);

    return !value.text && isfinite(value.number) ? value.number : NAN;
}

const char *ho_row_text(const struct ho_row *row, const char *field)
{
    return value_of(row, field).text;
}

static void advance(void *argument)
{
    const struct call *call = argument;
    struct ho_simulator *s = call->simulator;

    if (s->busy)
        ho_raise(&s->scope, HO_BAD_INPUT, "a listener cannot advance or finish the simulator");
    if (isnan(call->number))
        ho_raise(&s->scope, HO_BAD_INPUT, "ho_advance: the time is not a number");
    if (!s->recording.recorder || call->number < ho_time_s(s))
        return;
    s->busy = true;
    require(s, ho_run_until(s->run, ho_seconds(fmin(call->number, HO_MAX_S))),
            ho_run_error(s->run));
    s->busy = false;
}

bool ho_advance(struct ho_simulator *simulator, double t_s)
{
    return attempt(simulator, advance, &(struct call){ .number = t_s });
}

double ho_time_s(const struct ho_simulator *simulator)
{
    return simulator && simulator->run ? ho_to_seconds(simulator->run->sim.queue.now) : NAN;
}

double ho_duration_s(const struct ho_simulator *simulator)
{
    return simulator && simulator->run ? ho_to_seconds(simulator->run->sim.scenario->end) : NAN;
}

static void finish(void *argument)
{
    struct ho_simulator *s = ((struct call *)argument)->simulator;
    struct ho_error error = { 0 };

    s->busy = true;
    require(s, !s->recording.recorder || ho_recording_end(&s->recording, true, &error), &error);
    s->busy = false;
}

bool ho_finish(struct ho_simulator *simulator)
{
    return ho_advance(simulator, HO_MAX_S) && attempt(simulator, finish, &(struct call){ 0 });
}

static void look_up(void *argument)
{
    struct call *call = argument;
    struct ho_simulator *s = call->simulator;
    struct ho_trace_reading reading = { s->recording.trace, &s->asking };

    call->number =
        ho_indicator_value(&reading, ho_indicator_query(&reading, call->text), s->recording.id)
            .number;
}

static void evaluate(void *argument)
{
    struct ho_simulator *s = ((struct call *)argument)->simulator;

    if (!s->recording.id)
        ho_raise(&s->scope, HO_BAD_INPUT, "ho_result: call ho_finish first");
    s->asking = (struct ho_scope){ 0 };

    bool done = ho_try(&s->asking, look_up, argument);
    struct ho_error error = s->asking.error;

    ho_scope_close(&s->asking);
    require(s, done, &error);
}

double ho_result(struct ho_simulator *simulator, const char *indicator)
{
    struct call call = { .text = indicator, .number = NAN };

    attempt(simulator, evaluate, &call);
    return call.number;
}

void ho_close(struct ho_simulator *simulator)
{
    if (!simulator)
        return;
    if (simulator->recording.recorder) {
        simulator->closing = true;
        ho_recording_end(&simulator->recording, false, &(struct ho_error){ 0 });
    }
    ho_scope_close(&simulator->scope);
    freelocale(simulator->plain);
    free(simulator);
}

const char *ho_version(void)
{
    return HO_VERSION;
}
