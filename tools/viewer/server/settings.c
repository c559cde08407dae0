#include "tools/viewer/server/settings.h"

#include "core/lua/script.h"
#include "core/module/plugin.h"
#include "tools/cli/cli.h"
#include "traces/report/figures.h"

#include <string.h>

#define DURATION_NAME "simulation.duration_s"
#define WARMUP_NAME "simulation.warmup_s"

static json_t *typed(const struct ho_script_param *param, struct ho_value value)
{
    if (param->type == LUA_TBOOLEAN)
        return json_boolean(!strcmp(value.text, "true"));
    return value.text ? ho_json_text(value.text) : json_real(value.number);
}

json_t *settings_list(const struct ho_run *run)
{
    json_t *list = json_array();

    HO_EACH (param, run->sim.script->params) {
        json_t *choices = param->choices.count ? json_array() : NULL;

        HO_EACH (choice, param->choices)
            json_array_append_new(choices, typed(param, *choice));
        /* json_real gives NULL for NaN, and "o*" leaves that out. */
        json_array_append_new(list, json_pack("{so so? so* so* so* sb so* so*}", "name",
                                              ho_json_text(param->record.name), "value",
                                              typed(param, param->record.value), "min",
                                              json_real(param->min), "max", json_real(param->max),
                                              "step", json_real(param->step), "whole", param->whole,
                                              "choices", choices, "help",
                                              param->help ? ho_json_text(param->help) : NULL));
    }
    return list;
}

static bool suits(json_t *param, json_t *value)
{
    json_t *present = json_object_get(param, "value"), *choice = NULL;
    size_t i = 0;

    if (json_is_boolean(present))
        return json_is_boolean(value);
    if (!json_is_string(present))
        return json_is_number(value);
    json_array_foreach (json_object_get(param, "choices"), i, choice)
        if (json_equal(choice, value))
            return true;
    return false;
}

bool settings_allow(json_t *params, const char *name, json_t *value)
{
    json_t *param = NULL;
    size_t i = 0;

    json_array_foreach (params, i, param)
        if (!strcmp(json_string_value(json_object_get(param, "name")), name))
            return suits(param, value);
    return false;
}

static const char *spell(struct ho_scope *scope, json_t *value)
{
    if (json_is_number(value))
        return ho_format(scope, "%.15g", json_number_value(value));
    return json_is_string(value) ? json_string_value(value)
           : json_is_true(value) ? "true"
                                 : "false";
}

struct ho_run_options settings_apply(struct ho_scope *scope, struct ho_run_options options,
                                     json_t *values)
{
    HO_LIST(struct ho_override) overrides = { 0 };
    const char *name = NULL;
    json_t *value = NULL;

    for (int i = 0; i < options.override_count; i++)
        if (!json_object_get(values, options.overrides[i].name))
            HO_PUSH(scope, overrides, options.overrides[i]);
    json_object_foreach (values, name, value)
        HO_PUSH(scope, overrides,
                (struct ho_override){ .name = name, .value = spell(scope, value) });
    options.overrides = overrides.at;
    options.override_count = overrides.count;
    options.allow_unread = json_object_size(values) > 0; /* one param may hide another */
    return options;
}

const char *settings_command(struct ho_scope *scope, struct ho_run *run, const char *policy,
                             enum ho_level level)
{
    struct ho_sim *sim = &run->sim;
    ho_time now = sim->queue.now, instant = ho_ms(0.001);
    bool early = now < run->sim.scenario->end;
    /* No run may end within its warm-up, so the command's ends an instant after a shorter one. */
    bool warming = run->sim.scenario->warmup && now <= run->sim.scenario->warmup;
    const char *line = ho_format(scope, "hosim run %s", shell_word(scope, sim->path));

    HO_EACH (override, sim->overrides)
        if (override->read && !(early && !strcmp(override->name, DURATION_NAME)) &&
            !(warming && !strcmp(override->name, WARMUP_NAME)))
            line = ho_format(
                scope, "%s %s", line,
                shell_word(scope, ho_format(scope, "%s=%s", override->name, override->value)));
    if (early)
        line = ho_format(scope, "%s " DURATION_NAME "=%.15g", line,
                         ho_to_seconds(warming ? now + 2 * instant : now));
    if (warming)
        line = ho_format(scope, "%s " WARMUP_NAME "=%.15g", line,
                         ho_to_seconds(ho_earlier(run->sim.scenario->warmup, now + instant)));
    if (policy)
        line = ho_format(scope, "%s --policy %s", line, policy);
    for (const struct ho_plugin *plugin = sim->registry->plugins; plugin; plugin = plugin->next)
        line = ho_format(scope, "%s --plugin %s", line, shell_word(scope, plugin->path));

    /* A trace for this setting alone, since a report shows the trace's latest run. */
    const char *usual = usual_output(scope, sim->path);
    const char *stem =
        shell_word(scope, ho_format(scope, "%.*s-%06x", (int)(strlen(usual) - strlen(".db")), usual,
                                    (unsigned)(ho_hash(run->key, line, strlen(line)) & 0xFFFFFF)));

    return ho_format(scope, "%s --trace=%s -o %s.db && hosim report %s.db -o %s.html", line,
                     ho_choice_name(HO_LEVELS, (int)level).text, stem, stem, stem);
}
