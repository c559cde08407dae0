/* What TR 38.901's ground models share with each other, and with TR 36.777's aerial ones. */
#pragma once

#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define HO_RMA_PARAMS(X) \
    HO_SIGHT_PARAMS(X) \
    X(NUMBER, building_height_m, 5, 5, 50, "Mean height of the buildings") \
    X(NUMBER, street_width_m, 20, 5, 50, "Mean width of the streets")

#define HO_UMA_CORRELATIONS .sight_m = 50, .shadow = { 37, 50 }, .o2i_sigma_db = 7, .o2i_shadow_m = 7
#define HO_UMI_CORRELATIONS .sight_m = 50, .shadow = { 10, 13 }, .o2i_sigma_db = 7, .o2i_shadow_m = 7
#define HO_RMA_CORRELATIONS .sight_m = 60, .shadow = { 37, 120 }, .o2i_sigma_db = 8, .o2i_shadow_m = 120
/* clang-format on */

struct ho_rma {
    HO_MEMBERS(HO_RMA_PARAMS)
    float extra_slope_db, gain_db, db_per_m; /* in sight */
    float clutter_db;                        /* out of sight */
};

void ho_rma_make(struct ho_sim *sim, void *self);

extern const struct ho_pathloss_model ho_pathloss_uma, ho_pathloss_umi, ho_pathloss_rma;

/* The part of a street's loss in sight that grows with distance: by `near_db` a decade up to the
 * breakpoint, where the two lines cross, and by 40 dB beyond. */
HO_INLINE float ho_two_slopes_db(const struct ho_path *path, int lane, float environment_m,
                                 float near_db)
{
    float mast_m = path->mast->z_m, z_m = path->track->z_m[lane], dz = mast_m - z_m;
    float log_d = path->log_distance[lane];
    float break_m = 4 * ho_maxf(mast_m - environment_m, 0.1F) * ho_maxf(z_m - environment_m, 0.1F) *
                    (float)path->mast->carrier->freq_mhz * (1.0F / 300);

    return ho_maxf(near_db * log_d,
                   40 * log_d - (20 - near_db / 2) * ho_log10f(break_m * break_m + dz * dz));
}

/* A UE's height as the aerial formulas take it: they are not extrapolated upwards. */
HO_INLINE float ho_aerial_height_m(const struct ho_path *path, int lane)
{
    return ho_minf(ho_maxf(path->track->z_m[lane], 10), 300);
}

/* TR 36.777's 20 log(40 pi f / 3). */
HO_INLINE float ho_rounded_free_space_db(const struct ho_path *path)
{
    return 32.441772F + 20 * path->mast->carrier->log_freq_ghz;
}

/* The ground model's states up to a height, and those that `aerial` gives above it. */
void ho_aerial_states(const struct ho_pathloss_model *ground, float up_to_m,
                      void (*aerial)(const struct ho_path *, struct ho_states *), const void *self,
                      const struct ho_path *path, struct ho_states *states);
