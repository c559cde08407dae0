#include "tools/cli/scenario.h"

#include "tools/cli/bundled.h"
#include "tools/cli/cli.h"
#include "tools/cli/progress.h"

#include <limits.h>
#include <omp.h>
#include <string.h>

enum { OPTION_POLICY = 512, OPTION_SEED, OPTION_THREADS, OPTION_TRACE };

void scenario_override(struct scenario *scenario, struct ho_override override)
{
    HO_PUSH(&scenario->scope, scenario->overrides, override);
    scenario->options.overrides = scenario->overrides.at;
    scenario->options.override_count = scenario->overrides.count;
}

struct ho_override parse_override(struct argp_state *state, struct ho_scope *scope,
                                  const char *text)
{
    if (!ho_is_override(text))
        argp_error(state, "\"%s\" is not NAME=VALUE", text);
    return ho_override_parse(scope, text);
}

static void add_override(struct argp_state *state, struct ho_override override)
{
    struct scenario *scenario = state->input;

    HO_EACH (earlier, scenario->overrides)
        if (!strcmp(override.name, HO_SEED_NAME) && !strcmp(earlier->name, HO_SEED_NAME))
            argp_failure(state, HO_BAD_INPUT, 0, "the seed is given twice");
    scenario_override(scenario, override);
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    struct scenario *scenario = state->input;
    struct ho_run_options *options = &scenario->options;

    switch (key) {
    case ARGP_KEY_INIT:
        options->threads = omp_get_max_threads();
        options->stop = catch_interrupts();
        break;
    case OPTION_POLICY:
        options->policy = text;
        break;
    case OPTION_SEED:
        parse_integer(state, "--seed", text, 0, INT_MAX);
        add_override(state, (struct ho_override){ .name = HO_SEED_NAME, .value = text });
        break;
    case OPTION_THREADS:
        options->threads = (int)parse_integer(state, "--threads", text, 1, MOST_THREADS);
        break;
    case ARGP_KEY_ARG:
        if (options->path)
            add_override(state, parse_override(state, &scenario->scope, text));
        else
            options->path = parse_scenario(state, &scenario->scope, text);
        break;
    case ARGP_KEY_SUCCESS:
        options->registry = registry;
        break;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "give a scenario");
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option options[] = {
    { "seed", OPTION_SEED, "N", .doc = "Use this seed" },
    { "policy", OPTION_POLICY, "NAME",
      .doc = "Use this policy, as the script's `policies` sets it up or else with its defaults" },
    { "threads", OPTION_THREADS, "N",
      .doc = "Threads for a large run (default: all cores); results do not depend on it" },
    { 0 },
};

const struct argp seeded_scenario_parser = { options, parse, .args_doc = "SCENARIO [NAME=VALUE...]",
                                             .children = plugin_option };
const struct argp scenario_parser = { options + 1, parse, .args_doc = "SCENARIO [NAME=VALUE...]",
                                      .children = plugin_option };

static error_t parse_destination(int key, char *text, struct argp_state *state)
{
    struct destination *destination = state->input;

    if (key == ARGP_KEY_INIT)
        destination->level = HO_LEVEL_EVENTS;
    else if (key == OPTION_TRACE)
        destination->level = parse_choice(state, "--trace", text, HO_LEVELS);
    else if (key == 'o')
        destination->path = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp destination_parser = {
    .options =
        (const struct argp_option[]){
            { "trace", OPTION_TRACE, "LEVEL",
              .doc = "summary; events (the default); full, which adds each packet and measurement; "
                     "or slots, which adds each transport block" },
            { "output", 'o', "TRACE",
              .doc = "Add the run to this trace (default: the scenario's name with .db)" },
            { 0 },
        },
    .parser = parse_destination,
};

struct ho_run *open_run(struct scenario *scenario)
{
    struct ho_error error = { 0 };
    struct ho_run *run = ho_run_open(&scenario->options, &error);

    if (!run)
        ho_pass_on(&scenario->scope, &error);
    ho_run_entrust(&scenario->scope, run);
    return run;
}

struct ho_trace_reading open_destination(struct scenario *scenario, struct destination destination)
{
    struct ho_scope *scope = &scenario->scope;
    const char *path =
        destination.path ? destination.path : usual_output(scope, scenario->options.path);
    struct ho_error error = { 0 };

    return ho_reading_of(scope, ho_trace_write(path, scenario->options.registry, &error), &error);
}
