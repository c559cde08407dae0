/* What the commands share. Each is one file; main.c lists them. */
#pragma once

#include "core/module/module.h"
#include "traces/store/reading.h"

#include <argp.h>

struct command {
    const char *name, *summary;
    int (*main)(int argc, char **argv); /* returns the exit status */
};

extern const struct command run_command, sweep_command, tune_command, merge_command,
    compare_command, query_command, explain_command, report_command, serve_command, train_command,
    model_command, records_command, replay_command, fit_command, export_command, coverage_command,
    list_command, describe_command, new_command, emulate_command;

/* The modules and topics of the library, and of each --plugin so far. */
extern const struct ho_registry *registry;

/* The children of a parser that takes --plugin. */
extern const struct argp_child plugin_option[];

/* The shell line, indented, that builds STEM.so from STEM.c for this hosim. */
const char *plugin_compilation(struct ho_scope *scope, const char *stem);

/* Prints "hosim: message" to standard error, and returns `status`. */
int complain(enum ho_status status, const char *format, ...) HO_PRINTF(2);
int report_error(const struct ho_error *error);

/* Runs a command's job, reports its error if any, and closes the scope. Returns the exit status. */
int run_in_scope(struct ho_scope *scope, void (*job)(void *), void *argument);

/* A listener for the topic of notes. */
void print_note(void *context, const void *record);

/* Opens a trace for as long as the scope lasts. */
struct ho_trace_reading read_trace(struct ho_scope *scope, const char *path);

/* The end of a command that has written to the trace without an error. */
void finish_writing(struct ho_trace *trace);

/* The trace that a scenario goes to without -o. */
const char *usual_output(struct ho_scope *scope, const char *scenario);

/* The text as one word of a shell command. */
const char *shell_word(struct ho_scope *scope, const char *text);

enum { MOST_THREADS = 1024 };

/* For argp parsers. They end the program with a usage error on anything else. */
long parse_integer(struct argp_state *state, const char *option, const char *text, long min,
                   long max);
double parse_number(struct argp_state *state, const char *option, const char *text, double min,
                    double max);
int parse_choice(struct argp_state *state, const char *option, const char *text,
                 const char *choices);
