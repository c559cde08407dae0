#include "models/network/placement/placement.h"

#include "models/config/scenario.h"

void ho_place_uniformly(struct ho_sim *sim, const struct ho_ue *pattern, struct ho_area *area,
                        int count)
{
    const struct ho_area_model *model = ho_module_of(area);

    if (count > HO_MAX_UES - sim->scenario->ues.count)
        ho_refuse(sim, pattern, "more than the limit of %d UEs", HO_MAX_UES);
    for (int i = 0; i < count; i++) {
        struct ho_ue *ue = ho_object_copy(sim, pattern);
        struct ho_rng rng = ho_run_rng(sim, "placement", sim->scenario->ues.count + 1, 0);
        struct ho_vector at = model->draw(area, &rng);

        ue->x_m = at.x;
        ue->y_m = at.y;
        ue->area = area;
        ho_object_add(sim, ue);
    }
}
