/* A user's file as text. */
#pragma once

#include "core/module.h"

/* Refuses a file that starts as one of another format does, and names that format. `expected` is
 * "XML", "JSON", or for messages the name of a format of plain text. */
void ho_text_expect(struct ho_scope *scope, const char *path, const char *expected);

/* The same, and then all of it as UTF-8, with U+FFFD for each byte that is not. */
char *ho_text_read(struct ho_scope *scope, const char *path, const char *expected, size_t limit);

/* What a name has in common with its slips of typing: in case, in a full stop at the end, in the
 * width of its letters, or in whether an accent is a character of its own. */
struct ho_phrase ho_text_outline(const char *name);
