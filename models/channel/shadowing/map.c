#include "models/channel/shadowing/shadowing.h"

/* clang-format off */
#define PARAMS(X) \
    HO_SHADOWING_PARAMS(X) \
    X(NUMBER, decorrelation_m, unset, 0.5, 1e5, "Distance over which correlation falls to 1/e, of line of sight too; unset, the path loss model's own, or else 50") \
    X(NUMBER, repeatable, 1, 0, 1, "Share of the variance, of line of sight too, that `map_seed` fixes; `seed` draws the rest")
/* clang-format on */
HO_PARAMS(PARAMS);

static struct ho_random_field_settings settings(const void *self)
{
    const params *p = self;

    return (struct ho_random_field_settings){ .decorrelation_m = p->decorrelation_m,
                                              .repeatable = p->repeatable };
}

HO_MODULE(ho_shadowing_model, shadowing_map) = {
    { HO_NAMED("shadowing", "map"),
      .doc = "Log-normal shadowing as a function of position, with exponential correlation. All "
             "UEs see the same map." },
    .settings = settings,
    .samplable = true,
};
