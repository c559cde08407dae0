#include "traces/store/plugin.h"

#include "core/base/asset.h"
#include "models/run/plugin_check.h"
#include "traces/store/trace.h"

static void check_module(struct ho_scope *scope, const char *path, const struct ho_enrolment *entry)
{
    const char *breach = ho_contract_breach(scope, entry->descriptor, entry->type);

    if (breach)
        ho_raise(scope, HO_BAD_INPUT, "%s: %s %s", path, ho_module_path(entry->descriptor).text,
                 breach);
}

/* By a table, view, index or named query. */
static bool is_taken(struct ho_scope *scope, const struct ho_registry *base, const char *name)
{
    struct ho_error error = { 0 };
    struct ho_trace *trace = ho_trace_in_memory(base, &error);

    if (!trace)
        ho_pass_on(scope, &error);

    bool taken = ho_trace_integer(
        trace, "SELECT count(*) FROM sqlite_master WHERE lower(%Q) IN (name, name || '_by_run')",
        name);

    ho_trace_close(trace);
    return taken || ho_asset(ho_format(scope, "traces/query/queries/%s.sql", name));
}

static void check_tables(struct ho_scope *scope, const struct ho_registry *base,
                         const struct ho_registry *registry)
{
    const struct ho_plugin *plugin = registry->plugins;
    struct ho_error error = { 0 };

    HO_EACH_ENROLLED (entry, plugin->contents->topics) {
        const struct ho_topic *topic = entry->descriptor;

        if (topic->table && is_taken(scope, base, topic->table))
            ho_raise(scope, HO_BAD_INPUT,
                     "%s: the name \"%s\" is a trace's own; give topic \"%s\" another table",
                     plugin->path, topic->table, topic->name);
    }

    struct ho_trace *trace = ho_trace_in_memory(registry, &error);

    if (!trace)
        ho_raise(scope, HO_BAD_INPUT, "%s: a trace cannot hold its tables (%s)", plugin->path,
                 error.message);
    ho_trace_close(trace);
}

const struct ho_registry *ho_plugin_admit(struct ho_scope *scope, const struct ho_registry *base,
                                          const char *path)
{
    const struct ho_registry *registry = ho_plugin_load(scope, base, path);

    HO_EACH_ENROLLED (entry, registry->plugins->contents->modules)
        check_module(scope, path, entry);
    if (registry->topics != base->topics)
        check_tables(scope, base, registry);
    return registry;
}
