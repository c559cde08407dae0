/* A watch: one UE testing one trigger, with a time-to-trigger for each cell. */
#pragma once

#include "models/policy/policy.h"

struct ho_mark {
    const struct ho_cell *cell; /* that had the slot when the mark was made; NULL if clear */
    ho_time entered, due;       /* HO_NEVER unless a time-to-trigger runs */
    bool listed;                /* in the standard's cellsTriggeredList */
    bool reported;              /* since it was listed */
};

struct ho_watch {
    struct ho_ue *ue;
    int id;
    bool active;
    unsigned resets; /* a script that hears of a step may set the trigger anew, half-way through */
    int marked, listed, reports_sent;
    bool unsent; /* a report is owed, and is tried at each tick */
    enum ho_reason owed;
    struct ho_trigger trigger;
    struct ho_timer ttt; /* for the first mark that is due */
    struct ho_timer repeat;
    struct ho_mark *marks; /* by slot; an event without neighbours uses the serving cell's */
    float *held;           /* number 0 only, by slot: the last value since the cell was prepared */
};

/* The policy's are numbered from 1. Number 0 is the UE's own, on its prepared candidates. */
struct ho_watches {
    struct ho_watch *by_id[HO_MAX_TRIGGERS + 1];
    int end;     /* past the last in use */
    bool opened; /* it has the triggers that all UEs share, so any more are its own */
};

/* Sets up the policy's triggers, for a UE that arrives. */
void ho_watches_open(struct ho_ue *ue);
void ho_watches_close(struct ho_ue *ue);

/* Sets, replaces or (with NULL) removes a trigger, which starts afresh. */
void ho_trigger_configure(struct ho_ue *ue, int id, const struct ho_trigger *trigger);

/* Whether a tick is sure to find nothing to do. Safe in ho_in_parallel. */
bool ho_watches_quiet(const struct ho_ue *ue);
void ho_watches_prefetch(const struct ho_ue *ue); /* what a tick reads */
void ho_watches_tick(struct ho_ue *ue);

/* Empties the lists and stops the timers, as leaving a cell does. */
void ho_watches_clear(struct ho_ue *ue);

/* So that the cell starts afresh if it is prepared again. */
void ho_watches_forget_candidate(struct ho_ue *ue, const struct ho_cell *cell);

/* Whether any trigger needs that carrier measured: now, and with a serving cell that is poor or
 * not. */
bool ho_watches_cover(const struct ho_ue *ue, const struct ho_carrier *carrier);
bool ho_watches_could_cover(const struct ho_ue *ue, const struct ho_carrier *carrier, bool poor);

/* The values that the watch compares, by slot. */
const float *ho_watch_values(const struct ho_watch *watch);
