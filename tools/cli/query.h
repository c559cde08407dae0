#pragma once

#include "traces/store/trace.h"

/* Says so if the run, or its level, is why the named table or view may lack something. */
void note_what_is_missing(struct ho_trace *trace, const char *name, int64_t run);
