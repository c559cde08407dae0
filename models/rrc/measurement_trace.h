/* What a UE is set to look for, what it sees and what it misses, for the trace. Nothing here
 * changes a run. */
#pragma once

#include "models/policy/trigger.h"
#include "models/topics.h"

struct ho_world;

/* With `ue` 0 it is every UE's, and with no `trigger` that number is removed. */
void ho_survey_trigger(struct ho_world *world, int ue, int number,
                       const struct ho_trigger *trigger);

/* Fills in the sample's measured levels, and publishes a stronger cell that they leave out. */
void ho_survey_cells(const struct ho_ue *ue, struct ho_sample_record *sample);
