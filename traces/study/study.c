#include "traces/study/study.h"

#include <stdlib.h>
#include <string.h>

/* Returns whether the item was FIRST:LAST:STEP. */
static bool add_range(struct ho_scope *scope, struct ho_axis *axis, const char *item)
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

    if (!(steps >= 0 && steps < HO_MOST_RUNS))
        ho_raise(scope, HO_BAD_INPUT,
                 "%s=%s: FIRST:LAST:STEP must lead from the first to the last, in under %d steps",
                 axis->name, item, HO_MOST_RUNS);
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

struct ho_axis ho_axis_parse(struct ho_scope *scope, const char *name, const char *list)
{
    struct ho_axis axis = { .name = name };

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

void ho_study_add_axis(struct ho_study *study, const char *argument)
{
    struct ho_scope *scope = &study->scope;
    struct ho_override given = ho_override_parse(scope, argument);
    const char *name = given.name;

    HO_EACH (axis, study->axes)
        if (!strcmp(axis->name, name))
            ho_raise(scope, HO_BAD_INPUT, "%s is given twice; list its values as %s=A,B,C", name,
                     name);
    HO_PUSH(scope, study->axes, ho_axis_parse(scope, name, given.value));
}

void ho_study_open_trace(struct ho_study *study, const char *path)
{
    struct ho_error error = { 0 };

    study->batch.trace =
        ho_reading_of(&study->scope, ho_trace_write(path, study->batch.registry, &error), &error)
            .trace;
}

void ho_study_run(struct ho_study *study, struct ho_job *jobs, int count)
{
    struct ho_error error = { 0 };

    if (!ho_batch_run(&study->batch, jobs, count, &error))
        ho_pass_on(&study->scope, &error);
}
