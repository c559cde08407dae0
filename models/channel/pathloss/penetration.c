#include "models/channel/pathloss/penetration.h"

#define MOST_DEPTH_M 25
#define DEPTH_DB_PER_M 0.5F

/* Tables 7.4.3-1 and 7.4.3-2, and 7.4.3.2. A building's wall is glass and concrete. */
static const struct wall {
    float sigma_db, base_db;
    float glass_share, glass_db, glass_db_per_ghz;
} walls[] = {
    [HO_LOW_LOSS] = { 4.4F, 5, 0.3F, 2, 0.2F },
    [HO_HIGH_LOSS] = { 6.5F, 5, 0.7F, 23, 0.3F },
    [HO_HIGH_LOSS_R19] = { 6.5F, 5, 0.7F, 25.4F, 0.11F },
    [HO_CAR] = { .sigma_db = 5, .base_db = 9 },
    [HO_METALLISED_CAR] = { .sigma_db = 5, .base_db = 20 },
};

struct ho_penetration ho_penetration_draw(struct ho_sim *sim, const struct ho_ue *ue, int id)
{
    struct ho_rng rng = ho_run_rng(sim, "penetration", id, 0);
    enum ho_indoor either = ho_uniform(&rng) < 0.5 ? HO_LOW_LOSS : HO_HIGH_LOSS;
    enum ho_indoor kind = ue->indoor == HO_ANY_BUILDING ? either : (enum ho_indoor)ue->indoor;
    double first = ho_uniform(&rng), second = ho_uniform(&rng);
    double depth_m =
        isnan(ue->indoor_depth_m) ? MOST_DEPTH_M * fmin(first, second) : ue->indoor_depth_m;
    double sigma_db = isnan(ue->wall_sigma_db) ? walls[kind].sigma_db : ue->wall_sigma_db;

    return (struct ho_penetration){ kind, ho_is_building(kind) ? (float)depth_m : 0,
                                    (float)(sigma_db * ho_normal(&rng)) };
}

const struct ho_penetration *ho_penetration_draw_all(const struct ho_scenario *scenario)
{
    struct ho_penetration *all = NULL;

    for (int i = 0; i < scenario->ues.count; i++) {
        if (scenario->ues.at[i]->indoor == HO_OUTDOORS)
            continue;
        if (!all)
            all = ho_alloc(&scenario->sim->scope, scenario->ues.count * sizeof *all);
        all[i] = ho_penetration_draw(scenario->sim, scenario->ues.at[i], i + 1);
    }
    return all;
}

/* The line of sight ends at the wall (table 7.4.2-1), but the loss is of the whole distance. */
HO_VECTOR void ho_penetration_adjust_states(const struct ho_path *path, struct ho_states *states)
{
    const struct ho_pathloss_model *model = ho_module_of(path->mast->pathloss);
    struct ho_path outdoors = *path;
    struct ho_states at_wall;

    if (((const struct ho_sighted *)path->mast->pathloss)->los == HO_LOS_RANDOM) {
        HO_EACH_LANE (i)
            outdoors.ground_m[i] =
                ho_maxf(path->ground_m[i] - path->track->penetration->depth_m, 0);
        model->states(path->mast->pathloss, &outdoors, &at_wall);
        HO_EACH_LANE (i)
            states->los_probability[i] = at_wall.los_probability[i];
    }
    if (model->o2i_sigma_db > 0) {
        HO_EACH_LANE (i)
            states->los_sigma_db[i] = states->nlos_sigma_db[i] = model->o2i_sigma_db;
    }
}

static float mean_wall_db(const struct wall *wall, double freq_ghz)
{
    double glass_db = wall->glass_db + wall->glass_db_per_ghz * freq_ghz;
    double concrete_db = 5 + 4 * freq_ghz;

    if (wall->glass_share == 0)
        return wall->base_db;
    return wall->base_db - 10 * (float)log10(wall->glass_share * pow(10, -glass_db / 10) +
                                             (1 - wall->glass_share) * pow(10, -concrete_db / 10));
}

HO_VECTOR void ho_penetration_apply(struct ho_path *paths, int count)
{
    const struct ho_penetration *own = paths->track->penetration;

    if (ho_is_building(own->kind) && !ho_path_is_o2i(paths))
        return;

    float loss_db = mean_wall_db(&walls[own->kind], paths->mast->carrier->freq_mhz / 1000) +
                    DEPTH_DB_PER_M * own->depth_m + own->deviation_db;

    for (int m = 0; m < count; m++) {
        HO_EACH_LANE (i)
            paths[m].loss_db[i] += loss_db;
    }
}
