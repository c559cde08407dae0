/* The reasoning and the words are the SQL of traces/query/explain, which this runs. */
#include "core/base/clock.h"
#include "tools/cli/cli.h"
#include "tools/cli/table.h"
#include "traces/query/query.h"

#include <limits.h>
#include <math.h>

enum { OPTION_UE = 256, OPTION_AT, OPTION_RUN };

struct question {
    struct ho_scope scope;
    const char *trace;
    int64_t run, ue;
    double at_s;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct question *question = state->input;

    if (key == OPTION_UE)
        question->ue = parse_integer(state, "--ue", text, 1, INT_MAX);
    else if (key == OPTION_AT)
        question->at_s = parse_number(state, "--at", text, 0, INT_MAX);
    else if (key == OPTION_RUN)
        question->run = parse_integer(state, "--run", text, 1, INT_MAX);
    else if (key == ARGP_KEY_ARG && !question->trace)
        question->trace = text;
    else if (key == ARGP_KEY_END && (!question->trace || !question->ue || isnan(question->at_s)))
        argp_error(state, "give a trace, --ue and --at");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "ue", OPTION_UE, "N", .doc = "The UE, from 1" },
            { "at", OPTION_AT, "SECONDS", .doc = "The time in the run" },
            { "run", OPTION_RUN, "N", .doc = "The run (default: the latest)" },
            { 0 },
        },
    .parser = parse,
    .args_doc = "TRACE --ue N --at SECONDS",
    .doc = "Say why a UE did or did not hand over or change a secondary cell at some time, where "
           "each millisecond went, and what became of its packets.\v"
           "Example:\n"
           "  hosim explain city.db --ue 3 --at 12.5",
};

/* The SQL functions that turn a number into text. */
static const struct notation {
    const char *name, *unit;
    double steps, steps_a_unit; /* it is rounded to 1/steps */
} notations[] = { { "s", " s", 1e3, 1e6 }, { "ms", " ms", 1e3, 1e3 }, { "num", "", 100, 100 } };

static void notate(sqlite3_context *context, int count, sqlite3_value **values)
{
    const struct notation *notation = sqlite3_user_data(context);
    double steps = round(sqlite3_value_double(values[0]) * notation->steps);

    if (sqlite3_value_type(values[0]) != SQLITE_NULL)
        sqlite3_result_text(
            context, sqlite3_mprintf("%.15g%s", steps / notation->steps_a_unit, notation->unit), -1,
            sqlite3_free);
}

static void check(struct question *question, struct ho_trace *trace, long long run)
{
    struct ho_scope *scope = &question->scope;
    double reached_s = (double)ho_trace_integer(
                           trace, "SELECT round(reached_s * 1e9) FROM runs WHERE run = %lld", run) /
                       1e9;
    long long ues = ho_trace_integer(trace, "SELECT max(ue) FROM ues WHERE run = %lld", run);

    if (ho_trace_integer(trace, "SELECT status IN ('running', 'failed') FROM runs WHERE run = %lld",
                         run) > 0)
        ho_raise(scope, HO_BAD_INPUT, "%s: run %lld failed or has not ended", trace->path, run);
    if (ues >= 0 && question->ue > ues)
        ho_raise(scope, HO_BAD_INPUT, "%s: run %lld has no UE %lld; it has %lld", trace->path, run,
                 (long long)question->ue, ues);
    if (reached_s >= 0 && question->at_s > reached_s)
        ho_raise(scope, HO_BAD_INPUT, "%s: --at %.15g is after the end of run %lld, at %.15g s",
                 trace->path, question->at_s, run, reached_s);
}

/* Each uses the temporary tables of those before it. */
static const char *const scripts[] = {
    "traces/query/explain/facts.sql",
    "traces/query/explain/levels.sql",
    "traces/query/explain/packets.sql",
    "traces/query/explain/moment.sql",
    "traces/query/explain/triggers.sql",
    "traces/query/explain/reports.sql",
    "traces/query/explain/handover.sql",
    "traces/query/explain/secondary_cells.sql",
    "traces/query/explain/secondary_changes.sql",
    "traces/query/explain/delays.sql",
};

static void answer(void *argument)
{
    struct question *question = argument;
    struct ho_trace_reading reading = read_trace(&question->scope, question->trace);
    struct moment moment = { ho_choose_run(&reading, question->run), question->ue,
                             ho_to_ms(ho_seconds(question->at_s)) };

    check(question, reading.trace, moment.run);
    for (int i = 0; i < HO_COUNT(notations); i++)
        sqlite3_create_function(reading.trace->db, notations[i].name, 1, SQLITE_UTF8,
                                (void *)&notations[i], notate, NULL, NULL);
    for (int i = 0; i < HO_COUNT(scripts); i++)
        print_lines(&reading, scripts[i], moment);
}

static int explain(int argc, char **argv)
{
    struct question question = { .at_s = NAN };

    argp_parse(&parser, argc, argv, 0, NULL, &question);
    return run_in_scope(&question.scope, answer, &question);
}

const struct command explain_command = { "explain", "Say why a UE did or did not hand over",
                                         explain };
