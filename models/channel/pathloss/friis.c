#include "models/channel/pathloss/pathloss.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static void loss(const void *self, struct ho_path *path)
{
    ho_straight_loss(path, ho_free_space_at_1m_db(path), 2, HO_USUAL_SIGMA_DB);
}

HO_MODULE(ho_pathloss_model, pathloss_friis) = {
    { HO_NAMED("pathloss", "friis"), .doc = "Free space." },
    .loss = loss,
    .samplable = true,
};
