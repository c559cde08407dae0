#include "core/lua/param.h"

#include "core/base/suggest.h"
#include "core/lua/script.h"

#include <string.h>

enum { NAME = 1, DEFAULT, OPTIONS }; /* the arguments */

static const char WHOLE[] = "a whole number";
static const char NOT_A_NUMBER[] = "left out, since the default is not a number";

static struct ho_value value_on_top(lua_State *lua)
{
    struct ho_value value = { .number = lua_tonumber(lua, -1) };

    if (lua_type(lua, -1) != LUA_TNUMBER) {
        value.text = ho_format(&ho_script_sim(lua)->scope, "%s", luaL_tolstring(lua, -1, NULL));
        lua_pop(lua, 1);
    }
    return value;
}

static const char *spell(struct ho_scope *scope, struct ho_value value)
{
    return value.text ? value.text : ho_format(scope, "%.14g", value.number);
}

static void expect(lua_State *lua, bool holds, const char *option, const char *what)
{
    if (!holds)
        ho_refuse(ho_script_sim(lua), NULL, "param(\"%s\"): %s must be %s", lua_tostring(lua, NAME),
                  option, what);
}

static void check_option_names(lua_State *lua)
{
    static const char *const names[] = { "min", "max", "step", "whole", "choices", "help" };

    for (lua_pushnil(lua); lua_next(lua, OPTIONS); lua_pop(lua, 2)) {
        struct ho_suggestion suggestion = { .word = luaL_tolstring(lua, -2, NULL) };
        bool known = false;

        for (int i = 0; i < HO_COUNT(names); i++) {
            known |= !strcmp(names[i], suggestion.word);
            ho_suggest(&suggestion, names[i]);
        }
        if (!known)
            ho_refuse(ho_script_sim(lua), NULL, "param(\"%s\") has no option \"%s\"%s",
                      lua_tostring(lua, NAME), suggestion.word,
                      *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                            : "; it takes min, max, step, whole, choices and help");
    }
}

static double number_option(lua_State *lua, const struct ho_script_param *param, const char *name)
{
    int type = lua_getfield(lua, OPTIONS, name);
    double number = type == LUA_TNUMBER ? lua_tonumber(lua, -1) : NAN;

    expect(lua, type == LUA_TNIL || isfinite(number), name, "a number");
    expect(lua, type == LUA_TNIL || param->type == LUA_TNUMBER, name, NOT_A_NUMBER);
    lua_pop(lua, 1);
    return number;
}

static void read_choices(lua_State *lua, struct ho_script_param *param)
{
    const char *what = "a list of numbers or strings, as the default is";

    expect(lua, lua_istable(lua, -1) && lua_rawlen(lua, -1), "choices", what);
    for (int i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
        if (param->type == LUA_TNIL)
            param->type = lua_type(lua, -1);
        expect(lua,
               lua_type(lua, -1) == param->type &&
                   (param->type == LUA_TSTRING || param->type == LUA_TNUMBER),
               "choices", what);

        struct ho_value choice = value_on_top(lua);

        HO_PUSH(&ho_script_sim(lua)->scope, param->choices, choice);
        lua_pop(lua, 1);
    }
}

/* A param without a default takes its type from its options. */
static void read_options(lua_State *lua, struct ho_script_param *param)
{
    bool untyped = param->type == LUA_TNIL;

    expect(lua, lua_istable(lua, OPTIONS), "the third argument", "a table such as { min = 0 }");
    check_option_names(lua);
    if (untyped)
        param->type = LUA_TNUMBER;
    param->min = number_option(lua, param, "min");
    param->max = number_option(lua, param, "max");
    param->step = number_option(lua, param, "step");
    expect(lua, !(param->min >= param->max), "min", "less than max");
    expect(lua, !(param->step <= 0), "step", "more than 0");
    expect(lua, lua_getfield(lua, OPTIONS, "whole") == LUA_TNIL || lua_isboolean(lua, -1), "whole",
           "true or false");
    param->whole = lua_toboolean(lua, -1);
    expect(lua, !param->whole || param->type == LUA_TNUMBER, "whole", NOT_A_NUMBER);
    expect(lua, !param->whole || !(fabs(fmod(param->min, 1)) > 0), "min", WHOLE);
    expect(lua, !param->whole || !(fmod(param->step, 1) > 0), "step", WHOLE);

    bool ranged = !isnan(param->min) || !isnan(param->max) || !isnan(param->step) || param->whole;

    if (untyped && !ranged)
        param->type = LUA_TNIL;
    if (lua_getfield(lua, OPTIONS, "choices") != LUA_TNIL) {
        expect(lua, !ranged, "choices", "given without min, max, step and whole");
        read_choices(lua, param);
    }
    if (lua_getfield(lua, OPTIONS, "help") != LUA_TNIL) {
        expect(lua, lua_type(lua, -1) == LUA_TSTRING, "help", "a string");
        param->help = value_on_top(lua).text;
    }
    lua_settop(lua, OPTIONS);
}

static const char *unmet_choice(struct ho_scope *scope, const struct ho_script_param *param,
                                struct ho_value value)
{
    const char *list = "one of";

    HO_EACH (choice, param->choices)
        if (value.text ? !strcmp(choice->text, value.text) : choice->number == value.number)
            return NULL;
    HO_EACH (choice, param->choices)
        list = ho_format(scope, "%s%s %s", list, choice == param->choices.at ? "" : ",",
                         spell(scope, *choice));
    return list;
}

/* What the value on top of the stack would have to be, or NULL if it will do. */
static const char *unmet(lua_State *lua, const struct ho_script_param *param)
{
    struct ho_scope *scope = &ho_script_sim(lua)->scope;
    double number = lua_tonumber(lua, -1);

    if (param->type != LUA_TNIL && lua_type(lua, -1) != param->type)
        return param->type == LUA_TNUMBER ? "a number" : "true or false";
    if (param->choices.count)
        return unmet_choice(scope, param, value_on_top(lua));
    if (number < param->min || number > param->max)
        return isnan(param->max) ? ho_format(scope, "at least %.14g", param->min)
               : isnan(param->min)
                   ? ho_format(scope, "at most %.14g", param->max)
                   : ho_format(scope, "from %.14g to %.14g", param->min, param->max);
    return param->whole && number != floor(number) ? WHOLE : NULL;
}

static void push_override(lua_State *lua, const struct ho_script_param *param,
                          struct ho_override *override)
{
    struct ho_sim *sim = ho_script_sim(lua);

    override->read = true;
    if (param->type == LUA_TSTRING)
        lua_pushstring(lua, override->value);
    else
        ho_push_literal(lua, override->value);

    const char *wanted = unmet(lua, param);

    if (wanted)
        ho_raise(&sim->scope, HO_BAD_ARGUMENT, "%s=%s: %s must be %s (see %s)", override->name,
                 override->value, override->name, wanted, ho_script_where(sim));
    override->changes |= !lua_rawequal(lua, -1, DEFAULT);
}

static void remember(lua_State *lua, const char *name, struct ho_script_param param)
{
    struct ho_sim *sim = ho_script_sim(lua);

    HO_EACH (known, sim->script->params)
        if (!strcmp(known->record.name, name))
            return;
    if (sim->started)
        ho_refuse(sim, NULL, "param(\"%s\") must first be read before the run starts", name);
    param.type = lua_type(lua, -1);
    param.record.value = value_on_top(lua);
    param.record.name = ho_format(&sim->scope, "%s", name);
    HO_PUSH(&sim->scope, sim->script->params, param);
}

int ho_script_param(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const char *name = luaL_checkstring(lua, NAME);
    struct ho_override *override = ho_override_find(sim, name);

    lua_settop(lua, OPTIONS);

    int type = lua_type(lua, DEFAULT);
    struct ho_script_param param = { .type = type, .min = NAN, .max = NAN, .step = NAN };

    if (type != LUA_TNIL && type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN)
        ho_refuse(sim, NULL, "param(\"%s\") takes a number, a string, true or false", name);
    if (!lua_isnil(lua, OPTIONS))
        read_options(lua, &param);
    if (!override && type == LUA_TNIL)
        ho_refuse(sim, NULL, "%s has no default: give %s=VALUE on the command line", name, name);
    lua_pushvalue(lua, DEFAULT);

    const char *wanted = type == LUA_TNIL ? NULL : unmet(lua, &param);

    expect(lua, !wanted, "the default", wanted);
    if (override)
        push_override(lua, &param, override);
    remember(lua, name, param);
    return 1;
}
