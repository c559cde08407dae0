/* TR 36.777, tables B-1 to B-3. */
#include "models/channel/pathloss/tr38901.h"

HO_PARAMS(HO_SIGHT_PARAMS);

HO_VECTOR static void aerial(const struct ho_path *path, struct ho_states *restrict out)
{
    float freq_db = 20 * path->mast->carrier->log_freq_ghz,
          free_db = ho_rounded_free_space_db(path);

    HO_EACH_LANE (i) {
        float z_m = ho_aerial_height_m(path, i), log_z = ho_log10f(z_m);
        float log_d = path->log_distance[i];

        out->los_probability[i] = ho_street_los(
            path->ground_m[i], ho_maxf(294.05F * log_z - 432.94F, 18), 233.98F * log_z - 0.95F);
        out->los_db[i] =
            ho_maxf(20 * log_d + free_db, 30.9F + (22.25F - 0.5F * log_z) * log_d + freq_db);
        out->nlos_db[i] = ho_maxf(out->los_db[i], 32.4F + (43.2F - 7.6F * log_z) * log_d + freq_db);
        out->los_sigma_db[i] = ho_maxf(5 * ho_decay(0.01F * z_m), 2);
        out->nlos_sigma_db[i] = 8;
    }
}

static void states(const void *self, const struct ho_path *path, struct ho_states *out)
{
    ho_aerial_states(&ho_pathloss_umi, 22.5F, aerial, self, path, out);
}

HO_MODULE(ho_pathloss_model, pathloss_umi_av) = {
    { HO_NAMED("pathloss", "umi_av"),
      .doc = "TR 36.777 urban micro for drones: `umi` up to 22.5 m, and aerial formulas above." },
    .states = states,
    .samplable = true,
    .soft_los = true,
    HO_UMI_CORRELATIONS,
    .valid = { .ground_m = { 10, 4000 }, .ue_height_m = { 1.5F, 300 }, .freq_mhz = { 500, 6000 } },
};
