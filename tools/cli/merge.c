#include "traces/store/merge.h"
#include "models/run/run.h"
#include "tools/cli/cli.h"

struct arguments {
    char **inputs;
    int count;
    const char *output;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;

    if (key == 'o')
        arguments->output = text;
    else if (key == ARGP_KEY_ARGS) {
        arguments->inputs = state->argv + state->next;
        arguments->count = state->argc - state->next;
    } else if (key == ARGP_KEY_END && !(arguments->count && arguments->output))
        argp_error(state, "give the traces to merge, and -o with the trace to add them to");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "output", 'o', "TRACE",
              .doc = "The trace to add the runs to; it is made if need be" },
            { 0 },
        },
    .parser = parse,
    .args_doc = "TRACE... -o TRACE",
    .doc = "Copy the runs of several traces into one, each only once.\v"
           "The traces that are read do not change. Runs get new numbers.\n\n"
           "Example:\n"
           "  hosim merge shard-*.db -o study.db",
};

static int merge(int argc, char **argv)
{
    struct arguments arguments = { 0 };
    struct ho_error error = { 0 };
    struct ho_merge_count count = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &arguments);
    for (int i = 0; i < arguments.count; i++) { /* so that a misspelt name changes nothing */
        struct ho_trace *input = ho_trace_read_as_stored(arguments.inputs[i], &error);

        if (!input)
            return report_error(&error);
        ho_trace_close(input);
    }

    struct ho_trace *trace = ho_trace_write(arguments.output, registry, &error);
    bool done = trace != NULL;

    for (int i = 0; done && i < arguments.count; i++)
        done = ho_trace_merge(trace, arguments.inputs[i], &count, &error);
    if (done) {
        struct ho_scope scope = { 0 };
        long long incomplete =
            ho_trace_integer(trace, "SELECT count(*) FROM runs WHERE status <> 'complete'");

        printf("Added %lld runs to %s; it had %lld already.\n", (long long)count.added, trace->path,
               (long long)count.known);
        if (incomplete > 0)
            complain(HO_OK, "note: %lld of its runs are not complete; see `hosim query %s runs`",
                     incomplete, shell_word(&scope, trace->path));
        ho_scope_close(&scope);
        finish_writing(trace);
    }
    ho_trace_close(trace);
    return done ? HO_OK : report_error(&error);
}

const struct command merge_command = { "merge", "Copy the runs of several traces into one", merge };
