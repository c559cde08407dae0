/* A measId (TS 38.331, 5.5.4.1): one UE testing one trigger, with a time-to-trigger for each cell.
 */
#pragma once

#include "models/policy/policy.h"
#include "models/rrc/ran.h"

/* A cell that has met the entering condition. */
struct ho_cell_entry {
    const struct ho_cell *cell; /* NULL if the entry is empty */
    ho_time entered, due;       /* HO_NEVER unless a time-to-trigger runs */
    bool listed;                /* in the standard's cellsTriggeredList */
    bool reported;              /* since it was listed */
};

struct ho_meas_id {
    struct ho_rrc *rrc;
    int id;
    bool active;
    unsigned resets; /* a callback may reconfigure it, and a loop that sees this change stops */
    int entry_count, listed, reports_sent;
    bool unsent; /* a report is owed, and is tried at each tick */
    enum ho_reason owed;
    struct ho_trigger trigger;
    struct ho_timer ttt; /* for the first entry that is due */
    struct ho_timer repeat;
    struct ho_cell_entry
        *entries; /* by index; an event without neighbours uses the serving cell's */
    float *held;  /* number 0 only, by index: the last value since the cell was prepared */
};

/* The policy's are numbered from 1. Number 0 is the UE's own, on its prepared candidates. */
struct ho_meas_config {
    struct ho_meas_id *by_id[HO_MAX_TRIGGERS + 1];
    struct ho_meas_id **of_rules; /* those that follow, for secondary cells */
    int end;                      /* past the last in use */
    bool opened; /* it has the triggers that all UEs share, so any more are its own */
};

/* NULL if it has never been set. */
struct ho_meas_id *ho_meas_id(const struct ho_rrc *rrc, int id);

/* The link to the serving cell that it is about; NULL while the UE has no such cell. */
const struct ho_link *ho_meas_serving(const struct ho_meas_id *meas);

/* Whether it is the UE that acts on it, so that it sends no report. */
bool ho_meas_is_condition(const struct ho_meas_id *meas);

static inline bool ho_meas_is_for_handover(const struct ho_meas_id *meas)
{
    return meas->id <= HO_MAX_TRIGGERS && ho_trigger_is_of_pcell(&meas->trigger);
}

/* The kind of its event in the trace, where those that lead to no handover are told apart.
 * Under ns-3 there is no `meas`. */
#define HO_MEAS_KIND(meas, kind) \
    (!(meas) || ho_meas_is_for_handover(meas) ? (kind) : "secondary_" kind)

/* Whether it covers that carrier now. */
bool ho_meas_id_covers(const struct ho_meas_id *meas, const struct ho_carrier *carrier);

/* Sets up the policy's triggers, for a UE that arrives. */
void ho_meas_open(struct ho_rrc *rrc);
void ho_meas_close(struct ho_rrc *rrc);

/* Sets, replaces or (with NULL) removes a trigger, which starts afresh. */
void ho_meas_configure(struct ho_rrc *rrc, int id, const struct ho_trigger *trigger);

/* Whether a tick is sure to find nothing to do. Safe in ho_in_parallel. */
bool ho_meas_quiet(const struct ho_rrc *rrc);
void ho_meas_prefetch(const struct ho_rrc *rrc); /* what a tick reads */
void ho_meas_evaluate(struct ho_rrc *rrc);

/* Tests number 0 alone, between ticks, and returns its values. */
const float *ho_meas_evaluate_candidates(struct ho_rrc *rrc);

/* Empties the lists and stops the timers, as leaving a cell does. */
void ho_meas_clear(struct ho_rrc *rrc);
void ho_meas_clear_about(struct ho_rrc *rrc, const struct ho_link *serving);

/* So that the cell starts afresh if it is prepared again. */
void ho_meas_forget_candidate(struct ho_rrc *rrc, const struct ho_cell *cell);

/* Whether any trigger needs that carrier measured now. The second asks only about handovers, with a
 * PCell that is poor or not. */
bool ho_meas_covers(const struct ho_rrc *rrc, const struct ho_carrier *carrier);
bool ho_meas_could_cover(const struct ho_rrc *rrc, const struct ho_carrier *carrier, bool poor);

/* The values that it compares, by index. */
const float *ho_meas_values(const struct ho_meas_id *meas);
