#include "core/lua/convert.h"

#include "core/base/file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *place(lua_State *lua, const struct ho_setting *setting)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const struct ho_override *override = setting ? setting->override : NULL;

    return override ? ho_format(&sim->scope, "%s=%s", override->name, override->value)
                    : ho_script_where(sim);
}

static _Noreturn void refuse(lua_State *lua, const struct ho_setting *setting, const char *why)
{
    ho_raise(&ho_script_sim(lua)->scope, setting->override ? HO_BAD_ARGUMENT : HO_BAD_INPUT,
             "%s: %s.%s%s", place(lua, setting), ho_module_path(setting->module).text,
             setting->param->name, why);
}

static _Noreturn void refuse_value(lua_State *lua, const struct ho_setting *setting)
{
    refuse(lua, setting,
           ho_format(&ho_script_sim(lua)->scope, " must be %s, not %s",
                     ho_param_expects(setting->param).text, ho_script_quote(lua, -1)));
}

void ho_push_literal(lua_State *lua, const char *text)
{
    if (!strcasecmp(text, "true") || !strcasecmp(text, "false"))
        lua_pushboolean(lua, !strcasecmp(text, "true"));
    else if (!lua_stringtonumber(lua, text))
        lua_pushstring(lua, text);
}

void ho_convert_text(lua_State *lua, const struct ho_setting *setting, const char *text)
{
    enum ho_param_type type = setting->param->type;

    if (!strcmp(text, "unset") || (!setting->override && !strcmp(text, "required")))
        lua_pushnil(lua);
    else if (type == HO_PARAM_TEXT || type == HO_PARAM_PATH)
        lua_pushstring(lua, text);
    else if (strchr(text, '{') || type == HO_PARAM_FUNCTION) {
        struct ho_scope *scope = &ho_script_sim(lua)->scope;

        scope->error.of_argument = true; /* for whatever error it raises */
        ho_sandbox_run(lua, "command line", ho_format(scope, "return %s", text), 1);
        scope->error.of_argument = false;
    } else
        ho_push_literal(lua, text);
}

/* NULL if the value is no way to name an object of that kind. */
static void *find_object(lua_State *lua, int index, const char *kind,
                         const struct ho_setting *setting)
{
    struct ho_sim *sim = ho_script_sim(lua);
    struct ho_object *object = ho_script_to_object(lua, index);

    if (object)
        return strcmp(object->module->kind, kind) ? NULL : object;

    const struct ho_module *only = ho_module_find(sim->registry, kind, NULL);
    int type = lua_type(lua, index);

    if (only && only->role == HO_ENTITY && type == LUA_TNUMBER)
        return ho_object_by_id(sim, only, lua_tointeger(lua, index));
    if (only && only->role == HO_PART && type == LUA_TTABLE)
        return ho_object_add(sim, ho_construct(lua, only, index));
    if (only || type != LUA_TSTRING)
        return NULL;

    const char *name = lua_tostring(lua, index);
    size_t prefix = strlen(kind);

    if (!strncmp(name, kind, prefix) && name[prefix] == '.')
        name += prefix + 1;

    const struct ho_module *named = ho_module_find(sim->registry, kind, name);

    if (!named)
        ho_refuse_module(sim, setting && setting->override ? HO_BAD_ARGUMENT : HO_BAD_INPUT,
                         place(lua, setting), kind, name);
    return ho_script_default(sim, named);
}

void *ho_script_check_object(lua_State *lua, int index, const char *kind, const char *what)
{
    void *object = find_object(lua, index, kind, NULL);

    if (!object && lua_type(lua, index) == LUA_TNUMBER)
        ho_refuse(ho_script_sim(lua), NULL, "%s is %s %s, which does not exist", what, kind,
                  ho_script_quote(lua, index));
    if (!object)
        ho_refuse(ho_script_sim(lua), NULL, "%s must be a %s, not %s", what, kind,
                  ho_script_quote(lua, index));
    return object;
}

static void *to_object(lua_State *lua, const struct ho_setting *setting)
{
    void *object = find_object(lua, -1, setting->param->detail, setting);

    if (!object)
        refuse_value(lua, setting);
    return object;
}

static double to_number(lua_State *lua, const struct ho_setting *setting)
{
    const struct ho_param *param = setting->param;
    double number = lua_type(lua, -1) == LUA_TNUMBER ? lua_tonumber(lua, -1) : NAN;

    if (!(number >= param->min && number <= param->max) ||
        (param->type == HO_PARAM_INTEGER && number != floor(number)))
        refuse_value(lua, setting);
    return number;
}

static int to_choice(lua_State *lua, const struct ho_setting *setting)
{
    const char *word = luaL_tolstring(lua, -1, NULL);
    const char *choices = setting->param->detail;
    int choice = 0;

    while (*ho_choice_name(choices, choice).text &&
           strcasecmp(ho_choice_name(choices, choice).text, word) != 0)
        choice++;
    lua_pop(lua, 1);
    if (!*ho_choice_name(choices, choice).text)
        refuse_value(lua, setting);
    return choice;
}

static const char *to_text(lua_State *lua, const struct ho_setting *setting)
{
    if (lua_type(lua, -1) != LUA_TSTRING)
        refuse_value(lua, setting);
    return ho_format(&ho_script_sim(lua)->scope, "%s", lua_tostring(lua, -1));
}

/* A path typed on the command line is relative to the current folder. */
static const char *to_path(lua_State *lua, const struct ho_setting *setting)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const char *path = to_text(lua, setting), *from = ho_sandbox_file(lua);

    HO_EACH (override, sim->overrides)
        if (!strcmp(override->value, path))
            from = "";
    path = ho_file_beside(&sim->scope, from, path);

    const char *fault = ho_file_hash(sim, path, !strcmp(setting->module->kind, "policy"));

    if (fault)
        refuse(lua, setting, ho_format(&sim->scope, ": cannot read %s: %s", path, fault));
    return path;
}

/* Its length if the value is a table with the keys 1 to n alone, else -1. */
static int list_length(lua_State *lua)
{
    if (!lua_istable(lua, -1))
        return -1;

    int length = (int)lua_rawlen(lua, -1), keys = 0;

    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        keys++;
    return keys == length ? length : -1;
}

static struct ho_objects to_objects(lua_State *lua, const struct ho_setting *setting)
{
    int length = list_length(lua);
    struct ho_objects list = { .count = length < 0 ? 1 : length };

    list.at = ho_alloc(&ho_script_sim(lua)->scope, (size_t)list.count * sizeof *list.at);
    if (length < 0)
        list.at[0] = to_object(lua, setting);
    for (int i = 0; i < length; i++) {
        lua_rawgeti(lua, -1, i + 1);
        list.at[i] = to_object(lua, setting);
        lua_pop(lua, 1);
    }
    return list;
}

static int count_of(const char *text, char c)
{
    int count = 0;

    for (; *text; text++)
        count += *text == c;
    return count;
}

static struct ho_rows to_rows(lua_State *lua, const struct ho_setting *setting)
{
    struct ho_scope *scope = &ho_script_sim(lua)->scope;
    const char *columns = setting->param->detail;
    struct ho_rows rows = { .count = list_length(lua), .width = count_of(columns, ',') + 1 };

    if (rows.count < 0)
        refuse_value(lua, setting);
    if (rows.count == 0)
        refuse(lua, setting, " needs at least one row");
    rows.at = ho_alloc(scope, (size_t)rows.count * (size_t)rows.width * sizeof *rows.at);
    for (int r = 0; r < rows.count; r++) {
        lua_rawgeti(lua, -1, r + 1);

        int length = list_length(lua);
        bool sound = length >= rows.width - count_of(columns, '[') && length <= rows.width;

        for (int c = 0; sound && c < rows.width; c++) {
            bool number = lua_rawgeti(lua, -1, c + 1) == LUA_TNUMBER;
            double value = rows.at[r * rows.width + c] = number ? lua_tonumber(lua, -1) : NAN;

            sound = c >= length || fabs(value) <= 1e9;
            lua_pop(lua, 1);
        }
        if (!sound)
            refuse(lua, setting,
                   ho_format(scope, ": row %d must be the numbers { %s }", r + 1, columns));
        lua_pop(lua, 1);
    }
    return rows;
}

static struct ho_value to_value(lua_State *lua, int index, const struct ho_setting *setting)
{
    struct ho_scope *scope = &ho_script_sim(lua)->scope;

    if (lua_type(lua, index) == LUA_TNUMBER)
        return (struct ho_value){ .number = lua_tonumber(lua, index) };
    if (lua_type(lua, index) != LUA_TSTRING)
        refuse(lua, setting, ho_format(scope, " cannot hold %s", ho_script_quote(lua, index)));
    return (struct ho_value){ ho_format(scope, "%s", lua_tostring(lua, index)), NAN };
}

static int compare_values(struct ho_value a, struct ho_value b)
{
    if (a.text && b.text)
        return strcmp(a.text, b.text);
    return a.text || b.text ? (a.text ? 1 : -1) : (a.number > b.number) - (a.number < b.number);
}

static int compare_pairs(const void *left, const void *right)
{
    const struct ho_pair *a = left, *b = right;
    int order = compare_values(a->key, b->key);

    return order ? order : compare_values(a->value, b->value);
}

static void add_pair(lua_State *lua, const struct ho_setting *setting, struct ho_map *map,
                     struct ho_value key)
{
    struct ho_pair pair = { .key = key, .object = ho_script_to_object(lua, -1) };

    pair.value =
        pair.object ? (struct ho_value){ .number = pair.object->id } : to_value(lua, -1, setting);
    HO_PUSH(&ho_script_sim(lua)->scope, *map, pair);
}

static struct ho_map to_map(lua_State *lua, const struct ho_setting *setting)
{
    struct ho_map map = { 0 };

    if (!lua_istable(lua, -1))
        refuse_value(lua, setting);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        struct ho_value key = to_value(lua, -2, setting);
        int length = list_length(lua);

        if (length <= 0)
            add_pair(lua, setting, &map, key);
        for (int i = 1; i <= length; i++) {
            lua_rawgeti(lua, -1, i);
            add_pair(lua, setting, &map, key);
            lua_pop(lua, 1);
        }
    }
    if (map.count)
        qsort(map.at, (size_t)map.count, sizeof *map.at, compare_pairs);
    return map;
}

static void leave_unset(lua_State *lua, const struct ho_setting *setting, void *member)
{
    const struct ho_param *param = setting->param;

    if (!strcmp(param->initial, "required"))
        refuse(lua, setting,
               ho_format(&ho_script_sim(lua)->scope, " is missing; it must be %s",
                         ho_param_expects(param).text));
    if (strcmp(param->initial, "unset") != 0)
        refuse_value(lua, setting);
    if (param->type == HO_PARAM_NUMBER || param->type == HO_PARAM_DELAY)
        *(double *)member = NAN;
    else if (param->type == HO_PARAM_INTEGER || param->type == HO_PARAM_CHOICE)
        *(int *)member = -1;
}

static void store(lua_State *lua, const struct ho_setting *setting, void *member)
{
    switch (setting->param->type) {
    case HO_PARAM_NUMBER:
        *(double *)member = to_number(lua, setting);
        break;
    case HO_PARAM_INTEGER:
        *(int *)member = (int)to_number(lua, setting);
        break;
    case HO_PARAM_FLAG:
        if (!lua_isboolean(lua, -1))
            refuse_value(lua, setting);
        *(bool *)member = lua_toboolean(lua, -1);
        break;
    case HO_PARAM_CHOICE:
        *(int *)member = to_choice(lua, setting);
        break;
    case HO_PARAM_TEXT:
        *(const char **)member = to_text(lua, setting);
        break;
    case HO_PARAM_PATH:
        *(const char **)member = to_path(lua, setting);
        break;
    case HO_PARAM_DELAY:
        *(struct ho_delay *)member = lua_isuserdata(lua, -1)
                                         ? (struct ho_delay){ NAN, to_object(lua, setting) }
                                         : (struct ho_delay){ to_number(lua, setting), NULL };
        break;
    case HO_PARAM_OBJECT:
        *(void **)member = to_object(lua, setting);
        break;
    case HO_PARAM_OBJECTS:
    case HO_PARAM_SHELF:
        *(struct ho_objects *)member = to_objects(lua, setting);
        break;
    case HO_PARAM_ROWS:
        *(struct ho_rows *)member = to_rows(lua, setting);
        break;
    case HO_PARAM_MAP:
        *(struct ho_map *)member = to_map(lua, setting);
        break;
    default:
        if (!lua_isfunction(lua, -1))
            refuse_value(lua, setting);
        lua_pushvalue(lua, -1);
        *(int *)member = luaL_ref(lua, LUA_REGISTRYINDEX);
        ho_script_sim(lua)->script->has_callbacks = true;
    }
}

void ho_convert(lua_State *lua, const struct ho_setting *setting, void *member)
{
    if (lua_isnil(lua, -1))
        leave_unset(lua, setting, member);
    else
        store(lua, setting, member);
    lua_pop(lua, 1);
}
