#include "models/run/plugin_check.h"

#include "models/channel/antenna/antenna.h"
#include "models/channel/fading/fading.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/distribution/distribution.h"
#include "models/geometry/area/area.h"
#include "models/geometry/mobility/mobility.h"
#include "models/l2/scheduler/scheduler.h"
#include "models/phy/rate/rate.h"
#include "models/policy/policy.h"
#include "models/policy/predictor.h"
#include "models/traffic/tcp/congestion/congestion.h"
#include "models/traffic/traffic.h"

#include <string.h>

/* The simulator reads some kinds' first parameters through a struct of its own. */
#define SHARED_ROW(type_, name_, ...) { .name = #name_, .type = HO_PARAM_##type_ },
#define STARTS_WITH(module, LIST) \
    starts_with((module)->params, (const struct ho_param[]){ LIST(SHARED_ROW){ 0 } })

static bool starts_with(const struct ho_param *own, const struct ho_param *shared)
{
    for (; shared->name; own++, shared++)
        if (!own->name || strcmp(own->name, shared->name) != 0 || own->type != shared->type)
            return false;
    return true;
}

static const char *antenna_lacks(const void *descriptor)
{
    const struct ho_antenna_model *model = descriptor;

    if (model->mount == ho_lobe_mount && !STARTS_WITH(&model->module, HO_ANY_LOBE_PARAMS))
        return "parameters that start with HO_LOBE_PARAMS";
    return model->mount && model->radiate ? NULL : "both `mount` and `radiate`";
}

static const char *area_lacks(const void *descriptor)
{
    const struct ho_area_model *model = descriptor;

    return model->draw && model->reach_m && model->inward && model->size_m2 && model->diameter_m
               ? NULL
               : "all of `draw`, `reach_m`, `inward`, `size_m2` and `diameter_m`";
}

static const char *distribution_lacks(const void *descriptor)
{
    return ((const struct ho_distribution_model *)descriptor)->draw ? NULL : "`draw`";
}

static const char *fading_lacks(const void *descriptor)
{
    return ((const struct ho_fading_model *)descriptor)->fade ? NULL : "`fade`";
}

static const char *scheduler_lacks(const void *descriptor)
{
    return ((const struct ho_scheduler_model *)descriptor)->rank ? NULL : "`rank`";
}

static const char *congestion_lacks(const void *descriptor)
{
    const struct ho_congestion_model *model = descriptor;

    return !model->acked ? "`acked`" : (model->event ? NULL : "`event`");
}

static const char *maker_lacks(const void *descriptor)
{
    const struct ho_module *module = descriptor;

    return module->make && module->role == HO_ENTITY ? NULL : "`make`, and `.role = HO_ENTITY`";
}

static const char *mobility_lacks(const void *descriptor)
{
    return ((const struct ho_mobility_model *)descriptor)->next ? NULL : "`next`";
}

static const char *pathloss_lacks(const void *descriptor)
{
    const struct ho_pathloss_model *model = descriptor;

    return model->loss || model->states ? NULL : "`loss` or `states`";
}

static const char *policy_lacks(const void *descriptor)
{
    const struct ho_policy_model *model = descriptor;

    if (!model->decide && !model->decide_all)
        return "`decide` or `decide_all`";
    if (!model->triggers && !model->connect && !model->start)
        return "`triggers`, or no UE will report";
    if (!model->train != !model->load)
        return "both `train` and `load`, or neither";
    if (model->load && !STARTS_WITH(&model->module, HO_LEARNED_PARAMS))
        return "parameters that start with HO_LEARNED_PARAMS";
    return NULL;
}

static const char *predictor_lacks(const void *descriptor)
{
    const struct ho_predictor_model *model = descriptor;

    if (!model->train != !model->load)
        return "both `train` and `load`, or neither";
    if (model->load && !STARTS_WITH(&model->module, HO_LEARNED_PREDICTOR_PARAMS))
        return "parameters that start with HO_LEARNED_PREDICTOR_PARAMS";
    return model->predict ? NULL : "`predict`";
}

static const char *rate_lacks(const void *descriptor)
{
    return ((const struct ho_rate_model *)descriptor)->rate ? NULL : "`rate`";
}

static const char *shadowing_lacks(const void *descriptor)
{
    const struct ho_shadowing_model *model = descriptor;

    if (model->settings && !STARTS_WITH(&model->module, HO_SHADOWING_PARAMS))
        return "parameters that start with HO_SHADOWING_PARAMS";
    return !model->settings != !model->shade ? NULL : "just one of `settings` and `shade`";
}

static const char *traffic_lacks(const void *descriptor)
{
    const struct ho_traffic_model *model = descriptor;

    if (model->next && !STARTS_WITH(&model->module, HO_ANY_PACKET_PARAMS))
        return "parameters that start with HO_PACKET_PARAMS";
    if (!STARTS_WITH(&model->module, HO_TRAFFIC_PARAMS))
        return "parameters that start with HO_TRAFFIC_PARAMS";
    if (model->application && !model->next && !model->fluid)
        return NULL;
    return !model->next != !model->fluid ? NULL : "just one of `next` and `fluid`";
}

static const struct contract {
    const char *kind, *type;
    const char *(*lacks)(const void *descriptor);
} contracts[] = {
    { "antenna", "ho_antenna_model", antenna_lacks },
    { "area", "ho_area_model", area_lacks },
    { "congestion", "ho_congestion_model", congestion_lacks },
    { "distribution", "ho_distribution_model", distribution_lacks },
    { "fading", "ho_fading_model", fading_lacks },
    { "layout", "ho_module", maker_lacks },
    { "mobility", "ho_mobility_model", mobility_lacks },
    { "pathloss", "ho_pathloss_model", pathloss_lacks },
    { "placement", "ho_module", maker_lacks },
    { "policy", "ho_policy_model", policy_lacks },
    { "predictor", "ho_predictor_model", predictor_lacks },
    { "rate", "ho_rate_model", rate_lacks },
    { "scheduler", "ho_scheduler_model", scheduler_lacks },
    { "shadowing", "ho_shadowing_model", shadowing_lacks },
    { "traffic", "ho_traffic_model", traffic_lacks },
};

const char *ho_contract_breach(struct ho_scope *scope, const struct ho_module *module,
                               const char *type)
{
    for (const struct contract *c = contracts; c < contracts + HO_COUNT(contracts); c++) {
        if (strcmp(c->kind, module->kind) != 0)
            continue;
        if (strcmp(c->type, type) != 0)
            return ho_format(scope, "needs HO_MODULE(%s, ...), and has %s", c->type, type);

        const char *lacked = c->lacks(module);

        return lacked ? ho_format(scope, "needs %s", lacked) : NULL;
    }
    return "is of a kind that no plugin can add";
}
