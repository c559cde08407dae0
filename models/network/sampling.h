/* The two loops over all UEs: at each sample of the channel, and at each measurement period's tick.
 */
#pragma once

#include "models/network/network.h"

/* Schedules the first block, which UEs need as they arrive; and later the loops. */
void ho_sampling_prepare(struct ho_network *network);
void ho_sampling_start(struct ho_network *network);

/* Computes the current block again, after a cell has gone on or off. */
void ho_sampling_redo(struct ho_network *network);
