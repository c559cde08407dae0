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

    if (lua_type(lua, -1) == LUA_TSTRING) {
        const char *text = lua_tolstring(lua, -1, &length);

        return (struct key){ STRING, found, length, text };
    }
    if (lua_isinteger(lua, -1))
        return (struct key){ NUMBER, found, lua_tointeger(lua, -1), NULL };
    if (lua_type(lua, -1) == LUA_TNUMBER)
        return (struct key){ NUMBER, found, lua_tonumber(lua, -1), NULL };
    if (lua_isboolean(lua, -1))
        return (struct key){ BOOLEAN, found, lua_toboolean(lua, -1), NULL };

    const struct ho_object *object = ho_script_to_object(lua, -1);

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

/* What tells a key from all others, for as long as a list holds on to it. */
struct mark {
    const void *pointer;
    lua_Integer bits;
    int type, place; /* the latter among the sorted keys */
};

static struct mark mark_on_top(lua_State *lua)
{
    struct mark mark = { .pointer = lua_topointer(lua, -1) };

    if (mark.pointer)
        return mark;
    mark.type = lua_isinteger(lua, -1) ? LUA_NUMTYPES : lua_type(lua, -1);
    if (mark.type == LUA_TNUMBER)
        memcpy(&mark.bits, &(lua_Number){ lua_tonumber(lua, -1) }, sizeof mark.bits);
    else
        mark.bits = mark.type == LUA_TBOOLEAN ? lua_toboolean(lua, -1) : lua_tointeger(lua, -1);
    return mark;
}

/* Leaves the table, its sorted keys and, if asked, their marks in Lua's own order. */
static void sort_keys(lua_State *lua, bool marked)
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

    struct mark *marks = marked ? lua_newuserdatauv(lua, count * sizeof *marks, 1) : NULL;

    for (int i = 0; marks && i < count; i++) {
        lua_rawgeti(lua, FOUND, i + 1);
        marks[i] = mark_on_top(lua);
        marks[i].place = i + 1;
        lua_pop(lua, 1);
    }
    if (sorted)
        return;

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
        if (marks)
            marks[keys[i].found - 1].place = i + 1;
    }
    lua_replace(lua, FOUND);
    ho_free(scope, keys);
}

int ho_sandbox_sorted_keys(lua_State *lua)
{
    sort_keys(lua, false);
    return 1;
}

/* With the table's marks on top, in Lua's own order: the least place of the keys that are left. It
 * is 0 if there is a new key, or if most have gone. Only a look at every key can show a new one. */
static int first_place(lua_State *lua)
{
    const struct mark *mark = lua_touserdata(lua, -1);
    int listed = (int)(lua_rawlen(lua, -1) / sizeof *mark), first = listed, count = 0;
    const struct mark *end = mark + listed;

    for (lua_pushnil(lua); lua_next(lua, 1); count++, mark++) {
        lua_pop(lua, 1);

        struct mark own = mark_on_top(lua);

        while (mark < end &&
               (mark->pointer != own.pointer || mark->bits != own.bits || mark->type != own.type))
            mark++;
        if (mark == end)
            return 0;
        first = mark->place < first ? mark->place : first;
    }
    return 2 * count < listed ? 0 : first;
}

/* Leaves the table, its sorted keys, and how many of them to pass over. They are kept with their
 * marks, to be sorted only once. */
static void push_many_keys(lua_State *lua)
{
    enum { TABLE = 1, KEYS, MARKS };
    const int kept = lua_upvalueindex(1);

    lua_settop(lua, TABLE);
    lua_pushvalue(lua, TABLE);

    int first = lua_rawget(lua, kept) == LUA_TNIL ? 0 : first_place(lua);

    if (first) {
        lua_getiuservalue(lua, -1, 1);
        lua_replace(lua, KEYS);
        lua_pushinteger(lua, first - 1);
        return;
    }
    sort_keys(lua, true);
    lua_pushvalue(lua, KEYS);
    lua_setiuservalue(lua, MARKS, 1);
    lua_pushvalue(lua, TABLE);
    lua_insert(lua, MARKS);
    lua_rawset(lua, kept);
    lua_pushinteger(lua, 0);
}

/* Upvalues. KEYS is a list of many keys, or the first of a few that end with nil. */
enum { WALKED = 1, PLACE, KEYS };

static int step(lua_State *lua, bool listed)
{
    int place = (int)lua_tointeger(lua, lua_upvalueindex(PLACE));

    for (;; lua_pop(lua, 2)) {
        if (listed)
            lua_rawgeti(lua, lua_upvalueindex(KEYS), ++place);
        else
            lua_pushvalue(lua, lua_upvalueindex(KEYS + place++));
        if (lua_isnil(lua, -1))
            return 1;
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(WALKED)) != LUA_TNIL)
            break;
    }
    lua_pushinteger(lua, place);
    lua_replace(lua, lua_upvalueindex(PLACE));
    return 2;
}

static int step_many(lua_State *lua)
{
    return step(lua, true);
}

static int step_few(lua_State *lua)
{
    return step(lua, false);
}

/* A few keys are sorted on the stack, with no list made. False if the table has more. */
static bool push_step_few(lua_State *lua)
{
    enum { FEW = 16 };
    struct key keys[FEW];
    int count = 0;

    luaL_checkstack(lua, 2 * FEW + LUA_MINSTACK, NULL);
    lua_settop(lua, 1);
    for (lua_pushnil(lua); lua_next(lua, 1); count++) {
        if (count == FEW)
            return false;
        lua_copy(lua, -2, -1);

        struct key key = key_on_top(lua, count + 2);
        int i = count;

        for (; i && by_key(&keys[i - 1], &key) > 0; i--)
            keys[i] = keys[i - 1];
        keys[i] = key;
    }
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    for (int i = 0; i < count; i++)
        lua_pushvalue(lua, keys[i].found);
    lua_pushnil(lua);
    lua_pushcclosure(lua, step_few, KEYS + count);
    return true;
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
    if (!push_step_few(lua)) {
        push_many_keys(lua);
        lua_pushvalue(lua, 1);
        lua_insert(lua, -2);
        lua_rotate(lua, -3, -1);
        lua_pushcclosure(lua, step_many, KEYS);
    }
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
