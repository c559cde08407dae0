#include "tools/cli/comparison.h"

#include "models/run/run.h"
#include "tools/cli/cli.h"
#include "tools/cli/sheet.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FIGURES = 7, MOST_DECIMALS = 12 };

struct column {
    const char *name;
    struct ho_value *cells; /* for each setting */
};

struct layout {
    const struct ho_trace_reading *reading;
    const struct ho_comparison *comparison;
    const struct ho_settings *settings;
    enum format format;
    enum ho_estimate estimate; /* any but the mean leaves out the settings that have no baseline */
    HO_LIST(struct column) columns;
    bool starred, short_of_values, has_bound;
};

static bool is_rounded(const struct layout *layout)
{
    return layout->format == FORMAT_TEXT || layout->format == FORMAT_MARKDOWN;
}

static struct ho_value *add_column(struct layout *layout, const char *name)
{
    struct ho_scope *scope = layout->reading->scope;
    struct column column = { name,
                             ho_alloc(scope, layout->settings->list.count * sizeof *column.cells) };

    HO_PUSH(scope, layout->columns, column);
    return column.cells;
}

/* Empties the layout. */
static void print_columns(struct layout *layout)
{
    struct sheet sheet = { .reading = *layout->reading };

    for (int row = 0; row < layout->settings->list.count; row++) {
        if (layout->estimate != HO_MEAN && !layout->settings->list.at[row].baseline)
            continue;
        HO_EACH (column, layout->columns)
            put_value(&sheet, column->name, column->cells[row]);
        sheet.rows++;
    }
    print_sheet(&sheet, layout->format);
    layout->columns.count = 0;
}

static bool is_in_caption(const struct layout *layout, int label)
{
    return is_rounded(layout) && ho_settings_agree(layout->settings, label) &&
           strcmp(layout->settings->label_names.at[label], "policy") != 0;
}

static int inputs_of(const struct ho_run_set *setting)
{
    return setting->inputs;
}

static int seeds_of(const struct ho_run_set *setting)
{
    return setting->runs.count;
}

static int left_out_of(const struct ho_run_set *setting)
{
    return setting->left_out;
}

static int total(const struct layout *layout, int (*count)(const struct ho_run_set *))
{
    int sum = 0;

    HO_EACH (setting, layout->settings->list)
        sum += count(setting);
    return sum;
}

static void add_counts(struct layout *layout, const char *name,
                       int (*count)(const struct ho_run_set *))
{
    struct ho_value *cell = add_column(layout, name);

    HO_EACH (setting, layout->settings->list)
        cell++->number = count(setting);
}

static bool is_bound(const char *policy)
{
    return policy && ho_policy_is_bound(registry, policy);
}

/* Beside the name in a rounded table, and else in a column that only a table with a bound has. */
static void mark_bounds(struct layout *layout, struct ho_value *policies)
{
    int count = layout->settings->list.count;

    for (int row = 0; row < count; row++)
        layout->has_bound |= is_bound(policies[row].text);

    struct ho_value *flags =
        layout->has_bound && !is_rounded(layout) ? add_column(layout, "bound") : NULL;

    for (int row = 0; row < count; row++)
        if (flags)
            flags[row].number = is_bound(policies[row].text);
        else if (is_bound(policies[row].text))
            policies[row].text =
                ho_format(layout->reading->scope, "%s (bound)", policies[row].text);
}

static void add_labels(struct layout *layout)
{
    for (int label = 0; label < layout->settings->label_names.count; label++) {
        if (is_in_caption(layout, label))
            continue;

        const char *name = layout->settings->label_names.at[label];
        struct ho_value *cells = add_column(layout, name), *cell = cells;

        HO_EACH (setting, layout->settings->list) {
            *cell = setting->labels[label].value;
            if (is_rounded(layout) && cell->number != floor(cell->number)) /* never rounded */
                cell->text = ho_label_text(layout->reading->scope, &setting->labels[label]);
            cell++;
        }
        if (!strcmp(name, "policy"))
            mark_bounds(layout, cells);
    }
    if (total(layout, inputs_of))
        add_counts(layout, "inputs", inputs_of);
    if (layout->estimate != HO_MEAN)
        return;
    add_counts(layout, "seeds", seeds_of);
    if (!is_rounded(layout) || total(layout, left_out_of))
        add_counts(layout, "left_out", left_out_of);
}

static void add_in_full(struct layout *layout, const struct ho_compared *column,
                        enum ho_estimate estimate)
{
    static const char *const suffixes[] = { "", "_diff", "_percent" };
    struct ho_scope *scope = layout->reading->scope;
    const char *name = ho_format(scope, "%s%s", column->indicator.name, suffixes[estimate]);
    struct ho_value *mean = add_column(layout, name);
    struct ho_value *low = add_column(layout, ho_format(scope, "%s_low", name));
    struct ho_value *high = add_column(layout, ho_format(scope, "%s_high", name));
    struct ho_value *count =
        estimate == HO_PERCENT ? NULL : add_column(layout, ho_format(scope, "%s_n", name));
    struct ho_value *inexact = estimate == HO_MEAN && column->inexact
                                   ? add_column(layout, ho_format(scope, "%s_estimate", name))
                                   : NULL;

    for (int row = 0; row < layout->settings->list.count; row++) {
        const struct ho_interval *interval = &column->estimates[row][estimate];

        mean[row].number = interval->mean;
        low[row].number = interval->low;
        high[row].number = interval->high;
        if (count)
            count[row].number = interval->count;
        if (inexact)
            inexact[row].number = column->inexact[row];
    }
}

struct rounded {
    const char *mean, *rest;
};

/* The half-width gets two figures, and the mean as many decimals. */
static struct rounded round_off(struct layout *layout, const struct ho_interval *interval,
                                int seeds)
{
    struct ho_scope *scope = layout->reading->scope;
    double half_width = (interval->high - interval->low) / 2;
    bool change = layout->estimate != HO_MEAN;
    const char *sign = change && interval->mean > 0 ? "+" : "";
    struct rounded text = { "-", "" };

    if (isnan(interval->mean))
        return text;
    if (half_width > fabs(interval->mean) * pow(10, -MOST_FIGURES)) {
        int decimals = (int)fmin(fmax(1 - floor(log10(half_width)), 0), MOST_DECIMALS);

        text.mean = ho_format(scope, "%s%.*f", sign, decimals, interval->mean);
        text.rest = ho_format(scope, " ± %.*f", decimals, half_width);
    } else {
        text.mean = ho_format(scope, "%s%s", sign, format_number(interval->mean).text);
        text.rest = isnan(half_width) ? "" : " ± 0";
    }
    if (change && (interval->low > 0 || interval->high < 0)) {
        text.rest = ho_format(scope, "%s *", text.rest);
        layout->starred = true;
    }
    if (interval->count < seeds) {
        text.rest = ho_format(scope, "%s (n=%d)", text.rest, interval->count);
        layout->short_of_values = true;
    }
    return text;
}

static void add_rounded(struct layout *layout, const struct ho_compared *column)
{
    struct ho_scope *scope = layout->reading->scope;
    struct ho_value *cells = add_column(layout, column->indicator.name);
    int count = layout->settings->list.count, width = 0;
    struct rounded *texts = ho_alloc(scope, count * sizeof *texts);

    for (int row = 0; row < count; row++) {
        const struct ho_run_set *setting = &layout->settings->list.at[row];

        texts[row] =
            round_off(layout, &column->estimates[row][layout->estimate],
                      layout->estimate == HO_MEAN ? seeds_of(setting) : ho_shared_seeds(setting));
        if (column->inexact && column->inexact[row])
            texts[row].rest = ho_format(scope, "%s (est.)", texts[row].rest);
        if (layout->format == FORMAT_TEXT && (int)strlen(texts[row].mean) > width)
            width = (int)strlen(texts[row].mean);
    }
    for (int row = 0; row < count; row++)
        cells[row].text = ho_format(scope, "%*s%s", width, texts[row].mean, texts[row].rest);
}

static void print_rounded(struct layout *layout, enum ho_estimate estimate, const char *caption)
{
    layout->estimate = estimate;
    print_text_line(caption, layout->format);
    putchar('\n');
    add_labels(layout);
    if (estimate != HO_MEAN)
        add_counts(layout, "pairs", ho_shared_seeds);
    HO_EACH (column, layout->comparison->columns)
        add_rounded(layout, column);
    print_columns(layout);
}

/* What all rows have in common. */
static const char *describe(const struct layout *layout)
{
    struct ho_scope *scope = layout->reading->scope;
    const char *text = "";

    for (int label = 0; label < layout->settings->label_names.count; label++) {
        const char *name = layout->settings->label_names.at[label];
        const char *value = ho_label_text(scope, &layout->settings->list.at->labels[label]);

        if (!is_in_caption(layout, label) || !value || !strcmp(name, "script") ||
            !strcmp(name, "version"))
            continue;
        text = label ? ho_format(scope, "%s %s=%s", text, name, value)
                     : ho_format(scope, " %s", value);
    }
    return ho_format(scope, "%s%s over seeds ± 95%% interval", text + !!*text,
                     *text ? ": mean" : "Mean");
}

static void add_note(const struct layout *layout, bool needed, const char *note, bool *first)
{
    if (!needed)
        return;
    if (*first || layout->format == FORMAT_MARKDOWN)
        putchar('\n');
    *first = false;
    print_text_line(note, layout->format);
}

static void print_with_notes(struct layout *layout, const struct ho_compare_options *options)
{
    struct ho_scope *scope = layout->reading->scope;
    const char *baseline = "";
    bool first = true;

    print_rounded(layout, HO_MEAN, describe(layout));
    HO_EACH (condition, options->baseline)
        baseline = ho_format(scope, "%s %s", baseline, *condition);
    if (*baseline) {
        putchar('\n');
        print_rounded(layout, HO_DIFFERENCE,
                      ho_format(scope, "Difference from%s, paired by seed", baseline));
        putchar('\n');
        print_rounded(layout, HO_PERCENT, "The same, in percent of the baseline's mean");
    }
    add_note(layout, layout->starred, "A star marks an interval that excludes zero.", &first);
    add_note(layout, layout->short_of_values,
             "(n=) counts the seeds that have a value, where some have none.", &first);
    for (const char **note = ho_comparison_notes(scope, layout->comparison, registry); *note;
         note++)
        add_note(layout, true, *note, &first);
}

void print_comparison(const struct ho_trace_reading *reading,
                      const struct ho_comparison *comparison,
                      const struct ho_compare_options *options, enum format format)
{
    struct layout layout = { .reading = reading,
                             .comparison = comparison,
                             .settings = &comparison->settings,
                             .format = format };
    int left_out = total(&layout, left_out_of);

    if (is_rounded(&layout))
        print_with_notes(&layout, options);
    else {
        add_labels(&layout);
        if (options->baseline.count)
            add_counts(&layout, "pairs", ho_shared_seeds);
        HO_EACH (column, comparison->columns)
            for (int estimate = 0; estimate < (options->baseline.count ? HO_ESTIMATES : 1);
                 estimate++)
                add_in_full(&layout, column, estimate);
        print_columns(&layout);
    }
    if (left_out)
        complain(HO_OK, "note: left out %d incomplete run%s; `hosim query %s failed` says why",
                 left_out, left_out > 1 ? "s" : "",
                 shell_word(reading->scope, reading->trace->path));
}
