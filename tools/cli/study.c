#include "tools/cli/study.h"

#include "tools/cli/bundled.h"
#include "tools/cli/cli.h"

#include <stdlib.h>
#include <string.h>

enum { FAILURES_SHOWN = 10 };

error_t study_parse(struct study *study, int key, char *text, struct argp_state *state)
{
    if (key == OPTION_STUDY_THREADS)
        study->batch.threads = (int)parse_integer(state, "--threads", text, 1, MOST_THREADS);
    else if (key == 'o')
        study->output = text;
    else if (key == ARGP_KEY_ARG && study->batch.path)
        HO_PUSH(&study->scope, study->arguments, text);
    else if (key == ARGP_KEY_ARG)
        study->batch.path = parse_scenario(state, &study->scope, text);
    else if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "give a scenario");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Returns whether the item was FIRST:LAST:STEP. */
static bool add_range(struct ho_scope *scope, struct axis *axis, const char *item)
{
    double bounds[3];
    const char *at = item;

    for (int i = 0; i < 3; i++) {
        char *end = NULL;

        bounds[i] = strtod(at, &end);
        if (end == at || *end != (i < 2 ? ':' : 0))
            return false;
        at = end + 1;
    }

    double steps = floor((bounds[1] - bounds[0]) / bounds[2] + 1e-9);

    if (!(steps >= 0 && steps < MOST_RUNS))
        ho_raise(scope, HO_BAD_INPUT,
                 "%s=%s: FIRST:LAST:STEP must lead from the first to the last, in under %d steps",
                 axis->name, item, MOST_RUNS);
    for (int i = 0; i <= steps; i++) {
        double value = bounds[0] + i * bounds[2];

        HO_PUSH(scope, axis->values,
                ho_format(scope, "%.12g", fabs(value / bounds[2]) < 1e-9 ? 0 : value));
    }
    return true;
}

static size_t item_length(const char *list)
{
    const char *c = list;
    char quote = 0;

    for (int depth = 0; *c && (*c != ',' || depth > 0 || quote); c++)
        if (quote)
            quote = *c == quote ? 0 : quote;
        else if (depth && strchr("\"'", *c))
            quote = *c;
        else
            depth += (strchr("{(", *c) != NULL) - (strchr("})", *c) != NULL);
    return (size_t)(c - list);
}

struct axis parse_axis(struct ho_scope *scope, const char *name, const char *list)
{
    struct axis axis = { .name = name };

    for (const char *at = list;; at++) {
        size_t length = item_length(at += strspn(at, " "));
        const char *item = ho_format(scope, "%.*s", (int)length, at);

        if (!length)
            ho_raise(scope, HO_BAD_INPUT, "%s=%s: a value is missing from the list", name, list);
        if (!add_range(scope, &axis, item))
            HO_PUSH(scope, axis.values, item);
        if (!*(at += length))
            return axis;
    }
}

void study_add_axis(struct study *study, const char *argument)
{
    struct ho_scope *scope = &study->scope;
    struct ho_override given = ho_override_parse(scope, argument);
    const char *name = given.name;

    HO_EACH (axis, study->axes)
        if (!strcmp(axis->name, name))
            ho_raise(scope, HO_BAD_INPUT, "%s is given twice; list its values as %s=A,B,C", name,
                     name);
    HO_PUSH(scope, study->axes, parse_axis(scope, name, given.value));
}

void study_open_trace(struct study *study)
{
    const char *path =
        study->output ? study->output : usual_output(&study->scope, study->batch.path);
    struct ho_error error = { 0 };

    study->batch.trace =
        ho_reading_of(&study->scope, ho_trace_write(path, registry, &error), &error).trace;
    study->progress = progress_start();
}

static void report(void *context, const struct ho_job *job, const struct ho_error *error)
{
    struct study *study = context;
    int *counts = study->counts;

    if (++counts[job->state] <= FAILURES_SHOWN && job->state == HO_JOB_FAILED) {
        progress_hide(&study->progress);
        complain(HO_FAILED, "run %lld failed: %s", (long long)job->run, error->message);
    }
    /* Runs that were there already took no time, so they say nothing of the time that is left. */
    if (study->planned > counts[HO_JOB_KNOWN])
        progress_show(&study->progress, (double)(counts[HO_JOB_DONE] + counts[HO_JOB_FAILED]) /
                                            (study->planned - counts[HO_JOB_KNOWN]));
}

static void print_if_new(struct study *study, const char *text)
{
    const char *detail = strstr(text, HO_IN_THIS_RUN);
    size_t length = detail ? (size_t)(detail - text) : strlen(text);
    uint64_t hash = ho_hash(HO_HASH_START, text, length);

    if (study->note_count > NOTES_SHOWN)
        return;
    for (int i = 0; i < study->note_count; i++)
        if (study->notes[i] == hash)
            return;
    study->notes[study->note_count++] = hash;
    progress_hide(&study->progress);
    if (study->note_count > NOTES_SHOWN)
        complain(HO_OK,
                 "note: there are more; `hosim query %s 'SELECT DISTINCT text FROM notes'` has all",
                 shell_word(&study->scope, study->batch.trace->path));
    else
        complain(HO_OK, "note: %.*s", (int)length, text);
}

static void hear_note(void *study, const void *record)
{
#pragma omp critical
    print_if_new(study, ((const struct ho_note_record *)record)->text);
}

void study_run(struct study *study, struct ho_job *jobs, int count)
{
    struct ho_error error = { 0 };

    study->batch.report = report;
    study->batch.note = hear_note;
    study->batch.context = study;

    bool written = ho_batch_run(&study->batch, jobs, count, &error);

    progress_hide(&study->progress);
    if (!written)
        ho_pass_on(&study->scope, &error);
}
