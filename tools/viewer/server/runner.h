/* One setting's run, in a process of its own: whatever a script does, the server stays free to
 * answer, and can drop the run at once for a newer setting. */
#pragma once

#include "models/run/run.h"

#include <jansson.h>
#include <sys/types.h>

/* The runner sends OPENED unasked, and then one reply to each order. FAILED is its last. */
enum runner_task { RUNNER_OPENED, RUNNER_ADVANCE, RUNNER_DRAW, RUNNER_LOOK_AHEAD, RUNNER_FAILED };

/* Where the detail starts when not all of it fits in a picture. */
struct focus {
    int64_t ue;     /* 0 for the first */
    double from_ms; /* NaN to follow the clock */
};

struct runner_order {
    enum runner_task task;
    ho_time until;
    struct focus focus;
};

/* A note in JSON follows it, and after DRAW the page's data.
 *   OPENED      { scenario, params, lesson }: see settings.h and lesson.h
 *   DRAW        { command, params, t_s, kept_from_s }
 *   LOOK_AHEAD  [{ kind, ue, detail }], the rows of `events` at the next instant that has any
 *   FAILED      { message, status } */
struct runner_reply {
    enum runner_task task;
    ho_time t;   /* the run's end, the time reached, or the next event's (HO_NEVER if none) */
    double pace; /* simulated seconds a second, on the way there */
    bool small;  /* OPENED: all of the run takes only a moment */
    uint64_t input_hash; /* OPENED: of the script and the files that it read */
    size_t note_bytes, data_bytes;
};

/* `values` are the page's, and win over the options' overrides. Returns the process, which leads a
 * group, and sets the socket that talks to it; or returns -1 with errno set. */
pid_t runner_start(const struct ho_run_options *options, json_t *values, int *socket);
