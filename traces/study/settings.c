#include "traces/study/settings.h"

#include "core/base/asset.h"
#include "core/base/suggest.h"
#include "models/run/run_key.h"
#include "traces/query/indicator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum kind { NOTHING, NUMBER, TEXT };

static enum kind kind_of(struct ho_value value)
{
    return value.text ? TEXT : (isnan(value.number) ? NOTHING : NUMBER);
}

static int order(struct ho_value a, struct ho_value b)
{
    if (kind_of(a) != kind_of(b))
        return (int)kind_of(a) - (int)kind_of(b);
    return a.text && b.text ? strcmp(a.text, b.text)
                            : (a.number > b.number) - (a.number < b.number);
}

static int by_labels(const struct ho_run_set *a, const struct ho_run_set *b)
{
    int result = 0;

    for (int i = 0; !result && i < a->label_count; i++)
        result = order(a->labels[i].value, b->labels[i].value);
    return result;
}

/* Labels are allocated in the order of the settings' first runs. */
static int by_labels_and_age(const void *left, const void *right)
{
    const struct ho_run_set *a = left, *b = right;
    int result = by_labels(a, b);

    return result ? result : (a->labels > b->labels) - (a->labels < b->labels);
}

/* Settings go by their last run: threads number the runs of one sweep in no fixed order. */
static void read_runs(const struct ho_trace_reading *reading, struct ho_settings *settings)
{
    sqlite3_stmt *seeds = ho_read(reading, NULL,
                                  "SELECT dense_rank() OVER (ORDER BY last), seed, run"
                                  " FROM seeds JOIN settings USING (setting) ORDER BY 1, 2");

    while (ho_read_row(reading, seeds)) {
        if (!settings->list.at || sqlite3_column_int(seeds, 0) > settings->list.count)
            HO_PUSH(reading->scope, settings->list, (struct ho_run_set){ 0 });

        struct ho_run_set *setting = &settings->list.at[settings->list.count - 1];
        struct ho_seeded_run run = { sqlite3_column_int(seeds, 1), sqlite3_column_int64(seeds, 2) };

        if (run.run)
            HO_PUSH(reading->scope, setting->runs, run);
        else
            setting->left_out++;
    }
}

static void read_files(const struct ho_trace_reading *reading, struct ho_settings *settings)
{
    sqlite3_stmt *files =
        ho_read(reading, NULL,
                "SELECT DISTINCT place, path, hash FROM inputs JOIN seeds USING (run) JOIN (SELECT"
                " setting, rank() OVER (ORDER BY last) - 1 AS place FROM settings) USING (setting)"
                " WHERE path NOT NULL AND hash NOT NULL ORDER BY 1, 2");

    while (settings->list.at && ho_read_row(reading, files))
        HO_PUSH(reading->scope, settings->list.at[sqlite3_column_int(files, 0)].files,
                (struct ho_input_record){ ho_read_value(reading, files, 1).text,
                                          ho_read_value(reading, files, 2).text });
}

static void read_labels(const struct ho_trace_reading *reading, struct ho_settings *settings)
{
    sqlite3_stmt *rows = ho_read(reading, NULL,
                                 "SELECT name, value, given FROM labels JOIN settings"
                                 " USING (setting) ORDER BY last, place, name");
    HO_LIST(struct ho_label) all = { 0 };
    int count = (int)ho_trace_integer(
        reading->trace, "SELECT (SELECT count(*) FROM labels) / count(*) FROM settings");

    while (ho_read_row(reading, rows)) {
        if (all.count < count)
            HO_PUSH(reading->scope, settings->label_names, ho_read_value(reading, rows, 0).text);
        HO_PUSH(reading->scope, all,
                (struct ho_label){ ho_read_value(reading, rows, 1), sqlite3_column_int(rows, 2) });
    }
    HO_EACH (setting, settings->list) {
        setting->labels = all.at + (setting - settings->list.at) * count;
        setting->label_count = count;
    }
}

struct ho_settings ho_settings_read(const struct ho_trace_reading *reading, const char *where)
{
    struct ho_settings settings = { 0 };
    const char *choose =
        ho_sql(reading->scope,
               "CREATE TEMP TABLE chosen AS SELECT run, " HO_ON_TUNING_SEED " AS tuning"
               " FROM (%s) JOIN runs USING (run) WHERE value",
               where ? ho_indicator_sql(reading, where) : "SELECT run, 1 AS value FROM runs");

    ho_read_script(reading, "SAVEPOINT settings"); /* a sweep may still be adding runs */
    ho_read_row(reading, ho_read(reading, where, choose));
    ho_read_script(reading, ho_asset("traces/study/settings.sql"));
    read_runs(reading, &settings);
    read_files(reading, &settings);
    read_labels(reading, &settings);
    settings.tuned = ho_trace_integer(reading->trace, "SELECT max(tuning) FROM chosen") > 0;
    ho_read_script(reading, "ROLLBACK TO settings; RELEASE settings");
    if (!settings.list.at)
        ho_raise(reading->scope, HO_BAD_INPUT, "%s holds no run%s%s", reading->trace->path,
                 where ? " where " : "", where ? where : "");

    struct ho_run_set *list = settings.list.at;

    qsort(list, (size_t)settings.list.count, sizeof *list, by_labels_and_age);
    for (int i = 1; i < settings.list.count; i++)
        if (!by_labels(&list[i - 1], &list[i])) {
            list[i - 1].inputs += !list[i - 1].inputs;
            list[i].inputs = list[i - 1].inputs + 1;
        }
    return settings;
}

bool ho_settings_agree(const struct ho_settings *settings, int label)
{
    HO_EACH (setting, settings->list)
        if (order(setting->labels[label].value, settings->list.at->labels[label].value))
            return false;
    return true;
}

const char *ho_label_text(struct ho_scope *scope, const struct ho_label *label)
{
    return kind_of(label->value) == NUMBER ? ho_format(scope, "%.15g", label->value.number)
                                           : label->value.text;
}

enum { SCRIPT_LABEL = 1 };

struct pairing {
    struct ho_scope *scope;
    struct ho_settings *settings;
    struct ho_label *wanted; /* `given` for the labels that the conditions name */
};

static void add_condition(const struct pairing *pairing, const char *condition)
{
    const char *equals = strchr(condition, '=');
    const char *name =
        equals ? ho_format(pairing->scope, "%.*s", (int)(equals - condition), condition) : "policy";
    struct ho_override override = { .value = equals ? equals + 1 : condition };
    struct ho_suggestion suggestion = { .word = name };

    for (int i = 0; i < pairing->settings->label_names.count; i++) {
        ho_suggest(&suggestion, pairing->settings->label_names.at[i]);
        if (strcmp(pairing->settings->label_names.at[i], name) != 0)
            continue;
        if (pairing->wanted[i].given)
            ho_raise(pairing->scope, HO_BAD_INPUT, "the baseline can have only one %s", name);
        pairing->wanted[i] = (struct ho_label){ ho_override_value(&override), true };
        return;
    }
    ho_raise(pairing->scope, HO_BAD_INPUT, "baseline %s: no run overrides \"%s\"%s", condition,
             name, ho_suggestion_hint(&suggestion).text);
}

static bool is_baseline(const struct pairing *pairing, const struct ho_run_set *setting)
{
    for (int i = 0; i < setting->label_count; i++)
        if (pairing->wanted[i].given && order(pairing->wanted[i].value, setting->labels[i].value))
            return false;
    return true;
}

/* A parameter is no difference if one of them does not read it, or both leave it to the script. */
static bool otherwise_same(const struct pairing *pairing, const struct ho_run_set *one,
                           const struct ho_run_set *other)
{
    for (int i = 0; i < one->label_count; i++) {
        const struct ho_label *a = &one->labels[i], *b = &other->labels[i];

        if (!pairing->wanted[i].given && (a->given || b->given) && kind_of(a->value) != NOTHING &&
            kind_of(b->value) != NOTHING && order(a->value, b->value))
            return false;
    }
    return true;
}

/* A file of the first that the other read with other contents, or NULL. */
static const struct ho_input_record *changed_file(const struct ho_run_set *one,
                                                  const struct ho_run_set *other)
{
    for (int i = 0, j = 0; i < one->files.count && j < other->files.count;) {
        int ahead = strcmp(one->files.at[i].path, other->files.at[j].path);

        if (!ahead && strcmp(one->files.at[i].hash, other->files.at[j].hash) != 0)
            return &one->files.at[i];
        i += ahead <= 0;
        j += ahead >= 0;
    }
    return NULL;
}

/* `first` is the oldest of the settings that have its labels. */
static _Noreturn void refuse_twins(const struct pairing *pairing, const struct ho_run_set *first)
{
    const struct ho_input_record *file = changed_file(first, first + 1);

    ho_raise(pairing->scope, HO_BAD_INPUT,
             "some runs differ only in their input files, so there is no telling which to pair;"
             " leave one set out with --where%s",
             file ? ho_format(pairing->scope,
                              " \"run NOT IN (SELECT run FROM inputs WHERE hash = '%s')\"",
                              file->hash)
                  : "");
}

static void set_baseline(const struct pairing *pairing, struct ho_run_set *setting,
                         const struct ho_run_set *baseline)
{
    const struct ho_run_set *twin = setting->inputs ? setting : baseline;
    const struct ho_input_record *file = changed_file(setting, baseline);

    if (twin->inputs)
        refuse_twins(pairing, twin - (twin->inputs - 1));
    if (file)
        ho_raise(pairing->scope, HO_BAD_INPUT,
                 "an input file changed between the runs (%s), so they cannot be paired; sweep both"
                 " into a new trace",
                 file->path);
    for (int i = 0; setting->baseline && i < setting->label_count; i++)
        if (order(setting->baseline->labels[i].value, baseline->labels[i].value)) {
            const char *name = pairing->settings->label_names.at[i];

            ho_raise(pairing->scope, HO_BAD_INPUT,
                     "the baseline has several values of %s; choose one by adding, say, --baseline "
                     "%s=%s",
                     name, name, ho_label_text(pairing->scope, &baseline->labels[i]));
        }
    setting->baseline = baseline;
}

/* How many of the sorted settings have that label below the value, or at most it. */
static int count_below(const struct ho_run_set **list, int count, int label, struct ho_value value,
                       bool or_equal)
{
    int low = 0;

    while (low < count) {
        int middle = (low + count) / 2;

        if (order(list[middle]->labels[label].value, value) < or_equal)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The baselines are sorted, and agree in the labels before that one. Trying them all for each
 * setting would take square time, so this passes over those that a given value rules out. */
static void find_baseline(const struct pairing *pairing, struct ho_run_set *setting,
                          const struct ho_run_set **baselines, int count, int label)
{
    if (label == setting->label_count) {
        for (int i = 0; i < count; i++)
            if (otherwise_same(pairing, setting, baselines[i]))
                set_baseline(pairing, setting, baselines[i]);
        return;
    }

    const struct ho_label *own = &setting->labels[label];
    bool binds = own->given && kind_of(own->value) != NOTHING && !pairing->wanted[label].given;

    for (int from = 0; from < count;) {
        struct ho_value value = baselines[from]->labels[label].value;
        int ahead = binds && kind_of(value) != NOTHING ? order(value, own->value) : 0;
        int to = count_below(baselines, count, label, ahead ? own->value : value, !ahead);

        if (ahead > 0)
            return;
        if (!ahead)
            find_baseline(pairing, setting, baselines + from, to - from, label + 1);
        from = to;
    }
}

void ho_settings_pair(const struct ho_trace_reading *reading, struct ho_settings *settings,
                      const char *const *conditions, int count)
{
    struct ho_scope *scope = reading->scope;
    struct pairing pairing = {
        scope, settings, ho_alloc(scope, settings->label_names.count * sizeof *pairing.wanted)
    };
    HO_LIST(const struct ho_run_set *) baselines = { 0 };
    const char *all = "";

    for (int i = 0; i < count; i++) {
        add_condition(&pairing, conditions[i]);
        all = ho_format(scope, "%s %s", all, conditions[i]);
    }
    HO_EACH (setting, settings->list)
        if (setting->runs.count && is_baseline(&pairing, setting))
            HO_PUSH(scope, baselines, setting);
    if (!baselines.count)
        ho_raise(scope, HO_BAD_INPUT,
                 "baseline%s: no complete run has that setting; give a policy, or NAME=VALUE", all);

    bool paired = false;

    HO_EACH (setting, settings->list) {
        if (!setting->runs.count || is_baseline(&pairing, setting))
            continue;
        find_baseline(&pairing, setting, baselines.at, baselines.count, 0);
        paired |= setting->baseline != NULL;
    }
    if (!paired)
        ho_raise(scope, HO_BAD_INPUT,
                 "baseline%s: no other setting differs from it in that alone%s", all,
                 ho_settings_agree(settings, SCRIPT_LABEL)
                     ? ""
                     : "; the script was edited between the runs: to pair them all the same, add "
                       "--baseline script=1");
}
