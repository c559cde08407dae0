/* A Lua interpreter that cannot touch the machine, run away, or vary between runs. The library's
 * own errors jump past the script's pcall; after one, the interpreter is never used again. Its
 * memory is the scope's, since lua_close would go on to run the script's pending __close. */
#include "core/base/asset.h"
#include "core/lua/script.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define PRELUDE "core/lua/sandbox.lua"

#define TOO_LONG "the script ran for its limit of %d s of CPU time without returning"

enum { STEPS_A_HOOK = 2000, MEMORY_LIMIT_MB = 1024, CPU_LIMIT_S = 10, US_A_S = 1000000 };

#define MEMORY_LIMIT ((size_t)MEMORY_LIMIT_MB << 20)
#define GARBAGE (MEMORY_LIMIT >> 4) /* lest a script near its limit do nothing but collect */

static _Noreturn void refuse_memory(struct ho_sim *sim)
{
    ho_refuse(sim, NULL, "the script needs more than its limit of %d MB", MEMORY_LIMIT_MB);
}

static void make_room(lua_State *lua, double bytes)
{
    struct ho_sim *sim = ho_script_sim(lua);

    if ((double)sim->script->bytes + bytes <= MEMORY_LIMIT + GARBAGE && bytes < MEMORY_LIMIT)
        return;
    lua_gc(lua, LUA_GCCOLLECT);
    if ((double)sim->script->bytes + bytes > MEMORY_LIMIT)
        refuse_memory(sim);
}

void ho_script_charge(lua_State *lua, size_t bytes)
{
    enum { OVERHEAD_BYTES = 64 };

    make_room(lua, (double)(bytes + OVERHEAD_BYTES));
    ho_script_sim(lua)->script->bytes += bytes + OVERHEAD_BYTES;
}

static void count_time(struct ho_script *script)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);

    int64_t now_us = now.tv_sec * US_A_S + now.tv_nsec / 1000;

    if (script->clock_us && !script->excused)
        script->spent_us +=
            (int)fmin((double)(now_us - script->clock_us), 2 * CPU_LIMIT_S * US_A_S);
    script->clock_us = now_us;
}

static void check_limits(lua_State *lua, lua_Debug *event)
{
    struct ho_sim *sim = ho_script_sim(lua);
    struct ho_script *script = sim->script;

    lua_sethook(lua, check_limits, ho_script_watchdog ? 0 : LUA_MASKCOUNT, STEPS_A_HOOK);
    if (!ho_script_watchdog)
        count_time(script);
    script->excused = false;
    if (script->greedy)
        refuse_memory(sim);
    make_room(lua, 0);
    if (script->spent_us > CPU_LIMIT_S * US_A_S)
        ho_refuse(sim, NULL, TOO_LONG, CPU_LIMIT_S);
    /* A callback gets a moment to finish, so that the run can end in good order. */
    if (sim->stop && *sim->stop && (!sim->started || script->spent_us > US_A_S / 10))
        ho_raise(&sim->scope, HO_FAILED, "%s: interrupted", ho_script_where(sim));
}

static void watch_next_step(lua_State *lua)
{
    lua_sethook(lua, check_limits, LUA_MASKCOUNT, 1);
}

void ho_script_excuse(lua_State *lua)
{
    ho_script_sim(lua)->script->excused = true;
    watch_next_step(lua);
}

/* Lua's own error for lack of memory has no line, and a script can catch it. So a block that passes
 * the limit is granted, within reason, and `check_limits` refuses it at the next step. A serial
 * number goes before each block. */
static void *allocate(void *context, void *memory, size_t old_size, size_t size)
{
    struct ho_sim *sim = context;
    struct ho_script *script = sim->script;
    size_t bytes = script->bytes - (memory ? old_size : 0) + size;
    uint64_t *block = memory ? (uint64_t *)memory - 1 : NULL;

    if (!size) {
        ho_free(&sim->scope, block);
        script->bytes = bytes;
        return NULL;
    }
    script->greedy |= size >= MEMORY_LIMIT;
    if (bytes > MEMORY_LIMIT + GARBAGE || script->greedy)
        watch_next_step(script->lua);
    if (size >= MEMORY_LIMIT || bytes > 2 * MEMORY_LIMIT ||
        !(block = ho_resize(&sim->scope, block, sizeof *block + size))) {
        script->starved = bytes <= MEMORY_LIMIT;
        return NULL;
    }
    script->bytes = bytes;
    *block = script->blocks++;
    return block + 1;
}

uint64_t ho_sandbox_serial(lua_State *lua, int index)
{
    return ((const uint64_t *)lua_topointer(lua, index))[-1];
}

/* The innermost frame in a file of the user's. */
static bool find_frame(lua_State *lua, lua_Debug *frame)
{
    for (int level = 0; lua_getstack(lua, level, frame); level++)
        if (lua_getinfo(lua, "Sl", frame) && *frame->source == '@' && frame->currentline > 0)
            return true;
    return false;
}

const char *ho_script_where(struct ho_sim *sim)
{
    lua_Debug frame;

    if (!find_frame(sim->script->lua, &frame))
        return sim->path;
    return ho_format(&sim->scope, "%s:%d", frame.source + 1, frame.currentline);
}

bool ho_script_tick(struct ho_sim *sim, int spent_ms, struct ho_error *error)
{
    struct ho_script *script = sim->script;
    lua_Debug frame;

    if (!script->excused)
        script->spent_us += 1000 * spent_ms;
    watch_next_step(script->lua);
    if (script->spent_us <= (CPU_LIMIT_S + 1) * US_A_S)
        return true;
    error->status = HO_BAD_INPUT;
    if (find_frame(script->lua, &frame))
        snprintf(error->message, sizeof error->message, "%s:%d: " TOO_LONG, frame.source + 1,
                 frame.currentline, CPU_LIMIT_S);
    else
        snprintf(error->message, sizeof error->message, "%s: " TOO_LONG, sim->path, CPU_LIMIT_S);
    return false;
}

const char *ho_sandbox_file(lua_State *lua)
{
    lua_Debug frame;

    return find_frame(lua, &frame) ? frame.source + 1 : ho_script_sim(lua)->path;
}

/* Ends the run with the Lua error on top of the stack. */
static int give_up(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const char *message = lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "error without a message";
    const char *colon = strchr(message, ':');

    if (sim->script->parsing) /* the parser must get back control, to free its buffers */
        return 1;
    if (!strcmp(message, "not enough memory")) {
        if (sim->script->starved)
            ho_raise(&sim->scope, HO_FAILED, "out of memory");
        refuse_memory(sim);
    }
    if (!strcmp(message, "C stack overflow"))
        ho_refuse(sim, NULL, "tables, blocks or calls nest over the limit of about 200 deep");
    if (colon && colon[1] >= '1' && colon[1] <= '9')
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s", message); /* it names its own line */
    ho_refuse(sim, NULL, "%s", message);
}

struct call {
    lua_State *lua;
    int arguments, results;
};

static void make_call(void *argument)
{
    const struct call *call = argument;
    lua_State *lua = call->lua;
    struct ho_script *script = ho_script_sim(lua)->script;
    int handler = lua_gettop(lua) - call->arguments;

    script->depth++;
    lua_pushcfunction(lua, give_up);
    lua_insert(lua, handler);
    if (lua_pcall(lua, call->arguments, call->results, handler) != LUA_OK)
        give_up(lua);
    lua_remove(lua, handler);
    script->depth--;
}

void ho_script_call(lua_State *lua, int arguments, int results)
{
    struct ho_sim *sim = ho_script_sim(lua);
    struct call call = { lua, arguments, results };

    if (sim->script->depth) {
        make_call(&call);
        return;
    }
    atomic_store_explicit(&sim->script->spent_us, 0, memory_order_relaxed);
    sim->script->clock_us = 0;
    if (ho_script_watchdog)
        ho_script_watchdog(sim);

    bool done = ho_try(&sim->scope, make_call, &call);

    if (ho_script_watchdog)
        ho_script_watchdog(NULL);
    if (!done)
        ho_pass_on(&sim->scope, &sim->scope.error);
}

void ho_script_call_pure(lua_State *lua, const char *name, struct ho_rng rng, int arguments,
                         int results)
{
    struct ho_script *script = ho_script_sim(lua)->script;
    struct ho_rng own = script->rng;
    bool seeded = script->seeded;

    script->pure = name;
    script->rng = rng;
    script->seeded = true;
    ho_script_call(lua, arguments, results);
    script->pure = NULL;
    script->rng = own;
    script->seeded = seeded;
}

void ho_script_impure(lua_State *lua, const char *what)
{
    struct ho_sim *sim = ho_script_sim(lua);

    if (sim->script->pure)
        ho_refuse(sim, NULL, "%s cannot call %s: it runs ahead of time, and may run twice",
                  sim->script->pure, what);
}

static void load(lua_State *lua, const char *name, const char *text)
{
    struct ho_script *script = ho_script_sim(lua)->script;

    script->parsing = true;

    int status = luaL_loadbufferx(lua, text, strlen(text), name, "t");

    script->parsing = false;
    if (status != LUA_OK)
        give_up(lua);
}

void ho_sandbox_run(lua_State *lua, const char *path, const char *text, int results)
{
    const char *byte_order_mark = "\xEF\xBB\xBF";

    if (!strncmp(text, byte_order_mark, strlen(byte_order_mark)))
        text += strlen(byte_order_mark);
    load(lua, ho_format(&ho_script_sim(lua)->scope, "@%s", path), text);
    ho_script_call(lua, 0, results);
}

static int random_bits(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    struct ho_script *script = sim->script;

    if (!script->seeded || lua_gettop(lua))
        script->rng = ho_run_rng(sim, "script", (int)luaL_optinteger(lua, 1, 0), 0);
    script->seeded = true;
    lua_pushinteger(lua, (lua_Integer)(ho_random_bits(&script->rng) >> 1));
    return 1;
}

/* A finaliser would run whenever the collector chose, even in the midst of the library's work. */
static int set_metatable(lua_State *lua)
{
    if (lua_istable(lua, 2)) {
        lua_pushliteral(lua, "__gc");
        if (lua_rawget(lua, 2) != LUA_TNIL)
            return luaL_error(lua, "a scenario cannot use __gc");
        lua_pop(lua, 1);
    }
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void ho_sandbox_open(struct ho_sim *sim)
{
    static const luaL_Reg libraries[] = {
        { LUA_GNAME, luaopen_base },        { LUA_TABLIBNAME, luaopen_table },
        { LUA_STRLIBNAME, luaopen_string }, { LUA_MATHLIBNAME, luaopen_math },
        { LUA_UTF8LIBNAME, luaopen_utf8 },
    };
    lua_State *lua = sim->script->lua = lua_newstate(allocate, sim);

    if (!lua)
        ho_raise(&sim->scope, HO_FAILED, "out of memory");
    *(struct ho_sim **)lua_getextraspace(lua) = sim;
    lua_atpanic(lua, give_up);
    if (!ho_script_watchdog)
        lua_sethook(lua, check_limits, LUA_MASKCOUNT, STEPS_A_HOOK);
    for (int i = 0; i < HO_COUNT(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
        lua_pop(lua, 1);
    }
    ho_open_pairs(lua);
    lua_getglobal(lua, "setmetatable");
    lua_pushcclosure(lua, set_metatable, 1);
    lua_setglobal(lua, "setmetatable");
    load(lua, "=" PRELUDE, ho_asset(PRELUDE));
    lua_pushcfunction(lua, random_bits);
    lua_pushcfunction(lua, ho_sandbox_sorted_keys);
    ho_script_call(lua, 2, 0);
}
