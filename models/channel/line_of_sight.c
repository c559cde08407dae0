/* Applies path loss: for a model with two states, by whether the UE has a line of sight (LOS). */
#include "models/channel/link_budget.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/pathloss/penetration.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/config/finite.h"

/* The slope of `ramp`, which spans as much as the map typically changes within the
 * transition distance. A normal value is close to the log-odds of its rank, divided by 1.7. */
static float steepness(const struct ho_mast *mast, float sight_m)
{
    double transition_m = ((const struct ho_sighted *)mast->pathloss)->transition_m;
    double map_m = mast->fields[HO_LOS_FIELD]->settings.decorrelation_m;
    double span = sqrt(2 * transition_m / (isnan(map_m) ? sight_m : map_m));

    return span > 0 ? (float)(0.5 / tanh(1.7 * span / 4)) : 0;
}

/* `lead` is tanh of half the difference in log-odds, so what is certain stays so. */
HO_INLINE float ramp(float probability, float rank, float slope)
{
    float lead = (probability - rank) / (probability * (1 - rank) + rank * (1 - probability));

    return ho_minf(ho_maxf(0.5F + slope * lead, 0), 1);
}

HO_INLINE void look(struct ho_path *restrict path, const ho_lanes probability,
                    const ho_lanes normal, float slope)
{
    _Alignas(64) ho_lanes rank;

    HO_EACH_LANE (i) { /* strictly between 0 and 1 */
        rank[i] = 0.5F + 0.4999999F * erff(normal[i] * 0.70710678F);
        path->los[i] = rank[i] < probability[i] ? 1 : 0;
    }
    if (slope > 0) {
        HO_EACH_LANE (i)
            path->los[i] = ramp(ho_minf(probability[i], 1), rank[i], slope);
    }
}

/* The normal distribution's quantile, within 0.00045 (Abramowitz and Stegun, 26.2.23). */
HO_INLINE float quantile(float probability)
{
    float tail = ho_maxf(ho_minf(probability, 1 - probability), 1e-30F);
    float t = sqrtf(-4.6051702F * ho_log10f(tail));
    float x = t - (2.515517F + t * (0.802853F + t * 0.010328F)) /
                      (1 + t * (1.432788F + t * (0.189269F + t * 0.001308F)));

    return copysignf(x, probability - 0.5F);
}

/* TR 38.901, 7.6.3.3: the two channels have the amplitudes s and sqrt(1 - s^2), so their powers
 * add. `los` becomes the share of that sum which is in sight. */
HO_INLINE void mix_powers(struct ho_path *restrict path, const struct ho_states *states,
                          const ho_lanes normal)
{
    const float wavelength_m_at_1_mhz = 299.79246F;
    float sharpness = sqrtf(20 * (float)path->mast->carrier->freq_mhz / wavelength_m_at_1_mhz);
    _Alignas(64) ho_lanes soft;

    HO_EACH_LANE (i)
        soft[i] = sharpness * (quantile(states->los_probability[i]) - normal[i]);
    HO_EACH_LANE (i)
        soft[i] = 0.5F + ho_atan2_deg(soft[i], 1) / 180;
    HO_EACH_LANE (i) {
        float s = states->los_probability[i] < 1 ? soft[i] : 1, seen = s * s;
        float sum = seen + (1 - seen) * ho_from_db(states->los_db[i] - states->nlos_db[i]);

        path->los[i] = seen / sum;
        path->loss_db[i] = states->los_db[i] - ho_to_db(sum);
        path->los_sigma_db[i] = states->los_sigma_db[i];
        path->nlos_sigma_db[i] = states->nlos_sigma_db[i];
    }
}

HO_INLINE void blend(float *restrict db, const ho_lanes los, const ho_lanes los_db,
                     const ho_lanes nlos_db)
{
    HO_EACH_LANE (i)
        db[i] = los[i] * los_db[i] + (1 - los[i]) * nlos_db[i];
}

HO_VECTOR static void apply_states(const struct ho_pathloss_model *model, struct ho_path *paths,
                                   int count)
{
    const struct ho_sighted *self = (const void *)paths->mast->pathloss;
    float slope = steepness(paths->mast, model->sight_m), fixed = self->los == HO_LOS_ALWAYS;
    _Alignas(64) ho_lanes normal[HO_PATHS_AT_ONCE];
    struct ho_states states;
    bool soft = ho_pathloss_is_soft(paths->mast->pathloss), o2i = ho_path_is_o2i(paths);

    if (self->los == HO_LOS_RANDOM)
        ho_random_field_read(HO_LOS_FIELD, paths, count,
                             (struct ho_decorrelation){ model->sight_m, model->sight_m }, normal);
    for (int m = 0; m < count; m++) {
        struct ho_path *path = &paths[m];

        model->states(self, path, &states);
        if (o2i)
            ho_penetration_adjust_states(path, &states);
        if (self->los == HO_LOS_RANDOM && ho_has_plugins(path->track->sampling->scenario))
            ho_check_lanes(path->track, self, "a probability", states.los_probability, -INFINITY);
        if (soft)
            mix_powers(path, &states, normal[m]);
        else {
            HO_EACH_LANE (i)
                path->los[i] = fixed;
            if (self->los == HO_LOS_RANDOM)
                look(path, states.los_probability, normal[m], slope);
            blend(path->loss_db, path->los, states.los_db, states.nlos_db);
        }
        blend(path->sigma_db, path->los, states.los_sigma_db, states.nlos_sigma_db);
    }
}

void ho_pathloss_apply(struct ho_path *paths, int count)
{
    const struct ho_pathloss *pathloss = paths->mast->pathloss;
    const struct ho_pathloss_model *model = ho_module_of(pathloss);

    for (int m = 0; model->prefetch && m < count; m++)
        model->prefetch(&paths[m]);
    if (model->states)
        apply_states(model, paths, count);
    else
        for (int m = 0; m < count; m++)
            model->loss(pathloss, &paths[m]);
    if (paths->track->penetration)
        ho_penetration_apply(paths, count);
}
