/* What a replay changes in the rest of the scenario. */
#pragma once

#include "models/config/link_failure.h"
#include "models/config/scenario.h"

void ho_replay_set_thresholds(struct ho_scenario *scenario, struct ho_link_failure *p);
