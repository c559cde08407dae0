#include "models/channel/pathloss/tr38901.h"

HO_INLINE void replace_above(float height_m, const ho_lanes z_m, const ho_lanes aloft,
                             float *restrict lanes)
{
    HO_EACH_LANE (i) {
        float high = aloft[i], low = lanes[i];

        lanes[i] = z_m[i] > height_m ? high : low;
    }
}

HO_VECTOR void ho_aerial_states(const struct ho_pathloss_model *ground, float up_to_m,
                                void (*aerial)(const struct ho_path *, struct ho_states *),
                                const void *self, const struct ho_path *path,
                                struct ho_states *states)
{
    const float *z_m = path->track->z_m;
    struct ho_states aloft;

    if (ho_lanes_fold(z_m, ho_minf) > up_to_m) {
        aerial(path, states);
        return;
    }
    ground->states(self, path, states);
    if (path->track->top_m <= up_to_m)
        return;
    aerial(path, &aloft);
    replace_above(up_to_m, z_m, aloft.los_probability, states->los_probability);
    replace_above(up_to_m, z_m, aloft.los_db, states->los_db);
    replace_above(up_to_m, z_m, aloft.nlos_db, states->nlos_db);
    replace_above(up_to_m, z_m, aloft.los_sigma_db, states->los_sigma_db);
    replace_above(up_to_m, z_m, aloft.nlos_sigma_db, states->nlos_sigma_db);
}
