#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, exponent, 3, 0, 10, "Loss grows by ten times this for each tenfold distance") \
    HO_SIGMA_PARAM(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;

    ho_straight_loss(path, ho_free_space_at_1m_db(path), p->exponent, p->sigma_db);
}

HO_MODULE(ho_pathloss_model, pathloss_ci) = {
    { HO_NAMED("pathloss", "ci"),
      .doc = "Close-in: free space for the first metre, then a fitted exponent. That metre costs "
             "20 log(4 pi f / c): 32.45 dB at 1 GHz, which is often quoted as 32.4." },
    .loss = loss,
    .samplable = true,
};
