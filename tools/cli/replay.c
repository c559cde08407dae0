#include "models/channel/replay.h"
#include "core/base/asset.h"
#include "models/run/run_key.h"
#include "tools/cli/cli.h"
#include "tools/cli/scenario.h"
#include "tools/cli/study.h"
#include "tools/cli/table.h"
#include "traces/store/reading.h"
#include "traces/store/recorder.h"

#include <string.h>

enum { OPTION_POLICY = 256, OPTION_TRACE };

struct request {
    struct scenario scenario;
    int argc;
    char **argv;
    const char *log, *policies, *output;
    enum ho_level level;
    HO_LIST(struct ho_run *) runs;
    HO_LIST(const char *) said; /* every run has the reader's notes */
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    struct ho_scope *scope = &request->scenario.scope;

    if (key == OPTION_POLICY)
        request->policies =
            request->policies ? ho_format(scope, "%s,%s", request->policies, text) : text;
    else if (key == OPTION_TRACE)
        request->level = parse_choice(state, "--trace", text, HO_LEVELS);
    else if (key == 'o')
        request->output = text;
    else if (key == ARGP_KEY_ARG && !request->log)
        request->log = text;
    else if (key == ARGP_KEY_ARG)
        scenario_override(&request->scenario, parse_override(state, scope, text));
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

static _Noreturn void fail(struct request *request, const struct ho_error *error)
{
    ho_pass_on(&request->scenario.scope, error);
}

static void print_note(void *context, const void *record)
{
    struct request *request = context;
    const char *text = ((const struct ho_note_record *)record)->text;

    HO_EACH (said, request->said)
        if (!strcmp(*said, text))
            return;
    HO_PUSH(&request->scenario.scope, request->said,
            ho_format(&request->scenario.scope, "%s", text));
    complain(HO_OK, "note: %s", text);
}

static bool try_run(struct request *request, const char *policy, struct ho_error *error)
{
    struct scenario *scenario = &request->scenario;

    scenario->options.policy = policy;

    struct ho_run *run = ho_run_open(&scenario->options, error);

    if (!run)
        return false;
    ho_run_entrust(&scenario->scope, run);
    HO_PUSH(&scenario->scope, request->runs, run);
    scenario->options.lender = request->runs.at[0]->sim.scenario->replay;
    ho_run_listen(run, &ho_note_topic, print_note, request);
    return true;
}

/* A setting need only concern one of the policies. */
static void refuse_unread(void *argument)
{
    const struct request *request = argument;
    struct ho_sim *sim = &request->runs.at[0]->sim;

    HO_EACH (override, sim->overrides) {
        bool read = false;

        HO_EACH (run, request->runs)
            read |= ho_override_find(&(*run)->sim, override->name)->read;
        if (!read)
            ho_refuse_unread(sim, override);
    }
}

static void open_runs(struct request *request)
{
    struct axis policies = parse_axis(&request->scenario.scope, "--policy",
                                      request->policies ? request->policies : "a3,rate,hindsight");
    struct ho_error error = { 0 }, ignored = { 0 };
    bool has_logged = false;

    HO_EACH (policy, policies.values) {
        if (!try_run(request, *policy, &error)) {
            /* Unless others were asked for, a log without neighbours gets its one run. */
            has_logged = !request->policies && try_run(request, "logged", &ignored) &&
                         request->runs.at[0]->sim.scenario->replay->serving_only;
            if (has_logged)
                break;
            fail(request, &error);
        }
        has_logged |= !strcmp(*policy, "logged");
    }
    if (!has_logged && request->runs.at[0]->sim.scenario->replay->has_serving &&
        !try_run(request, "logged", &error))
        fail(request, &error);
    if (!ho_try(&request->runs.at[0]->sim.scope, refuse_unread, request))
        fail(request, ho_run_error(request->runs.at[0]));
}

/* Returns the run's number in the trace. */
static int64_t record(struct request *request, struct ho_trace *trace, struct ho_run *run)
{
    struct ho_error error = { 0 };
    int64_t id = ho_trace_find_run(trace, run, request->level);

    if (id < 0) {
        ho_trace_fail(trace, &error);
        fail(request, &error);
    }
    if (id)
        return id;
    request->scenario.options.policy =
        ((const struct ho_module *)ho_module_of(run->sim.scenario->simulation->policy))->name;
    if (!scenario_teach(&request->scenario, run))
        fail(request, ho_run_error(run));

    struct ho_recorder *recorder = ho_recorder_open(trace, run, request->level, &error);

    if (!recorder)
        fail(request, &error);

    bool complete = ho_run_until(run, HO_NEVER) && !*run->sim.stop;

    complete = ho_run_finish(run) && complete;
    id = ho_recorder_close(recorder, complete, &error);
    if (!id || ho_run_error(run)->status != HO_OK)
        fail(request, id ? ho_run_error(run) : &error);
    if (!complete)
        ho_raise(&request->scenario.scope, HO_FAILED,
                 "interrupted; the same command will do the rest");
    return id;
}

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct scenario *scenario = &request->scenario;
    struct ho_scope *scope = &scenario->scope;
    struct ho_error error = { 0 };
    const char *ids = "0";

    argp_parse(&parser, request->argc, request->argv, 0, NULL, request);
    scenario_override(scenario, (struct ho_override){ .name = "log", .value = request->log });
    scenario->options = (struct ho_run_options){ .path = "replay.lua",
                                                 .text = ho_asset("scenarios/replay.lua"),
                                                 .overrides = scenario->overrides.at,
                                                 .override_count = scenario->overrides.count,
                                                 .stop = catch_interrupts(),
                                                 .registry = registry,
                                                 .allow_unread = true };
    open_runs(request);
    scenario->options.lender = NULL; /* training runs may have other settings */

    const char *output = request->output ? request->output : usual_output(scope, request->log);
    struct ho_trace_reading reading =
        ho_reading_of(scope, ho_trace_write(output, registry, &error), &error);

    HO_EACH (run, request->runs)
        ids = ho_format(scope, "%s, %lld", ids, (long long)record(request, reading.trace, *run));

    /* A log does not tell a handover from a recovery in another cell, nor show a failure. */
    const char *sql =
        ho_sql(scope,
               "SELECT policy, run, handovers + (SELECT count(*) FROM failures f "
               "WHERE f.run = s.run AND recovered_cell <> source) AS cell_changes, "
               "handovers, ping_pongs, iif(policy = 'logged', NULL, failures) AS failures, "
               "outage_ratio, mean_rate_mbps FROM summary s WHERE run IN (%s) "
               "ORDER BY policy <> 'logged', run",
               ids);

    if (!print_table(ho_read(&reading, "replay", sql), FORMAT_TEXT))
        ho_raise(scope, HO_FAILED, "%s: %s", output, sqlite3_errmsg(reading.trace->db));
    printf("`hosim report %s --run N -o PAGE.html` draws one of them.\n",
           shell_word(scope, output));
}

static int replay(int argc, char **argv)
{
    struct request request = { .argc = argc, .argv = argv, .level = HO_LEVEL_EVENTS };

    return run_in_scope(&request.scenario.scope, carry_out, &request);
}

const struct command replay_command = { "replay", "Run policies on a drive or flight log", replay };
