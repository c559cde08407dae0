#include "tools/cli/cli.h"
#include "tools/cli/console.h"
#include "tools/cli/scenario.h"
#include "tools/cli/table.h"
#include "traces/query/indicator.h"

#include <string.h>

enum { OPTION_POLICY = 256, OPTION_TRACE };

struct request {
    struct ho_study study;
    struct console console;
    const char *policies;
    HO_LIST(struct ho_override) overrides;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    struct ho_scope *scope = &request->study.scope;

    if (key == OPTION_POLICY)
        request->policies =
            request->policies ? ho_format(scope, "%s,%s", request->policies, text) : text;
    else if (key == OPTION_TRACE)
        request->study.batch.level = parse_choice(state, "--trace", text, HO_LEVELS);
    else if (key == 'o')
        request->console.output = text;
    else if (key == ARGP_KEY_ARG && !request->study.batch.path)
        request->study.batch.path = text;
    else if (key == ARGP_KEY_ARG)
        HO_PUSH(scope, request->overrides, parse_override(state, scope, text));
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "give a log");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "policy", OPTION_POLICY, "P,Q",
              .doc = "Run these beside what was logged (default: a3,rate,hindsight)" },
            { "trace", OPTION_TRACE, "LEVEL",
              .doc = "summary, events (the default), full or slots" },
            { "output", 'o', "TRACE",
              .doc = "Add the runs to this trace (default: the log's name with .db)" },
            { 0 },
        },
    .parser = parse,
    .children = plugin_option,
    .args_doc = "LOG [NAME=VALUE...]",
    .doc = "Run policies on the levels of a drive or flight log, beside what the real network "
           "did.\v"
           "NAME is any parameter by its path; `hosim describe replay` lists the log's own.\n\n"
           "Examples:\n"
           "  hosim replay flight.csv\n"
           "  hosim replay drive.csv --policy a3 policy.a3.offset_db=5\n"
           "  hosim replay drive.csv 'replay.columns={ t_ms = \"Tick\" }'",
};

/* A row for each of those runs, the log's first. */
static void print_results(const struct ho_trace_reading *reading, const char *ids)
{
    static const char *const indicators[] = {
        "cell_changes", "handovers",  "scg_additions", "scg_changes",  "scg_releases",
        "scg_failures", "ping_pongs", "failures",      "outage_ratio", "mean_rate_mbps",
    };
    bool has_scg =
        ho_trace_integer(reading->trace, "SELECT count(*) FROM secondary_changes WHERE run IN (%s)",
                         ids) > 0;
    const char *sql = "SELECT policy, run";

    for (int i = 0; i < HO_COUNT(indicators); i++)
        if (has_scg || !strstr(indicators[i], "scg_"))
            sql = ho_sql(reading->scope, "%s, (SELECT value FROM (%s) WHERE run = r.run) AS %s",
                         sql, ho_indicator_sql(reading, indicators[i]), indicators[i]);
    sql = ho_sql(reading->scope,
                 "%s FROM runs r WHERE run IN (%s) ORDER BY policy <> 'logged', run", sql, ids);
    print_table(reading, ho_read(reading, NULL, sql), FORMAT_TEXT);
}

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct ho_study *study = &request->study;
    struct ho_scope *scope = &study->scope;

    study->batch.registry = registry;
    if (request->policies)
        study->policies = ho_axis_parse(scope, "--policy", request->policies);

    const char *output = console_start(&request->console, study);
    const char *ids =
        ho_replay_study(study, request->overrides.at, request->overrides.count, output);
    struct ho_trace_reading reading = ho_study_reading(study);

    print_results(&reading, ids);
    printf("`hosim report %s --run N -o PAGE.html` draws one of them.\n",
           shell_word(scope, output));
}

static int replay(int argc, char **argv)
{
    struct request request = { .study.batch = { .level = HO_LEVEL_EVENTS,
                                                .stop = catch_interrupts() } };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return run_in_scope(&request.study.scope, carry_out, &request);
}

const struct command replay_command = { "replay", "Run policies on a drive or flight log", replay };
