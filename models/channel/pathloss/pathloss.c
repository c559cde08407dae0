#include "models/channel/pathloss/pathloss.h"

#include <string.h>

HO_VECTOR void ho_straight_loss(struct ho_path *path, double at_1m_db, double exponent,
                                double sigma_db)
{
    HO_EACH_LANE (i) {
        path->loss_db[i] = (float)at_1m_db + (float)(10 * exponent) * path->log_distance[i];
        path->sigma_db[i] = (float)sigma_db;
    }
}

bool ho_pathloss_has(const struct ho_pathloss *pathloss,
                     bool (*test)(const struct ho_pathloss_model *model))
{
    const struct ho_pathloss_model *model = ho_module_of(pathloss);

    for (const struct ho_param *param = model->module.params; param->name; param++)
        if (param->type == HO_PARAM_OBJECT && !strcmp(param->detail, "pathloss")) {
            const struct ho_pathloss *part =
                *(void *const *)((const char *)pathloss + param->offset);

            if (part && ho_pathloss_has(part, test))
                return true;
        }
    return test(model);
}
