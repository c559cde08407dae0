#include "models/geometry/mobility/mobility.h"

/* clang-format off */
#define PARAMS(X) \
    HO_START_PARAMS(X) \
    X(NUMBER, vx_mps, 0, -HO_MAX_MPS, HO_MAX_MPS, "Velocity to the east") \
    X(NUMBER, vy_mps, 0, -HO_MAX_MPS, HO_MAX_MPS, "Velocity to the north") \
    X(NUMBER, vz_mps, 0, -HO_MAX_MPS, HO_MAX_MPS, "Velocity upwards")
/* clang-format on */
HO_PARAMS(PARAMS);

static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;

    ho_leg_jump(leg, (struct ho_vector){ p->x_m, p->y_m, p->z_m });
    leg->velocity_mps = (struct ho_vector){ p->vx_mps, p->vy_mps, p->vz_mps };
}

HO_MODULE(ho_mobility_model, mobility_linear) = {
    { HO_NAMED("mobility", "linear"), .doc = "A straight line at constant velocity." },
    .next = next,
};
