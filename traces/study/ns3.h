/* Opens a policy inside ns-3 (models/run/ns3/ns3.h), and records that run. */
#pragma once

#include "models/run/ns3/ns3.h"

struct ho_ns3_options {
    const char *policy;           /* by name; NULL for the script's */
    const char *script;           /* a scenario that has only a policy, or NULL */
    const char *const *overrides; /* NAME=VALUE; ends with NULL */
    const char *const *plugins;   /* files; likewise */
    const char *trace;            /* to add the run to, or NULL */
};

struct ho_ns3_error {
    int status; /* to exit with */
    char message[1024];
};

/* NULL, with `error` set, if the policy cannot run there. It keeps the simulator's name. */
struct ho_ns3 *ho_ns3_open(const struct ho_ns3_options *options,
                           const struct ho_ns3_simulator *simulator, struct ho_ns3_error *error);

/* Ends the run at `now`, unless that is past. False, with `error` set, if it has ever failed. */
bool ho_ns3_close(struct ho_ns3 *bridge, int64_t now, bool complete, struct ho_ns3_error *error);
