#include "tools/cli/cli.h"
#include "tools/cli/console.h"
#include "tools/cli/scenario.h"
#include "tools/cli/table.h"

enum { OPTION_POLICY = 256, OPTION_TRACE };

struct request {
    struct ho_study study;
    struct console console;
    int argc;
    char **argv;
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
            { "trace", OPTION_TRACE, "LEVEL", .doc = "summary, events (the default) or full" },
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

/* Columns for the runs' PSCells, if they had any. One that a UE starts with is no addition. */
static const char *scg_columns(struct ho_scope *scope, struct ho_trace_reading *reading,
                               const char *ids)
{
    sqlite3_stmt *any =
        ho_read(reading, "replay",
                ho_sql(scope, "SELECT count(*) FROM secondary_changes WHERE run IN (%s)", ids));
    bool has_any = sqlite3_step(any) == SQLITE_ROW && sqlite3_column_int(any, 0);
    const char *count = "(SELECT count(*) FROM secondary_changes c JOIN runs r USING (run) "
                        "WHERE run = s.run AND event IS NOT 'attach' AND "
                        "coalesce(decision_ms, execute_ms) >= r.warmup_s * 1000 AND kind =";

    sqlite3_reset(any);
    if (!has_any)
        return "";
    return ho_sql(scope,
                  "%s 'scg_add' AND outcome = 'success') AS scg_additions, "
                  "%s 'scg_change' AND outcome = 'success') AS scg_changes, "
                  "%s 'scg_release' AND outcome = 'success') AS scg_releases, "
                  "iif(policy = 'logged', NULL, %s 'scg_failure')) AS scg_failures, ",
                  count, count, count, count);
}

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct ho_study *study = &request->study;
    struct ho_scope *scope = &study->scope;

    argp_parse(&parser, request->argc, request->argv, 0, NULL, request);
    study->batch.registry = registry;
    if (request->policies)
        study->policies = ho_axis_parse(scope, "--policy", request->policies);

    const char *output = console_start(&request->console, study);
    const char *ids =
        ho_replay_study(study, request->overrides.at, request->overrides.count, output);
    struct ho_trace_reading reading = ho_study_reading(study);

    /* A log does not tell a handover from a recovery in another cell, nor show a failure. */
    const char *sql =
        ho_sql(scope,
               "SELECT policy, run, handovers + (SELECT count(*) FROM failures f "
               "WHERE f.run = s.run AND recovered_cell <> source) AS cell_changes, "
               "handovers, %sping_pongs, iif(policy = 'logged', NULL, failures) AS failures, "
               "outage_ratio, mean_rate_mbps FROM summary s WHERE run IN (%s) "
               "ORDER BY policy <> 'logged', run",
               scg_columns(scope, &reading, ids), ids);

    if (!print_table(ho_read(&reading, "replay", sql), FORMAT_TEXT))
        ho_raise(scope, HO_FAILED, "%s: %s", output, sqlite3_errmsg(reading.trace->db));
    printf("`hosim report %s --run N -o PAGE.html` draws one of them.\n",
           shell_word(scope, output));
}

static int replay(int argc, char **argv)
{
    struct request request = { .argc = argc,
                               .argv = argv,
                               .study.batch = { .level = HO_LEVEL_EVENTS,
                                                .stop = catch_interrupts() } };

    return run_in_scope(&request.study.scope, carry_out, &request);
}

const struct command replay_command = { "replay", "Run policies on a drive or flight log", replay };
