#include "models/channel/fading/multipath.h"

/* clang-format off */
#define PARAMS(X) \
    HO_MULTIPATH_PARAMS(X) \
    X(NUMBER, k_db, 9, -50, 50, "Power of the direct ray over that of all the others")
/* clang-format on */
HO_PARAMS(PARAMS);

static void fade(const void *self, struct ho_path *path)
{
    const params *p = self;
    float k = ho_from_db((float)p->k_db);

    ho_multipath_fade(self, k / (k + 1), path);
}

HO_MODULE(ho_fading_model, fading_rician) = {
    { HO_NAMED("fading", "rician"),
      .doc = "Multipath with a direct ray, at the Doppler frequency of the UE's speed." },
    .fade = fade,
};
