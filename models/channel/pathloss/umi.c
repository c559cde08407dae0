/* TR 38.901, tables 7.4.1-1, 7.4.2-1 and 7.5-6. */
#include "models/channel/pathloss/tr38901.h"

HO_PARAMS(HO_SIGHT_PARAMS);

HO_VECTOR static void states(const void *self, const struct ho_path *path,
                             struct ho_states *restrict out)
{
    float log_f = path->mast->carrier->log_freq_ghz;

    HO_EACH_LANE (i) {
        float nlos_db = 22.4F + 35.3F * path->log_distance[i] + 21.3F * log_f -
                        0.3F * (path->track->z_m[i] - 1.5F);

        out->los_probability[i] = ho_street_los(path->ground_m[i], 18, 36);
        out->los_db[i] = 32.4F + ho_two_slopes_db(path, i, 1, 21) + 20 * log_f;
        out->nlos_db[i] = ho_maxf(out->los_db[i], nlos_db);
        out->los_sigma_db[i] = 4;
        out->nlos_sigma_db[i] = 7.82F;
    }
}

HO_MODULE(ho_pathloss_model, pathloss_umi) = {
    { HO_NAMED("pathloss", "umi"), .doc = "TR 38.901 urban micro, in a street canyon." },
    .states = states,
    .samplable = true,
    .soft_los = true,
    HO_UMI_CORRELATIONS,
    .valid = { .ground_m = { 10, 5000 },
               .ue_height_m = { 1.5F, 22.5F },
               .freq_mhz = { 500, 1e5F } },
};
