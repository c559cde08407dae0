/* Plain files, of a bounded size. */
#pragma once

#include "core/base/scope.h"

#include <stdint.h>

/* `path` as seen from the folder of the file `from`. */
const char *ho_file_beside(struct ho_scope *scope, const char *from, const char *path);

/* Hashes its contents. Returns NULL, or why it cannot be read. */
const char *ho_file_digest(const char *path, uint64_t *hash);

/* All of a file of at most `limit` bytes, with a NUL after it. `size` may be NULL. */
char *ho_file_read(struct ho_scope *scope, const char *path, size_t limit, size_t *size);
