#include "tools/cli/cli.h"
#include "tools/cli/progress.h"
#include "tools/cli/query.h"
#include "tools/cli/scenario.h"
#include "tools/cli/table.h"
#include "traces/query/query.h"
#include "traces/study/recording.h"

enum { OPTION_QUERY = 256 };

struct arguments {
    struct scenario scenario;
    struct destination destination;
    const char *query;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;

    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &arguments->scenario;
        state->child_inputs[1] = &arguments->destination;
    } else if (key == OPTION_QUERY)
        arguments->query = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "query", OPTION_QUERY, "SQL|NAME",
              .doc = "Print this, as `hosim query` would, in place of the summary" },
            { 0 },
        },
    .parser = parse,
    .children = (const struct argp_child[]){ { .argp = &seeded_scenario_parser },
                                             { .argp = &destination_parser },
                                             { 0 } },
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

static void show_line(void *progress, const void *record)
{
    progress_hide(progress);
    puts(((const struct ho_output_record *)record)->text);
}

static void show_note(void *progress, const void *record)
{
    progress_hide(progress);
    print_note(NULL, record);
}

static void show_progress(void *progress, double share)
{
    progress_show(progress, share);
}

static void carry_out(void *argument)
{
    struct arguments *arguments = argument;
    struct ho_scope *scope = &arguments->scenario.scope;
    struct ho_run *run = open_run(&arguments->scenario);
    struct ho_trace_reading reading =
        open_destination(&arguments->scenario, arguments->destination);
    const char *path = reading.trace->path;

    /* A mistake in the query is better found before the run. */
    sqlite3_stmt *query = arguments->query ? ho_query_prepare(&reading, arguments->query) : NULL;

    if (query)
        ho_query_check_level(scope, query, arguments->destination.level);

    struct ho_error error = { 0 };
    struct progress progress = progress_start();
    struct ho_recording recording = { run,           &arguments->scenario.options,
                                      reading.trace, arguments->destination.level,
                                      show_note,     show_line,
                                      show_progress, .context = &progress };
    bool done = ho_record_once(&recording, &error);
    long long id = recording.id;

    progress_hide(&progress);
    if (!done)
        ho_pass_on(scope, &error);
    if (!recording.complete)
        ho_raise(scope, HO_FAILED, "interrupted at %g s; run %lld of %s holds what came before",
                 ho_to_seconds(run->sim.queue.now), id, path);
    if (query) {
        sqlite3_bind_int64(query, sqlite3_bind_parameter_index(query, ":run"), id);
        print_table(&reading, query, FORMAT_TEXT);
        note_what_is_missing(reading.trace, arguments->query, id);
    } else
        print_summary(&reading, id);
    if (recording.known)
        printf("This is already run %lld of %s, so it was not run again.\n", id, path);
    else
        printf("Run %lld of %s, in %s.\n", id, path, time_since(progress.started_s).text);
    finish_writing(reading.trace);
}

static int run_scenario(int argc, char **argv)
{
    struct arguments arguments = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &arguments);
    return run_in_scope(&arguments.scenario.scope, carry_out, &arguments);
}

const struct command run_command = { "run", "Run a scenario and add it to a trace", run_scenario };
