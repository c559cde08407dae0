#include "tools/cli/tune_report.h"
#include "models/run/run_key.h"
#include "tools/cli/cli.h"
#include "tools/cli/progress.h"
#include "tools/cli/sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS_SHOWN = 5 };

struct ranked {
    struct ho_tried *trial;
    double keys[2];
};

typedef HO_LIST(struct ranked) ranking;

static int by_keys(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    for (int k = 0; k < 2; k++)
        if (a->keys[k] != b->keys[k])
            return a->keys[k] < b->keys[k] ? -1 : 1;
    return (a->trial > b->trial) - (a->trial < b->trial);
}

/* The feasible trials, or else the others, best first by two indicators. */
static ranking rank(struct ho_tuning *tuning, bool feasible, int first, int second)
{
    ranking ranks = { 0 };

    HO_EACH (trial, tuning->trials) {
        struct ranked own = {
            trial, { ho_trial_cost(tuning, trial, first), ho_trial_cost(tuning, trial, second) }
        };

        if (ho_trial_is_feasible(tuning, trial) == feasible && !isnan(own.keys[0]) &&
            !isnan(own.keys[1]))
            HO_PUSH(&tuning->study.scope, ranks, own);
    }
    if (ranks.count)
        qsort(ranks.at, (size_t)ranks.count, sizeof *ranks.at, by_keys);
    return ranks;
}

static bool has_front(const struct ho_tuning *tuning)
{
    return tuning->front[0] != tuning->front[1];
}

/* Of trials that tie on both indicators, the earliest stands for all. */
static void mark_front(struct ho_tuning *tuning)
{
    ranking ranks = rank(tuning, true, tuning->front[0], tuning->front[1]);
    double least = HUGE_VAL;

    HO_EACH (ranked, ranks) {
        ranked->trial->on_front = ranked->keys[1] < least;
        least = fmin(least, ranked->keys[1]);
    }
}

const char *arguments_of(struct ho_tuning *tuning, const struct ho_tried *trial,
                         const char *separator)
{
    const char *text = "";

    HO_EACH (parameter, tuning->parameters) {
        const struct ho_override *override = &trial->variant.overrides[parameter->axis];

        if (!override->read)
            continue;

        struct ho_scope *scope = &tuning->study.scope;
        const char *word = ho_format(scope, "%s=%s", override->name, override->value);

        /* A line for each is read by a program, and one line is pasted into a shell. */
        text = ho_format(scope, "%s%s%s", text, *text ? separator : "",
                         *separator == '\n' ? word : shell_word(scope, word));
    }
    return text;
}

/* The trial's number and its tuned parameters' values, or as many blanks. */
static void put_setting(struct sheet *sheet, const struct ho_tuning *tuning,
                        const struct ho_tried *trial)
{
    put_number(sheet, "trial", trial ? (double)(trial - tuning->trials.at + 1) : NAN);
    HO_EACH (parameter, tuning->parameters)
        put_value(sheet, tuning->study.axes.at[parameter->axis].name,
                  trial && trial->variant.overrides[parameter->axis].read
                      ? ho_override_value(&trial->variant.overrides[parameter->axis])
                      : (struct ho_value){ .number = NAN });
}

/* Seed by seed, which cancels the luck that the two share. */
static struct ho_tried winner_less_usual(struct ho_tuning *tuning)
{
    int count = tuning->indicators.count * tuning->usual.seeds;
    struct ho_tried difference = { .values = ho_alloc(&tuning->study.scope, count * sizeof(double)),
                                   .seeds = tuning->usual.seeds };

    for (int i = 0; i < count; i++)
        difference.values[i] = tuning->winner.values[i] - tuning->usual.values[i];
    return difference;
}

static void put_record(struct sheet *sheet, struct ho_tuning *tuning, const char *role,
                       const struct ho_tried *setting, const struct ho_tried *scored)
{
    struct ho_scope *scope = &tuning->study.scope;

    put_text(sheet, "role", role);
    put_text(sheet, "arguments", setting ? arguments_of(tuning, setting, " ") : NULL);
    put_setting(sheet, tuning, setting);
    put_number(sheet, "seeds", ho_trial_interval(scored, 0).count);
    put_number(sheet, "feasible",
               setting || scored == &tuning->usual ? (double)ho_trial_is_feasible(tuning, scored)
                                                   : NAN);
    if (has_front(tuning))
        put_number(sheet, "front", setting ? (double)setting->on_front : NAN);
    for (int i = 0; i < tuning->indicators.count; i++) {
        struct ho_interval interval = ho_trial_interval(scored, i);
        const char *name = sheet->rows || !i ? "objective"
                           : i <= tuning->constraints
                               ? ho_format(scope, "constraint%d", i)
                               : ho_format(scope, "pareto%d", i - tuning->constraints);

        put_number(sheet, name, interval.mean);
        put_number(sheet, sheet->rows ? NULL : ho_format(scope, "%s_low", name), interval.low);
        put_number(sheet, sheet->rows ? NULL : ho_format(scope, "%s_high", name), interval.high);
    }
    sheet->rows++;
}

static void print_records(struct ho_tuning *tuning, enum format format)
{
    struct sheet sheet = { .reading = ho_study_reading(&tuning->study) };
    struct ho_tried difference = winner_less_usual(tuning);

    if (tuning->best)
        put_record(&sheet, tuning, "winner", tuning->best, &tuning->winner);
    if (tuning->usual.seeds) {
        put_record(&sheet, tuning, "default", NULL, &tuning->usual);
        put_record(&sheet, tuning, "difference", NULL, &difference);
    }
    HO_EACH (trial, tuning->trials)
        put_record(&sheet, tuning, "trial", trial, trial);
    print_sheet(&sheet, format);
}

static void print_trials(struct ho_tuning *tuning, const char *title, ranking ranks, bool front)
{
    struct sheet sheet = { .reading = ho_study_reading(&tuning->study) };

    HO_EACH (ranked, ranks) {
        if (front ? !ranked->trial->on_front : sheet.rows == TRIALS_SHOWN)
            continue;
        put_setting(&sheet, tuning, ranked->trial);
        for (int i = 0; i < tuning->indicators.count; i++)
            if (front ? i == tuning->front[0] || i == tuning->front[1] : i <= tuning->constraints)
                put_number(&sheet, tuning->indicators.at[i].is.name,
                           ho_trial_interval(ranked->trial, i).mean);
        sheet.rows++;
    }
    if (!sheet.rows)
        return;
    printf("%s, on the tuning seeds:\n", title);
    print_sheet(&sheet, FORMAT_TEXT);
    putchar('\n');
}

static void put_interval(struct sheet *sheet, const struct ho_tuning *tuning, const char *name,
                         const struct ho_tried *trial, int i)
{
    struct ho_scope *scope = sheet->reading.scope;
    struct ho_interval own = ho_trial_interval(trial, i);
    const char *text = own.count ? ho_format(scope, "%s", format_number(own.mean).text) : NULL;

    if (own.count > 1 && !seeds_change_nothing(tuning))
        text = ho_format(scope, "%s ± %s", text, format_number(own.high - own.mean).text);
    if (own.count && own.count < trial->seeds)
        text = ho_format(scope, "%s (%d of the seeds)", text, own.count);
    put_text(sheet, name, text);
}

static bool always_gives(const struct ho_tried *trial, int indicator, double value)
{
    for (int seed = 0; seed < trial->seeds; seed++)
        if (trial->values[indicator * trial->seeds + seed] != value)
            return false;
    return true;
}

bool seeds_change_nothing(const struct ho_tuning *tuning)
{
    const struct ho_tried *winner = &tuning->winner, *usual = &tuning->usual;

    for (int i = 0; i <= tuning->constraints; i++) {
        double value = winner->values[i * winner->seeds];

        if (!always_gives(winner, i, value) || !always_gives(tuning->best, i, value) ||
            (ho_trial_interval(usual, i).count &&
             !always_gives(usual, i, usual->values[i * usual->seeds])))
            return false;
    }
    return true;
}

static void print_winner(struct ho_tuning *tuning)
{
    struct sheet sheet = { .reading = ho_study_reading(&tuning->study) };
    struct ho_tried difference = winner_less_usual(tuning);

    printf("Winner: %s\n\nOn %d fresh seeds, %s:\n", arguments_of(tuning, tuning->best, " "),
           tuning->winner.seeds,
           seeds_change_nothing(tuning) ? "which all give the same values" : "with 95% intervals");
    for (int i = 0; i < tuning->indicators.count; i++, sheet.rows++) {
        put_text(&sheet, "indicator", tuning->indicators.at[i].is.name);
        put_interval(&sheet, tuning, "winner", &tuning->winner, i);
        if (!tuning->usual.seeds)
            continue;
        put_interval(&sheet, tuning, "default", &tuning->usual, i);
        put_interval(&sheet, tuning, "difference", &difference, i);
    }
    print_sheet(&sheet, FORMAT_TEXT);
    putchar('\n');
}

/* The first constraint that no trial meets, or else the last. */
static int hardest_constraint(const struct ho_tuning *tuning)
{
    for (int c = 1; c < tuning->constraints; c++) {
        bool met = false;

        HO_EACH (trial, tuning->trials)
            met |= ho_trial_meets(tuning, trial, c);
        if (!met)
            return c;
    }
    return tuning->constraints;
}

void print_tuning(struct ho_tuning *tuning, enum format format, double started_s)
{
    const struct ho_study *study = &tuning->study;
    int feasible = 0, unscored = 0;

    if (has_front(tuning))
        mark_front(tuning);
    if (format != FORMAT_TEXT) {
        print_records(tuning, format);
        return;
    }
    if (tuning->best)
        print_trials(tuning, "The best trials", rank(tuning, true, 0, 0), false);
    else
        print_trials(tuning, "The nearest misses",
                     rank(tuning, false, hardest_constraint(tuning), 0), false);
    if (has_front(tuning))
        print_trials(tuning, "The Pareto front",
                     rank(tuning, true, tuning->front[0], tuning->front[1]), true);
    if (tuning->best)
        print_winner(tuning);
    HO_EACH (trial, tuning->trials) {
        feasible += ho_trial_is_feasible(tuning, trial);
        unscored += isnan(ho_trial_cost(tuning, trial, 0)) != 0;
    }
    printf("%d trials", tuning->trials.count);
    if (tuning->constraints)
        printf(", %d within the constraints", feasible);
    if (unscored)
        printf(", %d without a value on some seed", unscored);
    printf(". Runs in %s: %d new and %d there already, in %s.\n", study->batch.trace->path,
           study->batch.counts[HO_JOB_DONE], study->batch.counts[HO_JOB_KNOWN],
           time_since(started_s).text);
}
