/* The script's constructors, one for each module: kind.name { ... } makes an object. */
#include "core/base/suggest.h"
#include "core/lua/convert.h"

#include <stdio.h>

static void check_names(lua_State *lua, const struct ho_module *module, int index)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const struct ho_module *base = ho_module_base(sim->registry, module);

    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING)
            ho_refuse(sim, NULL, "%s takes name = value pairs, but %s has no name",
                      ho_module_path(module).text, ho_script_quote(lua, -1));

        struct ho_suggestion suggestion = { .word = lua_tostring(lua, -2) };

        if (ho_param_find(module, suggestion.word) ||
            (base && ho_param_find(base, suggestion.word)))
            continue;
        for (const struct ho_module *m = module; m; m = m == base ? NULL : base)
            for (const struct ho_param *param = m->params; param->name; param++)
                if (param->type != HO_PARAM_BASE)
                    ho_suggest(&suggestion, param->name);
        for (const struct ho_module *const *m = sim->registry->modules; *m; m++)
            if ((*m)->role == HO_SECTION && ho_param_find(*m, suggestion.word))
                snprintf(suggestion.best.text, sizeof suggestion.best.text, "%s.%s", (*m)->kind,
                         suggestion.word);
        ho_refuse(sim, NULL, "%s has no parameter \"%s\"%s", ho_module_path(module).text,
                  suggestion.word,
                  *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                        : ho_format(&sim->scope, "; see `hosim describe %s`",
                                                    ho_module_path(module).text));
    }
}

static struct ho_override *override_of(struct ho_sim *sim, const struct ho_module *module,
                                       const struct ho_param *param)
{
    char name[2 * sizeof(struct ho_phrase)];

    if (!sim->overrides.count)
        return NULL;
    snprintf(name, sizeof name, "%s.%s", ho_module_path(module).text, param->name);
    return ho_override_find(sim, name);
}

/* `module` is `called`, or the base whose parameters that one also takes. */
static void *fill(lua_State *lua, const struct ho_module *module, const struct ho_module *called,
                  int index)
{
    struct ho_sim *sim = ho_script_sim(lua);

    if (!sim->started && module->role != HO_ENTITY) /* cells and UEs have limits of their own */
        ho_script_charge(lua, module->size);

    struct ho_object *object = ho_alloc(&sim->scope, module->size);

    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    *object = (struct ho_object){ .module = module, .where = ho_script_where(sim) };
    for (const struct ho_param *param = module->params; param->name; param++) {
        void *member = (char *)object + param->offset;

        if (param->type == HO_PARAM_BASE) {
            *(void **)member = fill(lua, ho_module_base(sim->registry, module), called, index);
            continue;
        }
        bool shadowed = module != called && ho_param_find(called, param->name);
        struct ho_setting setting = { called, param, NULL };
        struct ho_override *override = shadowed ? NULL : override_of(sim, called, param);

        if (!override && module != called)
            override = override_of(sim, module, param);
        if (lua_getfield(lua, index, param->name) == LUA_TNIL || shadowed) {
            lua_pop(lua, 1);
            ho_convert_text(lua, &setting, param->initial);
        }
        if (override) {
            setting.override = override;
            ho_convert_text(lua, &setting, override->value);
            override->changes |= !lua_rawequal(lua, -1, -2);
            lua_remove(lua, -2);
        }
        ho_convert(lua, &setting, member);
    }
    return object;
}

void *ho_construct(lua_State *lua, const struct ho_module *module, int index)
{
    index = lua_absindex(lua, index);
    check_names(lua, module, index);
    return fill(lua, module, module, index);
}

void *ho_script_blank(struct ho_sim *sim, const struct ho_module *module)
{
    lua_State *lua = sim->script->lua;

    lua_newtable(lua);

    void *object = ho_construct(lua, module, -1);

    lua_pop(lua, 1);
    return object;
}

void *ho_script_default(struct ho_sim *sim, const struct ho_module *module)
{
    return ho_object_add(sim, ho_script_blank(sim, module));
}

void *ho_script_section(struct ho_sim *sim, const struct ho_module *module)
{
    void *section = ho_object_by_id(sim, module, 1);

    return section ? section : ho_script_default(sim, module);
}

bool ho_script_sets(struct ho_sim *sim, const struct ho_module *module, const char *name)
{
    lua_State *lua = sim->script->lua;
    int top = lua_gettop(lua);
    bool named = lua_rawgetp(lua, LUA_REGISTRYINDEX, module) == LUA_TTABLE &&
                 lua_getfield(lua, -1, name) != LUA_TNIL;

    lua_settop(lua, top);
    return named || ho_override_find(sim, ho_format(&sim->scope, "%s.%s", module->kind, name));
}

/* Replaces the table at index 1 by all that the section's calls have named so far. */
static void merge_section(lua_State *lua, const struct ho_module *module)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, module) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, module);
    }
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_replace(lua, 1);
}

static int call(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const struct ho_module *module = lua_touserdata(lua, lua_upvalueindex(1));
    const struct ho_module *base = ho_module_base(sim->registry, module);
    int before = base ? ho_object_count(sim, base) : 0;

    ho_script_impure(lua, module->kind);
    ho_script_excuse(lua);
    if (lua_isnone(lua, 1))
        lua_newtable(lua);
    if (!lua_istable(lua, 1) || lua_gettop(lua) > 1)
        ho_refuse(sim, NULL, "write %s { name = value, ... }", ho_module_path(module).text);
    if (module->role != HO_PART && sim->started)
        ho_refuse(sim, NULL, "%s cannot be called once the run has started",
                  ho_module_path(module).text);
    if (module->role == HO_SECTION)
        merge_section(lua, module);

    struct ho_object *object = ho_object_add(sim, ho_construct(lua, module, 1));

    object->called = true;
    if (module->role == HO_ENTITY)
        HO_PUSH(&sim->scope, sim->objects, object);
    if (!base) {
        ho_script_push_object(lua, object);
        return 1;
    }
    lua_newtable(lua); /* what it made from its pattern */
    for (int i = 1; before + i <= ho_object_count(sim, base); i++) {
        ho_script_push_object(lua, ho_object_by_id(sim, base, before + i));
        lua_rawseti(lua, -2, i);
    }
    return 1;
}

const struct ho_module *ho_to_constructor(lua_State *lua, int index)
{
    if (lua_tocfunction(lua, index) != call)
        return NULL;
    lua_getupvalue(lua, index, 1);

    const struct ho_module *module = lua_touserdata(lua, -1);

    lua_pop(lua, 1);
    return module;
}

static int unknown_module(lua_State *lua)
{
    ho_refuse_module(ho_script_sim(lua), HO_BAD_INPUT, ho_script_where(ho_script_sim(lua)),
                     lua_tostring(lua, lua_upvalueindex(1)), luaL_tolstring(lua, 2, NULL));
}

static int kind_without_name(lua_State *lua)
{
    const char *kind = lua_tostring(lua, lua_upvalueindex(1));

    ho_refuse(ho_script_sim(lua), NULL, "write %s.NAME { ... }; see `hosim list %s`", kind, kind);
}

static void push_kind(lua_State *lua, const char *kind)
{
    static const luaL_Reg metamethods[] = {
        { "__index", unknown_module },
        { "__call", kind_without_name },
        { 0 },
    };

    if (lua_getglobal(lua, kind) == LUA_TTABLE)
        return;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushstring(lua, kind);
    luaL_setfuncs(lua, metamethods, 1);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_setglobal(lua, kind);
}

void ho_open_constructors(lua_State *lua)
{
    for (const struct ho_module *const *m = ho_script_sim(lua)->registry->modules; *m; m++) {
        if ((*m)->name)
            push_kind(lua, (*m)->kind);
        else
            lua_pushglobaltable(lua);
        lua_pushlightuserdata(lua, (void *)*m);
        lua_pushcclosure(lua, call, 1);
        lua_setfield(lua, -2, (*m)->name ? (*m)->name : (*m)->kind);
        lua_pop(lua, 1);
    }
}

void *ho_make_default(struct ho_sim *sim, const char *kind, const char *name)
{
    struct ho_object *object = ho_script_default(sim, ho_module_find(sim->registry, kind, name));

    HO_PUSH(&sim->scope, sim->objects, object);
    return object;
}
