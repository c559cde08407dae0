/* TR 36.777, tables B-1 to B-3. */
#include "models/channel/pathloss/tr38901.h"

HO_PARAMS_OF(struct ho_rma, HO_RMA_PARAMS);

HO_VECTOR static void aerial(const struct ho_path *path, struct ho_states *restrict out)
{
    float free_db = ho_rounded_free_space_db(path);

    HO_EACH_LANE (i) {
        float z_m = ho_aerial_height_m(path, i), log_z = ho_log10f(z_m);
        float log_d = path->log_distance[i];
        float los = ho_street_los(path->ground_m[i], ho_maxf(1350.8F * log_z - 1602, 18),
                                  ho_maxf(15021 * log_z - 16053, 1000));

        out->los_probability[i] = z_m > 40 ? 1 : los;
        out->los_db[i] = ho_maxf(23.9F - 1.8F * log_z, 20) * log_d + free_db;
        out->nlos_db[i] = ho_maxf(out->los_db[i], -12 + (35 - 5.3F * log_z) * log_d + free_db);
        out->los_sigma_db[i] = 4.2F * ho_decay(0.0046F * z_m);
        out->nlos_sigma_db[i] = 6;
    }
}

static void states(const void *self, const struct ho_path *path, struct ho_states *out)
{
    ho_aerial_states(&ho_pathloss_rma, 10, aerial, self, path, out);
}

HO_MODULE(ho_pathloss_model, pathloss_rma_av) = {
    { HO_NAMED("pathloss", "rma_av"),
      .doc = "TR 36.777 rural macro for drones: `rma` up to 10 m, and aerial formulas above.",
      .make = ho_rma_make },
    .states = states,
    .samplable = true,
    .soft_los = true,
    HO_RMA_CORRELATIONS,
    .valid = { .ground_m = { 10, 1e4F }, .ue_height_m = { 1, 300 }, .freq_mhz = { 500, 6000 } },
};
