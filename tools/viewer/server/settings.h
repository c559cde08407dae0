/* A script's params as the page sees them, and the values that the page gives them. */
#pragma once

#include "models/run/run.h"

#include <jansson.h>

/* [{ name, value, min, max, step, whole, choices, help }], less the options not given. */
json_t *settings_list(const struct ho_run *run);

/* Whether the page may give that value to a param of the list. Free text could be Lua or a path,
 * so only numbers, booleans and the script's own choices pass. The script checks the range. */
bool settings_allow(json_t *params, const char *name, json_t *value);

/* The options with those values as overrides. */
struct ho_run_options settings_apply(struct ho_scope *scope, struct ho_run_options options,
                                     json_t *values);

/* The shell command that writes the run so far as a report. */
const char *settings_command(struct ho_scope *scope, struct ho_run *run, const char *policy,
                             enum ho_level level);
