/* Changes of secondary cells. The procedure runs once for each, and a UE can have several: one for
 * each secondary cell, and prepared candidates for the PSCell. */
#pragma once

#include "models/rrc/secondary.h"

enum ho_change_variant {
    HO_SCELL_CHANGE,       /* also an addition or a release */
    HO_PSCELL_CHANGE,      /* also an addition */
    HO_CONDITIONAL_CHANGE, /* likewise */
    HO_SCG_RELEASE,
    HO_SCG_KEEP, /* through a handover */
    HO_SCG_FAILURE,
    HO_MCG_RECOVERY,
};

enum ho_change_state {
    HO_CHANGE_NEW,
    HO_CHANGE_REQUESTED,
    HO_CHANGE_ANSWERED,
    HO_CHANGE_COMMANDED,
    HO_CHANGE_PREPARED,
    HO_CHANGE_EXECUTING,
    HO_CHANGE_ACCESSED,  /* random access has succeeded */
    HO_CHANGE_CONFIRMED, /* the secondary node knows that the UE has the configuration */
    HO_CHANGE_REPORTING,
    HO_CHANGE_WAITING, /* for a handover */
    HO_CHANGE_DONE,
};

enum ho_change_event {
    /* Messages, as they arrive. */
    HO_CHANGE_ON_REQUEST,
    HO_CHANGE_ON_ACKNOWLEDGE,
    HO_CHANGE_ON_REJECT,
    HO_CHANGE_ON_COMMAND,
    HO_CHANGE_ON_PREAMBLE,
    HO_CHANGE_ON_RESPONSE,
    HO_CHANGE_ON_RECONFIGURED, /* at the master node */
    HO_CHANGE_ON_CONFIRMATION, /* at the secondary node */
    HO_CHANGE_ON_SCG_INFORMATION,
    HO_CHANGE_ON_MCG_INFORMATION,
    /* The UE's own. */
    HO_CHANGE_ON_DECISION,
    HO_CHANGE_ON_CONDITION,
    HO_CHANGE_ON_READY,
    HO_CHANGE_ON_T304,
    HO_CHANGE_ON_SCG_FAILURE,
    HO_CHANGE_ON_MCG_FAILURE,
    HO_CHANGE_ON_PCELL_LEFT,
    HO_CHANGE_ON_PCELL_JOINED,
    HO_CHANGE_ON_CANCEL,
};

struct ho_change {
    struct ho_change *next;
    struct ho_rrc *rrc;
    struct ho_secondary_cell *secondary;
    struct ho_cell *source, *target; /* either may be NULL */
    enum ho_change_variant variant;
    enum ho_change_state state;
    struct ho_procedure_message message;
    bool reserved;
    bool with_handover; /* whose command stands for its own */
    bool by_air;        /* its command, and later its execution */
    struct ho_timer t304;
    ho_time delays[HO_PHASE_MESSAGES];
    struct ho_secondary_change_record record;
};

/* Why a change is made: on a report, or for the reason that `event` gives. */
struct ho_motive {
    const char *event;
    const struct ho_report *report;
};

/* secondary_procedure.c */

extern const struct ho_machine ho_secondary_machine;

struct ho_change *ho_change_new(struct ho_secondary_cell *secondary, enum ho_change_variant variant,
                                struct ho_cell *target, struct ho_motive motive);

/* Takes the row that fits. A change that is then done is published and recycled. */
void ho_change_step(struct ho_change *change, enum ho_change_event event);

static inline bool ho_is_unused_candidate(const struct ho_change *change)
{
    return change->variant == HO_CONDITIONAL_CHANGE && change->state <= HO_CHANGE_PREPARED;
}

/* Publishes a change from the present cell to `target` that takes no procedure of its own. */
void ho_change_publish_at_once(const struct ho_secondary_cell *secondary,
                               const struct ho_cell *target, const char *event);

/* secondary_delays.c. These draw the delays of the next three messages, and set `by_air`. Then an
 * execution has only its first, which is the UE's processing. */

void ho_change_plan_preparation(struct ho_change *change);
void ho_change_plan_execution(struct ho_change *change);

/* secondary_change.c: a UE's changes taken together. */

/* A decision, which is refused if the UE cannot carry it out now. The first adds the cell, or
 * changes to it. */
void ho_secondary_add(struct ho_rrc *rrc, struct ho_cell *cell, struct ho_motive motive);
void ho_secondary_release(struct ho_rrc *rrc, const struct ho_cell *cell, struct ho_motive motive);

/* Either of those, from a policy or the script, which `who` is. The customary rules then stop. */
void ho_secondary_choose(struct ho_rrc *rrc, struct ho_cell *cell, bool add,
                         struct ho_motive motive, const void *who);

/* The one that is meant to change the PSCell; and the prepared candidate for a cell. Or NULL. */
struct ho_change *ho_pscell_change(const struct ho_rrc *rrc);
struct ho_change *ho_prepared_pscell(const struct ho_rrc *rrc, const struct ho_cell *cell);

/* A candidate meets the execution condition. Returns whether the UE could act on it. */
bool ho_pscell_condition(struct ho_rrc *rrc, const struct ho_reading *candidate);

/* Cancels the changes of that cell, but one. */
void ho_cancel_changes(struct ho_secondary_cell *secondary, const struct ho_change *spared,
                       const char *cause);

/* The group is about to lose its primary cell. After a handover or a change of PSCell its SCells
 * come back with the second, if they still fit. */
void ho_release_scells(struct ho_rrc *rrc, enum ho_group group, const char *reason);
void ho_restore_scells(struct ho_rrc *rrc, const char *reason);

/* The UE is about to lose its PCell, by "handover", "link_failure", "departure" or "end"; and it
 * has one again. */
void ho_secondaries_suspend(struct ho_rrc *rrc, const char *reason);
void ho_secondaries_resume(struct ho_rrc *rrc);

/* Gives a UE that arrives those that the script has it start with. */
void ho_secondaries_open(struct ho_rrc *rrc);

/* The SCG fails: on its PSCell, or in the access to `cell`. */
void ho_scg_declare_failure(struct ho_rrc *rrc, const char *cause);
void ho_scg_fail(struct ho_rrc *rrc, struct ho_cell *cell, const char *cause);

/* Fast MCG recovery (TS 38.331, 5.7.3b): whether the UE can try it, and its start. */
bool ho_mcg_can_recover(const struct ho_rrc *rrc);
void ho_mcg_start_recovery(struct ho_rrc *rrc);

/* secondary_rules.c: the customary rules, whose measIds follow the policy's. The first tests the
 * candidates, and each secondary cell has two more. */

enum { HO_PSCELL_CONDITION_ID = HO_MAX_TRIGGERS + 1 };

static inline int ho_count_rule_ids(int secondaries)
{
    return 1 + 2 * secondaries;
}

/* Gives the UE the triggers that suit its cells now. */
void ho_rules_review(struct ho_rrc *rrc);
void ho_rules_decide(struct ho_rrc *rrc, const struct ho_report *report);
