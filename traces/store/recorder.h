/* Writes one run into a trace. Several recorders, on any threads, may share the trace. */
#pragma once

#include "models/run/run.h"
#include "traces/store/trace.h"

/* The trace's complete copy of that run, at that level or a fuller one: 0 if there is none, and
 * -1 if the trace cannot be read. */
int64_t ho_trace_find_run(struct ho_trace *trace, const struct ho_run *run, enum ho_level level);

/* Adds the run as `running`, and subscribes to it. Call it before the run starts. */
struct ho_recorder *ho_recorder_open(struct ho_trace *trace, struct ho_run *run,
                                     enum ho_level level, struct ho_error *error);

/* Writes the rows so far, and leaves no thread running. False, with `error` set, if that fails. */
bool ho_recorder_flush(struct ho_recorder *recorder, struct ho_error *error);

/* Writes the rest, and the status: `failed` if the run has an error, `interrupted` if `complete`
 * is false. A complete run replaces its lesser copies. Returns its number, or 0 with `error` set.
 * Call it before closing the run. */
int64_t ho_recorder_close(struct ho_recorder *recorder, bool complete, struct ho_error *error);
