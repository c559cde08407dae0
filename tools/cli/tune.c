#include "tools/cli/cli.h"
#include "tools/cli/console.h"
#include "tools/cli/tune_report.h"

#include <omp.h>
#include <string.h>

enum {
    OPTION_MINIMISE = 256,
    OPTION_MAXIMISE,
    OPTION_SUBJECT_TO,
    OPTION_PARETO,
    OPTION_POLICY,
    OPTION_TRIALS,
    OPTION_GRID,
    OPTION_SEEDS,
    OPTION_FIRST_SEED,
    OPTION_FRESH_SEEDS,
    OPTION_SEARCH_SEED,
    OPTION_CSV,
    OPTION_JSON,
    OPTION_ARGUMENTS
};

struct request {
    struct ho_tuning tuning;
    struct console console;
    HO_LIST(struct given {
        int key;
        const char *text;
    })
    given; /* read after argp, which an error must not jump out of */
    HO_LIST(struct ho_goal) pareto;
    bool only_arguments;
    enum format format;
};

static void read_given(struct request *request, int key, const char *text)
{
    struct ho_tuning *tuning = &request->tuning;
    struct ho_scope *scope = &tuning->study.scope;

    if (key == OPTION_POLICY) {
        tuning->study.policies = ho_axis_parse(scope, "--policy", text);
        if (tuning->study.policies.values.count > 1)
            ho_raise(scope, HO_BAD_INPUT, "tune one policy at a time");
    } else if (key == OPTION_SUBJECT_TO) {
        if (tuning->constraints++ == HO_MOST_CONSTRAINTS)
            ho_raise(scope, HO_BAD_INPUT, "give at most %d constraints", HO_MOST_CONSTRAINTS);
        HO_PUSH(scope, tuning->indicators, ho_constraint_parse(scope, text));
    } else if (key == OPTION_PARETO) {
        int sign = !strncmp(text, "min:", 4) - !strncmp(text, "max:", 4);

        if (!sign || request->pareto.count == 2)
            ho_raise(scope, HO_BAD_INPUT, "--pareto takes min:SQL or max:SQL, once or twice");
        HO_PUSH(scope, request->pareto,
                (struct ho_goal){ ho_indicator_parse(scope, text + 4), .sign = sign });
    } else if (tuning->indicators.at[0].sign)
        ho_raise(scope, HO_BAD_INPUT, "give one objective; --pareto shows a second against it");
    else
        tuning->indicators.at[0] = (struct ho_goal){ ho_indicator_parse(scope, text),
                                                     .sign = key == OPTION_MINIMISE ? 1 : -1 };
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct request *request = state->input;
    struct ho_tuning *tuning = &request->tuning;
    struct ho_study *study = &tuning->study;

    switch (key) {
    case OPTION_MINIMISE:
    case OPTION_MAXIMISE:
    case OPTION_SUBJECT_TO:
    case OPTION_PARETO:
    case OPTION_POLICY:
        HO_PUSH(&study->scope, request->given, (struct given){ key, text });
        break;
    case OPTION_TRIALS:
        tuning->most_trials = (int)parse_integer(state, "--trials", text, 1, HO_MOST_RUNS);
        break;
    case OPTION_GRID:
        tuning->grid = true;
        break;
    case OPTION_SEEDS:
        tuning->seeds = (int)parse_integer(state, "--seeds", text, 1, HO_MOST_RUNS);
        break;
    case OPTION_FIRST_SEED:
        tuning->first_seed = (int)parse_integer(state, "--first-seed", text, 1,
                                                HO_FIRST_TRAINING_SEED - HO_MOST_RUNS);
        break;
    case OPTION_FRESH_SEEDS:
        tuning->fresh_seeds =
            (int)parse_integer(state, "--fresh-seeds", text, 2, HO_FIRST_TUNING_SEED - 1);
        break;
    case OPTION_SEARCH_SEED:
        tuning->search_seed = (int)parse_integer(state, "--search-seed", text, 0, INT32_MAX);
        break;
    case OPTION_CSV:
    case OPTION_JSON:
        request->format = key == OPTION_CSV ? FORMAT_CSV : FORMAT_JSON;
        break;
    case OPTION_ARGUMENTS:
        request->only_arguments = true;
        break;
    default:
        return console_parse(&request->console, study, key, text, state);
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "minimise", OPTION_MINIMISE, "SQL", .doc = "Seek the least mean of this indicator" },
            { "minimize", .flags = OPTION_ALIAS | OPTION_HIDDEN },
            { "maximise", OPTION_MAXIMISE, "SQL",
              .doc = "Seek the greatest mean of this indicator" },
            { "maximize", .flags = OPTION_ALIAS | OPTION_HIDDEN },
            { "subject-to", OPTION_SUBJECT_TO, "'SQL <= NUMBER'",
              .doc = "A constraint on a mean, with <, <=, > or >=; there may be several" },
            { "pareto", OPTION_PARETO, "min:SQL|max:SQL",
              .doc = "Show the trials' Pareto front of two of these, or of one and the objective" },
            { "policy", OPTION_POLICY, "P", .doc = "Tune this policy, in place of the script's" },
            { "trials", OPTION_TRIALS, "N", .doc = "Try at most N settings (default: 30)" },
            { "grid", OPTION_GRID, .doc = "Try an even grid, in place of Bayesian optimisation" },
            { "seeds", OPTION_SEEDS, "N", .doc = "Run each trial with N seeds (default: 5)" },
            { "first-seed", OPTION_FIRST_SEED, "N",
              .doc = "The trials' first seed (default: 1000001)" },
            { "fresh-seeds", OPTION_FRESH_SEEDS, "N",
              .doc = "Judge the winner on seeds 1 to N (default: 20)" },
            { "search-seed", OPTION_SEARCH_SEED, "N",
              .doc = "Seed of the optimiser's own choices (default: 1)" },
            { "threads", OPTION_STUDY_THREADS, "N", .doc = "Runs at a time (default: all cores)" },
            { "csv", OPTION_CSV, .doc = "Print the winner and every trial as CSV" },
            { "json", OPTION_JSON, .doc = "Print the winner and every trial as JSON" },
            { "arguments", OPTION_ARGUMENTS,
              .doc = "Print only the winner's NAME=VALUE, one on each line" },
            { "output", 'o', "TRACE",
              .doc = "Add the runs to this trace (default: the scenario's name with .db)" },
            { 0 },
        },
    .parser = parse,
    .children = plugin_option,
    .args_doc = "SCENARIO NAME=LOW:HIGH[:int][:log]... [NAME=A,B,C...] [NAME=VALUE...]",
    .doc =
        "Search for the best setting of some parameters, and judge it on fresh seeds.\v"
        "SQL is an indicator, as for `hosim compare`: a column of `summary`, a metric, or an "
        "expression of those. Run again, a search does only what is missing. If no trial meets the "
        "constraints, the exit status is 1.\n\n"
        "Examples:\n"
        "  hosim tune city policy.a3.ttt_ms=10:1000:log --maximise mean_rate_mbps\n"
        "  hosim tune city policy.a3.offset_db=0:6 policy.a3.ttt_ms=40,160,480 \\\n"
        "    --minimise failures --subject-to 'ping_pongs <= 10'",
};

static void read_arguments(struct request *request)
{
    struct ho_tuning *tuning = &request->tuning;
    struct ho_scope *scope = &tuning->study.scope;

    HO_PUSH(scope, tuning->indicators, (struct ho_goal){ 0 }); /* the objective's place */
    HO_EACH (given, request->given)
        read_given(request, given->key, given->text);
    HO_EACH (text, request->console.arguments)
        ho_tune_add_range(tuning, *text);
    for (int i = 0; i < request->pareto.count; i++) {
        tuning->front[2 - request->pareto.count + i] = tuning->indicators.count;
        HO_PUSH(scope, tuning->indicators, request->pareto.at[i]);
    }
}

static void caution(const struct ho_tuning *tuning)
{
    int missing = tuning->winner.seeds - ho_trial_interval(&tuning->winner, 0).count;

    if (seeds_change_nothing(tuning))
        complain(HO_OK, "note: seeds change nothing here, so this is no held-out check; score the "
                        "winner on another log or scenario");
    if (missing)
        complain(HO_OK, "note: the winner has no value on %d of the fresh seeds", missing);
    for (int c = 1; !missing && c <= tuning->constraints; c++)
        if (!ho_trial_meets(tuning, &tuning->winner, c))
            complain(HO_OK, "note: on the fresh seeds the winner does not meet \"%s\"",
                     tuning->indicators.at[c].constraint);
}

static void carry_out(void *argument)
{
    struct request *request = argument;
    struct ho_tuning *tuning = &request->tuning;

    read_arguments(request);
    ho_tune_search(tuning, console_start(&request->console, &tuning->study));
    progress_hide(&request->console.progress);
    if (!request->only_arguments)
        print_tuning(tuning, request->format, request->console.progress.started_s);
    else if (tuning->best)
        puts(arguments_of(tuning, tuning->best, "\n"));
    ho_tune_require_winner(tuning);
    caution(tuning);
}

static int run_tune(int argc, char **argv)
{
    struct request request = {
        .tuning = { .study.batch = { .threads = omp_get_max_threads(), .stop = catch_interrupts() },
                    HO_USUAL_TUNING },
    };

    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return run_in_scope(&request.tuning.study.scope, carry_out, &request);
}

const struct command tune_command = { "tune", "Search for the best setting of parameters",
                                      run_tune };
