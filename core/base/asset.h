/* Text files of the source tree (SQL, Lua) that the build puts into the library. */
#pragma once

struct ho_asset {
    const char *path, *text;
};

/* Ends with a row that has no path. */
extern const struct ho_asset ho_assets[];

/* The text of the file at that path in the tree, or NULL. */
const char *ho_asset(const char *path);
