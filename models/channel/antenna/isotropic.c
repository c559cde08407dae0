#include "models/channel/antenna/antenna.h"

#define PARAMS(X) X(NUMBER, gain_dbi, 0, -50, 80, "Gain in every direction")
HO_PARAMS(PARAMS);

static void mount(const void *self, const struct ho_cell *cell, struct ho_emitter *emitter,
                  struct ho_mast *mast)
{
    emitter->peak_dbm += (float)((const params *)self)->gain_dbi;
}

HO_VECTOR static void radiate(const struct ho_emitter *emitter, const struct ho_path *path,
                              ho_lanes dbm, ho_lanes beam)
{
    HO_EACH_LANE (i)
        dbm[i] = emitter->peak_dbm - path->loss_db[i];
}

HO_MODULE(ho_antenna_model, antenna_isotropic) = {
    { HO_NAMED("antenna", "isotropic"), .doc = "The same gain in every direction." },
    .mount = mount,
    .radiate = radiate,
};
