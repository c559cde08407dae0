/* The reasoning and the words are the SQL of traces/explain. This runs it and prints its rows. */
#include "core/base/asset.h"
#include "core/base/clock.h"
#include "tools/cli/cli.h"
#include "traces/query/query.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { OPTION_UE = 256, OPTION_AT, OPTION_RUN };

struct question {
    const char *trace;
    int64_t run, ue;
    double at_s;
};

static double parse_seconds(struct argp_state *state, const char *text)
{
    char *end = NULL;
    double seconds = strtod(text, &end);

    if (end == text || *end || !isfinite(seconds) || seconds < 0)
        argp_failure(state, HO_BAD_INPUT, 0,
                     "--at must be a number of seconds from 0, such as 12.5, not \"%s\"", text);
    return seconds;
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct question *question = state->input;

    if (key == OPTION_UE)
        question->ue = parse_integer(state, "--ue", text, 1, INT_MAX);
    else if (key == OPTION_AT)
        question->at_s = parse_seconds(state, text);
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

/* Each statement's parameters are bound by name; SQLite ignores those that it lacks. */
static bool print_rows(sqlite3 *db, const char *sql, const struct question *question)
{
    sqlite3_stmt *lines = NULL;

    while (sqlite3_prepare_v2(db, sql, -1, &lines, &sql) == SQLITE_OK) {
        if (!lines)
            return true;
        sqlite3_bind_int64(lines, sqlite3_bind_parameter_index(lines, ":run"), question->run);
        sqlite3_bind_int64(lines, sqlite3_bind_parameter_index(lines, ":ue"), question->ue);
        sqlite3_bind_double(lines, sqlite3_bind_parameter_index(lines, ":t"),
                            ho_to_ms(ho_seconds(question->at_s)));
        while (sqlite3_step(lines) == SQLITE_ROW)
            if (sqlite3_column_type(lines, 0) == SQLITE_TEXT)
                puts((const char *)sqlite3_column_text(lines, 0));
        if (sqlite3_finalize(lines) != SQLITE_OK)
            break;
    }
    return false;
}

static int check(struct ho_trace *trace, const struct question *question)
{
    long long run = question->run;
    long long ues = ho_trace_integer(trace, "SELECT max(ue) FROM ues WHERE run = %lld", run);
    double reached_s = (double)ho_trace_integer(
                           trace, "SELECT round(reached_s * 1e9) FROM runs WHERE run = %lld", run) /
                       1e9;

    if (ho_trace_integer(trace, "SELECT status IN ('running', 'failed') FROM runs WHERE run = %lld",
                         run) > 0)
        return complain(HO_BAD_INPUT, "%s: run %lld failed or has not ended", trace->path, run);
    if (ues >= 0 && question->ue > ues)
        return complain(HO_BAD_INPUT, "%s: run %lld has no UE %lld; it has %lld", trace->path, run,
                        (long long)question->ue, ues);
    if (reached_s >= 0 && question->at_s > reached_s)
        return complain(HO_BAD_INPUT, "%s: --at %.15g is after the end of run %lld, at %.15g s",
                        trace->path, question->at_s, run, reached_s);
    return HO_OK;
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

static bool answer(struct ho_trace *trace, const struct question *question)
{
    for (int i = 0; i < HO_COUNT(notations); i++)
        sqlite3_create_function(trace->db, notations[i].name, 1, SQLITE_UTF8, (void *)&notations[i],
                                notate, NULL, NULL);
    for (int i = 0; i < HO_COUNT(scripts); i++)
        if (!print_rows(trace->db, ho_asset(scripts[i]), question))
            return false;
    return true;
}

static int explain(int argc, char **argv)
{
    struct question question = { .at_s = NAN };
    struct ho_error error = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &question);

    struct ho_trace *trace = ho_trace_read(question.trace, &error);

    question.run = trace ? ho_trace_choose_run(trace, question.run, &error) : 0;

    int status = question.run ? check(trace, &question) : HO_OK;

    if (question.run && status == HO_OK && !answer(trace, &question))
        ho_trace_fail(trace, &error);
    ho_trace_close(trace);
    return error.status == HO_OK ? status : report_error(&error);
}

const struct command explain_command = { "explain", "Say why a UE did or did not hand over",
                                         explain };
