/* The settings of radio link monitoring (RLM), radio link failure (RLF) and recovery. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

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
