#include "tools/cli/cli.h"

#include "core/module/sim.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

void print_note(void *context, const void *record)
{
    complain(HO_OK, "note: %s", ((const struct ho_note_record *)record)->text);
}

struct ho_trace_reading read_trace(struct ho_scope *scope, const char *path)
{
    struct ho_error error = { 0 };

    return ho_reading_of(scope, ho_trace_read(path, &error), &error);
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

double parse_number(struct argp_state *state, const char *option, const char *text, double min,
                    double max)
{
    char *end = NULL;
    double value = strtod(text, &end);

    if (end == text || *end || !(value >= min && value <= max))
        argp_failure(state, HO_BAD_INPUT, 0, "%s must be a number from %.15g to %.15g, not \"%s\"",
                     option, min, max, text);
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
