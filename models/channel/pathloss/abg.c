#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, alpha, 3.4, 0, 10, "Exponent of distance") \
    X(NUMBER, beta_db, 19.2, -100, 300, "Loss at one metre and 1 GHz") \
    X(NUMBER, gamma, 2.3, 0, 10, "Exponent of frequency") \
    HO_SIGMA_PARAM(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;

    ho_straight_loss(path, p->beta_db + 10 * p->gamma * path->mast->carrier->log_freq_ghz, p->alpha,
                     p->sigma_db);
}

HO_MODULE(ho_pathloss_model, pathloss_abg) = {
    { HO_NAMED("pathloss", "abg"), .doc = "Alpha-beta-gamma: a fit over distance and frequency. "
                                          "The defaults fit urban macro cells out of sight." },
    .loss = loss,
    .samplable = true,
};
