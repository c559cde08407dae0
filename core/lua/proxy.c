/* Objects and records as the script sees them. */
#include "core/base/suggest.h"
#include "core/lua/script.h"

#include <string.h>

/* Lua's own messages say "a NAME value". */
#define METATABLE "hosim object"

void ho_script_push_function(lua_State *lua, int function)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
}

void ho_script_push_object(lua_State *lua, void *object)
{
    if (!object) {
        lua_pushnil(lua);
        return;
    }
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, object) != LUA_TNIL)
        return;
    lua_pop(lua, 1);
    *(void **)lua_newuserdatauv(lua, sizeof object, 0) = object;
    luaL_setmetatable(lua, METATABLE);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, object);
}

void *ho_script_to_object(lua_State *lua, int index)
{
    void **proxy = luaL_testudata(lua, index, METATABLE);

    return proxy ? *proxy : NULL;
}

void *ho_script_self(lua_State *lua, const struct ho_module *module)
{
    void *self = ho_script_to_object(lua, 1);

    if (!self || ho_module_of(self) != module)
        ho_refuse(ho_script_sim(lua), NULL,
                  "call the %s object's method with a colon, as in x:method()", module->kind);
    return self;
}

/* Whole numbers go as integers, so that they print as 40 and not 40.0. */
void ho_script_push_value(lua_State *lua, struct ho_value value)
{
    if (value.text)
        lua_pushstring(lua, value.text);
    else if (!isfinite(value.number))
        lua_pushnil(lua);
    else if (fabs(value.number) < 1e9 && value.number == floor(value.number))
        lua_pushinteger(lua, (lua_Integer)value.number);
    else
        lua_pushnumber(lua, value.number);
}

/* A name that is nearly one of the table's is taken for a typo. Any other is nil, as usual. */
static int read_missing(lua_State *lua)
{
    const struct ho_topic *topic = lua_touserdata(lua, lua_upvalueindex(1));
    struct ho_suggestion suggestion = { .word = luaL_tolstring(lua, 2, NULL) };

    for (const struct ho_field *field = topic ? topic->fields : NULL; field && field->name; field++)
        ho_suggest(&suggestion, field->name);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            ho_suggest(&suggestion, lua_tostring(lua, -2));
    if (*suggestion.best.text && strcmp(suggestion.best.text, suggestion.word) != 0)
        ho_refuse(ho_script_sim(lua), NULL, "there is no field \"%s\"%s", suggestion.word,
                  ho_suggestion_hint(&suggestion).text);
    return 0;
}

void ho_script_guard(lua_State *lua, const struct ho_topic *topic)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, topic) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushlightuserdata(lua, (void *)topic);
        lua_pushcclosure(lua, read_missing, 1);
        lua_setfield(lua, -2, "__index");
        lua_pushboolean(lua, false);
        lua_setfield(lua, -2, "__metatable");
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, topic);
    }
    lua_setmetatable(lua, -2);
}

void ho_push_record(lua_State *lua, const struct ho_topic *topic, const void *record)
{
    struct ho_sim *sim = ho_script_sim(lua);

    lua_newtable(lua);
    for (const struct ho_field *field = topic->fields; field->name; field++) {
        struct ho_value value = ho_field_value(field, record);

        if (field->type == HO_FIELD_ID && isfinite(value.number)) {
            const struct ho_module *module = ho_module_find(sim->registry, field->kind, NULL);

            ho_script_push_object(lua, ho_object_by_id(sim, module, (int)value.number));
        } else
            ho_script_push_value(lua, value);
        lua_setfield(lua, -2, field->name);
    }
    ho_script_guard(lua, topic);
}

const char *ho_script_quote(lua_State *lua, int index)
{
    struct ho_scope *scope = &ho_script_sim(lua)->scope;
    const struct ho_object *object = ho_script_to_object(lua, index);
    const struct ho_module *constructed = ho_to_constructor(lua, index);

    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return "nil";
    case LUA_TBOOLEAN:
        return lua_toboolean(lua, index) ? "true" : "false";
    case LUA_TNUMBER:
        return ho_format(scope, "%.14g", lua_tonumber(lua, index));
    case LUA_TSTRING:
        return ho_format(scope, "\"%.80s\"", lua_tostring(lua, index));
    case LUA_TFUNCTION:
        return constructed
                   ? ho_format(scope, "%s without its { }", ho_module_path(constructed).text)
                   : "a function";
    default:
        return object ? ho_format(scope, "%s { }", ho_module_path(object->module).text) : "a table";
    }
}

static bool push_param(lua_State *lua, const struct ho_param *param, const void *member)
{
    switch (param->type) {
    case HO_PARAM_NUMBER:
        ho_script_push_value(lua, (struct ho_value){ .number = *(const double *)member });
        return true;
    case HO_PARAM_INTEGER:
        if (*(const int *)member < param->min)
            lua_pushnil(lua);
        else
            lua_pushinteger(lua, *(const int *)member);
        return true;
    case HO_PARAM_FLAG:
        lua_pushboolean(lua, *(const bool *)member);
        return true;
    case HO_PARAM_CHOICE:
        lua_pushstring(lua, ho_choice_name(param->detail, *(const int *)member).text);
        return true;
    case HO_PARAM_TEXT:
    case HO_PARAM_PATH:
        lua_pushstring(lua, *(const char *const *)member);
        return true;
    case HO_PARAM_OBJECT:
        ho_script_push_object(lua, *(void *const *)member);
        return true;
    default:
        return false;
    }
}

static int get(lua_State *lua)
{
    const struct ho_object *object = ho_script_to_object(lua, 1);
    const struct ho_module *module = object->module;
    const char *name = luaL_tolstring(lua, 2, NULL);
    struct ho_suggestion suggestion = { .word = name };

    if (!strcmp(name, "id")) {
        lua_pushinteger(lua, object->id);
        return 1;
    }
    for (const luaL_Reg *method = module->methods; method && method->name; method++)
        if (!strcmp(method->name, name)) {
            lua_pushcfunction(lua, method->func);
            return 1;
        }

    const struct ho_param *param = ho_param_find(module, name);

    if (param && push_param(lua, param, (const char *)object + param->offset))
        return 1;
    for (const luaL_Reg *method = module->methods; method && method->name; method++)
        ho_suggest(&suggestion, method->name);
    for (const struct ho_param *other = module->params; !param && other->name; other++)
        ho_suggest(&suggestion, other->name);
    ho_refuse(ho_script_sim(lua), NULL, "%s has no field \"%s\" to read%s",
              ho_module_path(module).text, name, ho_suggestion_hint(&suggestion).text);
}

static int set(lua_State *lua)
{
    ho_refuse(ho_script_sim(lua), NULL, "%s cannot be changed once it is made",
              ho_script_quote(lua, 1));
}

static int to_string(lua_State *lua)
{
    const struct ho_object *object = ho_script_to_object(lua, 1);

    if (object->module->name)
        lua_pushstring(lua, ho_module_path(object->module).text);
    else
        lua_pushfstring(lua, "%d", object->id);
    return 1;
}

static int concatenate(lua_State *lua)
{
    luaL_tolstring(lua, 1, NULL);
    luaL_tolstring(lua, 2, NULL);
    lua_concat(lua, 2);
    return 1;
}

static int less(lua_State *lua)
{
    const struct ho_object *a = *(void **)luaL_checkudata(lua, 1, METATABLE);
    const struct ho_object *b = *(void **)luaL_checkudata(lua, 2, METATABLE);
    int order = a->module == b->module
                    ? a->id - b->id
                    : strcmp(ho_module_path(a->module).text, ho_module_path(b->module).text);

    lua_pushboolean(lua, order < 0);
    return 1;
}

static int index_function(lua_State *lua)
{
    const char *name = luaL_tolstring(lua, 2, NULL);

    ho_refuse(
        ho_script_sim(lua), NULL,
        "a function has no field \"%s\"; in a script, parameters are given as in { %s = ... }",
        name, name);
}

void ho_open_proxies(lua_State *lua)
{
    static const luaL_Reg metamethods[] = {
        { "__index", get },          { "__newindex", set }, { "__tostring", to_string },
        { "__concat", concatenate }, { "__lt", less },      { 0 },
    };

    luaL_newmetatable(lua, METATABLE);
    luaL_setfuncs(lua, metamethods, 0);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable"); /* so the script cannot call them on other values */
    lua_pop(lua, 1);

    /* For `simulation.duration_s = 5`, which is how the command line spells it. */
    lua_pushcfunction(lua, index_function);
    lua_newtable(lua);
    luaL_setfuncs(lua,
                  (const luaL_Reg[]){
                      { "__index", index_function }, { "__newindex", index_function }, { 0 } },
                  0);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
