#include "tools/cli/cli.h"
#include "tools/cli/model.h"
#include "tools/cli/viewer.h"
#include "traces/query/query.h"
#include "traces/report/figures.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPTION_RUN = 256, OPTION_UE, OPTION_FROM };

struct report {
    struct ho_scope scope;
    const char *input, *output;
    struct ho_figure_choice choice;
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct report *report = state->input;

    if (key == 'o')
        report->output = text;
    else if (key == OPTION_RUN)
        report->choice.run = parse_integer(state, "--run", text, 1, INT_MAX);
    else if (key == OPTION_UE)
        report->choice.ue = parse_integer(state, "--ue", text, 1, INT_MAX);
    else if (key == OPTION_FROM)
        report->choice.from_ms = 1e3 * (double)parse_integer(state, "--from", text, 0, INT_MAX);
    else if (key == ARGP_KEY_ARG && !report->input)
        report->input = text;
    else if (key == ARGP_KEY_ARG)
        HO_PUSH(&report->scope, report->choice.compared.indicators, text);
    else if (key == ARGP_KEY_END && (!report->input || !report->output))
        argp_error(state, "give a trace or a model, and -o PAGE.html");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "output", 'o', "PAGE.html", .doc = "The page; it may replace a report only" },
            { "run", OPTION_RUN, "N", .doc = "Show this run of a trace that has several" },
            { "ue", OPTION_UE, "N", .doc = "In a large run, keep the detail of UEs from N on" },
            { "from", OPTION_FROM, "SECONDS", .doc = "In a long run, keep the detail from then" },
            { 0 },
        },
    .parser = parse,
    .args_doc = "TRACE|MODEL -o PAGE.html\nSWEEP [INDICATOR...] -o PAGE.html",
    .doc = "Draw a run, the runs of a sweep or a trained model, as one page that needs no "
           "network.\v"
           "Example:\n"
           "  hosim report highway.db -o highway.html",
};

static void check_detail(struct report *report, struct ho_trace *trace)
{
    long long run = report->choice.run, ue = report->choice.ue;
    long long ues = ho_trace_integer(trace, "SELECT max(ue) FROM ues WHERE run = %lld", run);

    if (ues > 0 && ue > ues)
        ho_raise(&report->scope, HO_BAD_INPUT, "%s: run %lld has no UE %lld; it has %lld",
                 trace->path, run, ue, ues);
    if (ho_trace_integer(trace, "SELECT reached_s * 1000 < %f FROM runs WHERE run = %lld",
                         report->choice.from_ms, run) > 0)
        ho_raise(&report->scope, HO_BAD_INPUT, "%s: --from is after the end of run %lld",
                 trace->path, run);
}

/* Opens the input, and settles which views it gets. */
static struct ho_trace *open_input(struct report *report)
{
    struct ho_scope *scope = &report->scope;
    struct ho_figure_choice *choice = &report->choice;
    bool of_one_run = choice->run || choice->ue || choice->from_ms > 0;
    struct ho_trace *trace = open_model(scope, report->input);

    if (trace && of_one_run)
        ho_raise(scope, HO_BAD_INPUT, "%s is a model, which has no runs", report->input);
    choice->kind = "model";
    if (trace)
        return trace;
    trace = read_trace(scope, report->input).trace;
    choice->kind = "sweep";
    if (!of_one_run &&
        ho_trace_integer(trace, "SELECT count(*) FROM runs WHERE status = 'complete'") > 1)
        return trace;
    choice->kind = "run";
    choice->run = ho_choose_run(&(struct ho_trace_reading){ trace, scope }, choice->run);
    check_detail(report, trace);
    return trace;
}

static void check_output(struct report *report)
{
    char start[sizeof VIEWER_MARK] = "";
    struct stat status;

    if (stat(report->output, &status))
        return;

    FILE *file = S_ISREG(status.st_mode) ? fopen(report->output, "r") : NULL;
    bool is_report = file && fread(start, sizeof start - 1, 1, file) && !strcmp(start, VIEWER_MARK);

    if (file)
        fclose(file);
    if (!is_report)
        ho_raise(&report->scope, HO_BAD_INPUT, "%s is not a report, so it is left alone",
                 report->output);
}

/* Whole or not at all, so that a full disk leaves the earlier report. */
static void save(struct report *report, const char *page)
{
    const char *draft = ho_format(&report->scope, "%s.%d.new", report->output, (int)getpid());
    FILE *file = fopen(draft, "wx");

    if (!file)
        ho_raise(&report->scope, HO_BAD_INPUT, "%s: %s", report->output, strerror(errno));

    bool written = fputs(page, file) >= 0;

    if (fclose(file) || !written || rename(draft, report->output)) {
        int cause = errno;

        unlink(draft);
        ho_raise(&report->scope, HO_FAILED, "%s: %s", report->output, strerror(cause));
    }
}

static void write_report(void *argument)
{
    struct report *report = argument;
    struct ho_scope *scope = &report->scope;

    check_output(report);

    struct ho_trace_reading reading = { open_input(report), scope };

    if (report->choice.compared.indicators.count && strcmp(report->choice.kind, "sweep") != 0)
        ho_raise(scope, HO_BAD_INPUT, "%s: only the report of a sweep takes indicators",
                 report->choice.compared.indicators.at[0]);

    json_t *data = ho_figures(&reading, report->choice);
    const char *page = viewer_page(scope, ho_figures_text(scope, data), "'none'");

    save(report, page);
    printf("Wrote %s, %.1f MB: ", report->output, (double)strlen(page) / 1e6);
    if (report->choice.run)
        printf("run %lld of %s.\n", (long long)report->choice.run, report->input);
    else if (!strcmp(report->choice.kind, "sweep"))
        printf("all runs of %s; --run N shows one.\n", report->input);
    else
        printf("the model %s.\n", report->input);
}

static int report_main(int argc, char **argv)
{
    struct report report = { 0 };

    argp_parse(&parser, argc, argv, 0, NULL, &report);
    return run_in_scope(&report.scope, write_report, &report);
}

const struct command report_command = { "report", "Draw a run, a sweep or a model as a web page",
                                        report_main };
