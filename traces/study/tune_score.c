#include "traces/study/settings.h"
#include "traces/study/tune.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool starts_word(const char *text, const char *at, const char *word)
{
    const char *end = at + strlen(word);

    return !strncasecmp(at, word, strlen(word)) && !isalnum((unsigned char)*end) && *end != '_' &&
           (at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_'));
}

/* The first thing outside brackets and quotes that binds no tighter than a comparison. */
static const char *end_of_operand(const char *text)
{
    const char *at = text;
    char quote = 0;

    for (int depth = 0; *at; at++)
        if (quote)
            quote = *at == quote ? 0 : quote;
        else if (strchr("'\"", *at))
            quote = *at;
        else if (strchr("()", *at))
            depth += *at == '(' ? 1 : -1;
        else if (!depth && (strchr("<>=!", *at) || starts_word(text, at, "AND") ||
                            starts_word(text, at, "OR") || starts_word(text, at, "NOT")))
            break;
    return at;
}

/* It is split, since the search needs to know by how much a trial misses. */
struct ho_goal ho_constraint_parse(struct ho_scope *scope, const char *text)
{
    const char *at = end_of_operand(text);
    int length = (int)(at - text);

    while (length && text[length - 1] == ' ')
        length--;

    const char *sql = ho_format(scope, "%.*s", length, text);
    struct ho_goal constraint = { .is = { sql, sql },
                                  .sign = (*at == '<') - (*at == '>'),
                                  .constraint = text };
    char *end = NULL;

    if (constraint.sign) {
        constraint.strict = *++at != '=';
        at += !constraint.strict;
        constraint.bound = strtod(at, &end);
    }
    if (!end || end == at || end[strspn(end, " ")] || !isfinite(constraint.bound))
        ho_raise(scope, HO_BAD_INPUT,
                 "--subject-to \"%s\": write SQL, then <, <=, > or >=, then a number; give each "
                 "constraint its own --subject-to",
                 text);
    return constraint;
}

static void read_value(struct ho_tuning *tuning, const struct ho_job *job, int i, int first_seed)
{
    struct ho_trace_reading reading = ho_study_reading(&tuning->study);
    struct ho_goal *indicator = &tuning->indicators.at[i];
    struct ho_tried *trial = HO_OWNER(job->variant, struct ho_tried, variant);

    if (!indicator->query)
        indicator->query = ho_indicator_query(&reading, indicator->is.expression);

    struct ho_value value = ho_indicator_value(&reading, indicator->query, job->run);

    if (value.text)
        ho_raise(reading.scope, HO_BAD_INPUT, "%s gives text, not a number",
                 indicator->is.expression);
    if (isfinite(value.number))
        trial->values[i * trial->seeds + job->seed - first_seed] = value.number;
}

static void mark_as_tuning(struct ho_study *study, const struct ho_job *jobs, int count)
{
    struct ho_trace_reading reading = ho_study_reading(study);
    sqlite3_stmt *mark = ho_read_for_run(
        &reading, NULL,
        "INSERT INTO metrics (run, name, value) SELECT ?1, '" HO_TUNING_METRIC "', 1 WHERE NOT"
        " EXISTS (SELECT * FROM metrics WHERE run = ?1 AND name = '" HO_TUNING_METRIC "')");

    ho_read_script(&reading, "BEGIN IMMEDIATE");
    for (const struct ho_job *job = jobs; job < jobs + count; job++)
        if (job->state == HO_JOB_DONE || job->state == HO_JOB_KNOWN) {
            sqlite3_bind_int64(mark, 1, job->run);
            ho_read_row(&reading, mark);
            sqlite3_reset(mark);
        }
    ho_read_script(&reading, "COMMIT");
}

void ho_trials_score(struct ho_tuning *tuning, struct ho_tried *trials, int count, int first_seed)
{
    struct ho_study *study = &tuning->study;
    HO_LIST(struct ho_job) jobs = { 0 };

    for (struct ho_tried *trial = trials; trial < trials + count; trial++) {
        int values = tuning->indicators.count * trial->seeds;

        trial->values = ho_alloc(&study->scope, values * sizeof *trial->values);
        for (int v = 0; v < values; v++)
            trial->values[v] = NAN;
        for (int s = 0; s < trial->seeds; s++)
            HO_PUSH(&study->scope, jobs,
                    (struct ho_job){ .variant = &trial->variant, .seed = first_seed + s });
    }
    if (!jobs.at)
        return;
    ho_study_run(study, jobs.at, jobs.count);
    if (first_seed != HO_FIRST_FRESH_SEED)
        mark_as_tuning(study, jobs.at, jobs.count);
    if (*study->batch.stop)
        ho_raise(&study->scope, HO_FAILED, "interrupted; the same command will do the rest");
    HO_EACH (job, jobs)
        for (int i = 0; job->state != HO_JOB_FAILED && i < tuning->indicators.count; i++)
            read_value(tuning, job, i, first_seed);
    ho_free(&study->scope, jobs.at);
}

struct ho_interval ho_trial_interval(const struct ho_tried *trial, int indicator)
{
    return ho_mean_interval(trial->values + indicator * trial->seeds, trial->seeds);
}

double ho_trial_cost(const struct ho_tuning *tuning, const struct ho_tried *trial, int indicator)
{
    const struct ho_goal *own = &tuning->indicators.at[indicator];
    struct ho_interval interval = ho_trial_interval(trial, indicator);

    return interval.count < trial->seeds ? (double)NAN : own->sign * (interval.mean - own->bound);
}

bool ho_trial_meets(const struct ho_tuning *tuning, const struct ho_tried *trial, int constraint)
{
    double excess = ho_trial_cost(tuning, trial, constraint);

    return tuning->indicators.at[constraint].strict ? excess < 0 : excess <= 0;
}

bool ho_trial_is_feasible(const struct ho_tuning *tuning, const struct ho_tried *trial)
{
    for (int c = 1; c <= tuning->constraints; c++)
        if (!ho_trial_meets(tuning, trial, c))
            return false;
    return !isnan(ho_trial_cost(tuning, trial, 0));
}
