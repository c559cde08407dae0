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
        float los =
            ho_street_los(path->ground_m[i], ho_maxf(460 * log_z - 700, 18), 4300 * log_z - 3800);

        out->los_probability[i] = z_m > 100 ? 1 : los;
        out->los_db[i] = 28 + 22 * log_d + freq_db;
        out->nlos_db[i] = -17.5F + (46 - 7 * log_z) * log_d + free_db;
        out->los_sigma_db[i] = 4.64F * ho_decay(0.0066F * z_m);
        out->nlos_sigma_db[i] = 6;
    }
}

static void states(const void *self, const struct ho_path *path, struct ho_states *out)
{
    ho_aerial_states(&ho_pathloss_uma, 22.5F, aerial, self, path, out);
}

HO_MODULE(ho_pathloss_model, pathloss_uma_av) = {
    { HO_NAMED("pathloss", "uma_av"),
      .doc = "TR 36.777 urban macro for drones: `uma` up to 22.5 m, and aerial formulas above." },
    .states = states,
    .samplable = true,
    .soft_los = true,
    HO_UMA_CORRELATIONS,
    .valid = { .ground_m = { 10, 4000 }, .ue_height_m = { 1.5F, 300 }, .freq_mhz = { 500, 6000 } },
};
