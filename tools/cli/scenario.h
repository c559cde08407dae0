/* What the commands that open one run share: SCENARIO [NAME=VALUE...], --policy and --threads. */
#pragma once

#include "models/run/run.h"

#include <argp.h>

struct scenario {
    struct ho_scope scope; /* close it when done */
    struct ho_run_options options;
    HO_LIST(struct ho_override) overrides;
};

/* Child parsers whose input is a zeroed `struct scenario`. The second adds --seed. */
extern const struct argp scenario_parser, seeded_scenario_parser;

/* For argp parsers. It ends the program with a usage error on anything but NAME=VALUE. */
struct ho_override parse_override(struct argp_state *state, struct ho_scope *scope,
                                  const char *text);

void scenario_override(struct scenario *scenario, struct ho_override override);
