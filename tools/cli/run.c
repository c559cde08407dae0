#include "tools/cli/cli.h"
#include "tools/cli/progress.h"
#include "tools/cli/scenario.h"
#include "tools/cli/summary.h"
#include "traces/store/recorder.h"

enum { OPTION_TRACE = 256, PROGRESS_STEPS = 1000 };

struct arguments {
    struct scenario scenario;
    const char *output;
    enum ho_level level;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;

    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &arguments->scenario;
    else if (key == OPTION_TRACE)
        arguments->level = parse_choice(state, "--trace", text, HO_LEVELS);
    else if (key == 'o')
        arguments->output = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "trace", OPTION_TRACE, "LEVEL",
              .doc =
                  "summary, events (the default) or full, which adds each packet and measurement" },
            { "output", 'o', "TRACE",
              .doc = "Add the run to this trace (default: the scenario's name with .db)" },
            { 0 },
        },
    .parser = parse,
    .children = (const struct argp_child[]){ { .argp = &seeded_scenario_parser }, { 0 } },
    .doc = "Run a scenario, add it to a trace, and print its summary.\v"
           "SCENARIO is a Lua file, or a name from `hosim list scenarios`. "
           "NAME is a `param` of the script, or any parameter by its path; it wins over the "
           "script. A run that the trace already holds is not run again.\n\n"
           "Examples:\n"
           "  hosim run highway\n"
           "  hosim run city policy.a3.ttt_ms=320 simulation.duration_s=600\n"
           "  hosim run city --policy a2a4 --seed 7 --trace full -o study.db",
};

static void print_line(void *progress, const void *record)
{
    progress_hide(progress);
    puts(((const struct ho_output_record *)record)->text);
}

static void print_note(void *progress, const void *record)
{
    progress_hide(progress);
    complain(HO_OK, "note: %s", ((const struct ho_note_record *)record)->text);
}

/* Returns whether it reached the end. */
static bool simulate(struct ho_run *run, const atomic_int *stop)
{
    struct progress progress = progress_start();
    ho_time end = run->sim.scenario->end;
    bool sound = ho_run_listen(run, &ho_output_topic, print_line, &progress) &&
                 ho_run_listen(run, &ho_note_topic, print_note, &progress);

    for (int step = 1; sound && !*stop && step <= PROGRESS_STEPS; step++) {
        sound = ho_run_until(run, end - end / PROGRESS_STEPS * (PROGRESS_STEPS - step));
        progress_show(&progress, (double)step / PROGRESS_STEPS);
    }
    progress_hide(&progress);

    bool complete = !*stop;

    return ho_run_finish(run) && complete;
}

static int record(struct ho_run *run, struct ho_trace *trace, struct arguments *arguments)
{
    struct ho_error error = { 0 };
    double started_s = ho_wall_seconds();
    int64_t known = ho_trace_find_run(trace, run, arguments->level), id = known;
    bool complete = true;

    if (!known) {
        if (!scenario_teach(&arguments->scenario, run))
            return report_error(ho_run_error(run));

        struct ho_recorder *recorder = ho_recorder_open(trace, run, arguments->level, &error);

        if (!recorder)
            return report_error(&error);
        complete = simulate(run, arguments->scenario.options.stop);
        id = ho_recorder_close(recorder, complete, &error);
        if (!id || ho_run_error(run)->status != HO_OK)
            return report_error(id ? ho_run_error(run) : &error);
    }
    if (!complete)
        return complain(HO_FAILED, "interrupted at %g s; run %lld of %s holds what came before",
                        ho_to_seconds(run->sim.queue.now), (long long)id, trace->path);
    if (id < 0 || !print_summary(trace, id)) {
        ho_trace_fail(trace, &error);
        return report_error(&error);
    }
    if (known)
        printf("This is already run %lld of %s, so it was not run again.\n", (long long)id,
               trace->path);
    else
        printf("Run %lld of %s, in %s.\n", (long long)id, trace->path, time_since(started_s).text);
    finish_writing(trace);
    return HO_OK;
}

static int run_scenario(int argc, char **argv)
{
    struct arguments arguments = { .level = HO_LEVEL_EVENTS };
    struct scenario *scenario = &arguments.scenario;
    struct ho_error error = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &arguments);

    const char *usual = usual_output(&scenario->scope, scenario->options.path);
    struct ho_run *run = ho_run_open(&scenario->options, &error);
    struct ho_trace *trace =
        run ? ho_trace_write(arguments.output ? arguments.output : usual, run->sim.registry, &error)
            : NULL;
    int status = trace ? record(run, trace, &arguments) : report_error(&error);

    ho_trace_close(trace);
    ho_run_close(run);
    ho_scope_close(&scenario->scope);
    return status;
}

const struct command run_command = { "run", "Run a scenario and add it to a trace", run_scenario };
