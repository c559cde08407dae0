#include "tools/cli/console.h"

#include "tools/cli/bundled.h"
#include "tools/cli/cli.h"

#include <string.h>

enum { FAILURES_SHOWN = 10 };

error_t console_parse(struct console *console, struct ho_study *study, int key, char *text,
                      struct argp_state *state)
{
    if (key == OPTION_STUDY_THREADS)
        study->batch.threads = (int)parse_integer(state, "--threads", text, 1, MOST_THREADS);
    else if (key == 'o')
        console->output = text;
    else if (key == ARGP_KEY_ARG && study->batch.path)
        HO_PUSH(&study->scope, console->arguments, text);
    else if (key == ARGP_KEY_ARG)
        study->batch.path = parse_scenario(state, &study->scope, text);
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "give a scenario");
    else if (key == ARGP_KEY_SUCCESS)
        study->batch.registry = registry;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static void report(void *context, const struct ho_job *job, const struct ho_error *error)
{
    struct console *console = context;
    const struct ho_study *study = console->study;
    const int *counts = study->batch.counts;

    if (counts[job->state] <= FAILURES_SHOWN && job->state == HO_JOB_FAILED) {
        progress_hide(&console->progress);
        complain(HO_FAILED, "run %lld failed: %s", (long long)job->run, error->message);
    }
    /* Runs that were there already took no time, so they say nothing of the time that is left. */
    if (study->planned > counts[HO_JOB_KNOWN])
        progress_show(&console->progress, (double)(counts[HO_JOB_DONE] + counts[HO_JOB_FAILED]) /
                                              (study->planned - counts[HO_JOB_KNOWN]));
}

static void print_if_new(struct console *console, const char *text)
{
    const char *detail = strstr(text, HO_IN_THIS_RUN);
    size_t length = detail ? (size_t)(detail - text) : strlen(text);
    uint64_t hash = ho_hash(HO_HASH_START, text, length);

    if (console->note_count > NOTES_SHOWN)
        return;
    for (int i = 0; i < console->note_count; i++)
        if (console->notes[i] == hash)
            return;
    console->notes[console->note_count++] = hash;
    progress_hide(&console->progress);
    if (console->note_count > NOTES_SHOWN)
        complain(HO_OK,
                 "note: there are more; `hosim query %s 'SELECT DISTINCT text FROM notes'` has all",
                 shell_word(&console->study->scope, console->output));
    else
        complain(HO_OK, "note: %.*s", (int)length, text);
}

static void hear_note(void *console, const void *record)
{
#pragma omp critical
    print_if_new(console, ((const struct ho_note_record *)record)->text);
}

const char *console_start(struct console *console, struct ho_study *study)
{
    console->study = study;
    console->progress = progress_start();
    study->batch.report = report;
    study->batch.note = hear_note;
    study->batch.context = console;
    return console->output =
               console->output ? console->output : usual_output(&study->scope, study->batch.path);
}
