#include "traces/study/tune.h"

/* Learns which overrides a setting reads, and returns whether it loads at all. */
static bool try_setting(struct ho_study *study, struct ho_variant *variant)
{
    struct ho_error error = { 0 };
    struct ho_run *run = ho_batch_open(
        &study->batch, &(struct ho_job){ .variant = variant, .seed = study->seed }, &error);

    for (int i = 0; run && i < variant->override_count; i++)
        variant->overrides[i].read = run->sim.overrides.at[i].read;
    ho_run_close(run);
    return error.status == HO_OK;
}

/* An indicator that none of the first runs gives is more likely a mistake than bad luck. */
static void check_values(struct ho_tuning *tuning)
{
    struct ho_study *study = &tuning->study;

    if (!study->batch.counts[HO_JOB_DONE] && !study->batch.counts[HO_JOB_KNOWN])
        ho_raise(&study->scope, HO_FAILED, "all of the first %d runs failed",
                 study->batch.counts[HO_JOB_FAILED]);
    for (int i = 0; i < tuning->indicators.count; i++) {
        int values = 0;

        HO_EACH (trial, tuning->trials)
            values += ho_trial_interval(trial, i).count;
        if (!values)
            ho_raise(&study->scope, HO_BAD_INPUT, "%s is NULL in every run of %d trials",
                     tuning->indicators.at[i].is.expression, tuning->trials.count);
    }
}

/* A few trials go first, so that a mistake in an indicator shows early. */
static void search_grid(struct ho_tuning *tuning)
{
    enum { FIRST_TRIALS = 8 };

    HO_EACH (variant, tuning->study.variants)
        HO_PUSH(&tuning->study.scope, tuning->trials,
                (struct ho_tried){ .variant = *variant, .seeds = tuning->seeds });

    int first = tuning->trials.count < FIRST_TRIALS ? tuning->trials.count : FIRST_TRIALS;

    ho_trials_score(tuning, tuning->trials.at, first, tuning->first_seed);
    ho_trials_score(tuning, tuning->trials.at + first, tuning->trials.count - first,
                    tuning->first_seed);
    check_values(tuning);
}

static void tell(const struct ho_tuning *tuning, struct ho_optimiser *optimiser)
{
    const struct ho_tried *trial = &tuning->trials.at[optimiser->told];
    double outcomes[1 + HO_MOST_CONSTRAINTS];

    for (int i = 0; i <= tuning->constraints; i++) {
        outcomes[i] = ho_trial_cost(tuning, trial, i);
        if (tuning->indicators.at[i].strict)
            outcomes[i] = nextafter(outcomes[i], HUGE_VAL);
    }
    ho_optimiser_tell(optimiser, outcomes);
}

/* The opening runs as one batch. After it, only a trial's seeds run side by side, so that the
 * search is the same with any number of threads. */
static void search_by_models(struct ho_tuning *tuning, int budget)
{
    struct ho_optimiser optimiser = { .scope = &tuning->study.scope,
                                      .constraint_count = tuning->constraints,
                                      .seed = tuning->search_seed };
    struct ho_search_point point;

    HO_EACH (parameter, tuning->parameters)
        optimiser.dimensions[optimiser.dimension_count++] = parameter->dimension;
    for (int batch = ho_optimiser_opening(&optimiser);; batch = 1) {
        int first = tuning->trials.count;

        while (batch-- && tuning->trials.count < budget && ho_optimiser_ask(&optimiser, &point)) {
            struct ho_tried trial = { .variant = ho_tune_setting_at(tuning, &point),
                                      .seeds = tuning->seeds };

            try_setting(&tuning->study, &trial.variant);
            HO_PUSH(optimiser.scope, tuning->trials, trial);
        }
        if (tuning->trials.count == first)
            return;
        ho_trials_score(tuning, tuning->trials.at + first, tuning->trials.count - first,
                        tuning->first_seed);
        if (!first)
            check_values(tuning);
        while (optimiser.told < tuning->trials.count)
            tell(tuning, &optimiser);
    }
}

/* The best of many trials looks better than it is on the seeds that chose it. */
static void judge_winner(struct ho_tuning *tuning)
{
    struct ho_tried pair[] = { { .variant = tuning->best->variant, .seeds = tuning->fresh_seeds },
                               { .variant = ho_tune_setting_at(tuning, NULL) } };

    if (try_setting(&tuning->study, &pair[1].variant))
        pair[1].seeds = tuning->fresh_seeds;
    ho_trials_score(tuning, pair, HO_COUNT(pair), HO_FIRST_FRESH_SEED);
    tuning->winner = pair[0];
    tuning->usual = pair[1];
}

/* Refuses all that can be refused before there is a trace. Returns the most trials there can be. */
static int plan(struct ho_tuning *tuning)
{
    struct ho_study *study = &tuning->study;
    struct ho_scope *scope = &study->scope;
    int budget = tuning->most_trials ? tuning->most_trials : HO_USUAL_TRIALS;
    double trials = tuning->grid ? ho_tune_spread_grid(tuning, budget) : budget;

    if (tuning->most_trials && trials > budget)
        ho_raise(scope, HO_BAD_INPUT, "the coarsest grid has %.0f points, more than --trials %d",
                 trials, budget);
    if (!tuning->grid && trials > HO_MOST_TRIALS)
        ho_raise(scope, HO_BAD_INPUT, "--trials can be at most %d, except with --grid",
                 HO_MOST_TRIALS);
    if (trials * tuning->seeds > HO_MOST_RUNS)
        ho_raise(scope, HO_BAD_INPUT, "%.0f runs are more than the limit of %d",
                 trials * tuning->seeds, HO_MOST_RUNS);
    if (tuning->first_seed <= tuning->fresh_seeds)
        ho_raise(scope, HO_BAD_INPUT, "--first-seed must be above the fresh seeds, 1 to %d",
                 tuning->fresh_seeds);
    study->seed = tuning->first_seed;
    if (tuning->grid)
        ho_study_plan(study);
    else
        ho_tune_plan_corners(tuning);
    return tuning->grid ? study->variants.count : budget;
}

void ho_tune_search(struct ho_tuning *tuning, const char *trace)
{
    struct ho_study *study = &tuning->study;
    struct ho_scope *scope = &study->scope;

    if (!tuning->parameters.count)
        ho_raise(scope, HO_BAD_INPUT, "give a parameter to tune, as NAME=LOW:HIGH or NAME=A,B,C");
    if (!tuning->indicators.at[0].sign)
        ho_raise(scope, HO_BAD_INPUT, "give an objective, with --minimise or --maximise");

    int trials = plan(tuning);

    study->planned = trials * tuning->seeds + 2 * tuning->fresh_seeds;
    ho_study_open_trace(study, trace);
    if (tuning->grid)
        search_grid(tuning);
    else
        search_by_models(tuning, trials);
    HO_EACH (trial, tuning->trials)
        if (ho_trial_is_feasible(tuning, trial) &&
            (!tuning->best ||
             ho_trial_cost(tuning, trial, 0) < ho_trial_cost(tuning, tuning->best, 0)))
            tuning->best = trial;
    if (tuning->best)
        judge_winner(tuning);
}

void ho_tune_require_winner(struct ho_tuning *tuning)
{
    bool scored = false;

    HO_EACH (trial, tuning->trials)
        scored |= !isnan(ho_trial_cost(tuning, trial, 0));
    if (!tuning->best)
        ho_raise(&tuning->study.scope, HO_FAILED, "there is no winner: none of the %d trials %s",
                 tuning->trials.count,
                 scored ? "met the constraints" : "had a value of the objective on every seed");
}
