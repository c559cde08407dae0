#include "traces/query/query.h"
#include "models/run/run.h"
#include "tools/cli/cli.h"
#include "tools/cli/query.h"
#include "tools/cli/table.h"
#include "traces/store/runs.h"

#include <limits.h>
#include <string.h>

enum { OPTION_CSV = 256, OPTION_JSON, OPTION_RUN };

struct arguments {
    struct ho_scope scope;
    const char *trace, *query;
    enum format format;
    int64_t run;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct arguments *arguments = state->input;

    if (key == OPTION_CSV || key == OPTION_JSON)
        arguments->format = key == OPTION_CSV ? FORMAT_CSV : FORMAT_JSON;
    else if (key == OPTION_RUN)
        arguments->run = parse_integer(state, "--run", text, 1, INT_MAX);
    else if (key == ARGP_KEY_ARG && state->arg_num < 2)
        *(state->arg_num ? &arguments->query : &arguments->trace) = text;
    else if (key == ARGP_KEY_ARG)
        argp_error(state, "too many arguments; put the SQL in quotes");
    else if (key == ARGP_KEY_END && !arguments->query)
        argp_error(state, "give a trace, and SQL or the name of a query");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "csv", OPTION_CSV, .doc = "Print CSV, with numbers in full" },
            { "json", OPTION_JSON, .doc = "Print a JSON array, with an object for each row" },
            { "run", OPTION_RUN, "N",
              .doc = "The run for a name, or for :run in SQL (default: the latest)" },
            { 0 },
        },
    .parser = parse,
    .args_doc = "TRACE SQL|NAME",
    .doc = "Print the result of SQL, of a named query, or all of a table's or view's rows for one "
           "run.\v"
           "`hosim list query` names the queries, and `hosim list table` the tables.\n\n"
           "Examples:\n"
           "  hosim query city.db timeline\n"
           "  hosim query city.db summary --json\n"
           "  hosim query city.db 'SELECT ue, count(*) FROM handovers GROUP BY ue'",
};

void note_what_is_missing(struct ho_trace *trace, const char *name, int64_t run)
{
    if (ho_trace_integer(trace, "SELECT status <> 'complete' FROM runs WHERE run = %lld", run) > 0)
        complain(HO_OK, "note: run %lld is not complete", (long long)run);
    for (const struct ho_topic *const *topic = registry->topics; *topic; topic++)
        if ((*topic)->table && !strcmp((*topic)->table, name) &&
            ho_trace_integer(trace,
                             "SELECT " HO_LEVEL_RANK("runs") " < %d FROM runs WHERE run = %lld",
                             (*topic)->level, run) > 0)
            complain(HO_OK, "note: only a run with --trace %s has %s",
                     ho_choice_name(HO_LEVELS, (*topic)->level).text, name);
    if (!strcmp(name, "impacts") &&
        ho_trace_integer(trace,
                         "SELECT total(frames) > 0 FROM runs JOIN flows USING (run) "
                         "WHERE run = %lld AND level = 'summary'",
                         run) > 0)
        complain(HO_OK, "note: only a run with --trace events has frames and late_frames");
}

static void carry_out(void *argument)
{
    struct arguments *arguments = argument;
    struct ho_trace_reading reading = read_trace(&arguments->scope, arguments->trace);
    sqlite3_stmt *statement = ho_query_prepare(&reading, arguments->query);
    int64_t run = ho_query_bind(&reading, statement, arguments->run);

    print_table(&reading, statement, arguments->format);

    int64_t runs = ho_trace_integer(reading.trace, "SELECT count(*) FROM runs");

    if (run && !arguments->run && runs > 1)
        complain(HO_OK,
                 "note: this is run %lld, the latest of %lld; --run N chooses another, and the "
                 "query `runs` lists them",
                 (long long)run, (long long)runs);
    note_what_is_missing(reading.trace, arguments->query, run);
}

static int query(int argc, char **argv)
{
    struct arguments arguments = { 0 };

    /* SQL that starts with a comment would pass for an option, but no option has a line break. */
    for (int i = 1; i < argc; i++)
        if (!strncmp(argv[i], "--", 2) && strchr(argv[i], '\n'))
            argv[i] = strchr(argv[i], '\n');
    argp_parse(&parser, argc, argv, 0, NULL, &arguments);
    return run_in_scope(&arguments.scope, carry_out, &arguments);
}

const struct command query_command = { "query", "Query a trace, in SQL or by name", query };
