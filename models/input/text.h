/* A user's file as text. */
#pragma once

#include "core/base/scope.h"

/* Refuses a file that starts as one of another format does, and names that format. `expected` is
 * "XML", "JSON", or for messages the name of a format of plain text. */
void ho_text_expect(struct ho_scope *scope, const char *path, const char *expected);

/* The same, and then all of it as UTF-8, with U+FFFD for each byte that is not. */
char *ho_text_read(struct ho_scope *scope, const char *path, const char *expected, size_t limit);

/* A copy with its accents composed (NFC), so that names that look alike are equal. */
char *ho_text_compose(struct ho_scope *scope, const char *name);

/* The name without what typing may vary: its case, the width of its letters, and a full stop at
 * the end. */
char *ho_text_outline(struct ho_scope *scope, const char *name);
