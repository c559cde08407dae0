/* The network's side of measurement: it hosts the policy, and brings it reports and outcomes. */
#pragma once

#include "models/policy/policy.h"

void ho_controller_prepare(struct ho_world *world);

/* That starts the policy too, unless it is a learned one: its model may yet change its settings. */
void ho_controller_start(struct ho_world *world);

/* Publishes the triggers that every UE starts with. */
void ho_controller_publish(struct ho_world *world);
void ho_controller_finish(struct ho_world *world);
struct ho_host *ho_controller_host(struct ho_world *world);

/* Gives a UE that arrives the policy's triggers. */
void ho_controller_welcome(struct ho_ue *ue);

/* The report reaches the policy after the report delay, unless the UE has left its cell. */
void ho_controller_post(struct ho_ue *ue, const struct ho_report *report);

void ho_controller_connect(struct ho_ue *ue);
void ho_controller_outcome(struct ho_world *world, const struct ho_handover_record *handover);
void ho_controller_failure(struct ho_world *world, const struct ho_failure_record *failure);
