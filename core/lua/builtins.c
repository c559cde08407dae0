/* The calls that every scenario has, whatever its modules. */
#include "core/base/file.h"
#include "core/base/suggest.h"
#include "core/lua/script.h"

#include <string.h>

enum { SCRIPT_LIMIT_BYTES = 64 << 20, INCLUDE_LIMIT = 32 };
enum { RAPID_NS = 1000, RAPID_CALL_LIMIT = 1000000 };

/* A function of the script's, waiting for a time or for a topic. */
struct ho_timed_call {
    struct ho_timer timer;
    lua_State *lua;
    int function;
    int rapid_calls; /* calls in a row, each made by the last and within RAPID_NS of it */
    const struct ho_topic *topic;
    struct ho_timed_call *next_spare;
};

static struct ho_timed_call *new_timed_call(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    struct ho_timed_call *timed_call = sim->script->spare_calls;

    luaL_checktype(lua, 2, LUA_TFUNCTION);
    if (!timed_call) {
        ho_script_charge(lua, sizeof *timed_call);
        timed_call = ho_alloc(&sim->scope, sizeof *timed_call);
    }
    sim->script->spare_calls = timed_call->next_spare;
    sim->script->has_callbacks = true;
    lua_settop(lua, 2);
    *timed_call =
        (struct ho_timed_call){ .lua = lua, .function = luaL_ref(lua, LUA_REGISTRYINDEX) };
    return timed_call;
}

static void run_timed_call(struct ho_timer *timer)
{
    struct ho_timed_call *timed_call = HO_OWNER(timer, struct ho_timed_call, timer);
    lua_State *lua = timed_call->lua;
    struct ho_script *script = ho_script_sim(lua)->script;

    ho_script_push_function(lua, timed_call->function);
    luaL_unref(lua, LUA_REGISTRYINDEX, timed_call->function);
    timed_call->next_spare = script->spare_calls;
    script->spare_calls = timed_call;
    script->rapid_calls = timed_call->rapid_calls;
    ho_script_call(lua, 0, 0);
    script->rapid_calls = 0;
}

static int at(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    double t_s = luaL_checknumber(lua, 1);

    ho_script_impure(lua, "at");
    if (!(t_s >= 0) || ho_seconds(t_s) < sim->queue.now)
        ho_refuse(sim, NULL, "at(%g) is in the past: the time is %g s", t_s,
                  ho_to_seconds(sim->queue.now));

    if (!sim->started && isfinite(t_s) && t_s > sim->script->last_at_s) {
        sim->script->last_at_s = t_s;
        sim->script->last_at_where = ho_script_where(sim);
    }

    struct ho_timed_call *timed_call = new_timed_call(lua);

    timed_call->rapid_calls =
        ho_seconds(t_s) - sim->queue.now < RAPID_NS ? sim->script->rapid_calls + 1 : 0;
    if (timed_call->rapid_calls > RAPID_CALL_LIMIT)
        ho_refuse(sim, NULL,
                  "time stands still at %g s: more than the limit of %d calls of at() in a row, "
                  "each under a microsecond ahead",
                  ho_to_seconds(sim->queue.now), RAPID_CALL_LIMIT);
    timed_call->timer.fire = run_timed_call;
    ho_timer_at(&sim->queue, &timed_call->timer, ho_seconds(t_s), HO_PHASE_SCRIPT);
    return 0;
}

static void hear(void *context, const void *record)
{
    const struct ho_timed_call *timed_call = context;

    ho_script_push_function(timed_call->lua, timed_call->function);
    ho_push_record(timed_call->lua, timed_call->topic, record);
    ho_script_call(timed_call->lua, 1, 0);
}

static int on(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const char *name = luaL_checkstring(lua, 1);

    ho_script_impure(lua, "on");

    const struct ho_topic *topic =
        ho_topic_named(&sim->scope, sim->registry, ho_script_where(sim), name);
    struct ho_timed_call *timed_call = new_timed_call(lua);

    timed_call->topic = topic;
    ho_subscribe(&sim->bus, topic, hear, timed_call);
    return 0;
}

static int now(lua_State *lua)
{
    ho_script_impure(lua, "now");
    lua_pushnumber(lua, ho_to_seconds(ho_script_sim(lua)->queue.now));
    return 1;
}

static int include(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const char *path = ho_file_beside(&sim->scope, ho_sandbox_file(lua), luaL_checkstring(lua, 1));
    const char *fault = ho_file_hash(sim, path, false);

    if (sim->started)
        ho_refuse(sim, NULL, "include cannot be called once the run has started");
    if (fault)
        ho_refuse(sim, NULL, "cannot include %s: %s", path, fault);
    if (++sim->script->includes > INCLUDE_LIMIT)
        ho_refuse(sim, NULL, "includes nest over %d deep; does %s include itself?", INCLUDE_LIMIT,
                  path);
    lua_settop(lua, 0);
    ho_sandbox_run(lua, path, ho_file_read(&sim->scope, path, SCRIPT_LIMIT_BYTES, NULL),
                   LUA_MULTRET);
    sim->script->includes--;
    return lua_gettop(lua);
}

static int print(lua_State *lua)
{
    int count = lua_gettop(lua);
    luaL_Buffer line;

    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? "\t" : "");
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    if (!ho_script_sim(lua)->started) /* it is kept for those who listen later */
        ho_script_charge(lua, lua_rawlen(lua, -1));
    ho_publish(ho_outlet(&ho_script_sim(lua)->bus, &ho_output_topic),
               &(struct ho_output_record){ lua_tostring(lua, -1) });
    return 0;
}

/* The same text, which lasts as long as the interpreter and is kept only once. */
static const char *lasting_text(lua_State *lua, int index)
{
    const char *text = luaL_checkstring(lua, index);

    luaL_getsubtable(lua, LUA_REGISTRYINDEX, "lasting texts");
    if (lua_getfield(lua, -1, text) == LUA_TNIL) {
        lua_pushvalue(lua, index);
        lua_setfield(lua, -3, text);
    } else
        text = lua_tostring(lua, -1);
    lua_pop(lua, 2);
    return text;
}

static int metric(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const char *name = lasting_text(lua, 1);
    double value = luaL_checknumber(lua, 2);
    const struct ho_object *ue =
        lua_isnoneornil(lua, 3) ? NULL : ho_script_check_object(lua, 3, "ue", "metric's owner");

    ho_script_impure(lua, "metric");
    if (!sim->started)
        ho_script_charge(lua, sizeof(struct ho_metric_record));
    ho_metric(sim, ue ? ue->id : 0, name, value);
    return 0;
}

/* A misspelt name would otherwise be nil, and so quietly leave a parameter at its default.
 * The upvalue holds the names that may be nil: those assigned, and those the sandbox removed. */
static int read_unknown(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
        return 0;

    struct ho_suggestion suggestion = { .word = luaL_tolstring(lua, 2, NULL) };

    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            ho_suggest(&suggestion, lua_tostring(lua, -2));
    ho_refuse(ho_script_sim(lua), NULL, "unknown name \"%s\"%s", suggestion.word,
              ho_suggestion_hint(&suggestion).text);
}

static int declare(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 3);
    lua_pushvalue(lua, 2);
    lua_pushboolean(lua, true);
    lua_rawset(lua, lua_upvalueindex(1));
    lua_rawset(lua, 1);
    return 0;
}

static void open_builtins(lua_State *lua)
{
    static const luaL_Reg builtins[] = {
        { "at", at },           { "on", on },
        { "now", now },         { "param", ho_script_param },
        { "include", include }, { "print", print },
        { "metric", metric },   { 0 },
    };
    static const luaL_Reg strict[] = { { "__index", read_unknown },
                                       { "__newindex", declare },
                                       { 0 } };
    static const char *const removed[] = { "io",   "os",       "package", "debug",    "require",
                                           "load", "loadfile", "dofile",  "coroutine" };

    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, builtins, 0);
    lua_newtable(lua);
    lua_newtable(lua);
    for (int i = 0; i < HO_COUNT(removed); i++) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, removed[i]);
    }
    luaL_setfuncs(lua, strict, 1);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

void ho_script_load(struct ho_sim *sim, const char *path, const char *text)
{
    struct ho_script *script = sim->script = ho_alloc(&sim->scope, sizeof *script);
    size_t size = text ? strlen(text) : 0;

    sim->path = ho_format(&sim->scope, "%s", path);
    sim->where = ho_script_where;
    script->text = text ? ho_format(&sim->scope, "%s", text)
                        : ho_file_read(&sim->scope, path, SCRIPT_LIMIT_BYTES, &size);
    if (strlen(script->text) != size)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: not a Lua script in UTF-8 text", path);
    sim->input_hash = sim->world_input_hash = ho_hash(sim->input_hash, script->text, size);
    script->setting_hash = sim->input_hash;
    ho_sandbox_open(sim);
    ho_open_proxies(script->lua);
    ho_open_constructors(script->lua);
    open_builtins(script->lua);
    ho_sandbox_run(script->lua, path, script->text, 0);
}
