#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    HO_SIGHT_PARAMS(X) \
    X(OBJECT, in_sight, friis, pathloss, "The model with a line of sight") \
    X(OBJECT, out_of_sight, ci, pathloss, "The model without one") \
    X(NUMBER, near_m, 18, 0, 1e5, "Ground distance up to which a line of sight is certain") \
    X(NUMBER, decay_m, 36, 0.1, 1e6, "Beyond it, at r, the probability is near/r + (1 - near/r) exp(-r/decay)") \
    X(NUMBER, elevation_a, unset, 0, 90, "In place of those two, for drones: at an elevation of e degrees the probability is 1 / (1 + a exp(-b (e - a)))") \
    X(NUMBER, elevation_b, 0.3, 0, 10, "The b of that law")
/* clang-format on */
HO_PARAMS(PARAMS);

static void check(struct ho_sim *sim, const params *p, const struct ho_pathloss *part)
{
    const struct ho_pathloss_model *model = ho_module_of(part);

    if (!model->loss || model->mount)
        ho_refuse(sim, p, "%s has a line of sight of its own, so it cannot be one of two states",
                  ho_module_path(&model->module).text);
}

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    check(sim, p, p->in_sight);
    check(sim, p, p->out_of_sight);
}

HO_INLINE void take(const struct ho_pathloss *part, struct ho_path *path, float *restrict loss_db,
                    float *restrict sigma_db)
{
    HO_EACH_LANE (i)
        path->sigma_db[i] = HO_USUAL_SIGMA_DB;
    ((const struct ho_pathloss_model *)ho_module_of(part))->loss(part, path);
    HO_EACH_LANE (i) {
        loss_db[i] = path->loss_db[i];
        sigma_db[i] = path->sigma_db[i];
    }
}

HO_VECTOR static void states(const void *self, const struct ho_path *path,
                             struct ho_states *restrict out)
{
    const params *p = self;
    float near_m = (float)p->near_m, decay_m = (float)p->decay_m;
    struct ho_path copy = *path;

    take(p->in_sight, &copy, out->los_db, out->los_sigma_db);
    take(p->out_of_sight, &copy, out->nlos_db, out->nlos_sigma_db);
    if (isnan(p->elevation_a)) {
        HO_EACH_LANE (i)
            out->los_probability[i] = ho_street_los(path->ground_m[i], near_m, decay_m);
        return;
    }

    float a = (float)p->elevation_a, b = (float)p->elevation_b;

    HO_EACH_LANE (i) {
        float elevation_deg =
            ho_atan2_deg(ho_above_mast_m(path->track, i, path->mast), path->ground_m[i]);

        out->los_probability[i] =
            1 / (1 + a * expf(ho_minf(ho_maxf(-b * (elevation_deg - a), -60), 60)));
    }
}

HO_MODULE(ho_pathloss_model, pathloss_two_state) = {
    { HO_NAMED("pathloss", "two_state"),
      .doc = "One model in sight and another out of it, such as a pair of fits.", .make = make },
    .states = states,
    .samplable = true,
    .sight_m = 50,
};
