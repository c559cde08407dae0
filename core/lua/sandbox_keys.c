/* An order for a table's keys that is the same in every process. Lua's own follows addresses. */
#include "core/lua/script.h"

#include <stdlib.h>
#include <string.h>

enum rank { NUMBER, STRING, BOOLEAN, OBJECT, MADE, BUILT_IN };

struct key {
    enum rank rank;
    int found;          /* its place in Lua's own order */
    long double number; /* holds any integer, where a double would not */
    const void *pointer;
};

static bool is_made(lua_State *lua)
{
    if (!lua_iscfunction(lua, -1))
        return !lua_isuserdata(lua, -1);
    if (!lua_getupvalue(lua, -1, 1))
        return false;
    lua_pop(lua, 1);
    return true;
}

static struct key key_on_top(lua_State *lua, int found)
{
    size_t length = 0;

    if (lua_isinteger(lua, -1))
        return (struct key){ NUMBER, found, lua_tointeger(lua, -1), NULL };
    if (lua_type(lua, -1) == LUA_TNUMBER)
        return (struct key){ NUMBER, found, lua_tonumber(lua, -1), NULL };
    if (lua_isboolean(lua, -1))
        return (struct key){ BOOLEAN, found, lua_toboolean(lua, -1), NULL };

    const char *text = lua_tolstring(lua, -1, &length);
    const struct ho_object *object = text ? NULL : ho_script_to_object(lua, -1);

    if (text)
        return (struct key){ STRING, found, length, text };
    if (object)
        return (struct key){ OBJECT, found, object->id, object->module };
    if (is_made(lua))
        return (struct key){ MADE, found, ho_sandbox_serial(lua, -1), NULL };
    return (struct key){ BUILT_IN, found, (uintptr_t)lua_topointer(lua, -1), NULL };
}

static int by_key(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    int order = (int)a->rank - (int)b->rank;

    if (!order && a->rank == STRING)
        order = memcmp(a->pointer, b->pointer,
                       (size_t)(double)(a->number < b->number ? a->number : b->number));
    if (!order && a->rank == OBJECT && a->pointer != b->pointer)
        order = strcmp(ho_module_path(a->pointer).text, ho_module_path(b->pointer).text);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

int ho_sandbox_sorted_keys(lua_State *lua)
{
    enum { TABLE = 1, FOUND };
    struct key last = { 0 };
    bool sorted = true; /* as those of a list are */
    int count = 0;

    lua_settop(lua, TABLE);
    lua_createtable(lua, (int)lua_rawlen(lua, TABLE) & 0xFFFF, 0); /* a sparse one may be huge */
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_rawseti(lua, FOUND, ++count)) {
        lua_copy(lua, -2, -1);
        if (sorted) {
            struct key key = key_on_top(lua, 0);

            sorted = !count || by_key(&last, &key) < 0;
            last = key;
        }
    }
    if (sorted)
        return 1;

    struct ho_scope *scope = &ho_script_sim(lua)->scope;
    struct key *keys = ho_alloc(scope, count * sizeof *keys);

    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, FOUND, i + 1);
        keys[i] = key_on_top(lua, i + 1);
        lua_pop(lua, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, by_key);
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(lua, FOUND, keys[i].found);
        lua_rawseti(lua, -2, i + 1);
    }
    ho_free(scope, keys);
    return 1;
}

/* Whether the list on top has all the keys of the table at index 1, and not many others. */
static bool still_serves(lua_State *lua)
{
    lua_Integer listed = (lua_Integer)lua_rawlen(lua, -1), count = 0, present = 0;

    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        count++;
    if (count > listed || 2 * count < listed)
        return false;
    for (lua_Integer i = 1; i <= listed; i++) {
        lua_rawgeti(lua, -1, i);
        present += lua_rawget(lua, 1) != LUA_TNIL;
        lua_pop(lua, 1);
    }
    return present == count;
}

/* Leaves the table and its sorted keys. Those of a large table are kept, to be sorted only once. */
static void push_keys(lua_State *lua)
{
    enum { FEW = 16 };
    const int kept = lua_upvalueindex(1);

    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, kept) != LUA_TNIL && still_serves(lua))
        return;
    ho_sandbox_sorted_keys(lua);
    lua_insert(lua, 2);
    lua_settop(lua, 2);
    if (lua_rawlen(lua, 2) > FEW) {
        lua_pushvalue(lua, 1);
        lua_pushvalue(lua, 2);
        lua_rawset(lua, kept);
    }
}

enum { WALKED = 1, KEYS, PLACE }; /* upvalues */

static int step(lua_State *lua)
{
    lua_Integer place = lua_tointeger(lua, lua_upvalueindex(PLACE));

    while (lua_rawgeti(lua, lua_upvalueindex(KEYS), ++place) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(WALKED)) != LUA_TNIL) {
            lua_pushinteger(lua, place);
            lua_replace(lua, lua_upvalueindex(PLACE));
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

static int pairs(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    push_keys(lua);
    lua_pushvalue(lua, 1);
    lua_insert(lua, -2);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step, PLACE);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

void ho_open_pairs(lua_State *lua)
{
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushcclosure(lua, pairs, 1);
    lua_setglobal(lua, "pairs");
}
