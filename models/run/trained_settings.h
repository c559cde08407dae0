/* A model brings the settings that it was trained with, so that a run that names only its file is
 * the same as one that has just trained it. */
#pragma once

#include "models/policy/trained_model.h"
#include "models/run/run.h"

/* The `map_seed` of a model that was trained without a pinned one. */
#define HO_EACH_SEED "each seed"

/* Gives the run's learner the model's value of each parameter that is not `adjustable`, and amends
 * the trace's record of it. Refuses an override that says otherwise. */
void ho_adopt_settings(struct ho_run *run, const struct ho_knowledge *knowledge);
