/* What the models that are written in Lua share. The radio works ahead of time and may do a block
 * again, so their functions must be pure. Some calls are repeated, to find those that are not. */
#pragma once

#include "core/lua/script.h"
#include "models/config/scenario.h"

/* A function of the script's that gives numbers. */
struct ho_formula {
    struct ho_sim *sim;
    const void *owner; /* the model, whose line messages give */
    const char *name;  /* as in "pathloss.lua's loss_db" */
    int function;
    double min, max; /* of its results */

    /* The call under way, or else the latest. */
    const struct ho_ue *ue;
    ho_time t;
};

/* Also keeps the run's radio to one thread, as there is one interpreter. */
struct ho_formula *ho_formula_make(struct ho_formula formula);

/* Pushes the function, for the caller to add the arguments. */
lua_State *ho_formula_begin(const struct ho_formula *formula);

/* Calls it. Its math.random draws from the part of `rng` that belongs to `step`. */
void ho_formula_call(const struct ho_formula *formula, struct ho_rng rng, int64_t step,
                     int arguments, int results);

/* The result at that index of the stack, checked; `what` names it. */
double ho_formula_result(const struct ho_formula *formula, int index, const char *what);

/* Refuses the function if a repeated call has given another result. */
void ho_formula_compare(const struct ho_formula *formula, double first, double again);
