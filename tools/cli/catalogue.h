/* All that `list` and `describe` can name, gathered from the tables that define it. */
#pragma once

#include "core/module/module.h"
#include "tools/cli/page.h"

struct entry {
    const char *kind, *path, *doc; /* the path is "kind.name", or the kind of a lone module */
    void (*explain)(struct page *page, const struct entry *entry);
    const void *subject;
    int variant; /* of a machine */
};

struct catalogue {
    struct page page;
    HO_LIST(struct entry) entries; /* those of a kind are together */
};

/* Calls `show` for each entry that `words` name, and returns the exit status. A word is a path, a
 * kind, a name alone or "module"; no word names everything. */
int browse(char **words, int count, bool markdown,
           void (*show)(struct page *page, const struct entry *entry, bool first_of_kind));

void catalogue_add(struct catalogue *catalogue, const char *name, struct entry entry);

/* The first block of comment lines in SQL or Lua, as one line, up to any indented example. */
char *first_comment(struct ho_scope *scope, const char *source);

/* These add entries. */
void gather_modules(struct catalogue *catalogue);
void gather_trace(struct catalogue *catalogue);
void gather_machines(struct catalogue *catalogue);
