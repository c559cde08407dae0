/* Path loss. */
#pragma once

#include "models/channel/path/path.h"

/* Shadowing under a model that says nothing of it. */
#define HO_USUAL_SIGMA_DB 8
#define HO_USUAL_DECORRELATION_M 50

/* clang-format off */
#define HO_SIGHT_PARAMS(X) \
    X(CHOICE, los, random, "false|true|random", "Whether there is a line of sight; `random` follows the model's probability along a map") \
    X(NUMBER, transition_m, unset, 0, 1000, "Typical distance over which a line of sight comes or goes; 0 for a step; unset, the soft state of TR 38.901 for its own and the aerial models, and a step for others")

/* Of the models that are fitted to measurements. */
#define HO_SIGMA_PARAM(X) \
    X(NUMBER, sigma_db, 8, 0, 50, "Deviation about the fit, which takes effect with `shadowing`")
/* clang-format on */
enum { HO_LOS_NEVER, HO_LOS_ALWAYS, HO_LOS_RANDOM };

/* The start of the instance of a model that has `states`. */
struct ho_sighted {
    HO_MEMBERS(HO_SIGHT_PARAMS)
};

/* A path as it would be with a line of sight, and without. */
struct ho_states {
    _Alignas(64) ho_lanes los_probability;
    ho_lanes los_db, nlos_db;
    ho_lanes los_sigma_db, nlos_sigma_db;
};

/* Two zeros for no limit. */
struct ho_range {
    float min, max;
};

struct ho_validity {
    struct ho_range ground_m, ue_height_m, cell_height_m, freq_mhz;
};

/* It has either `loss` or `states`. */
struct ho_pathloss_model {
    struct ho_module module;

    /* Sets path->loss_db, and sigma_db if the model has its own. */
    void (*loss)(const void *self, struct ho_path *path);

    void (*states)(const void *self, const struct ho_path *path, struct ho_states *states);
    float sight_m; /* with `states`: how far a line of sight is correlated */

    struct ho_decorrelation shadow;   /* zeros for the usual */
    float o2i_sigma_db, o2i_shadow_m; /* with `states`: shadowing in a building; zeros as outside */
    bool same_building;               /* its cells are indoors, so no outer wall is in the way */
    bool needs_elevation;
    struct ho_validity valid;
    void (*narrow)(const void *self, struct ho_validity *valid); /* by its parameters; optional */

    /* The loss grows with distance and changes smoothly, so far sites may be sampled. */
    bool samplable;

    bool soft_los; /* with `states`: unless `transition_m` is set, they mix by TR 38.901, 7.6.3.3 */

    /* The library's own: for a model that works from the scenario's buildings and terrain. */
    void (*mount)(const void *self, const struct ho_sampling *sampling, struct ho_mast *mast);
    void (*prefetch)(const struct ho_path *path);
};

HO_INLINE float ho_free_space_at_1m_db(const struct ho_path *path)
{
    return 32.447783F + 20 * path->mast->carrier->log_freq_ghz;
}

/* The loss of every model that is a straight line against the logarithm of distance. */
void ho_straight_loss(struct ho_path *path, double at_1m_db, double exponent, double sigma_db);

/* exp(-x) from 1 down, and never subnormal, which is slow. */
HO_INLINE float ho_decay(float x)
{
    return ho_from_db(-4.3429448F * ho_maxf(x, 0));
}

/* TR 38.901's probability for streets (table 7.4.2-1): 1 up to `near_m`, then falling. */
HO_INLINE float ho_street_los(float ground_m, float near_m, float decay_m)
{
    float share = ground_m > near_m ? near_m / ground_m : 1;

    return share + ho_decay(ground_m / decay_m) * (1 - share);
}

/* Hata's gain from a UE's height in a large city, which TR 38.901 borrows for the countryside. */
HO_INLINE float ho_hata_height_gain_db(float z_m)
{
    float log_z = ho_log10f(11.75F * z_m);

    return 3.2F * log_z * log_z - 4.97F;
}

/* The library's own. */

/* Whether its paths are in TR 38.901's soft state, where `los` is a share of the power. */
static inline bool ho_pathloss_is_soft(const struct ho_pathloss *pathloss)
{
    const struct ho_pathloss_model *model = ho_module_of(pathloss);
    const struct ho_sighted *self = (const void *)pathloss;

    return model->states && model->soft_los && self->los == HO_LOS_RANDOM &&
           isnan(self->transition_m);
}

/* Whether `test` holds for its model, or for that of a path loss which it is made of. */
bool ho_pathloss_has(const struct ho_pathloss *pathloss,
                     bool (*test)(const struct ho_pathloss_model *model));

/* Sets loss_db, sigma_db and los of paths whose masts share a model. */
void ho_pathloss_apply(struct ho_path *paths, int count);
