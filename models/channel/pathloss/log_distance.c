#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, loss_at_1m_db, unset, -100, 300, "Loss at one metre; unset, that of free space") \
    X(NUMBER, exponent, 3, 0, 10, "Loss grows by ten times this for each tenfold distance")
/* clang-format on */
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;
    double at_1m_db = isnan(p->loss_at_1m_db) ? ho_free_space_at_1m_db(path) : p->loss_at_1m_db;

    ho_straight_loss(path, at_1m_db, p->exponent, HO_USUAL_SIGMA_DB);
}

HO_MODULE(ho_pathloss_model, pathloss_log_distance) = {
    { HO_NAMED("pathloss", "log_distance"),
      .doc = "A straight line against the logarithm of distance." },
    .loss = loss,
    .samplable = true,
};
