/* A value that is not a number would pass for "no signal" or "never", so it is an error. Scripts'
 * values are checked as they leave Lua, and plugins' here. */
#pragma once

#include "models/config/scenario.h"

/* Whether blocks of values need checking. Those of built-in models do not. */
static inline bool ho_has_plugins(const struct ho_scenario *scenario)
{
    return scenario->sim->registry->plugins;
}

/* Stops the run, because of what `model` gave for that UE and time. */
_Noreturn void ho_refuse_value(const struct ho_scenario *scenario, const void *model,
                               const char *what, int ue, ho_time t);

/* Refuses an object that has NaN for a parameter which cannot be unset. */
void ho_check_numbers(struct ho_sim *sim, const void *object);
