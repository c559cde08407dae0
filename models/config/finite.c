#include "models/config/finite.h"

#include <string.h>

void ho_refuse_value(const struct ho_scenario *scenario, const void *model, const char *what,
                     int ue, ho_time t)
{
    ho_refuse(scenario->sim, model, "%s gave %s that is not a number, for UE %d at %g s",
              ho_object_path(model).text, what, ue, ho_to_seconds(t));
}

void ho_check_numbers(struct ho_sim *sim, const void *object)
{
    const struct ho_module *module = ho_module_of(object);

    for (const struct ho_param *param = module->params; param->name; param++)
        if (param->type == HO_PARAM_NUMBER &&
            isnan(*(const double *)((const char *)object + param->offset)) &&
            strcmp(param->initial, "unset") != 0)
            ho_refuse(sim, object, "%s.%s is not a number", ho_module_path(module).text,
                      param->name);
}
