#include "models/run/run_key.h"

#include "core/base/file.h"
#include "core/base/suggest.h"
#include "core/lua/script.h"
#include "core/module/plugin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct inventory {
    struct ho_sim *sim;
    const struct ho_outlet *outlet;
    uint64_t hash;
    bool in_path; /* a file counts by its contents, wherever it lies */
    bool has_function;
};

static void list_object(struct inventory *inventory, struct ho_object *object,
                        const struct ho_module *called);

static void hash_value(struct inventory *inventory, const char *name, const struct ho_value *value)
{
    inventory->hash = ho_hash_text(inventory->hash, name);
    if (!value->text)
        inventory->hash = ho_hash(inventory->hash, &value->number, sizeof value->number);
    else if (!inventory->in_path)
        inventory->hash = ho_hash_text(inventory->hash, value->text);
}

static void list_value(struct inventory *inventory, const struct ho_parameter_record *record)
{
    hash_value(inventory, record->name, &record->value);
    ho_publish(inventory->outlet, record);
}

/* An entity by its id; a part by its module's name, and by its id too unless it is the first. */
static struct ho_value name_object(struct inventory *inventory, const void *named)
{
    struct ho_object *object = (struct ho_object *)named;

    if (!object)
        return (struct ho_value){ .number = NAN };
    if (object->module->role == HO_PART)
        list_object(inventory, object, object->module);
    if (!object->module->name)
        return (struct ho_value){ .number = object->id };
    return (struct ho_value){ ho_format(&inventory->sim->scope, object->id > 1 ? "%s#%d" : "%s",
                                        object->module->name, object->id),
                              NAN };
}

static void add_value(luaL_Buffer *text, const char *before, struct ho_value value)
{
    luaL_addstring(text, before);
    ho_script_push_value(text->L, value);
    luaL_tolstring(text->L, -1, NULL);
    lua_remove(text->L, -2);
    luaL_addvalue(text);
}

/* Lists and tables, much as a script would write them. */
static struct ho_value spell_out(struct inventory *inventory, enum ho_param_type type,
                                 const void *member)
{
    const struct ho_objects *objects = member;
    const struct ho_rows *rows = member;
    const struct ho_map *map = member;
    lua_State *lua = inventory->sim->script->lua;
    luaL_Buffer text;

    luaL_buffinit(lua, &text);
    for (int i = 0; type == HO_PARAM_OBJECTS && i < objects->count; i++)
        add_value(&text, i ? ", " : "", name_object(inventory, objects->at[i]));
    for (int i = 0; type == HO_PARAM_ROWS && i < rows->count * rows->width; i++) {
        if (!isnan(rows->at[i]))
            add_value(&text, i % rows->width ? ", " : (i ? ", {" : "{"),
                      (struct ho_value){ .number = rows->at[i] });
        luaL_addstring(&text, (i + 1) % rows->width ? "" : "}");
    }
    for (int i = 0; type == HO_PARAM_MAP && i < map->count; i++) {
        add_value(&text, i ? ", " : "", map->at[i].key);
        add_value(&text, " = ", map->at[i].value);
    }
    luaL_pushresult(&text);

    const char *result = lua_tostring(lua, -1);

    result = *result ? ho_format(&inventory->sim->scope, "%s", result) : NULL;
    lua_pop(lua, 1);
    return (struct ho_value){ result, NAN };
}

static struct ho_value value_of(struct inventory *inventory, const struct ho_param *param,
                                const void *member)
{
    const struct ho_delay *delay = member;
    const int *integer = member;
    struct ho_value value = { .number = NAN };

    switch (param->type) {
    case HO_PARAM_NUMBER:
        value.number = *(const double *)member;
        break;
    case HO_PARAM_INTEGER:
        value.number = *integer < param->min ? (double)NAN : *integer;
        break;
    case HO_PARAM_FLAG:
        value.text = *(const bool *)member ? "true" : "false";
        break;
    case HO_PARAM_CHOICE:
        if (*integer >= 0)
            value.text = ho_format(&inventory->sim->scope, "%s",
                                   ho_choice_name(param->detail, *integer).text);
        break;
    case HO_PARAM_TEXT:
    case HO_PARAM_PATH:
        value.text = *(const char *const *)member;
        break;
    case HO_PARAM_FUNCTION:
        value.text = *integer ? "function" : NULL;
        inventory->has_function |= *integer != 0;
        break;
    case HO_PARAM_DELAY:
        value.number = delay->ms;
        return delay->distribution ? name_object(inventory, delay->distribution) : value;
    case HO_PARAM_OBJECT:
        return name_object(inventory, *(void *const *)member);
    default:
        return spell_out(inventory, param->type, member);
    }
    return value;
}

static const char *read_name(struct ho_sim *sim, const struct ho_module *module,
                             const struct ho_param *param)
{
    const char *name = ho_format(&sim->scope, "%s.%s", ho_module_path(module).text, param->name);

    HO_EACH (override, sim->overrides)
        override->read |= !strcmp(override->name, name);
    return name;
}

static const char *why_ignored(const struct ho_object *object, const struct ho_param *param)
{
    return object && object->module->ignores ? object->module->ignores(object, param->name) : NULL;
}

static void list_object(struct inventory *inventory, struct ho_object *object,
                        const struct ho_module *called)
{
    if (object->listed)
        return;
    object->listed = true;
    for (const struct ho_param *param = object->module->params; param->name; param++) {
        void *member = (char *)object + param->offset;

        if (param->type == HO_PARAM_SHELF || why_ignored(object, param))
            continue;
        if (param->type == HO_PARAM_BASE) {
            list_object(inventory, *(void **)member, called);
            continue;
        }
        struct ho_parameter_record record = {
            .name = read_name(inventory->sim, object->module, param),
            .value = value_of(inventory, param, member),
            .instance = object->id,
        };

        if (called != object->module)
            read_name(inventory->sim, called, param);
        inventory->in_path = param->type == HO_PARAM_PATH;
        list_value(inventory, &record);
    }
}

/* A function has no value to list, so only its text tells one on the command line from another. */
static uint64_t hash_texts(struct ho_sim *sim)
{
    uint64_t sum = 0;

    HO_EACH (override, sim->overrides)
        if (override->read && override->changes && ho_override_value(override).text)
            sum += ho_hash(ho_hash_text(HO_HASH_START, override->name), override->value,
                           strlen(override->value));
    return sum;
}

static bool is_listed(const struct ho_sim *sim, const struct ho_module *module)
{
    HO_EACH (instances, sim->instances)
        HO_EACH (made, instances->made)
            if (instances->module == module && (*made)->listed)
                return true;
    return false;
}

/* A plugin is an input of the runs that use it, so one that is built anew makes new runs. */
static void list_plugin(struct inventory *inventory, const struct ho_plugin *plugin)
{
    bool used = false, of_policy = true;

    HO_EACH_ENROLLED (entry, plugin->contents->modules) {
        const struct ho_module *module = entry->descriptor;

        if (is_listed(inventory->sim, module)) {
            used = true;
            of_policy &= !strcmp(module->kind, "policy");
        }
    }
    if (!used)
        return;
    ho_file_note(inventory->sim, plugin->path, plugin->hash, of_policy);
    inventory->hash = ho_hash(inventory->hash, &plugin->hash, sizeof plugin->hash);
}

uint64_t ho_run_key(struct ho_sim *sim)
{
    struct inventory inventory = {
        .sim = sim,
        .outlet = ho_outlet(&sim->bus, &ho_parameter_topic),
        .hash = ho_hash(sim->input_hash, HO_VERSION, sizeof HO_VERSION),
    };

    HO_EACH (own, sim->script->params)
        list_value(&inventory, &own->record);
    for (const struct ho_module *const *m = sim->registry->modules; *m; m++)
        if ((*m)->role == HO_SECTION)
            list_object(&inventory, ho_script_section(sim, *m), *m);
    HO_EACH (object, sim->objects)
        list_object(&inventory, *object, (*object)->module);
    for (const struct ho_plugin *plugin = sim->registry->plugins; plugin; plugin = plugin->next)
        list_plugin(&inventory, plugin);
    return inventory.hash + (inventory.has_function ? hash_texts(sim) : 0);
}

struct ho_value ho_override_value(const struct ho_override *override)
{
    char *end = NULL;
    double number = strtod(override->value, &end);

    return end != override->value && !*end && isfinite(number)
               ? (struct ho_value){ .number = number }
               : (struct ho_value){ override->value, NAN };
}

static bool counts(struct ho_sim *sim, const struct ho_override *override, const char *ignored)
{
    return override->read && override == ho_override_find(sim, override->name) &&
           strcmp(override->name, ignored) != 0;
}

/* To be summed, so that order is no matter. It is scrambled, since sums of the plain hashes of
 * like values often coincide. */
static uint64_t hash_change(const struct ho_override *override)
{
    struct inventory one = { .hash = HO_HASH_START };
    struct ho_value value = ho_override_value(override);

    hash_value(&one, override->name, &value);
    return override->changes ? ho_random_bits(&(struct ho_rng){ .index = one.hash }) : 0;
}

uint64_t ho_overrides_key(struct ho_sim *sim, const char *ignored)
{
    uint64_t sum = ho_hash(sim->script->setting_hash, HO_VERSION, sizeof HO_VERSION);

    HO_EACH (override, sim->overrides)
        if (counts(sim, override, ignored)) {
            ho_publish(ho_outlet(&sim->bus, &ho_override_topic),
                       &(struct ho_override_record){ override->name, ho_override_value(override) });
            sum += hash_change(override);
        }
    return sum;
}

static bool is_of_policy(const char *name)
{
    return !strncmp(name, "policy.", strlen("policy.")) || !strcmp(name, "simulation.policy") ||
           !strcmp(name, "simulation.policies");
}

uint64_t ho_world_key(struct ho_sim *sim, const char *ignored)
{
    const int seeds[] = { sim->seed, sim->map_seed };
    uint64_t sum = ho_hash(sim->world_input_hash, HO_VERSION, sizeof HO_VERSION);

    HO_EACH (override, sim->overrides)
        if (counts(sim, override, ignored) && !is_of_policy(override->name))
            sum += hash_change(override);
    return ho_hash(sum, seeds, sizeof seeds);
}

static _Noreturn void refuse_unused(struct ho_sim *sim, const struct ho_override *override,
                                    const struct ho_module *module, const struct ho_param *param)
{
    const char *why = why_ignored(ho_object_by_id(sim, module, 1), param);

    if (why)
        ho_raise(&sim->scope, HO_BAD_ARGUMENT, "%s=%s: it has no effect %s", override->name,
                 override->value, why);
    ho_raise(&sim->scope, HO_BAD_ARGUMENT, "%s=%s: this run of %s does not use %s", override->name,
             override->value, sim->path, ho_module_path(module).text);
}

/* A parameter of one section that is given to another module is no misspelling. */
static void suggest_section(const struct ho_registry *registry, struct ho_suggestion *suggestion)
{
    const char *word = suggestion->word, *dot = strrchr(word, '.');
    bool known = false;

    for (const struct ho_module *const *m = registry->modules; dot && *m; m++) {
        struct ho_phrase path = ho_module_path(*m);

        known |= strlen(path.text) == (size_t)(dot - word) &&
                 !strncmp(word, path.text, strlen(path.text));
    }
    for (const struct ho_module *const *m = registry->modules; known && *m; m++)
        if ((*m)->role == HO_SECTION && ho_param_find(*m, dot + 1))
            snprintf(suggestion->best.text, sizeof suggestion->best.text, "%s%s", (*m)->kind, dot);
}

void ho_refuse_unread(struct ho_sim *sim, const struct ho_override *override)
{
    struct ho_suggestion suggestion = { .word = override->name };

    HO_EACH (own, sim->script->params)
        ho_suggest(&suggestion, own->record.name);
    for (const struct ho_module *const *m = sim->registry->modules; *m; m++)
        for (const struct ho_param *param = (*m)->params; param->name; param++) {
            const char *name =
                ho_format(&sim->scope, "%s.%s", ho_module_path(*m).text, param->name);

            if (!strcmp(name, override->name))
                refuse_unused(sim, override, *m, param);
            if (strchr(override->name, '.') || ho_object_count(sim, *m))
                ho_suggest(&suggestion, name);
        }
    suggest_section(sim->registry, &suggestion);
    ho_raise(&sim->scope, HO_BAD_ARGUMENT, "%s=%s: %s has no parameter \"%s\"%s", override->name,
             override->value, sim->path, override->name, ho_suggestion_hint(&suggestion).text);
}
