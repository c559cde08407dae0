/* Usage: decide SCENARIO POLICY... [NAME=VALUE...]
 * Prints each policy's CPU time on one thread: training, a run with no trace, and a decision. */
#include "core/base/wall.h"
#include "models/policy/policy.h"
#include "tools/bench/cpu.h"
#include "traces/store/model.h"

#include <stdio.h>

enum { MOST_MODULES = 1024 };

/* The policy stands in the registry as a copy whose decisions are timed. */
static const struct ho_policy_model *original;
static double deciding_s;
static long decisions;

/* The wall clock is much cheaper to read than the CPU's, which matters at 1 us a decision. */
static void decide_all(void *self, struct ho_host *host, const struct ho_report *reports,
                       int *targets, int count)
{
    double started_s = ho_wall_seconds();

    if (original->decide_all)
        original->decide_all(self, host, reports, targets, count);
    for (int i = 0; !original->decide_all && i < count; i++)
        targets[i] = original->decide(self, host, &reports[i]);
    deciding_s += ho_wall_seconds() - started_s;
    decisions += count;
}

static bool time_policy(struct ho_run_options options, struct ho_error *error)
{
    const struct ho_module *modules[MOST_MODULES] = { 0 };
    struct ho_policy_model timed = { 0 };

    original = (const void *)ho_module_find(&ho_builtin_registry, "policy", options.policy);
    for (int i = 0; ho_builtin_registry.modules[i]; i++)
        if ((modules[i] = ho_builtin_registry.modules[i]) == (const void *)original) {
            timed = *original;
            timed.decide_all = decide_all;
            modules[i] = &timed.module;
        }
    options.registry = &(struct ho_registry){ modules, ho_builtin_registry.topics, NULL };

    struct ho_run *run = ho_run_open(&options, error);
    double opened_s = cpu_seconds();
    bool done = run && ho_model_teach(run, &options);
    double taught_s = cpu_seconds();

    deciding_s = 0;
    decisions = 0;
    done = done && ho_run_until(run, HO_NEVER) && ho_run_finish(run);
    if (done)
        printf("%-16s %10.2f %10.3f %10ld %12.2f\n", options.policy, taught_s - opened_s,
               cpu_seconds() - taught_s, decisions,
               decisions ? deciding_s * 1e6 / (double)decisions : 0);
    else if (run)
        *error = *ho_run_error(run);
    ho_run_close(run);
    return done;
}

int main(int argc, char **argv)
{
    static struct ho_scope scope;
    struct ho_override overrides[argc];
    struct ho_run_options options = { .path = argv[1],
                                      .overrides = overrides,
                                      .allow_unread = true };
    struct ho_error error = { 0 };

    for (; argc > 2 && ho_is_override(argv[argc - 1]); argc--)
        overrides[options.override_count++] = ho_override_parse(&scope, argv[argc - 1]);
    printf("%-16s %10s %10s %10s %12s\n", "policy", "training_s", "run_s", "decisions",
           "decision_us");
    for (int i = 2; i < argc; i++) {
        options.policy = argv[i];
        if (!time_policy(options, &error))
            return fprintf(stderr, "%s\n", error.message) > 0;
    }
    return 0;
}
