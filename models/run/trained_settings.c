#include "models/run/trained_settings.h"

#include "models/policy/policy.h"
#include "models/run/run_key.h"

#include <stdlib.h>
#include <string.h>

static const char *fact(const struct ho_knowledge *knowledge, const char *name)
{
    HO_EACH (each, knowledge->provenance)
        if (!strcmp(each->name, name))
            return each->value;
    return NULL;
}

static bool same(struct ho_value a, struct ho_value b)
{
    if (a.text || b.text)
        return a.text && b.text && !strcmp(a.text, b.text);
    return a.number == b.number || (isnan(a.number) && isnan(b.number));
}

/* Returns false if the parameter cannot have that value. Lists matter only to training. */
static bool assign(const struct ho_param *param, void *member, struct ho_value value)
{
    bool in_range = value.number >= param->min && value.number <= param->max;
    bool unset = !value.text && isnan(value.number) && !strcmp(param->initial, "unset");

    switch (param->type) {
    case HO_PARAM_NUMBER:
        *(double *)member = value.number;
        return in_range || unset;
    case HO_PARAM_INTEGER:
        *(int *)member = in_range ? (int)value.number : -1;
        return in_range || unset;
    case HO_PARAM_CHOICE:
        return (*(int *)member = ho_choice_find(param->detail, value.text)) >= 0 || unset;
    case HO_PARAM_FLAG:
        *(bool *)member = ho_choice_find("false|true", value.text) > 0;
        return true;
    default:
        return true;
    }
}

static void adopt(struct ho_run *run, const struct ho_knowledge *knowledge,
                  const struct ho_param *param, struct ho_parameter_record *record)
{
    struct ho_sim *sim = &run->sim;
    const struct ho_override *override = ho_override_find(sim, record->name);
    const char *text = fact(knowledge, record->name);
    struct ho_value value = text ? ho_override_value(&(struct ho_override){ .value = text })
                                 : (struct ho_value){ .number = NAN };

    if (same(value, record->value))
        return;
    if (override)
        ho_raise(&sim->scope, HO_BAD_ARGUMENT,
                 "%s=%s: %s was trained with it %s%s; to change it, train again", override->name,
                 override->value, knowledge->source, text ? "at " : "unset", text ? text : "");
    if (!assign(param, (char *)ho_run_learner(run) + param->offset, value))
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: the model has no sound value of %s",
                 knowledge->source, record->name);
    record->value = value;
}

void ho_adopt_settings(struct ho_run *run, const struct ho_knowledge *knowledge)
{
    struct ho_scope *scope = &run->sim.scope;
    const struct ho_policy_model *policy = ho_module_of(run->sim.scenario->simulation->policy);
    const struct ho_module *module = ho_module_of(ho_run_learner(run));
    const char *adjustable = module == &policy->module ? policy->adjustable : NULL;
    const char *prefix = ho_format(scope, "%s.", ho_module_path(module).text);
    const char *map_seed = fact(knowledge, "map_seed");

    HO_EACH (early, run->early) {
        struct ho_parameter_record *record = early->record;

        if (early->topic != &ho_parameter_topic ||
            strncmp(record->name, prefix, strlen(prefix)) != 0)
            continue;

        const struct ho_param *param = ho_param_find(module, record->name + strlen(prefix));

        if (strcmp(param->name, "model") != 0 && ho_choice_find(adjustable, param->name) < 0)
            adopt(run, knowledge, param, record);
    }
    if (map_seed && strcmp(map_seed, HO_EACH_SEED) != 0 &&
        strtol(map_seed, NULL, 10) != run->sim.map_seed)
        ho_note(&run->sim,
                ho_format(scope, "%s was trained at map_seed %s" HO_IN_THIS_RUN "it is %d",
                          knowledge->source, map_seed, run->sim.map_seed));
}
