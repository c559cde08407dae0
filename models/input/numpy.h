/* Arrays of numbers as NumPy saves them: one in a .npy file, or several by name in a .npz. */
#pragma once

#include "core/base/scope.h"

enum { HO_MOST_AXES = 3 };

struct ho_array {
    int axes;                /* as in the file */
    int shape[HO_MOST_AXES]; /* with a 1 in front for each axis that it lacks */
    size_t stride[HO_MOST_AXES];
    char kind, *file; /* 'f', 'i' or 'u'; the second is for ho_free */
    int item_bytes;
    const char *items;
};

bool ho_numpy_is_archive(const char *path);

/* The names of an archive's arrays, as "a|b|c". */
const char *ho_numpy_names(struct ho_scope *scope, const char *path);

/* `name` is one of those, or NULL for a .npy file. */
struct ho_array ho_numpy_read(struct ho_scope *scope, const char *path, const char *name);

double ho_array_at(const struct ho_array *array, int i, int j, int k);
