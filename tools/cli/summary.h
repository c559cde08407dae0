/* A run's indicators in a few lines, for the eye. */
#pragma once

#include "traces/store/trace.h"

/* Returns false if the trace cannot be read. */
bool print_summary(struct ho_trace *trace, int64_t run);
