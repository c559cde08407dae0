#include "models/config/finite.h"

#include <string.h>

void ho_refuse_value(const struct ho_world *world, struct ho_bad_value value)
{
    struct ho_bad_value *first = &world->sim->world->bad_value;

    if (!world->in_pass)
        ho_refuse(world->sim, value.model, "%s gave %s that is not a number, for UE %d at %g s",
                  ho_module_path(ho_module_of(value.model)).text, value.what, value.ue,
                  ho_to_seconds(value.t));
#pragma omp critical
    if (!first->model || value.ue < first->ue) /* the same with any number of threads */
        *first = value;
}

void ho_check_lanes(const struct ho_track *track, const void *model, const char *what,
                    const ho_lanes values, float forbidden)
{
    _Alignas(64) ho_lanes bad;

    HO_EACH_LANE (i)
        bad[i] = isnan(values[i]) || values[i] == forbidden ? 1 : 0;
    if (ho_lanes_fold(bad, ho_addf) == 0)
        return;

    int lane = 0;

    while (bad[lane] == 0)
        lane++;
    if (ho_lane_time(track, lane) <= track->world->end)
        ho_refuse_value(track->world,
                        (struct ho_bad_value){ model, what, track->ue, ho_lane_time(track, lane) });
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
