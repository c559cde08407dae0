#include "traces/study/compare.h"

#include "models/run/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const usual_indicators[] = {
    "handovers",          "ping_pongs",      "failures",         "success_interruption_ms",
    "failure_no_data_ms", "no_data_ratio",   "outage_ratio",     "mean_stall_ms",
    "mean_delay_ms",      "loss_ratio",      "late_ratio",       "late_frame_ratio",
    "satisfied_ratio",    "mean_mos",        "tcp_goodput_mbps", "mean_file_ms",
    "mean_rate_mbps",     "hindsight_share",
};

static int by_seed(const void *left, const void *right)
{
    const struct ho_seeded_run *a = left, *b = right;

    return (a->seed > b->seed) - (a->seed < b->seed);
}

static const struct ho_seeded_run *partner(const struct ho_run_set *setting,
                                           const struct ho_seeded_run *run)
{
    const struct ho_run_set *baseline = setting->baseline;

    return baseline
               ? bsearch(run, baseline->runs.at, (size_t)baseline->runs.count, sizeof *run, by_seed)
               : NULL;
}

int ho_shared_seeds(const struct ho_run_set *setting)
{
    int count = 0;

    HO_EACH (run, setting->runs)
        count += partner(setting, run) != NULL;
    return count;
}

/* Indexed by run. */
static double *read_values(const struct ho_trace_reading *reading,
                           const struct ho_settings *settings, const char *expression)
{
    int64_t last = 0;

    HO_EACH (setting, settings->list)
        HO_EACH (run, setting->runs)
            last = run->run > last ? run->run : last;

    double *values = ho_alloc(reading->scope, (size_t)(last + 1) * sizeof *values);
    sqlite3_stmt *rows = ho_read(reading, expression,
                                 ho_sql(reading->scope, "%s WHERE runs.run BETWEEN 1 AND %lld",
                                        ho_indicator_sql(reading, expression), last));

    for (int64_t run = 0; run <= last; run++)
        values[run] = NAN;
    while (ho_read_row(reading, rows)) {
        struct ho_value value = ho_read_value(reading, rows, 1);

        if (value.text)
            ho_raise(reading->scope, HO_BAD_INPUT, "%s is text, and an indicator must be a number",
                     expression);
        values[sqlite3_column_int64(rows, 0)] = value.number;
    }
    return values;
}

/* Of own - weight * baseline, and of the baseline, over the seeds at which both have a value. */
static struct ho_tally tally_pairs(const struct ho_run_set *setting, const double *values,
                                   double weight, struct ho_tally *baseline)
{
    struct ho_tally tally = { 0 };

    *baseline = tally;
    HO_EACH (run, setting->runs) {
        const struct ho_seeded_run *other = partner(setting, run);

        if (other && !isnan(values[run->run])) {
            ho_tally_add(&tally, values[run->run] - weight * values[other->run]);
            ho_tally_add(baseline, values[other->run]);
        }
    }
    return tally;
}

/* The baseline's mean is an estimate too, so the bounds are the delta method's for a ratio of
 * means. They mean nothing if that mean may be zero. */
static struct ho_interval percent_of(const struct ho_run_set *setting, const double *values,
                                     const struct ho_tally *difference, struct ho_tally baseline)
{
    double size = fabs(baseline.mean), scale = size > 0 ? 100 / size : NAN;
    struct ho_tally residual =
        tally_pairs(setting, values, 1 + difference->mean / baseline.mean, &baseline);
    double half_width =
        ho_tally_half_width(&baseline) < size ? ho_tally_half_width(&residual) : NAN;

    return (struct ho_interval){ scale * difference->mean, scale * (difference->mean - half_width),
                                 scale * (difference->mean + half_width), difference->count };
}

static void estimate(const struct ho_run_set *setting, const double *values,
                     struct ho_interval estimates[HO_ESTIMATES])
{
    struct ho_tally own = { 0 }, baseline;
    struct ho_tally difference = tally_pairs(setting, values, 1, &baseline);

    HO_EACH (run, setting->runs)
        ho_tally_add(&own, values[run->run]);
    estimates[HO_MEAN] = ho_tally_interval(&own);
    estimates[HO_DIFFERENCE] = ho_tally_interval(&difference);
    estimates[HO_PERCENT] = percent_of(setting, values, &difference, baseline);
}

static bool *find_inexact(const struct ho_trace_reading *reading,
                          const struct ho_settings *settings)
{
    double *exact = read_values(reading, settings, "hindsight_share_exact");
    bool *inexact = ho_alloc(reading->scope, settings->list.count * sizeof *inexact);

    for (int i = 0; i < settings->list.count; i++)
        HO_EACH (run, settings->list.at[i].runs)
            inexact[i] |= exact[run->run] == 0;
    ho_free(reading->scope, exact);
    return inexact;
}

/* Returns whether any setting has a value. */
static bool add_column(const struct ho_trace_reading *reading, struct ho_comparison *comparison,
                       const char *text)
{
    const struct ho_settings *settings = &comparison->settings;
    struct ho_compared column = {
        .indicator = ho_indicator_parse(reading->scope, text),
        .estimates = ho_alloc(reading->scope, settings->list.count * sizeof *column.estimates),
    };
    double *values = read_values(reading, settings, column.indicator.expression);
    bool any = false;

    for (int i = 0; i < settings->list.count; i++) {
        estimate(&settings->list.at[i], values, column.estimates[i]);
        any |= column.estimates[i][HO_MEAN].count > 0;
    }
    ho_free(reading->scope, values);
    if (any && strstr(column.indicator.expression, "hindsight_share"))
        column.inexact = find_inexact(reading, settings);
    HO_PUSH(reading->scope, comparison->columns, column);
    return any;
}

static const char *policy_of(const struct ho_settings *settings, const struct ho_run_set *setting)
{
    for (int label = 0; label < settings->label_names.count; label++)
        if (!strcmp(settings->label_names.at[label], "policy") && setting->labels[label].value.text)
            return setting->labels[label].value.text;
    return "";
}

static bool has_logged(const struct ho_settings *settings)
{
    HO_EACH (setting, settings->list)
        if (!strcmp(policy_of(settings, setting), "logged"))
            return true;
    return false;
}

const char **ho_comparison_notes(struct ho_scope *scope, const struct ho_comparison *comparison,
                                 const struct ho_registry *registry)
{
    const struct ho_settings *settings = &comparison->settings;
    HO_LIST(const char *) notes = { 0 };
    bool bound = false, inexact = false, inputs = false;

    for (int i = 0; i < settings->list.count; i++) {
        bound |= ho_policy_is_bound(registry, policy_of(settings, &settings->list.at[i]));
        inputs |= settings->list.at[i].inputs != 0;
        HO_EACH (column, comparison->columns)
            inexact |= column->inexact && column->inexact[i];
    }
    if (bound)
        HO_PUSH(scope, notes, "A bound reads the future, so no network can run it.");
    if (has_logged(settings))
        HO_PUSH(scope, notes,
                "logged has no failures by construction: compare by cell_changes, which adds "
                "recoveries in another cell to handovers.");
    if (inexact)
        HO_PUSH(scope, notes, "(est.) marks an estimate: hindsight is not exact there.");
    if (inputs)
        HO_PUSH(scope, notes, "Rows that differ only in inputs read different files.");
    HO_PUSH(scope, notes, NULL);
    return notes.at;
}

struct ho_comparison ho_compare(const struct ho_trace_reading *reading,
                                const struct ho_compare_options *options)
{
    struct ho_comparison comparison = { .settings = ho_settings_read(reading, options->where) };

    if (options->baseline.count)
        ho_settings_pair(reading, &comparison.settings, options->baseline.at,
                         options->baseline.count);
    HO_EACH (text, options->indicators)
        add_column(reading, &comparison, *text);
    if (!options->indicators.count && has_logged(&comparison.settings))
        add_column(reading, &comparison, "cell_changes");
    for (int i = 0; !options->indicators.count && i < HO_COUNT(usual_indicators); i++)
        if (!add_column(reading, &comparison, usual_indicators[i]))
            comparison.columns.count--;
    return comparison;
}
