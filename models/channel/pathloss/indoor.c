/* TR 38.901, tables 7.4.1-1, 7.4.2-1 and 7.5-6. */
#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    HO_SIGHT_PARAMS(X) \
    X(CHOICE, office, mixed, "mixed|open", "An open office has a line of sight more often")
/* clang-format on */
HO_PARAMS(PARAMS);

/* The probability of a line of sight is 1, then decays, and from `far_m` decays more slowly. */
static const struct office {
    float near_m, near_decay_m, far_m, at_far, far_decay_m;
} offices[] = { { 1.2F, 4.7F, 6.5F, 0.32F, 32.6F }, { 5, 70.8F, 49, 0.54F, 211.7F } };

HO_VECTOR static void states(const void *self, const struct ho_path *path,
                             struct ho_states *restrict out)
{
    const struct office office = offices[((const params *)self)->office];
    float log_f = path->mast->carrier->log_freq_ghz;

    HO_EACH_LANE (i) {
        float ground_m = path->ground_m[i], log_d = path->log_distance[i];
        float near = ho_decay((ground_m - office.near_m) / office.near_decay_m);
        float far = office.at_far * ho_decay((ground_m - office.far_m) / office.far_decay_m);

        out->los_probability[i] = ground_m < office.far_m ? near : far;
        out->los_db[i] = 32.4F + 17.3F * log_d + 20 * log_f;
        out->nlos_db[i] = ho_maxf(out->los_db[i], 17.3F + 38.3F * log_d + 24.9F * log_f);
        out->los_sigma_db[i] = 3;
        out->nlos_sigma_db[i] = 8.03F;
    }
}

HO_MODULE(ho_pathloss_model, pathloss_indoor) = {
    { HO_NAMED("pathloss", "indoor"), .doc = "TR 38.901 indoor office (InH)." },
    .states = states,
    .samplable = true,
    .soft_los = true,
    .same_building = true,
    .sight_m = 10,
    .shadow = { 10, 6 },
    .valid = { .ground_m = { 0, 150 }, .freq_mhz = { 500, 1e5F } },
};
