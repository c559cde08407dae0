/* A loss in dB that is written in Lua, as a function of a link at one sample. */
#pragma once

#include "models/channel/path/path.h"

struct ho_link_formula *ho_link_formula_make(struct ho_sim *sim, const void *owner,
                                             const char *name, int function);

/* Adds its value at each sample to path->loss_db. */
void ho_link_formula_add(struct ho_link_formula *formula, struct ho_path *path);
