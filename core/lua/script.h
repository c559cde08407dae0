/* The Lua binding, for the rest of the library. Its parts: sandbox.c (a safe, repeatable
 * interpreter, with sandbox_keys.c), construct.c (tables to objects), proxy.c (objects and records
 * to Lua), builtins.c (include, at, on) and param.c. */
#pragma once

#include "core/lua/param.h"
#include "core/module/sim.h"

#include <lauxlib.h>
#include <lua.h>

struct ho_script {
    lua_State *lua;
    const char *text;      /* of the main file */
    size_t bytes;          /* held by the interpreter, or charged to it */
    uint64_t setting_hash; /* of what the run is given, without the files that it reads */
    uint64_t blocks;       /* that the interpreter has allocated */
    bool starved;          /* the machine, and not the limit, last denied it memory */
    bool greedy;           /* it asked for more than the limit at once */
    atomic_bool excused;   /* the library is doing long work at its bidding */
    atomic_int spent_us;   /* CPU time since the library last called it */
    int64_t clock_us;      /* the thread's CPU time when that was last counted, or 0 */
    int depth;             /* of calls from the library */
    int includes;          /* that are under way */
    struct ho_rng rng;     /* behind math.random */
    bool seeded, parsing;
    bool has_callbacks; /* the library holds a function of the script's, to call during the run */
    const char *pure;   /* the name of the pure function that is running, if one is */
    double last_at_s;   /* the latest time given to at() before the run, and where */
    const char *last_at_where;
    HO_LIST(struct ho_script_param) params; /* from param() */
    struct ho_timed_call *spare_calls;
    int rapid_calls; /* of at() in a row, each under 1 us ahead, up to the one that is running */
};

/* Runs the scenario at `path`, or `text` under that name if it is given. */
void ho_script_load(struct ho_sim *sim, const char *path, const char *text);

/* "file:line" of the script's running line; the main file's name between calls. */
const char *ho_script_where(struct ho_sim *sim);

/* The one object of a section, made with its defaults if the script left it out. */
void *ho_script_section(struct ho_sim *sim, const struct ho_module *module);

/* Whether the script or the command line gave the section that parameter. */
bool ho_script_sets(struct ho_sim *sim, const struct ho_module *module, const char *name);

/* A new object with its defaults and the command line's overrides. */
void *ho_script_default(struct ho_sim *sim, const struct ho_module *module);

/* The same, for the caller to change and then add. */
void *ho_script_blank(struct ho_sim *sim, const struct ho_module *module);
/* A default one by name. The run depends on it as if the script had made it. */
void *ho_make_default(struct ho_sim *sim, const char *kind, const char *name);

/* A program may define this, to hear which script its thread is running, and NULL when none is. It
 * must then call ho_script_tick from a timer of that thread's CPU time. Without it, the interpreter
 * looks at the clock between instructions, which is slower and cannot end a function of Lua's. */
void ho_script_watchdog(struct ho_sim *sim) __attribute__((weak));

/* For a signal handler. False, with `error` set, if the script is past its limit and will not stop.
 */
bool ho_script_tick(struct ho_sim *sim, int spent_ms, struct ho_error *error);

/* For modules that call the script or are called by it. */

static inline struct ho_sim *ho_script_sim(lua_State *lua)
{
    return *(struct ho_sim **)lua_getextraspace(lua);
}

void ho_script_push_function(lua_State *lua, int function);
void ho_script_call(lua_State *lua, int arguments, int results);

/* The rest of the running C function, which may read a large file or train, is not counted against
 * the script's CPU time. */
void ho_script_excuse(lua_State *lua);

/* Calls a function that may depend on its arguments alone. Its math.random draws from `rng`. */
void ho_script_call_pure(lua_State *lua, const char *name, struct ho_rng rng, int arguments,
                         int results);

/* For calls that read or change the state of the run: refuses `what` inside a pure function. */
void ho_script_impure(lua_State *lua, const char *what);

/* An object is always the same Lua value. NULL gives nil. */
void ho_script_push_object(lua_State *lua, void *object);
void ho_script_push_value(lua_State *lua, struct ho_value value);

/* Makes a misspelt field of the table on top of the stack an error. A topic, if given, names
 * fields that may be nil. */
void ho_script_guard(lua_State *lua, const struct ho_topic *topic);

/* The object at `index`, or NULL if it is anything else. */
void *ho_script_to_object(lua_State *lua, int index);

/* The object whose method is running, which must be one of that module's. */
void *ho_script_self(lua_State *lua, const struct ho_module *module);

/* The object of that kind at `index`. An entity may be given by id, a module with its defaults
 * by name, and a kind's only part by a plain table. Anything else is refused as `what`. */
void *ho_script_check_object(lua_State *lua, int index, const char *kind, const char *what);

/* How a message quotes the value at `index`. */
const char *ho_script_quote(lua_State *lua, int index);

/* Among the binding's own files. */

void ho_sandbox_open(struct ho_sim *sim);
void ho_open_pairs(lua_State *lua);
int ho_sandbox_sorted_keys(lua_State *lua);

/* Of a table or a closure: it is higher for one that was made later. */
uint64_t ho_sandbox_serial(lua_State *lua, int index);

/* Counts against the script's limit what the library keeps at its bidding. */
void ho_script_charge(lua_State *lua, size_t bytes);
void ho_sandbox_run(lua_State *lua, const char *path, const char *text, int results);
const char *ho_sandbox_file(lua_State *lua);
void ho_open_constructors(lua_State *lua);
const struct ho_module *ho_to_constructor(lua_State *lua, int index); /* NULL for any other value */
void ho_open_proxies(lua_State *lua);
void ho_push_record(lua_State *lua, const struct ho_topic *topic, const void *record);
void ho_push_literal(lua_State *lua, const char *text);
