/* TR 36.814, tables A.2.1.1.2-3 and A.2.1.1.5-1, for case 1. */
#include "models/channel/pathloss/pathloss.h"

/* clang-format off */
#define PARAMS(X) \
    HO_SIGHT_PARAMS(X) \
    X(CHOICE, cell, macro, "macro|pico", "The kind of cell") \
    X(INTEGER, model, 1, 1, 2, "Model 1 is one line, and has no use for `los`; model 2 has one in sight and one out of it")
/* clang-format on */
HO_PARAMS(PARAMS);
enum { MACRO, PICO };

static const struct law {
    float los_at_1km_db, los_slope_db, nlos_at_1km_db, nlos_slope_db, sigma_db;
} laws[][2] = {
    [MACRO] = { { 128.1F, 37.6F, 128.1F, 37.6F, 8 }, { 103.4F, 24.2F, 131.1F, 42.8F, 8 } },
    [PICO] = { { 140.7F, 36.7F, 140.7F, 36.7F, 10 }, { 103.8F, 20.9F, 145.4F, 37.5F, 10 } },
};

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (p->model == 1)
        p->los = HO_LOS_NEVER;
}

HO_INLINE float pico_los(float ground_m)
{
    return 0.5F - ho_minf(0.5F, 5 * ho_decay(156 / ho_maxf(ground_m, 1))) +
           ho_minf(0.5F, 5 * ho_decay(ground_m / 30));
}

HO_VECTOR static void states(const void *self, const struct ho_path *path,
                             struct ho_states *restrict out)
{
    const params *p = self;
    const struct law law = laws[p->cell][p->model - 1];

    HO_EACH_LANE (i) {
        float log_km = path->log_distance[i] - 3;

        out->los_db[i] = law.los_at_1km_db + law.los_slope_db * log_km;
        out->nlos_db[i] = law.nlos_at_1km_db + law.nlos_slope_db * log_km;
        out->los_sigma_db[i] = out->nlos_sigma_db[i] = law.sigma_db;
    }
    if (p->los == HO_LOS_RANDOM && p->cell == PICO) {
        HO_EACH_LANE (i)
            out->los_probability[i] = pico_los(path->ground_m[i]);
    }
    if (p->los == HO_LOS_RANDOM && p->cell == MACRO) {
        HO_EACH_LANE (i)
            out->los_probability[i] = ho_street_los(path->ground_m[i], 18, 63);
    }
}

static void narrow(const void *self, struct ho_validity *valid)
{
    if (((const params *)self)->cell == MACRO)
        valid->ground_m.min = 35;
}

HO_MODULE(ho_pathloss_model, pathloss_tr36814) = {
    { HO_NAMED("pathloss", "tr36814"),
      .doc = "TR 36.814 macro and pico cells at 2 GHz, as TR 36.839 uses them.", .make = make },
    .states = states,
    .samplable = true,
    .sight_m = 50,
    .valid = { .ground_m = { 10, 5000 }, .freq_mhz = { 1800, 2200 } },
    .narrow = narrow,
};
