/* What the commands that open one run share: their arguments, the run, and its trace. */
#pragma once

#include "models/run/run.h"
#include "traces/store/reading.h"

#include <argp.h>

struct scenario {
    struct ho_scope scope; /* close it when done */
    struct ho_run_options options;
    HO_LIST(struct ho_override) overrides;
};

/* Child parsers for SCENARIO [NAME=VALUE...], --policy and --threads, whose input is a zeroed
 * `struct scenario`. The second adds --seed. */
extern const struct argp scenario_parser, seeded_scenario_parser;

/* Where a run goes: -o and --trace. */
struct destination {
    const char *path; /* NULL for the usual trace */
    enum ho_level level;
};
extern const struct argp destination_parser;

/* These last as long as the scenario's scope, in which they raise their errors. */
struct ho_run *open_run(struct scenario *scenario);
struct ho_trace_reading open_destination(struct scenario *scenario, struct destination destination);

/* For argp parsers. It ends the program with a usage error on anything but NAME=VALUE. */
struct ho_override parse_override(struct argp_state *state, struct ho_scope *scope,
                                  const char *text);

void scenario_override(struct scenario *scenario, struct ho_override override);
