/* The files that a run reads. Each goes into its key, so a changed input is a new run. */
#pragma once

#include "core/module/sim.h"

/* `path` as seen from the folder of the file `from`. */
const char *ho_file_beside(struct ho_scope *scope, const char *from, const char *path);

/* Hashes its contents. Returns NULL, or why it cannot be read. */
const char *ho_file_digest(const char *path, uint64_t *hash);

/* Adds a file with that hash to the run's inputs. */
void ho_file_note(struct ho_sim *sim, const char *path, uint64_t hash, bool of_policy);

/* Both at once. */
const char *ho_file_hash(struct ho_sim *sim, const char *path, bool of_policy);

/* All of a file of at most `limit` bytes, with a NUL after it. `size` may be NULL. */
char *ho_file_read(struct ho_scope *scope, const char *path, size_t limit, size_t *size);
