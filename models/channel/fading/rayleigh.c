#include "models/channel/fading/multipath.h"

HO_PARAMS_OF(struct ho_multipath, HO_MULTIPATH_PARAMS);

static void fade(const void *self, struct ho_path *path)
{
    ho_multipath_fade(self, 0, path);
}

HO_MODULE(ho_fading_model, fading_rayleigh) = {
    { HO_NAMED("fading", "rayleigh"),
      .doc = "Multipath without a direct ray, at the Doppler frequency of the UE's speed." },
    .fade = fade,
};
