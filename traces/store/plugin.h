/* Taking in a plugin, which must suit the models and the trace. */
#pragma once

#include "core/module/plugin.h"

/* As ho_plugin_load, but refuses a module that breaks its kind's contract, and a table that a trace
 * cannot hold. */
const struct ho_registry *ho_plugin_admit(struct ho_scope *scope, const struct ho_registry *base,
                                          const char *path);
