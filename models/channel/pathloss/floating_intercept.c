#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, intercept_db, 72, -100, 300, "Where the line meets one metre (alpha)") \
    X(NUMBER, exponent, 2.92, 0, 10, "Loss grows by ten times this for each tenfold distance (beta)") \
    HO_SIGMA_PARAM(X)
/* clang-format on */
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;

    ho_straight_loss(path, p->intercept_db, p->exponent, p->sigma_db);
}

HO_MODULE(ho_pathloss_model, pathloss_floating_intercept) = {
    { HO_NAMED("pathloss", "floating_intercept"),
      .doc = "A fit at one frequency. The defaults are for 28 GHz out of sight in New York "
             "(Akdeniz and others, 2014)." },
    .loss = loss,
    .samplable = true,
};
