/* Joins traces, such as the shards of a sweep. */
#pragma once

#include "traces/store/trace.h"

struct ho_merge_count {
    int64_t added, known;
};

/* Copies the runs of the trace at `path` that `trace` lacks, all or none of them, and adds to
 * `count`. As ever, a complete run replaces its lesser copies. The other trace is only read. */
bool ho_trace_merge(struct ho_trace *trace, const char *path, struct ho_merge_count *count,
                    struct ho_error *error);
