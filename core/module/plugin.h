/* Modules and topics from a shared library that was built outside the tree. */
#pragma once

#include "core/module/module.h"

/* A descriptor, and the name of its struct. */
struct ho_enrolment {
    const void *descriptor;
    const char *type;
};

struct ho_roll {
    const struct ho_enrolment *first, *end;
};

#define HO_EACH_ENROLLED(entry, roll) \
    for (const struct ho_enrolment *entry = (roll).first; (entry) != (roll).end; (entry)++)

/* What a plugin exports as `ho_plugin`. Its first member is the same in every version. */
struct ho_plugin_contents {
    const char *interface;
    const char *linked; /* ho_interface, in the copy of the library that the plugin calls */
    struct ho_roll modules, topics;
};

/* A checksum of what the public headers declare. */
extern const char ho_interface[];

/* The library's own. */

struct ho_plugin {
    const char *path;
    uint64_t hash; /* of its file, as it was loaded */
    const struct ho_plugin_contents *contents;
    const struct ho_plugin *next;
};

/* A registry with all that `base` has, and the plugin's too. It lasts until the scope closes. */
const struct ho_registry *ho_plugin_load(struct ho_scope *scope, const struct ho_registry *base,
                                         const char *path);

bool ho_is_plugged_in(const struct ho_registry *registry, const struct ho_module *module);
