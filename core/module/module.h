/* Modules and their parameter tables. A module is one file with one descriptor; from its table
 * come its struct, Lua constructor, overrides, checks, help and rows in the trace:
 *
 *     #define PARAMS(X) X(NUMBER, exponent, 3, 1, 8, "How fast loss grows with distance")
 *     HO_PARAMS(PARAMS);
 *     HO_MODULE(ho_pathloss_model, pathloss_mine) = { { HO_NAMED("pathloss", "mine"), ... }, ... };
 *
 * A row is X(TYPE, name, default, what the type needs, help). The default is written as on the
 * command line, or is one of the words `required` and `unset`.
 *
 *     TYPE      needs          member                  when unset
 *     NUMBER    min, max       double                  NaN
 *     INTEGER   min, max       int                     -1
 *     FLAG                     bool
 *     CHOICE    "a|b|c"        int, counting from 0    -1
 *     TEXT                     const char *            NULL
 *     PATH                     const char *, a readable file, relative to the script
 *     DELAY     max            struct ho_delay         NaN and no distribution
 *     OBJECT    kind           struct ho_KIND *        NULL
 *     OBJECTS   kind           struct ho_objects, from one object or a list
 *     SHELF     kind           as OBJECTS, but only on offer: left out of the run's key
 *     ROWS      "a, b, [c]"    struct ho_rows, from a list of rows of numbers; c may be left out
 *     MAP                      struct ho_map, from a table with any keys
 *     FUNCTION                 int, for ho_script_push_function    0
 *     BASE      kind           struct ho_KIND *: a pattern, made of that kind's parameters
 */
#pragma once

#include "core/event/bus.h"

struct ho_sim;
struct luaL_Reg;

enum ho_param_type {
    HO_PARAM_NUMBER,
    HO_PARAM_INTEGER,
    HO_PARAM_FLAG,
    HO_PARAM_CHOICE,
    HO_PARAM_TEXT,
    HO_PARAM_PATH,
    HO_PARAM_DELAY,
    HO_PARAM_OBJECT,
    HO_PARAM_OBJECTS,
    HO_PARAM_SHELF,
    HO_PARAM_ROWS,
    HO_PARAM_MAP,
    HO_PARAM_FUNCTION,
    HO_PARAM_BASE,
};

struct ho_param {
    const char *name, *initial, *doc;
    enum ho_param_type type;
    size_t offset;
    double min, max;
    const char *detail; /* the choices, the kind or the columns */
};

enum ho_role {
    HO_PART,    /* takes effect where another object names it */
    HO_ENTITY,  /* takes effect by being made */
    HO_SECTION, /* one a run; a further call changes what it names */
};

/* A kind's own descriptor starts with this, and adds its functions. */
struct ho_module {
    const char *kind, *name, *doc; /* no name if it is the only one of its kind */
    const struct ho_param *params; /* ends with a row that has no name */
    size_t size;
    enum ho_role role;
    void (*make)(struct ho_sim *sim, void *self); /* checks the parameters together; optional */
    const struct luaL_Reg *methods;
    /* Of a section, optional: words for why the others leave that parameter without effect, or
     * NULL. */
    const char *(*ignores)(const void *self, const char *name);
};

/* The start of every instance of a module. */
struct ho_object {
    const struct ho_module *module;
    const char *where; /* "file:line" of its making */
    int id;            /* from 1 among the module's instances; 0 for a pattern */
    bool called;       /* made by a call in the script, not as a default */
    bool listed;
};

struct ho_delay {
    double ms;
    const struct ho_distribution *distribution; /* used instead, if there is one */
};

struct ho_objects {
    void **at;
    int count;
};

/* Columns that were left out are NaN. */
struct ho_rows {
    double *at;
    int count, width;
};

/* Sorted by key. A key whose value is a list has a pair for each item. */
struct ho_map {
    struct ho_pair {
        struct ho_value key, value;
        struct ho_object *object; /* the value, if it is one */
    } * at;
    int count, room;
};

/* Every module and topic that a run may use. */
struct ho_registry {
    const struct ho_module *const *modules; /* both lists end with NULL */
    const struct ho_topic *const *topics;
    const struct ho_plugin *plugins; /* that some of them came from, the latest first */
};

/* The kind's descriptor of an instance. */
static inline const void *ho_module_of(const void *object)
{
    return ((const struct ho_object *)object)->module;
}

/* clang-format off */

/* Defines `params`, an instance of this file's module, and its table. */
#define HO_PARAMS(LIST) HO_PARAMS_OF(struct { HO_MEMBERS(LIST) }, LIST)

/* The same, for a struct that starts with HO_MEMBERS(LIST) and has more. */
#define HO_PARAMS_OF(type, LIST) \
    typedef type params; \
    static const struct ho_param param_table[] = { LIST(HO_PARAM_ROW) { 0 } }
#define HO_MEMBERS(LIST) struct ho_object object; LIST(HO_MEMBER)

/* Defines the descriptor ho_SYMBOL. The build registers it if the macro starts a line. */
#define HO_MODULE(type, symbol) HO_ENROL(ho_modules, type, ho_##symbol) const struct type ho_##symbol
#define HO_NAMED(kind_, name_) \
    .kind = (kind_), .name = (name_), .params = param_table, .size = sizeof(params)

#define HO_MEMBER(type, name, initial, ...) HO_MEMBER_##type(__VA_ARGS__) name;
#define HO_MEMBER_NUMBER(...) double
#define HO_MEMBER_INTEGER(...) int
#define HO_MEMBER_FLAG(...) bool
#define HO_MEMBER_CHOICE(...) int
#define HO_MEMBER_TEXT(...) const char *
#define HO_MEMBER_PATH(...) const char *
#define HO_MEMBER_DELAY(...) struct ho_delay
#define HO_MEMBER_OBJECT(kind, doc) struct ho_##kind *
#define HO_MEMBER_OBJECTS(...) struct ho_objects
#define HO_MEMBER_SHELF(...) struct ho_objects
#define HO_MEMBER_ROWS(...) struct ho_rows
#define HO_MEMBER_MAP(...) struct ho_map
#define HO_MEMBER_FUNCTION(...) int
#define HO_MEMBER_BASE(kind, doc) struct ho_##kind *

#define HO_PARAM_ROW(type_, name_, initial_, ...) \
    { .name = #name_, .initial = #initial_, .type = HO_PARAM_##type_, \
      .offset = offsetof(params, name_), HO_ROW_##type_(__VA_ARGS__) },
#define HO_ROW_NUMBER(min_, max_, doc_) .min = (min_), .max = (max_), .doc = (doc_)
#define HO_ROW_INTEGER HO_ROW_NUMBER
#define HO_ROW_DELAY(max_, doc_) .max = (max_), .detail = "distribution", .doc = (doc_)
#define HO_ROW_FLAG(doc_) .doc = (doc_)
#define HO_ROW_TEXT HO_ROW_FLAG
#define HO_ROW_PATH HO_ROW_FLAG
#define HO_ROW_MAP HO_ROW_FLAG
#define HO_ROW_FUNCTION HO_ROW_FLAG
#define HO_ROW_CHOICE(detail_, doc_) .detail = (detail_), .doc = (doc_)
#define HO_ROW_ROWS HO_ROW_CHOICE
#define HO_ROW_OBJECT(kind_, doc_) .detail = #kind_, .doc = (doc_)
#define HO_ROW_OBJECTS HO_ROW_OBJECT
#define HO_ROW_SHELF HO_ROW_OBJECT
#define HO_ROW_BASE HO_ROW_OBJECT
/* clang-format on */

/* NULL if there is none. Pass no name for the only module of a kind. */
const struct ho_module *ho_module_find(const struct ho_registry *registry, const char *kind,
                                       const char *name);
const struct ho_param *ho_param_find(const struct ho_module *module, const char *name);

/* Refuses a name that is no topic's, as a mistake at `where`. */
const struct ho_topic *ho_topic_named(struct ho_scope *scope, const struct ho_registry *registry,
                                      const char *where, const char *name);

/* The module whose parameters this one also takes, or NULL. */
const struct ho_module *ho_module_base(const struct ho_registry *registry,
                                       const struct ho_module *module);

/* "policy.a3", or "cell". */
struct ho_phrase ho_module_path(const struct ho_module *module);

static inline struct ho_phrase ho_object_path(const void *object)
{
    return ho_module_path(ho_module_of(object));
}

/* What a parameter takes: "a number from 0 to 15". */
struct ho_phrase ho_param_expects(const struct ho_param *param);

/* The name of choice `index` in "a|b|c"; empty if there is none. */
struct ho_phrase ho_choice_name(const char *choices, int index);

/* The index of that name in "a|b|c", or -1. Either may be NULL. */
int ho_choice_find(const char *choices, const char *name);
