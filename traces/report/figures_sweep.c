/* A sweep's data sets. Their numbers are ho_compare's, and their SQL gives the same. */
#include "models/run/run.h"
#include "traces/report/figures.h"
#include "traces/study/compare.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the indicators that nobody asked for, so that the page stays small. */
enum { MOST_INDICATORS = 64, MOST_MEANS = 200000 };

/* The frontier's. The last is the rate that one more change of cell is worth to `hindsight`. */
static const char *const needed[] = {
    "mean_rate_mbps",
    "handovers + coalesce(failures, 0) AS changes",
    ("(SELECT value FROM parameters WHERE run = summary.run AND name = "
     "'policy.hindsight.price_mbit') / ue_seconds AS hindsight_slope"),
};

/* Without the metrics whose names would be read as part of an expression. */
static const char others_sql[] =
    "SELECT name FROM pragma_table_info('summary')"
    " WHERE cid >= (SELECT cid FROM pragma_table_info('summary') WHERE name = 'attempts')"
    " UNION ALL SELECT DISTINCT name FROM metrics"
    " WHERE name NOT IN ('', '" HO_TUNING_METRIC "')"
    " AND name NOT LIKE '% AS %' AND name NOT LIKE '%\"%'";

/* The end of a query with a row for each setting, over the run that counts for each seed. */
static const char *by_setting(struct ho_scope *scope, const struct ho_settings *settings)
{
    return ho_format(scope,
                     "WHERE run IN (SELECT max(run) FROM runs WHERE status = 'complete'"
                     " GROUP BY setting, seed)\nGROUP BY setting%s;",
                     settings->tuned ? ", " HO_ON_TUNING_SEED : "");
}

static json_t *add_set(struct ho_scope *scope, json_t *sets, const char *name, const char *about,
                       const char *sql, json_t *columns)
{
    json_t *set = json_pack("{s:s, s:o, s:o, s:[], s:n, s:n}", "about", about, "sql",
                            ho_json_text(ho_format(scope, "-- %s\n%s", about, sql)), "columns",
                            columns, "rows", "thinned", "more");

    if (json_object_set_new(sets, name, set))
        ho_raise(scope, HO_FAILED, "out of memory");
    return set;
}

static json_t *add_row(json_t *set, json_t *row)
{
    json_array_append_new(json_object_get(set, "rows"), row);
    return row;
}

static json_t *rounded(double number, int figures)
{
    char text[32];

    snprintf(text, sizeof text, "%.*g", figures, number);
    return ho_json_number(strtod(text, NULL));
}

static json_t *add_settings(struct ho_scope *scope, json_t *sets,
                            const struct ho_settings *settings)
{
    json_t *columns = json_pack("[ssss]", "seeds", "left_out", "bound", "inputs");
    json_t *set =
        add_set(scope, sets, "settings", "Each setting, and its complete runs.",
                ho_format(scope, "SELECT policy, overrides, count(*) AS seeds FROM runs\n%s",
                          by_setting(scope, settings)),
                columns);

    HO_EACH (name, settings->label_names)
        json_array_append_new(columns, ho_json_text(*name));
    HO_EACH (setting, settings->list) {
        json_t *row = add_row(set, json_pack("[iibi]", setting->runs.count, setting->left_out,
                                             false, setting->inputs));

        for (int i = 0; i < setting->label_count; i++) {
            struct ho_value value = setting->labels[i].value;

            json_array_append_new(row, value.text ? ho_json_text(value.text)
                                                  : ho_json_number(value.number));
            if (value.text && !strcmp(settings->label_names.at[i], "policy"))
                json_array_set_new(
                    row, 2, json_boolean(ho_policy_is_bound(&ho_builtin_registry, value.text)));
        }
    }
    return set;
}

static const char *set_name(struct ho_scope *scope, const char *indicator)
{
    json_t *name = ho_json_text(indicator);
    const char *text = ho_format(scope, "indicator %s", json_string_value(name));

    json_decref(name);
    return text;
}

static void add_indicator(const struct ho_trace_reading *reading, json_t *sets,
                          const struct ho_compared *column, const struct ho_settings *settings,
                          bool listed)
{
    struct ho_scope *scope = reading->scope;
    const char *name = set_name(scope, column->indicator.name);
    int values = 0;

    for (int i = 0; i < settings->list.count; i++)
        values += column->estimates[i][HO_MEAN].count;
    if ((!values && !listed) || json_object_get(sets, name))
        return;

    json_t *set = add_set(
        scope, sets, name, "The mean over seeds, and half of its 95% interval, for hosim query.",
        ho_format(scope,
                  "SELECT policy, overrides, avg(value) AS mean, ci95(value) AS half,"
                  " count(value) AS n\nFROM (%s) JOIN runs USING (run)\n%s",
                  ho_indicator_sql(reading, column->indicator.expression),
                  by_setting(scope, settings)),
        json_pack("[ssss]", "mean", "half", "n", "estimate"));

    json_object_set_new(set, "listed", json_boolean(listed));
    for (int i = 0; i < settings->list.count; i++) {
        const struct ho_interval *interval = &column->estimates[i][HO_MEAN];
        json_t *row = add_row(set, json_pack("[ooi]", rounded(interval->mean, 9),
                                             rounded((interval->high - interval->low) / 2, 6),
                                             interval->count));

        if (column->inexact)
            json_array_append_new(row, json_boolean(column->inexact[i]));
    }
}

static struct ho_comparison add_comparison(const struct ho_trace_reading *reading, json_t *sets,
                                           const struct ho_compare_options *options, bool listed)
{
    struct ho_comparison comparison = ho_compare(reading, options);

    HO_EACH (column, comparison.columns)
        add_indicator(reading, sets, column, &comparison.settings, listed);
    return comparison;
}

void ho_figures_of_sweep(const struct ho_trace_reading *reading,
                         const struct ho_compare_options *asked, json_t *sets)
{
    struct ho_scope *scope = reading->scope;
    struct ho_comparison comparison = add_comparison(reading, sets, asked, true);
    struct ho_settings settings = comparison.settings;
    json_t *set = add_settings(scope, sets, &settings), *notes = json_array();
    struct ho_compare_options others = { 0 };
    int room = (int)fmin(MOST_INDICATORS, (double)MOST_MEANS / settings.list.count), left_off = 0;

    for (const char **note = ho_comparison_notes(scope, &comparison, &ho_builtin_registry); *note;
         note++)
        json_array_append_new(notes, json_string(*note));
    json_object_set_new(set, "notes", notes);
    for (int i = 0; i < HO_COUNT(needed); i++)
        HO_PUSH(scope, others.indicators, needed[i]);
    for (sqlite3_stmt *names = ho_read(reading, NULL, others_sql); ho_read_row(reading, names);) {
        const char *name = ho_read_value(reading, names, 0).text;

        if (json_object_get(sets, set_name(scope, name)))
            continue;
        if (others.indicators.count < room)
            HO_PUSH(scope, others.indicators, name);
        else
            left_off++;
    }
    add_comparison(reading, sets, &others, false);
    if (left_off)
        json_object_set_new(set, "thinned",
                            json_sprintf("Indicators left out to keep the page small: %d. Name "
                                         "any after the trace to have it.",
                                         left_off));
}
