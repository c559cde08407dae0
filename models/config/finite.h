/* A value that is not a number would pass for "no signal" or "never", so it is an error. Scripts'
 * values are checked as they leave Lua, and plugins' here. */
#pragma once

#include "models/channel/path.h"

/* Whether blocks of values need checking. Those of built-in models do not. */
static inline bool ho_has_plugins(const struct ho_world *world)
{
    return world->sim->registry->plugins;
}

/* Stops the run, because of what `model` gave for that UE and time. A thread cannot, so within
 * ho_in_parallel it returns, and the run stops when the pass ends. */
void ho_refuse_value(const struct ho_world *world, struct ho_bad_value value);

/* Refuses NaN, and `forbidden`, which is the infinity that has no meaning for these values. */
void ho_check_lanes(const struct ho_track *track, const void *model, const char *what,
                    const ho_lanes values, float forbidden);

/* Refuses an object that has NaN for a parameter which cannot be unset. */
void ho_check_numbers(struct ho_sim *sim, const void *object);
