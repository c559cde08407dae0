/* Opens a policy as a guest in another simulator (models/run/ns3/ns3.h), and records that run. */
#pragma once

#include "models/run/ns3/ns3.h"

struct ho_guest_options {
    const char *policy;           /* by name; NULL for the script's */
    const char *script;           /* a scenario that has only a policy, or NULL */
    const char *const *overrides; /* NAME=VALUE; ends with NULL */
    const char *const *plugins;   /* files; likewise */
    const char *trace;            /* to add the run to, or NULL */
};

struct ho_guest_error {
    int status; /* to exit with */
    char message[1024];
};

/* NULL, with `error` set, if the policy cannot run there. It keeps the simulator's name. */
struct ho_guest *ho_guest_open(const struct ho_guest_options *options,
                               const struct ho_simulator *simulator, struct ho_guest_error *error);

/* Ends the run at `now`, unless that is past. False, with `error` set, if it has ever failed. */
bool ho_guest_close(struct ho_guest *guest, int64_t now, bool complete,
                    struct ho_guest_error *error);
