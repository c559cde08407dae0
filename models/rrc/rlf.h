/* Radio link monitoring, failure and recovery (TS 38.331, 5.3.10 and 5.3.7). */
#pragma once

#include "core/event/machine.h"
#include "models/phy/tracked_cells.h"
#include "models/topics.h"

/* clang-format off */
#define HO_LINK_FAILURE_PARAMS(X) \
    X(FLAG, enabled, true, "Whether the link is monitored; if not, no signalling is lost either") \
    X(FLAG, lose_signalling, true, "Whether reports, commands and random access are lost below `qout_db`; if not, access only needs a target that far above the noise") \
    X(NUMBER, qout_db, -8, -100, 100, "Out of sync: the mean SINR over `out_window_ms` is below this") \
    X(NUMBER, qin_db, -6, -100, 100, "In sync: the mean SINR over `in_window_ms` is above this") \
    X(NUMBER, out_window_ms, unset, 0, 1e4, "Time over which SINR is averaged for `qout_db`, or 0 for the latest sample; unset, 200, or 1,600 on a cell in FR2") \
    X(NUMBER, in_window_ms, unset, 0, 1e4, "The same for `qin_db`; unset, 100, or 800 in FR2") \
    X(NUMBER, indication_ms, 10, 0.1, 1e4, "How often the two are tested") \
    X(INTEGER, n310, 1, 1, 1e6, "Out-of-sync indications in a row that start T310") \
    X(INTEGER, n311, 1, 1, 1e6, "In-sync indications in a row that stop it") \
    X(NUMBER, t310_ms, 1000, 0, HO_MAX_DELAY_MS, "When it expires, the link has failed") \
    X(NUMBER, t312_ms, unset, 0, HO_MAX_DELAY_MS, "Starts if a neighbour triggers a report while T310 runs, and fails the link early") \
    X(NUMBER, t311_ms, 10000, 0, HO_MAX_DELAY_MS, "Time allowed for finding a cell above `qout_db`, before the UE goes idle and its packets are dropped") \
    X(DELAY, reestablish_ms, 250, HO_MAX_DELAY_MS, "From finding a cell until service resumes") \
    X(DELAY, setup_ms, 350, HO_MAX_DELAY_MS, "The same for an idle UE, which needs a new connection") \
    X(NUMBER, recent_ms, unset, 0, HO_MAX_DELAY_MS, "A failure this soon after a handover began to execute is blamed on it (Tstore_UE_cntxt); unset, 1000 more than `t310_ms`") \
    X(NUMBER, hole_ms, 1000, 0, HO_MAX_DELAY_MS, "A failure with no cell to find for this long is blamed on coverage") \
    X(NUMBER, reference_a3_db, 3, -100, 100, "A link that fails while a neighbour's RSRP leads by more is in TR 36.839's state 2, whatever the policy's triggers") \
    X(NUMBER, outage_db, unset, -300, 100, "An SINR below this counts as outage; unset, `qout_db`")
/* clang-format on */

struct ho_link_failure {
    HO_MEMBERS(HO_LINK_FAILURE_PARAMS)
    double qout, qin;                    /* linear */
    ho_time out_window[2], in_window[2]; /* in FR1 and FR2 */
};

extern const struct ho_module ho_link_failure_module;
extern const struct ho_machine ho_link_machine;

enum ho_link_state {
    HO_ABSENT,
    HO_IN_SYNC,
    HO_OUT_OF_SYNC,
    HO_HANDING_OVER,
    HO_SEARCHING,
    HO_REESTABLISHING,
    HO_IDLE,
    HO_CONNECTING,
};

/* Of indications in a row. */
struct ho_sync_counts {
    int out, in;
};

struct ho_monitor {
    struct ho_timer indication, t310, t312, t311, access;
    const char *expired; /* the name of the timer that ended the link */

    struct ho_cell *selected;
    bool failed;  /* `failure` awaits its recovery */
    bool in_hole; /* and no cell could be found for `hole_ms` */
    struct ho_failure_record failure;

    /* What every sample reads. */
    enum ho_link_state state;
    int history_mask;
    float *history; /* linear SINR, by sample number */
    ho_time watch_from;
    ho_time wary_until; /* while a bad sample is in the window */
    struct ho_sync_counts counts;
};

void ho_monitor_lay_out(struct ho_ue *ue, struct ho_slab *slab);

/* Connects a UE that arrives, at once if it has a cell. */
void ho_monitor_open(struct ho_ue *ue);
void ho_monitor_close(struct ho_ue *ue);

/* Takes the current sample if nothing will come of it before the next, and says whether it did. It
 * is safe in ho_in_parallel. */
bool ho_monitor_foresee(struct ho_ue *ue);

/* Takes it in any case. */
void ho_monitor_sample(struct ho_ue *ue);

/* From the handover procedure: the UE leaves its cell, joins the target, or fails to. */
void ho_monitor_suspend(struct ho_ue *ue);
void ho_monitor_resume(struct ho_ue *ue);
void ho_monitor_access_failed(struct ho_ue *ue, const struct ho_cell *source,
                              const struct ho_cell *target, const char *cause, ho_time left);

/* A DAPS handover has failed, and the UE still has its source. */
void ho_monitor_fell_back(struct ho_ue *ue, const struct ho_cell *target);

/* The first starts T312, if T310 is running. */
void ho_monitor_report_triggered(struct ho_ue *ue);
void ho_monitor_stop_t312(struct ho_ue *ue);

/* Whether a message over the air would get through now. */
bool ho_monitor_reaches_source(const struct ho_ue *ue);
bool ho_monitor_reaches_target(struct ho_ue *ue, const struct ho_cell *target);

/* Between the two halves: sync.c judges the link, and monitor.c is the machine. */

enum ho_link_event {
    HO_LINK_N310,
    HO_LINK_N311,
    HO_LINK_EXPIRY,
    HO_LINK_LEAVE,
    HO_LINK_JOIN,
    HO_LINK_ACCESS_FAILS,
    HO_LINK_NO_CELL,
    HO_LINK_CELL_FOUND,
    HO_LINK_T311,
};

void ho_monitor_step(struct ho_ue *ue, enum ho_link_event event);
void ho_monitor_search(struct ho_ue *ue);
struct ho_cell *ho_monitor_scan(struct ho_ue *ue); /* what a search would find */
void ho_sync_restart(struct ho_ue *ue);
