#include "core/module/plugin.h"

#include "core/base/file.h"

#include <dlfcn.h>
#include <string.h>
#include <strings.h>

#define REBUILD "build it again with this hosim's headers"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static void unload(void *library)
{
    dlclose(library);
}

static const struct ho_plugin_contents *open_library(struct ho_scope *scope, const char *path)
{
    /* Without a slash, dlopen would search the system's folders. */
    const char *file = ho_format(scope, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);

    if (!library)
        ho_raise(scope, HO_BAD_INPUT, "%s: not a plugin that this hosim can load (%s); " REBUILD,
                 path, dlerror());
    ho_defer(scope, unload, library);

    const struct ho_plugin_contents *contents = dlsym(library, "ho_plugin");

    if (!contents)
        ho_raise(scope, HO_BAD_INPUT, "%s: not a plugin; its source must include <hosim/plugin.h>",
                 path);
    if (strcmp(contents->interface, ho_interface) != 0)
        ho_raise(scope, HO_BAD_INPUT, "%s: built for interface %s, and this hosim has %s; " REBUILD,
                 path, contents->interface, ho_interface);
    /* A second copy has topics of its own, so what the plugin published would be lost. */
    if (contents->linked != ho_interface)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: a program that loads plugins must link libhosim.so, not libhosim.a", path);
    if (contents->modules.first == contents->modules.end)
        ho_raise(scope, HO_BAD_INPUT, "%s: this plugin has no HO_MODULE", path);
    return contents;
}

/* It goes after the last of its kind, since lists and help are in the registry's order. */
static void add_module(struct ho_scope *scope, struct ho_registry *registry,
                       const struct ho_module *module)
{
    const char *path = registry->plugins->path;
    size_t count = 0, place = 0;

    if (!module->kind || !module->name || !module->params)
        ho_raise(scope, HO_BAD_INPUT, "%s: each HO_MODULE must start with HO_NAMED", path);
    if (!*module->name || module->name[strspn(module->name, WORD)])
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: a module's name must be letters, digits and underscores, not \"%s\"", path,
                 module->name);
    if (ho_module_find(registry, module->kind, module->name))
        ho_raise(scope, HO_BAD_INPUT, "%s: there is already a %s; give this one another name", path,
                 ho_module_path(module).text);
    for (; registry->modules[count]; count++)
        if (registry->modules[count]->name && !strcmp(registry->modules[count]->kind, module->kind))
            place = count + 1;
    if (!place)
        ho_raise(scope, HO_BAD_INPUT,
                 "%s: \"%s\" is not a kind of model or policy; see `hosim list module`", path,
                 module->kind);

    const struct ho_module **modules = ho_alloc(scope, (count + 2) * sizeof *modules);

    for (size_t i = 0; i < count; i++)
        modules[i + (i >= place)] = registry->modules[i];
    modules[place] = module;
    registry->modules = modules;
}

static void add_topic(struct ho_scope *scope, struct ho_registry *registry,
                      const struct ho_topic *topic)
{
    size_t count = 0;

    for (const struct ho_topic *other; (other = registry->topics[count]); count++)
        if (!strcmp(other->name, topic->name) ||
            (other->table && topic->table && !strcasecmp(other->table, topic->table)))
            ho_raise(scope, HO_BAD_INPUT,
                     "%s: topic \"%s\" has the name or the table of topic \"%s\"; choose another",
                     registry->plugins->path, topic->name, other->name);

    const struct ho_topic **topics = ho_alloc(scope, (count + 2) * sizeof *topics);

    memcpy(topics, registry->topics, count * sizeof *topics);
    topics[count] = topic;
    registry->topics = topics;
}

const struct ho_registry *ho_plugin_load(struct ho_scope *scope, const struct ho_registry *base,
                                         const char *path)
{
    struct ho_plugin *plugin = ho_alloc(scope, sizeof *plugin);
    struct ho_registry *registry = ho_alloc(scope, sizeof *registry);
    const char *fault = ho_file_digest(path, &plugin->hash);

    if (fault)
        ho_raise(scope, HO_BAD_INPUT, "%s: %s", path, fault);

    const struct ho_plugin_contents *contents = plugin->contents = open_library(scope, path);

    plugin->path = ho_format(scope, "%s", path);
    plugin->next = base->plugins;
    *registry = (struct ho_registry){ base->modules, base->topics, plugin };
    HO_EACH_ENROLLED (entry, contents->modules)
        add_module(scope, registry, entry->descriptor);
    HO_EACH_ENROLLED (entry, contents->topics)
        add_topic(scope, registry, entry->descriptor);
    return registry;
}

bool ho_is_plugged_in(const struct ho_registry *registry, const struct ho_module *module)
{
    for (const struct ho_plugin *plugin = registry->plugins; plugin; plugin = plugin->next)
        HO_EACH_ENROLLED (entry, plugin->contents->modules)
            if (entry->descriptor == module)
                return true;
    return false;
}
