/* TR 38.901, tables 7.4.1-1, 7.4.2-1 and 7.5-6. */
#include "models/channel/pathloss/tr38901.h"

HO_PARAMS_OF(struct ho_rma, HO_RMA_PARAMS);

void ho_rma_make(struct ho_sim *sim, void *self)
{
    params *p = self;
    double built_up = pow(p->building_height_m, 1.72);

    p->extra_slope_db = (float)fmin(0.03 * built_up, 10);
    p->gain_db = (float)fmin(0.044 * built_up, 14.77);
    p->db_per_m = (float)(0.002 * log10(p->building_height_m));
    p->clutter_db = (float)(7.5 * log10(p->building_height_m) - 7.1 * log10(p->street_width_m));
}

HO_VECTOR static void states(const void *self, const struct ho_path *path,
                             struct ho_states *restrict out)
{
    const params *p = self;
    const struct ho_mast *mast = path->mast;
    float mast_m = ho_maxf(mast->z_m, 1), log_mast = ho_log10f(mast_m);
    float roofs = (float)p->building_height_m / ho_maxf(mast_m, 10);
    float los_at_1m_db = ho_rounded_free_space_db(path) - p->gain_db;
    float nlos_at_1km_db = 161.04F + p->clutter_db - (24.37F - 3.7F * roofs * roofs) * log_mast +
                           20 * mast->carrier->log_freq_ghz;
    float break_per_m = (float)(2 * HO_PI * mast_m * mast->carrier->freq_mhz / 300);

    HO_EACH_LANE (i) {
        float ground_m = path->ground_m[i], log_d = path->log_distance[i];
        float z_m = ho_maxf(path->track->z_m[i], 0.1F), dz = mast_m - z_m;
        float break_m = break_per_m * z_m, log_break = ho_log10f(break_m);
        float distance_m = sqrtf(ground_m * ground_m + dz * dz);
        bool beyond = ground_m > break_m;
        float near_m = beyond ? break_m : distance_m, log_near = beyond ? log_break : log_d;
        float nlos_db =
            nlos_at_1km_db + (43.42F - 3.1F * log_mast) * (log_d - 3) - ho_hata_height_gain_db(z_m);

        out->los_probability[i] = ho_decay((ground_m - 10) * 0.001F);
        out->los_db[i] = los_at_1m_db + (20 + p->extra_slope_db) * log_near + p->db_per_m * near_m +
                         40 * (log_d - log_near);
        out->nlos_db[i] = ho_maxf(out->los_db[i], nlos_db);
        out->los_sigma_db[i] = beyond ? 6 : 4;
        out->nlos_sigma_db[i] = 8;
    }
}

HO_MODULE(ho_pathloss_model, pathloss_rma) = {
    { HO_NAMED("pathloss", "rma"), .doc = "TR 38.901 rural macro.", .make = ho_rma_make },
    .states = states,
    .samplable = true,
    .soft_los = true,
    HO_RMA_CORRELATIONS,
    .valid = { .ground_m = { 10, 1e4F },
               .ue_height_m = { 1, 10 },
               .cell_height_m = { 10, 150 },
               .freq_mhz = { 500, 3e4F } },
};
