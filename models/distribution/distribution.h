/* Random delays. */
#pragma once

#include "core/module/sim.h"
#include "models/config/limits.h"

struct ho_distribution_model {
    struct ho_module module;

    /* In milliseconds; a negative draw counts as 0. */
    double (*draw)(const void *self, struct ho_rng *rng);
};

static inline bool ho_delay_is_set(const struct ho_delay *delay)
{
    return delay->distribution || !isnan(delay->ms);
}

static inline ho_time ho_delay_draw(struct ho_sim *sim, const struct ho_delay *delay,
                                    struct ho_rng *rng)
{
    if (!delay->distribution)
        return ho_ms(delay->ms);

    const struct ho_distribution_model *model = ho_module_of(delay->distribution);
    double ms = model->draw(delay->distribution, rng);

    if (isnan(ms))
        ho_refuse(sim, delay->distribution, "%s drew a delay that is not a number",
                  ho_module_path(&model->module).text);
    return ho_ms(fmin(fmax(ms, 0), HO_MAX_DELAY_MS));
}
