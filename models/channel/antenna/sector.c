#include "models/channel/antenna/antenna.h"

#define PARAMS(X) HO_LOBE_PARAMS(X, 14, 70, 25)
HO_PARAMS(PARAMS);

HO_VECTOR static void radiate(const struct ho_emitter *emitter, const struct ho_path *path,
                              ho_lanes dbm, ho_lanes beam)
{
    HO_EACH_LANE (i) {
        float off_axis_deg = ho_fold_deg(path->bearing_deg[i] - emitter->azimuth_deg);

        dbm[i] = emitter->peak_dbm - path->loss_db[i] -
                 ho_lobe_loss_db(emitter, off_axis_deg, path->elevation_deg[i]);
    }
}

HO_MODULE(ho_antenna_model, antenna_sector) = {
    { HO_NAMED("antenna", "sector"),
      .doc = "One lobe, a parabola in dB with a floor, as in TR 36.814 and TR 38.901." },
    .mount = ho_lobe_mount,
    .radiate = radiate,
};
