/* One end of an emulated link: a command in network and PID namespaces of its own, whose only way
 * out is a TUN device. The namespaces have no names, and their first process dies with hosim, so
 * the kernel removes all of it however hosim ends. */
#pragma once

#include "core/base/scope.h"

#include <sys/types.h>

#define SERVER_ADDRESS "10.45.0.1"
#define CLIENT_ADDRESS "10.45.0.2"

struct host {
    const char *role, *address, *peer;
    char **command;  /* NULL for none: the kernel still answers ping */
    bool background; /* it reads nothing, and writes to standard error */

    struct ho_scope *scope;
    pid_t init;
    int tun;
    int channel; /* to the first process; readable once the command has ended */
    bool running;
    int status; /* as wait gives it */
};

/* These two raise an error that says what is lacking. Open hosts before any thread starts. */
void host_open(struct host *host, struct ho_scope *scope);
void host_start(struct host *host);

/* Whether a TCP or UDP socket is bound. */
bool host_listens(const struct host *host);

/* Waits up to that long for the command to end, and returns whether it has. */
bool host_wait(struct host *host, int ms);

/* Interrupts the command, gives it a moment to print its results, and kills what is left. */
void host_close(void *host);
