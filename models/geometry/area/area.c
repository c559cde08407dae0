#include "models/geometry/area/area.h"

int ho_area_poisson(struct ho_sim *sim, const void *user, const struct ho_area *area,
                    double per_km2, int limit, struct ho_rng *rng)
{
    const struct ho_area_model *model = ho_module_of(area);
    double mean = per_km2 * model->size_m2(area) / 1e6;

    if (isnan(mean))
        ho_refuse(sim, area, "%s gave a size that is not a number", ho_object_path(area).text);
    if (mean > limit)
        ho_refuse(sim, user, "%s would make about %.0f, which is more than the limit of %d",
                  ho_object_path(user).text, mean, limit);
    return ho_poisson(rng, mean);
}
