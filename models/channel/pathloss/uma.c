/* TR 38.901, tables 7.4.1-1, 7.4.2-1 and 7.5-6. */
#include "models/channel/pathloss/tr38901.h"

HO_PARAMS(HO_SIGHT_PARAMS);

/* The term C, by which a UE above 13 m sees more. */
HO_INLINE float height_term(float ground_m, float z_m)
{
    float tall = ho_maxf(ho_minf(z_m, 23) - 13, 0) / 10, far = ground_m / 100;
    float term = tall * sqrtf(tall) * 1.25F * far * far * far * ho_decay(ground_m / 150);

    return term * (ground_m > 18 ? 1.0F : 0.0F);
}

/* The environment's height is 1 m, or for a high UE perhaps that of a roof: 12, 15, ... m. */
HO_INLINE void raise_for_roofs(const struct ho_path *path, ho_lanes environment_m, ho_lanes los)
{
    const struct ho_track *track = path->track;
    struct ho_rng rng = ho_rng(track->sampling->map_seed, "roof", path->mast->site, track->ue);
    float chance = (float)ho_uniform(&rng), pick = (float)ho_uniform(&rng);

    HO_EACH_LANE (i) {
        float c = height_term(path->ground_m[i], track->z_m[i]);
        float roofs = floorf((ho_minf(track->z_m[i], 22.5F) - 1.5F - 12) / 3) + 1;
        float roof_m = roofs >= 1 ? 12 + 3 * floorf(pick * roofs) : 1;

        environment_m[i] = chance * (1 + c) > 1 ? roof_m : 1;
        los[i] *= 1 + c;
    }
}

HO_VECTOR static void states(const void *self, const struct ho_path *path,
                             struct ho_states *restrict out)
{
    float freq_db = 20 * path->mast->carrier->log_freq_ghz;
    _Alignas(64) ho_lanes environment_m;

    HO_EACH_LANE (i) {
        out->los_probability[i] = ho_street_los(path->ground_m[i], 18, 63);
        environment_m[i] = 1;
    }
    if (path->track->top_m > 13)
        raise_for_roofs(path, environment_m, out->los_probability);
    HO_EACH_LANE (i) {
        float nlos_db =
            13.54F + 39.08F * path->log_distance[i] + freq_db - 0.6F * (path->track->z_m[i] - 1.5F);

        out->los_db[i] = 28 + ho_two_slopes_db(path, i, environment_m[i], 22) + freq_db;
        out->nlos_db[i] = ho_maxf(out->los_db[i], nlos_db);
        out->los_sigma_db[i] = 4;
        out->nlos_sigma_db[i] = 6;
    }
}

HO_MODULE(ho_pathloss_model, pathloss_uma) = {
    { HO_NAMED("pathloss", "uma"), .doc = "TR 38.901 urban macro." },
    .states = states,
    .samplable = true,
    .soft_los = true,
    HO_UMA_CORRELATIONS,
    .valid = { .ground_m = { 10, 5000 },
               .ue_height_m = { 1.5F, 22.5F },
               .freq_mhz = { 500, 1e5F } },
};
