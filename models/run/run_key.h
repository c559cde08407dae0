/* The values that a run depends on. */
#pragma once

#include "core/module/sim.h"

/* Publishes every parameter of the script, of the entities and sections, and of the parts that
 * they name. Marks the overrides among them as read, and returns a hash of the values and the
 * input files. Call it once. */
uint64_t ho_run_key(struct ho_sim *sim);

/* After that, publishes the overrides that were read, and returns a hash of the script and of those
 * overrides that change anything. Files are left out, since the seed may choose them. `ignored`
 * names one to leave out. */
uint64_t ho_overrides_key(struct ho_sim *sim, const char *ignored);

/* The same hash with the seeds and the files, but without the policies' parameters and files. A
 * script's `param` always counts, since there is no telling what the script does with it. */
uint64_t ho_world_key(struct ho_sim *sim, const char *ignored);

/* An override's value as the trace stores it. */
struct ho_value ho_override_value(const struct ho_override *override);

/* Refuses an override that the run does not read, saying why. */
_Noreturn void ho_refuse_unread(struct ho_sim *sim, const struct ho_override *override);
