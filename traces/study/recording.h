/* The life of a run that goes into a trace: teach its policy, record it, finish it. */
#pragma once

#include "traces/store/recorder.h"

struct ho_recording {
    struct ho_run *run;
    const struct ho_run_options
        *options;           /* that it was opened with, in case its policy has to train */
    struct ho_trace *trace; /* NULL to record nothing */
    enum ho_level level;

    /* Optional: they hear the run's notes and the script's lines, and how much of the run is done.
     */
    ho_listener *note, *output;
    void (*progress)(void *context, double share);
    void *context;

    struct ho_recorder *recorder; /* until it ends */
    int64_t id;                   /* in the trace, from then on; 0 if the run has no row */
    bool known;                   /* the trace had it already */
    bool complete;                /* it was not stopped early */
};

/* These return false with `error` set: to the run's own error if it has one, and else the trace's.
 */
bool ho_recording_begin(struct ho_recording *recording, struct ho_error *error);

/* Finishes the run where it stands. */
bool ho_recording_end(struct ho_recording *recording, bool complete, struct ho_error *error);

/* All of a run's life, unless the trace holds it already. */
bool ho_record_once(struct ho_recording *recording, struct ho_error *error);
