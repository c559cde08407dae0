/* A lesson is a script with a page of Markdown beside it, NAME.md, that has a section "Question".
 * doc/viewer.md says what the live page takes from it. */
#pragma once

#include "traces/store/reading.h"

#include <jansson.h>

/* The page, or NULL if the script is no lesson. */
const char *lesson_text(struct ho_scope *scope, const char *script_path);

/* What the page's first `hosim query` gives on that trace, as [{ column: value }]; NULL if it has
 * none. */
json_t *lesson_readings(const struct ho_trace_reading *reading, const char *text);
