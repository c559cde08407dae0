/* Applies path loss: for a model with two states, by whether the UE has a line of sight (LOS). */
#include "models/channel/link_budget.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/channel/shadowing/shadowing.h"
#include "models/config/finite.h"

/* The slope of `soft_sight`'s ramp, which spans as much as the map typically changes within the
 * transition distance. A normal value is close to the log-odds of its rank, divided by 1.7. */
static float steepness(const struct ho_mast *mast, float sight_m)
{
    double transition_m = ((const struct ho_sighted *)mast->pathloss)->transition_m;
    double map_m = mast->fields[HO_LOS_FIELD]->settings.decorrelation_m;
    double span = sqrt(2 * transition_m / (isnan(map_m) ? sight_m : map_m));

    return span > 0 ? (float)(0.5 / tanh(1.7 * span / 4)) : 0;
}

/* `lead` is tanh of half the difference in log-odds, so what is certain stays so. */
HO_INLINE float soft_sight(float probability, float rank, float slope)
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
            path->los[i] = soft_sight(ho_minf(probability[i], 1), rank[i], slope);
    }
}

HO_VECTOR static void apply_states(const struct ho_pathloss_model *model, struct ho_path *paths,
                                   int count)
{
    const struct ho_sighted *self = (const void *)paths->mast->pathloss;
    float slope = steepness(paths->mast, model->sight_m), fixed = self->los == HO_LOS_ALWAYS;
    _Alignas(64) ho_lanes normal[HO_PATHS_AT_ONCE];
    struct ho_states states;

    if (self->los == HO_LOS_RANDOM)
        ho_random_field_read(HO_LOS_FIELD, paths, count,
                             (struct ho_decorrelation){ model->sight_m, model->sight_m }, normal);
    for (int m = 0; m < count; m++) {
        struct ho_path *path = &paths[m];

        model->states(self, path, &states);
        if (self->los == HO_LOS_RANDOM && ho_has_plugins(path->track->sampling->scenario))
            ho_check_lanes(path->track, self, "a probability", states.los_probability, -INFINITY);
        HO_EACH_LANE (i)
            path->los[i] = fixed;
        if (self->los == HO_LOS_RANDOM)
            look(path, states.los_probability, normal[m], slope);
        HO_EACH_LANE (i) {
            float los = path->los[i];

            path->loss_db[i] = los * states.los_db[i] + (1 - los) * states.nlos_db[i];
            path->sigma_db[i] = los * states.los_sigma_db[i] + (1 - los) * states.nlos_sigma_db[i];
        }
    }
}

void ho_pathloss_apply(struct ho_path *paths, int count)
{
    const struct ho_pathloss *pathloss = paths->mast->pathloss;
    const struct ho_pathloss_model *model = ho_module_of(pathloss);

    if (model->states)
        apply_states(model, paths, count);
    else
        for (int m = 0; m < count; m++)
            model->loss(pathloss, &paths[m]);
}
