/* The live page's HTTP server, on loopback.
 *
 *   GET /              the page
 *   GET /state?seen=N  the player, as soon as its version is not N
 *   POST /control      one order, in JSON; the answer is the version that has it
 *
 * The page asks for each state when it is ready for one, so a slow page skips states and nothing
 * queues for it. */
#pragma once

#include "models/run/run.h"

/* NULL, with `error` set, if the port is taken or the scenario is wrong. Port 0 is any free one.
 * The page and the options, which need a `stop`, must outlast the server. */
struct server *server_open(const struct ho_run_options *options, const char *page, int port,
                           struct ho_error *error);
int server_port(const struct server *server);

/* Returns once `stop` is set. */
void server_run(struct server *server);
void server_close(struct server *server);
