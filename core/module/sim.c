#include "core/module/sim.h"

#include "core/base/file.h"
#include "core/base/suggest.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

HO_TOPIC(parameter, HO_PARAMETER_FIELDS, "parameters", HO_LEVEL_SUMMARY,
         "Every effective value, defaults included.");
HO_TOPIC(input, HO_INPUT_FIELDS, "inputs", HO_LEVEL_SUMMARY,
         "Each file that the run read, but for its script.");
HO_TOPIC(override, HO_OVERRIDE_FIELDS, "overrides", HO_LEVEL_SUMMARY,
         "Each NAME=VALUE that the run read, but for its seed.");
HO_TOPIC(metric, HO_METRIC_FIELDS, "metrics", HO_LEVEL_SUMMARY,
         "Totals kept by modules, and by the script through `metric()`.");
HO_TOPIC(note, HO_NOTE_FIELDS, "notes", HO_LEVEL_SUMMARY,
         "Remarks on the run, such as a model used outside its range.");
HO_TOPIC(output, HO_OUTPUT_FIELDS, NULL, HO_LEVEL_NEVER, "What the script prints.");

void ho_sim_init(struct ho_sim *sim, const struct ho_registry *registry)
{
    sim->bus.scope = sim->queue.scope = &sim->scope;
    sim->registry = registry;
    sim->input_hash = sim->world_input_hash = HO_HASH_START;
}

void ho_refuse(struct ho_sim *sim, const void *object, const char *format, ...)
{
    char message[sizeof sim->scope.error.message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ho_raise(&sim->scope, HO_BAD_INPUT, "%s: %s",
             object ? ((const struct ho_object *)object)->where : sim->where(sim), message);
}

void ho_refuse_module(struct ho_sim *sim, enum ho_status status, const char *where,
                      const char *kind, const char *name)
{
    struct ho_suggestion suggestion = { .word = name };

    for (const struct ho_module *const *m = sim->registry->modules; *m; m++)
        if ((*m)->name && !strcmp((*m)->kind, kind))
            ho_suggest(&suggestion, (*m)->name);
    ho_raise(&sim->scope, status, "%s: there is no %s \"%s\"%s", where, kind, name,
             *suggestion.best.text ? ho_suggestion_hint(&suggestion).text
                                   : ho_format(&sim->scope, "; see `hosim list %s`", kind));
}

struct ho_rng ho_run_rng(struct ho_sim *sim, const char *stream, int entity, int part)
{
    sim->drew = true;
    return ho_rng(sim->seed, stream, entity, part);
}

struct ho_rng ho_map_rng(struct ho_sim *sim, const char *stream, int entity, int part)
{
    struct ho_rng rng = ho_rng(sim->map_seed, stream, entity, part);

    sim->drew = true;
    rng.key[1] = ~rng.key[1]; /* the two seeds are often equal */
    return rng;
}

static struct ho_instances *instances_of(struct ho_sim *sim, const struct ho_module *module)
{
    HO_EACH (instances, sim->instances)
        if (instances->module == module)
            return instances;
    HO_PUSH(&sim->scope, sim->instances, (struct ho_instances){ .module = module });
    return &sim->instances.at[sim->instances.count - 1];
}

void *ho_object_add(struct ho_sim *sim, void *object)
{
    struct ho_object *header = object;
    struct ho_instances *instances = instances_of(sim, header->module);

    if (header->module->role == HO_SECTION)
        instances->made.count = 0;
    HO_PUSH(&sim->scope, instances->made, header);
    header->id = instances->made.count;
    if (header->module->make)
        header->module->make(sim, object);
    return object;
}

void *ho_object_copy(struct ho_sim *sim, const void *pattern)
{
    size_t size = ((const struct ho_object *)pattern)->module->size;

    return memcpy(ho_alloc_aligned(&sim->scope, size), pattern, size);
}

int ho_object_count(struct ho_sim *sim, const struct ho_module *module)
{
    return instances_of(sim, module)->made.count;
}

void *ho_object_by_id(struct ho_sim *sim, const struct ho_module *module, int64_t id)
{
    const struct ho_instances *instances = instances_of(sim, module);

    return id >= 1 && id <= instances->made.count ? instances->made.at[id - 1] : NULL;
}

bool ho_is_override(const char *text)
{
    return *text != '=' && strchr(text, '=');
}

struct ho_override ho_override_parse(struct ho_scope *scope, const char *text)
{
    size_t length = strcspn(text, "=");

    if (!ho_is_override(text))
        ho_raise(scope, HO_BAD_INPUT, "\"%s\" is not NAME=VALUE", text);
    return (struct ho_override){ .name = ho_format(scope, "%.*s", (int)length, text),
                                 .value = ho_format(scope, "%s", text + length + 1) };
}

struct ho_override *ho_override_find(struct ho_sim *sim, const char *name)
{
    for (int i = sim->overrides.count - 1; i >= 0; i--)
        if (!strcmp(sim->overrides.at[i].name, name))
            return &sim->overrides.at[i];
    return NULL;
}

void ho_metric(struct ho_sim *sim, int ue, const char *name, double value)
{
    if (isnan(value))
        ho_refuse(sim, NULL, "the value of metric \"%s\" is not a number", name);
    ho_metric_or_null(sim, ue, name, value);
}

void ho_metric_or_null(struct ho_sim *sim, int ue, const char *name, double value)
{
    ho_publish(ho_outlet(&sim->bus, &ho_metric_topic),
               &(struct ho_metric_record){ ue, name, value });
}

void ho_note(struct ho_sim *sim, const char *text)
{
    ho_publish(ho_outlet(&sim->bus, &ho_note_topic), &(struct ho_note_record){ text });
}

void ho_file_note(struct ho_sim *sim, const char *path, uint64_t hash, bool of_policy)
{
    const char *folder = ho_file_beside(&sim->scope, sim->path, "");

    sim->input_hash = ho_hash(sim->input_hash, &hash, sizeof hash);
    if (!of_policy)
        sim->world_input_hash = ho_hash(sim->world_input_hash, &hash, sizeof hash);
    path += strncmp(path, folder, strlen(folder)) ? 0 : strlen(folder);
    ho_publish(
        ho_outlet(&sim->bus, &ho_input_topic),
        &(struct ho_input_record){ ho_format(&sim->scope, "%s", path),
                                   ho_format(&sim->scope, "%016llx", (unsigned long long)hash) });
}

const char *ho_file_hash(struct ho_sim *sim, const char *path, bool of_policy)
{
    uint64_t hash = 0;
    const char *fault = ho_file_digest(path, &hash);

    if (!fault)
        ho_file_note(sim, path, hash, of_policy);
    return fault;
}
