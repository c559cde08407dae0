/* Radio link failure (RLF) and recovery from it: T310, T312, T311 and re-establishment
 * (TS 38.331, 5.3.10 and 5.3.7). */
#pragma once

#include "core/event/machine.h"
#include "models/policy/outcomes.h"
#include "models/rrc/ran.h"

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
    HO_MCG_FAILED, /* it keeps its cells, and awaits a handover through the SCG */
};

struct ho_rlf {
    enum ho_link_state state;
    struct ho_timer t310, t312, t311, access; /* the last is also T316 */
    const char *expired;                      /* the cause that ended the link */

    struct ho_cell *selected;
    bool failed;  /* `failure` awaits its recovery */
    bool in_hole; /* and no cell could be found for `hole_ms` */
    struct ho_failure_record failure;
};

/* Connects a UE that arrives, at once if it has a cell. */
void ho_rlf_open(struct ho_rrc *rrc);
void ho_rlf_close(struct ho_rrc *rrc);

/* PHY's indication that N310 out-of-sync, or N311 in-sync, indications have come in a row. */
void ho_rlf_sync(struct ho_rrc *rrc, bool in_sync);

/* RLC or random access has failed on the PCell. */
void ho_rlf_declare(struct ho_rrc *rrc, const char *cause);

/* Fast MCG recovery has failed, so the UE re-establishes. */
void ho_rlf_end_recovery(struct ho_rrc *rrc, const char *cause);

/* Cell selection, at each sample without a cell. The first only looks, and is safe in
 * ho_in_parallel. */
struct ho_cell *ho_find_cell(struct ho_rrc *rrc, int thread);
void ho_select_cell(struct ho_rrc *rrc);

/* From the handover procedure: the UE leaves its cell, joins the target, or fails to. */
void ho_rlf_suspend(struct ho_rrc *rrc, const struct ho_cell *target);
void ho_rlf_resume(struct ho_rrc *rrc);
void ho_rlf_access_failed(struct ho_rrc *rrc, const struct ho_cell *source,
                          const struct ho_cell *target, const char *cause, ho_time left);

/* A DAPS handover has failed, and the UE still has its source. */
void ho_rlf_fell_back(struct ho_rrc *rrc, const struct ho_cell *target);

/* The first starts T312, if T310 is running. */
void ho_rlf_report_triggered(struct ho_rrc *rrc);
void ho_rlf_stop_t312(struct ho_rrc *rrc);

/* Whether a message over the air would get through now. The second is through the group that
 * carries RRC. */
bool ho_reaches_group(const struct ho_rrc *rrc, enum ho_group group);
bool ho_reaches_source(const struct ho_rrc *rrc);
bool ho_reaches_target(struct ho_rrc *rrc, const struct ho_cell *target);
