/* What a replay changes in the rest of the scenario. */
#pragma once

#include "models/config/link_failure.h"
#include "models/config/scenario.h"
#include "models/config/secondary.h"

void ho_replay_set_thresholds(struct ho_scenario *scenario, struct ho_link_failure *p);

/* Adds the carriers of a non-standalone log's NR cells. */
void ho_replay_set_scg_carriers(const struct ho_scenario *scenario, struct ho_dual_connectivity *p);
