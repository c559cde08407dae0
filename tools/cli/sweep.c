#include "tools/cli/cli.h"
#include "tools/cli/console.h"

#include <limits.h>
#include <omp.h>
#include <string.h>

enum {
    OPTION_POLICY = 256,
    OPTION_SEEDS,
    OPTION_FIRST_SEED,
    OPTION_SHARD,
    OPTION_TRACE,
    OPTION_COUNT
};

struct sweep {
    struct ho_study study;
    struct console console;
    const char *policies;
    int seeds, first_seed; /* no seeds for the script's own */
    int shard, shards;
    bool only_count;
};

static void parse_shard(struct argp_state *state, struct sweep *sweep, char *text)
{
    char *slash = strchr(text, '/');

    if (!slash) {
        argp_failure(state, HO_BAD_INPUT, 0, "--shard must be I/N, such as 1/4, not \"%s\"", text);
        return;
    }
    *slash = 0;
    sweep->shards = (int)parse_integer(state, "the N of --shard I/N", slash + 1, 1, HO_MOST_RUNS);
    sweep->shard = (int)parse_integer(state, "the I of --shard I/N", text, 1, sweep->shards);
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct sweep *sweep = state->input;
    struct ho_study *study = &sweep->study;

    switch (key) {
    case OPTION_POLICY:
        sweep->policies =
            sweep->policies ? ho_format(&study->scope, "%s,%s", sweep->policies, text) : text;
        break;
    case OPTION_SEEDS:
        sweep->seeds = (int)parse_integer(state, "--seeds", text, 1, HO_MOST_RUNS);
        break;
    case OPTION_FIRST_SEED:
        sweep->first_seed =
            (int)parse_integer(state, "--first-seed", text, 0, INT_MAX - HO_MOST_RUNS);
        sweep->seeds += !sweep->seeds;
        break;
    case OPTION_SHARD:
        parse_shard(state, sweep, text);
        break;
    case OPTION_TRACE:
        study->batch.level = parse_choice(state, "--trace", text, HO_LEVELS);
        break;
    case OPTION_COUNT:
        sweep->only_count = true;
        break;
    default:
        return console_parse(&sweep->console, study, key, text, state);
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            { "policy", OPTION_POLICY, "P,Q", .doc = "Run each of these policies" },
            { "seeds", OPTION_SEEDS, "N",
              .doc = "Run each setting with N seeds (default: only the script's)" },
            { "first-seed", OPTION_FIRST_SEED, "N", .doc = "The first seed (default: 1)" },
            { "seed", .flags = OPTION_ALIAS },
            { "shard", OPTION_SHARD, "I/N",
              .doc = "Do only part I of N, counting from 1; `hosim merge` joins the parts" },
            { "trace", OPTION_TRACE, "LEVEL",
              .doc = "summary (the default), events, full or slots" },
            { "threads", OPTION_STUDY_THREADS, "N", .doc = "Runs at a time (default: all cores)" },
            { "count", OPTION_COUNT,
              .doc = "Check the sweep and print how many runs it has, without running them" },
            { "output", 'o', "TRACE",
              .doc = "Add the runs to this trace (default: the scenario's name with .db)" },
            { 0 },
        },
    .parser = parse,
    .children = plugin_option,
    .args_doc = "SCENARIO [NAME=A,B,C...]",
    .doc = "Run every combination of parameter values, policies and seeds, into one trace.\v"
           "A list may hold ranges, FIRST:LAST:STEP. A parameter multiplies only the runs that "
           "read it. Run again, a sweep does only what is missing. A run that fails is recorded, "
           "the others go on, and the exit status is 1.\n\n"
           "Examples:\n"
           "  hosim sweep city policy.a3.ttt_ms=40,160,480 --seeds 10\n"
           "  hosim sweep city policy.a3.hysteresis_db=0:4:0.5 --policy a3,a2a4",
};

static void conclude(struct ho_study *study, struct progress *progress)
{
    const int *counts = study->batch.counts;
    const char *path = study->batch.trace->path;

    progress_hide(progress);
    printf("%d of %d runs are complete in %s: %d new and %d there already, in %s.\n",
           counts[HO_JOB_DONE] + counts[HO_JOB_KNOWN], study->planned, path, counts[HO_JOB_DONE],
           counts[HO_JOB_KNOWN], time_since(progress->started_s).text);
    finish_writing(study->batch.trace);
    if (*study->batch.stop)
        ho_raise(&study->scope, HO_FAILED, "interrupted; the same command will do the rest");
    if (counts[HO_JOB_FAILED])
        ho_raise(&study->scope, HO_FAILED,
                 "%d of the runs failed; `hosim query %s failed` says why", counts[HO_JOB_FAILED],
                 shell_word(&study->scope, path));
}

static void carry_out(void *argument)
{
    struct sweep *sweep = argument;
    struct ho_study *study = &sweep->study;

    if (sweep->policies)
        study->policies = ho_axis_parse(&study->scope, "--policy", sweep->policies);
    HO_EACH (text, sweep->console.arguments)
        ho_study_add_axis(study, *text);
    study->seed = sweep->seeds ? sweep->first_seed : -1;
    study->seeds = sweep->seeds;

    struct ho_job *jobs = ho_sweep_plan(study, sweep->shard, sweep->shards);

    if (sweep->only_count) {
        printf("%d\n", study->planned);
        return;
    }
    ho_study_open_trace(study, console_start(&sweep->console, study));
    ho_study_run(study, jobs, study->planned);
    conclude(study, &sweep->console.progress);
}

static int run_sweep(int argc, char **argv)
{
    struct sweep sweep = {
        .study.batch = { .threads = omp_get_max_threads(), .stop = catch_interrupts() },
        .first_seed = 1,
        .shard = 1,
        .shards = 1,
    };

    argp_parse(&parser, argc, argv, 0, NULL, &sweep);
    return run_in_scope(&sweep.study.scope, carry_out, &sweep);
}

const struct command sweep_command = { "sweep", "Run many settings and seeds, on all cores",
                                       run_sweep };
