#include "tools/cli/cli.h"
#include "tools/cli/progress.h"
#include "tools/cli/scenario.h"
#include "tools/cli/summary.h"
#include "tools/cli/table.h"
#include "traces/query/query.h"
#include "traces/study/recording.h"

enum { OPTION_TRACE = 256, OPTION_QUERY };

struct arguments {
    struct scenario scenario;
    const char *output, *query;
    enum ho_level level;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;

    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &arguments->scenario;
    else if (key == OPTION_TRACE)
        arguments->level = parse_choice(state, "--trace", text, HO_LEVELS);
    else if (key == OPTION_QUERY)
        arguments->query = text;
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
              .doc = "summary, events (the default), full, which adds each packet and measurement, "
                     "or slots" },
            { "output", 'o', "TRACE",
              .doc = "Add the run to this trace (default: the scenario's name with .db)" },
            { "query", OPTION_QUERY, "SQL|NAME",
              .doc = "Print this, as `hosim query` would, in place of the summary" },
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
           "  hosim run commute --query impacts\n"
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

static void show_progress(void *progress, double share)
{
    progress_show(progress, share);
}

static bool print_result(struct ho_trace *trace, int64_t run, sqlite3_stmt *query,
                         struct ho_error *error)
{
    if (!query)
        return print_summary(trace, run) || ho_trace_fail(trace, error);
    sqlite3_bind_int64(query, sqlite3_bind_parameter_index(query, ":run"), run);
    return print_query(trace, query, FORMAT_TEXT, error);
}

static int record(struct ho_run *run, struct ho_trace *trace, sqlite3_stmt *query,
                  struct arguments *arguments)
{
    struct ho_error error = { 0 };
    struct progress progress = progress_start();
    struct ho_recording recording = { run,           &arguments->scenario.options,
                                      trace,         arguments->level,
                                      print_note,    print_line,
                                      show_progress, .context = &progress };
    bool done = ho_record_once(&recording, &error);
    long long id = recording.id;

    progress_hide(&progress);
    if (done && !recording.complete)
        return complain(HO_FAILED, "interrupted at %g s; run %lld of %s holds what came before",
                        ho_to_seconds(run->sim.queue.now), id, trace->path);
    if (!done || !print_result(trace, id, query, &error))
        return report_error(&error);
    if (recording.known)
        printf("This is already run %lld of %s, so it was not run again.\n", id, trace->path);
    else
        printf("Run %lld of %s, in %s.\n", id, trace->path, time_since(progress.started_s).text);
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
    /* A mistake in the query is better found before the run. */
    sqlite3_stmt *query =
        trace && arguments.query ? ho_query_prepare(trace, arguments.query, &error) : NULL;
    bool ready = query ? ho_query_suits(query, arguments.level, &error) : trace && !arguments.query;
    int status = ready ? record(run, trace, query, &arguments) : report_error(&error);

    sqlite3_finalize(query);
    ho_trace_close(trace);
    ho_run_close(run);
    ho_scope_close(&scenario->scope);
    return status;
}

const struct command run_command = { "run", "Run a scenario and add it to a trace", run_scenario };
