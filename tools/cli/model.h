/* A trained model's file, as SQLite tables. */
#pragma once

#include "traces/store/trace.h"

/* Only its `db` and `path` are set. NULL if the file is no model; a damaged one raises an error. */
struct ho_trace *open_model(struct ho_scope *scope, const char *path);
