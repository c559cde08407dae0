/* What a UE is set to look for, what it sees and what it misses, for the trace. Nothing here
 * changes a run. */
#pragma once

#include "models/policy/trigger.h"
#include "models/rrc/ran.h"

/* With `ue` 0 it is every UE's, and with no `trigger` that number is removed. */
void ho_publish_trigger(struct ho_ran *ran, int ue, int number, const struct ho_trigger *trigger);

/* Publishes the serving link and the measured levels, and a stronger cell that they leave out. */
void ho_publish_sample(struct ho_rrc *rrc);
