/* A run's movement as ns-2 commands, which ns-3's Ns2MobilityHelper and movement.ns2 read. */
#pragma once

#include "traces/store/reading.h"

/* To standard output. */
void export_movement(const struct ho_trace_reading *reading, int64_t run);
