#include "traces/study/compare.h"
#include "tools/cli/cli.h"
#include "tools/cli/comparison.h"

enum { OPTION_FORMAT = 256, OPTION_BASELINE = 512, OPTION_WHERE };

struct request {
    struct ho_scope scope;
    const char *path;
    struct ho_compare_options options;
    enum format format;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;

    if (key >= OPTION_FORMAT && key <= OPTION_FORMAT + FORMAT_MARKDOWN)
        request->format = key - OPTION_FORMAT;
    else if (key == OPTION_BASELINE)
        HO_PUSH(&request->scope, request->options.baseline, text);
    else if (key == OPTION_WHERE && request->options.where)
        request->options.where =
            ho_format(&request->scope, "(%s) AND (%s)", request->options.where, text);
    else if (key == OPTION_WHERE)
        request->options.where = text;
    else if (key == ARGP_KEY_ARG && request->path)
        HO_PUSH(&request->scope, request->options.indicators, text);
    else if (key == ARGP_KEY_ARG)
        request->path = text;
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "give a trace");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "baseline", OPTION_BASELINE, "POLICY|NAME=VALUE",
              .doc = "Also print differences from this, paired by seed; repeat it to narrow it" },
            { "where", OPTION_WHERE, "SQL", .doc = "Take only the runs for which this is true" },
            { "csv", OPTION_FORMAT + FORMAT_CSV, .doc = "Print CSV, with numbers in full" },
            { "json", OPTION_FORMAT + FORMAT_JSON,
              .doc = "Print a JSON array, with an object for each setting" },
            { "markdown", OPTION_FORMAT + FORMAT_MARKDOWN, .doc = "Print Markdown tables" },
            { 0 },
        },
    .parser = parse,
    .children = plugin_option,
    .args_doc = "TRACE [INDICATOR...]",
    .doc = "Print a row for each setting, with means over its seeds and their 95% intervals.\v"
           "An indicator is a column of `summary`, a metric, a figure of one flow such as "
           "flow2.goodput_mbps, or an SQL expression of those, which "
           "may end in AS NAME. Runs that are not complete are left out, and counted.\n\n"
           "Examples:\n"
           "  hosim compare city.db --baseline a3\n"
           "  hosim compare city.db failures '100 * ping_pongs / handovers AS pp_percent'",
};

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct ho_trace_reading reading = read_trace(&request->scope, request->path);
    struct ho_comparison comparison = ho_compare(&reading, &request->options);

    print_comparison(&reading, &comparison, &request->options, request->format);
}

static int compare(int argc, char **argv)
{
    struct request request = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return run_in_scope(&request.scope, carry_out, &request);
}

const struct command compare_command = { "compare",
                                         "Compare a trace's settings, with 95% intervals",
                                         compare };
