/* One simulation's share of the core: memory, clock, bus, objects and script. */
#pragma once

#include "core/base/random.h"
#include "core/event/queue.h"
#include "core/module/module.h"

#include <stdatomic.h>

/* NAME=VALUE from the command line: a script's param, or a module's parameter by its path. */
struct ho_override {
    const char *name, *value;
    bool read;    /* set when the run depends on it */
    bool changes; /* and when it is not what the script would have had anyway */
};

struct ho_sim {
    struct ho_scope scope;
    struct ho_bus bus;
    const struct ho_registry *registry;
    struct ho_scenario *scenario; /* what the models make of it */
    struct ho_script *script;
    const char *path;                         /* of the main script */
    const char *(*where)(struct ho_sim *sim); /* "file:line" of the line that is running */
    const atomic_int *stop;                   /* if given, the run ends early once this is not 0 */
    bool started;

    int seed, map_seed;
    bool drew;                 /* whether the seeds have been used yet */
    uint64_t input_hash;       /* of the script and the files that it reads */
    uint64_t world_input_hash; /* the same, without the policies' files */

    HO_LIST(struct ho_override) overrides;
    HO_LIST(struct ho_object *) objects;
    HO_LIST(struct ho_instances {
        const struct ho_module *module;
        HO_LIST(struct ho_object *) made;
    })
    instances;

    struct ho_queue queue;
};

/* Stops the run for bad input: "WHERE: message". `object` gives the place; without one it is
 * the line of the script that is running. */
_Noreturn void ho_refuse(struct ho_sim *sim, const void *object, const char *format, ...)
    HO_PRINTF(3);

/* Streams for what varies between runs, and for what belongs to the place. */
struct ho_rng ho_run_rng(struct ho_sim *sim, const char *stream, int entity, int part);
struct ho_rng ho_map_rng(struct ho_sim *sim, const char *stream, int entity, int part);

/* Numbers an object whose parameters are set, and lets its module check it. */
void *ho_object_add(struct ho_sim *sim, void *object);

/* A copy of a pattern, to change and then add. */
void *ho_object_copy(struct ho_sim *sim, const void *pattern);

/* The first refuses NaN. The second takes it to mean that there is no value, and stores NULL. */
void ho_metric(struct ho_sim *sim, int ue, const char *name, double value);
void ho_metric_or_null(struct ho_sim *sim, int ue, const char *name, double value);

/* Tells the user something that is no error, such as a model outside its range. */
void ho_note(struct ho_sim *sim, const char *text);

/* The library's own. */

#define HO_VERSION "0.2.0"

/* clang-format off */
#define HO_PARAMETER_FIELDS(X, T) \
    X(T, TEXT, name, "A script's `param`, or a module's parameter by its path") \
    X(T, VALUE, value, "The effective value; NULL if it is unset") \
    X(T, INTEGER, instance, "Which of the module's objects, from 1; 0 for a `param`, and for the pattern of a layout or placement")
HO_RECORD(parameter, HO_PARAMETER_FIELDS);

#define HO_OVERRIDE_FIELDS(X, T) \
    X(T, TEXT, name, "As on the command line") \
    X(T, VALUE, value, "Likewise; a number is stored as one")
HO_RECORD(override, HO_OVERRIDE_FIELDS);

#define HO_INPUT_FIELDS(X, T) \
    X(T, TEXT, path, "From the script's folder, if the file is in it") \
    X(T, TEXT, hash, "Of its contents")
HO_RECORD(input, HO_INPUT_FIELDS);

#define HO_METRIC_FIELDS(X, T) \
    X(T, ID, ue, ue, "The UE; NULL for the whole run") \
    X(T, TEXT, name, "What was counted") \
    X(T, REAL, value, "The total")
HO_RECORD(metric, HO_METRIC_FIELDS);

#define HO_NOTE_FIELDS(X, T) X(T, TEXT, text, "The remark")
HO_RECORD(note, HO_NOTE_FIELDS);

#define HO_OUTPUT_FIELDS(X, T) X(T, TEXT, text, "One line; it lasts only for the call")
HO_RECORD(output, HO_OUTPUT_FIELDS);
/* clang-format on */

/* Readies a zeroed simulation. ho_scope_close(&sim->scope) ends it. */
void ho_sim_init(struct ho_sim *sim, const struct ho_registry *registry);

/* As ho_refuse, for a name that is none of the kind's modules. */
_Noreturn void ho_refuse_module(struct ho_sim *sim, enum ho_status status, const char *where,
                                const char *kind, const char *name);

/* How many instances a module has, and one of them by id (NULL if there is none). */
int ho_object_count(struct ho_sim *sim, const struct ho_module *module);
void *ho_object_by_id(struct ho_sim *sim, const struct ho_module *module, int64_t id);

/* From "NAME=VALUE". */
struct ho_override ho_override_parse(struct ho_scope *scope, const char *text);
bool ho_is_override(const char *text);

/* The last override of that name, or NULL. */
struct ho_override *ho_override_find(struct ho_sim *sim, const char *name);

/* Adds a file with that hash to the run's inputs, so that a changed file makes a new run. */
void ho_file_note(struct ho_sim *sim, const char *path, uint64_t hash, bool of_policy);

/* Hashes a file and adds it. Returns NULL, or why it cannot be read. */
const char *ho_file_hash(struct ho_sim *sim, const char *path, bool of_policy);

/* What follows these words in a note differs between runs, so a study leaves it out. */
#define HO_IN_THIS_RUN "; in this run "
