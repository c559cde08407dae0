#include "models/channel/pathloss/hata.h"

/* clang-format off */
#define PARAMS(X) \
    X(CHOICE, city, medium, "medium|large", "`medium` also serves for suburbs; `large` is a metropolitan centre, with 3 dB more")
/* clang-format on */
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;
    float log_mhz = path->mast->carrier->log_freq_ghz + 3;

    ho_hata_loss(path, p->city, 46.3F + 33.9F * log_mhz + (p->city == HO_LARGE_CITY ? 3.0F : 0.0F));
}

HO_MODULE(ho_pathloss_model, pathloss_cost231) = {
    { HO_NAMED("pathloss", "cost231"),
      .doc = "COST 231's extension of Hata, from 1500 to 2000 MHz." },
    .loss = loss,
    .samplable = true,
    .valid = { HO_HATA_GEOMETRY, .freq_mhz = { 1500, 2000 } },
};
