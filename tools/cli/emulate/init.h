/* The first process of a host's namespaces. It tells hosim three things in turn: that the network
 * is set up, with the TUN device; after a byte from hosim, that the command has started; and how
 * that ended. SIGTERM has it interrupt the command. */
#pragma once

#include "tools/cli/emulate/host.h"

#include <sys/socket.h>

struct init_state {
    enum step { STEP_ALIVE, STEP_USER, STEP_DEVICE, STEP_INTERFACE } step;
    int error;  /* errno, if that step failed */
    int status; /* of the command */
};

struct identity {
    uid_t user;
    gid_t group;
    bool mapped; /* to root, in a new user namespace */
};

_Noreturn void run_as_init(const struct host *host, struct identity identity, int channel);
