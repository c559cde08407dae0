/* Hata, "Empirical formula for propagation loss in land mobile radio services", 1980. */
#include "models/channel/pathloss/hata.h"

/* clang-format off */
#define PARAMS(X) \
    X(CHOICE, environment, urban, "urban|suburban|open", "What surrounds the UE") \
    X(CHOICE, city, medium, "medium|large", "Selects the correction for the UE's height")
/* clang-format on */
HO_PARAMS(PARAMS);
enum { URBAN, SUBURBAN, OPEN };

HO_INLINE float height_gain_db(enum ho_city city, float log_mhz, float z_m)
{
    float log_z = ho_log10f(1.54F * z_m), vhf_db = 8.29F * log_z * log_z - 1.1F;
    float uhf_db = ho_hata_height_gain_db(z_m);
    float large_db = log_mhz < 2.4771213F ? vhf_db : uhf_db; /* 300 MHz */
    float medium_db = (1.1F * log_mhz - 0.7F) * z_m - (1.56F * log_mhz - 0.8F);

    return city == HO_LARGE_CITY ? large_db : medium_db;
}

HO_VECTOR void ho_hata_loss(struct ho_path *restrict path, enum ho_city city, float base_db)
{
    float log_mhz = path->mast->carrier->log_freq_ghz + 3, free_db = ho_free_space_at_1m_db(path);
    float log_mast = ho_log10f(ho_maxf(path->mast->z_m, 1));

    HO_EACH_LANE (i) {
        float log_d = path->log_distance[i], z_m = ho_maxf(path->track->z_m[i], 0.1F);
        float loss_db = base_db - 13.82F * log_mast - height_gain_db(city, log_mhz, z_m) +
                        (44.9F - 6.55F * log_mast) * (log_d - 3);

        path->loss_db[i] = ho_maxf(loss_db, free_db + 20 * log_d);
    }
}

static void loss(const void *self, struct ho_path *path)
{
    const params *p = self;
    float log_mhz = path->mast->carrier->log_freq_ghz + 3, above_28 = log_mhz - ho_log10f(28);
    const float relief_db[] = {
        [URBAN] = 0,
        [SUBURBAN] = 2 * above_28 * above_28 + 5.4F,
        [OPEN] = (4.78F * log_mhz - 18.33F) * log_mhz + 40.94F,
    };

    ho_hata_loss(path, p->city, 69.55F + 26.16F * log_mhz - relief_db[p->environment]);
}

HO_MODULE(ho_pathloss_model, pathloss_hata) = {
    { HO_NAMED("pathloss", "hata"), .doc = "Okumura-Hata, for large cells from 150 to 1500 MHz." },
    .loss = loss,
    .samplable = true,
    .valid = { HO_HATA_GEOMETRY, .freq_mhz = { 150, 1500 } },
};
