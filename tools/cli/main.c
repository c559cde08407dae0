#include "core/base/suggest.h"
#include "core/module/sim.h"
#include "tools/cli/cli.h"
#include "traces/store/trace.h"

#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *argp_program_version = "hosim " HO_VERSION;

static const struct command *const commands[] = {
    &run_command,    &sweep_command,    &merge_command,  &compare_command,  &tune_command,
    &query_command,  &explain_command,  &report_command, &serve_command,    &train_command,
    &model_command,  &records_command,  &replay_command, &fit_command,      &emulate_command,
    &export_command, &coverage_command, &list_command,   &describe_command, &new_command,
};

int complain(enum ho_status status, const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    fputs("hosim: ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return status;
}

int report_error(const struct ho_error *error)
{
    return complain(error->status, "%s", error->message);
}

int run_in_scope(struct ho_scope *scope, void (*job)(void *), void *argument)
{
    int status = ho_try(scope, job, argument) ? HO_OK : report_error(&scope->error);

    ho_scope_close(scope);
    return status;
}

void finish_writing(struct ho_trace *trace)
{
    if (!ho_trace_fold(trace))
        complain(HO_OK,
                 "note: %s has no room to grow, so part of it is in %s-wal; keep the two together",
                 trace->path, trace->path);
}

long parse_integer(struct argp_state *state, const char *option, const char *text, long min,
                   long max)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);

    if (end == text || *end || value < min || value > max)
        argp_failure(state, HO_BAD_INPUT, 0,
                     "%s must be a whole number from %ld to %ld, not \"%s\"", option, min, max,
                     text);
    return value;
}

int parse_choice(struct argp_state *state, const char *option, const char *text,
                 const char *choices)
{
    int choice = ho_choice_find(choices, text);

    if (choice < 0)
        argp_failure(
            state, HO_BAD_INPUT, 0, "%s must be %s, not \"%s\"", option,
            ho_param_expects(&(struct ho_param){ .type = HO_PARAM_CHOICE, .detail = choices }).text,
            text);
    return choice;
}

const char *usual_output(struct ho_scope *scope, const char *scenario)
{
    const char *name = strrchr(scenario, '/') ? strrchr(scenario, '/') + 1 : scenario;
    const char *dot = strrchr(name, '.');

    return ho_format(scope, "%.*s.db", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

const char *shell_word(struct ho_scope *scope, const char *text)
{
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const char *word = "'";

    if (*text == '-') /* a file, which would pass for an option */
        text = ho_format(scope, "./%s", text);
    if (*text && !text[strspn(text, plain)])
        return text;
    for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
        word = ho_format(scope, "%s%.*s'\\''", word, (int)(quote - text), text);
    return ho_format(scope, "%s%s'", word, text);
}

static void print_usage(FILE *out)
{
    fputs("hosim simulates cellular handover, and writes what happens to an SQLite trace.\n\n"
          "Usage: hosim COMMAND [ARGUMENT...]\n\n",
          out);
    for (int i = 0; i < HO_COUNT(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`hosim COMMAND --help` says more. Exit status: 0 done, 1 failed, 2 bad usage or "
          "input.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    struct ho_suggestion suggestion = { .word = argv[1] };
    struct ho_phrase name;

    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        if (argc > 2)
            return dispatch(3, (char *[]){ argv[0], argv[2], "--help", NULL });
        print_usage(stdout);
        return HO_OK;
    }
    if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
        return puts(argp_program_version) < 0;
    for (int i = 0; i < HO_COUNT(commands); i++) {
        if (!strcmp(commands[i]->name, argv[1])) {
            snprintf(name.text, sizeof name.text, "hosim %s", argv[1]);
            argv[1] = name.text;
            return commands[i]->main(argc - 1, argv + 1);
        }
        ho_suggest(&suggestion, commands[i]->name);
    }
    return complain(HO_BAD_INPUT, "there is no command \"%s\"%s", argv[1],
                    *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                          : "; see `hosim --help`");
}

int main(int argc, char **argv)
{
    argp_err_exit_status = HO_BAD_INPUT;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error, as a full disk is */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* its counters take a lock for each allocation */
    if (argc < 2) {
        print_usage(stderr);
        return HO_BAD_INPUT;
    }

    int status = dispatch(argc, argv);

    if (fflush(stdout))
        return complain(HO_FAILED, "cannot write the output: %s", strerror(errno));
    return ferror(stdout) ? complain(HO_FAILED, "cannot write the output") : status;
}
