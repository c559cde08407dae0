/* The network's side of measurement: it hosts the policy, and brings it reports and outcomes. */
#pragma once

#include "models/policy/policy.h"
#include "models/rrc/ran.h"

struct ho_policy_host {
    struct ho_host host;
    struct ho_ran *ran;
    void *policy;
    const struct ho_policy_model *model;
    struct ho_trigger triggers[HO_MAX_TRIGGERS];
    int trigger_count;
    struct ho_policy_timer *spare_timers;

    struct ho_report_in_transit *spare_transits;
    struct ho_timer decider;
    HO_LIST(struct ho_report) inbox; /* of this instant */
    HO_LIST(int) targets;

    /* By UE. Only a plugin or a function of the script's asks for these, so without either none is
     * kept, and this is NULL. */
    struct ho_report **latest;
};

/* Stands in for the scenario's policy while one trains. */
struct ho_stand_in {
    const struct ho_policy_model *model;
    void *self;
};

void ho_policy_prepare(struct ho_ran *ran, struct ho_stand_in agent);

/* That starts the policy too, unless it is a learned one: its model may yet change its settings. */
void ho_policy_start(struct ho_ran *ran);

/* Publishes the triggers that every UE starts with. */
void ho_policy_publish_triggers(struct ho_ran *ran);
void ho_policy_finish(struct ho_ran *ran);
struct ho_host *ho_policy_interface(struct ho_ran *ran);

/* Gives a UE that arrives the policy's triggers. */
void ho_policy_configure_ue(struct ho_rrc *rrc);

/* Whether reports go on the signalling bearer, or have a fixed delay. */
bool ho_reports_by_air(const struct ho_rrc *rrc, enum ho_group group);

/* The report is published, and reaches the policy, or the customary rules, unless the UE has left
 * its cell by then. */
void ho_policy_post_report(struct ho_rrc *rrc, enum ho_group group, const struct ho_report *report);

void ho_policy_tell_connection(struct ho_rrc *rrc);
void ho_policy_tell_outcome(struct ho_ran *ran, const struct ho_handover_record *handover);
void ho_policy_tell_failure(struct ho_ran *ran, const struct ho_failure_record *failure);
void ho_policy_tell_secondary_change(struct ho_ran *ran,
                                     const struct ho_secondary_change_record *change);
