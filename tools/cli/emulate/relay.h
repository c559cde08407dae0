/* Keeps a run in step with the wall clock, and carries packets between it and two TUN devices. */
#pragma once

#include "models/run/emulation.h"
#include "tools/cli/emulate/host.h"

/* Starts the client, and returns when that has ended and its packets have arrived, the server has
 * failed, the UE's time is over, or the run is stopped or has an error. Returns by how much it fell
 * behind real time at worst. */
ho_time relay(struct ho_emulation *emulation, struct host *server, struct host *client);

/* A lag beyond this is told. */
enum { TOLERATED_LAG_MS = 20 };
