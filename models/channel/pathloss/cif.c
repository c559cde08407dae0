#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, exponent, 3.19, 0, 10, "The exponent at `reference_mhz`") \
    X(NUMBER, slope, 0.06, -1, 1, "Its relative change for a relative change in frequency (b)") \
    X(NUMBER, reference_mhz, 24200, 10, 3e5, "Mean frequency of the measurements (f0)") \
    HO_SIGMA_PARAM(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;
    double change = p->slope * (path->mast->carrier->freq_mhz / p->reference_mhz - 1);

    ho_straight_loss(path, ho_free_space_at_1m_db(path),
                     p->exponent * (change > -1 ? 1 + change : 0), p->sigma_db);
}

HO_MODULE(ho_pathloss_model, pathloss_cif) = {
    { HO_NAMED("pathloss", "cif"), .doc = "Close-in, with an exponent that depends on frequency. "
                                          "The defaults fit an office out of sight." },
    .loss = loss,
    .samplable = true,
};
