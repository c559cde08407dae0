/* A distance law, and a share of the diffraction loss over roofs and ground. */
#include "models/channel/pathloss/horizons.h"
#include "models/channel/pathloss/pathloss.h"
#include "models/config/scenario.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, loss_at_1m_db, unset, -100, 300, "Loss at one metre; unset, that of free space") \
    X(NUMBER, exponent, 2.83, 0, 10, "Loss grows by ten times this for each tenfold distance; fitted on one campus") \
    X(NUMBER, weight, 0.15, 0, 2, "The share of Bullington's diffraction loss that is added; fitted likewise. Paths along streets and reflections make it less than 1") \
    HO_SIGMA_PARAM(X) \
    X(NUMBER, clutter_m, 22.5, 0.1, 1e5, "The law and the weight hold for a UE up to this height. From four times as high it has free space and the whole diffraction loss") \
    X(NUMBER, detail_m, unset, 10, 1e5, "Half of a site's table lies within this distance; unset, 1,000, or 5,000 with terrain alone") \
    X(INTEGER, rays, 768, 16, 16384, "Of a site's table, which has half as many rings, and 8 bytes a node")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { MOST_GB = 16 };

/* Masts of all carriers that have their antenna at one point share a table. */
static const struct ho_horizons *find_table(const struct ho_scenario *scenario,
                                            const struct ho_horizons *wanted)
{
    HO_EACH (each, scenario->horizons) {
        const struct ho_horizons *h = *each;

        if (h->x_m == wanted->x_m && h->y_m == wanted->y_m && h->z_m == wanted->z_m &&
            h->rays == wanted->rays && h->middle_m == wanted->middle_m)
            return h;
    }
    return NULL;
}

/* They are numbered in the order of their first cells. */
static int count_sites(const params *p, const struct ho_scenario *scenario)
{
    int count = 0, last = 0;

    HO_EACH (cell, scenario->cells)
        if ((const void *)(*cell)->pathloss == p && (*cell)->site > last) {
            last = (*cell)->site;
            count++;
        }
    return count;
}

static void check(const params *p, const struct ho_scenario *scenario, const struct ho_mast *mast)
{
    int sites = count_sites(p, scenario);
    double gb = 4.0 * p->rays * p->rays * sites / (1 << 30);

    if (!scenario->buildings && !scenario->terrain)
        ho_refuse(scenario->sim, p, "pathloss.buildings needs `buildings` or `terrain`");
    if (mast->wrap)
        ho_refuse(
            scenario->sim, p,
            "pathloss.buildings cannot serve a layout with `wrap`, since buildings do not repeat");
    if (gb > MOST_GB)
        ho_refuse(
            scenario->sim, p,
            "pathloss.buildings needs %.0f GB for %d sites, and the limit is %d GB; lower `rays`",
            gb, sites, MOST_GB);
}

static void mount(const void *self, const struct ho_sampling *sampling, struct ho_mast *mast)
{
    const params *p = self;
    const struct ho_scenario *scenario = sampling->scenario;
    double detail_m = isnan(p->detail_m) ? (scenario->buildings ? 1000 : 5000) : p->detail_m;
    struct ho_horizons wanted = { mast->x_m,   mast->y_m,       mast->z_m, p->rays,
                                  p->rays / 2, (float)detail_m, NULL };

    check(p, scenario, mast);
    mast->needs_bearing = true;
    mast->horizons = find_table(scenario, &wanted);
    if (mast->horizons)
        return;

    struct ho_horizons *table = ho_alloc(&scenario->sim->scope, sizeof *table);

    *table = wanted;
    ho_horizons_trace(table, sampling);
    mast->horizons = table;
    HO_PUSH(&scenario->sim->scope, scenario->sim->scenario->horizons, table);
}

/* The tables of a few sites outgrow the caches. */
static void prefetch(const struct ho_path *path)
{
    const struct ho_horizons *h = path->mast->horizons;

    for (int i = 0; i < HO_LANES; i += HO_LANES - 1) {
        int first = (int)ho_ray_at(h, path->bearing_deg[i]) * h->rings +
                    (int)ho_ring_at(h, path->ground_m[i]);

        __builtin_prefetch(h->nodes + first);
        __builtin_prefetch(h->nodes + first + h->rings);
    }
}

/* The loss is worked out at the four nodes around the UE, for its own height, and then
 * interpolated. So it changes no faster than from one node to the next. */
HO_VECTOR static void loss(const void *self, struct ho_path *restrict path)
{
    const params *p = self;
    const struct ho_horizons h = *path->mast->horizons;
    float per_wavelength = (float)(path->mast->carrier->freq_mhz / 299.792458);
    float at_1m_db =
        isnan(p->loss_at_1m_db) ? ho_free_space_at_1m_db(path) : (float)p->loss_at_1m_db;
    float per_clutter_m = (float)(1 / p->clutter_m);
    _Alignas(64) ho_lanes outward, onward, scale, sum_db = { 0 };
    _Alignas(64) int first[HO_LANES];

    HO_EACH_LANE (i) {
        float ring = ho_ring_at(&h, path->ground_m[i]);
        float ray = ho_ray_at(&h, path->bearing_deg[i]);

        first[i] = (int)ray * h.rings + (int)ring;
        outward[i] = ring - (float)(int)ring;
        onward[i] = ray - (float)(int)ray;
        scale[i] = 2 * per_wavelength / ho_maxf(path->ground_m[i], 1);
    }
    for (int corner = 0; corner < 4; corner++) {
        const ho_packed_edge *nodes = h.nodes[(corner >> 1) * h.rings + (corner & 1)];
        float inner = (float)!(corner & 1), earlier = (float)!(corner >> 1);

        HO_EACH_LANE (i) {
            float v = ho_bullington_v(ho_unpack_edge(nodes[2 * first[i]]),
                                      ho_unpack_edge(nodes[2 * first[i] + 1]), path->track->z_m[i],
                                      scale[i]);

            sum_db[i] += fabsf((inner - outward[i]) * (earlier - onward[i])) * ho_knife_edge_db(v);
        }
    }
    HO_EACH_LANE (i) {
        float diffraction_db = ho_bullington_db(sum_db[i], path->ground_m[i]);
        float low_db = at_1m_db + (float)(10 * p->exponent) * path->log_distance[i] +
                       (float)p->weight * diffraction_db;
        float high_db = ho_free_space_at_1m_db(path) + 20 * path->log_distance[i] + diffraction_db;
        float above = ho_minf(ho_maxf(path->track->z_m[i] * per_clutter_m - 1, 0) / 3, 1);

        path->loss_db[i] = low_db + above * (high_db - low_db);
        path->sigma_db[i] = (float)p->sigma_db;
    }
}

HO_MODULE(ho_pathloss_model, pathloss_buildings) = {
    { HO_NAMED("pathloss", "buildings"),
      .doc = "A distance law, plus a share of the diffraction loss over the scenario's `buildings` "
             "and `terrain`." },
    .loss = loss,
    .mount = mount,
    .prefetch = prefetch,
};
