/* The scenarios that come with hosim. They are found from where the program is, so an installed
 * tree can be moved. */
#pragma once

#include "core/base/scope.h"

#include <argp.h>

struct bundled {
    const char *name, *path; /* such as "lessons/ping_pong", and its file */
};

struct bundle {
    HO_LIST(struct bundled) scenarios; /* those of a folder are together, the top one's first */
};

struct bundle gather_bundle(struct ho_scope *scope);

/* The script that the argument SCENARIO names: that file, or else that file with ".lua", or else
 * the bundled scenario. It ends the program with a usage error if there is none. */
const char *parse_scenario(struct argp_state *state, struct ho_scope *scope, const char *text);
