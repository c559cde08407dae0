#include "models/geometry/mobility/mobility.h"

HO_PARAMS(HO_START_PARAMS);

static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;

    ho_leg_jump(leg, (struct ho_vector){ p->x_m, p->y_m, p->z_m });
}

HO_MODULE(ho_mobility_model, mobility_fixed) = {
    { HO_NAMED("mobility", "fixed"), .doc = "Stands still." },
    .next = next,
};
