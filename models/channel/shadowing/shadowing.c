#include "models/channel/shadowing/shadowing.h"

#include "models/channel/pathloss/pathloss.h"
#include "models/channel/pathloss/penetration.h"
#include "models/channel/shadowing/tile.h"

#include <string.h>

/* The three ways in which a term may be shared: between runs, sites and carriers. */
enum { BY_RUNS = 1, BY_SITES = 2, BY_CARRIERS = 4, WAYS = 8 };

static double share_of(int ways, int way, double shared)
{
    return ways & way ? shared : 1 - shared;
}

static struct ho_random_field *make_field(struct ho_sim *sim, const struct ho_mast *mast,
                                          const char *stream,
                                          struct ho_random_field_settings settings,
                                          double site_correlation, double carrier_correlation)
{
    struct ho_field_term terms[WAYS];
    int count = 0;

    for (int ways = 0; ways < WAYS; ways++) {
        double variance = share_of(ways, BY_RUNS, settings.repeatable) *
                          share_of(ways, BY_SITES, site_correlation) *
                          share_of(ways, BY_CARRIERS, carrier_correlation);

        if (variance == 0)
            continue;

        struct ho_rng rng = (ways & BY_RUNS ? ho_map_rng : ho_run_rng)(
            sim, stream, ways & BY_SITES ? 0 : mast->site,
            ways & BY_CARRIERS ? 0 : mast->carrier->object.id);
        struct ho_field_term *term = &terms[count++];
        double turn = ho_between(&rng, 0, 2 * HO_PI);

        term->weight = (float)sqrt(variance);
        term->of_all_sites = ways & BY_SITES;
        term->cos = HO_TILE_STEPS * (float)cos(turn);
        term->sin = HO_TILE_STEPS * (float)sin(turn);
        term->u0 = (float)ho_between(&rng, 0, HO_TILE_SIDE);
        term->v0 = (float)ho_between(&rng, 0, HO_TILE_SIDE);
        term->rng = rng;
    }

    struct ho_random_field *field =
        ho_alloc_aligned(&sim->scope, sizeof *field + count * sizeof *terms);

    field->settings = settings;
    for (; field->count < count; field->count++)
        field->terms[field->count] = terms[field->count];
    return field;
}

void ho_shadowing_prepare(struct ho_sim *sim, struct ho_mast *mast)
{
    const struct ho_shadowing *shadowing = mast->shadowing;
    struct ho_random_field_settings settings = { .decorrelation_m = NAN, .repeatable = 1 };
    const struct ho_shadowing_model *model = shadowing ? ho_module_of(shadowing) : NULL;

    if (model && model->settings) {
        settings = model->settings(shadowing);
        mast->fields[HO_SHADOW_FIELD] =
            make_field(sim, mast, "shadowing", settings, shadowing->site_correlation,
                       shadowing->carrier_correlation);
    }
    /* What blocks the sight of a site blocks it on every carrier. */
    mast->fields[HO_LOS_FIELD] = make_field(sim, mast, "sight", settings, 0, 1);
}

HO_INLINE float corner(int32_t square, int byte)
{
    return (float)((int32_t)((uint32_t)square << (24 - 8 * byte)) >> 24);
}

HO_INLINE float interpolate(int32_t square, float du, float dv)
{
    /* The correlations of grid points side by side, and across a square. */
    const float side = (float)exp(-1 / HO_TILE_DECORRELATION);
    const float across = (float)exp(-sqrt(2) / HO_TILE_DECORRELATION);
    float low = corner(square, 0) + du * (corner(square, 1) - corner(square, 0));
    float high = corner(square, 2) + du * (corner(square, 3) - corner(square, 2));

    /* Between grid points the variance is 1 - lost, with lost under 0.1; this restores it. */
    float a = 2 * du * (1 - du), b = 2 * dv * (1 - dv);
    float lost = (1 - side) * (a + b) - (1 - 2 * side + across) * a * b;

    return (low + dv * (high - low)) * HO_TILE_UNIT * (1 + lost * (0.5F + lost * 0.4F));
}

/* A block seldom crosses more than one line of the grid each way, and then four loads serve all
 * lanes. */
HO_INLINE void load_squares(const int32_t *restrict squares, int32_t *restrict corners)
{
    const int32_t u = HO_TILE_SIDE - 1, first = squares[0], last = squares[HO_LANES - 1];
    int32_t at_first = ho_tile[first], across_u = ho_tile[(first & ~u) | (last & u)];
    int32_t at_last = ho_tile[last], across_v = ho_tile[(last & ~u) | (first & u)];
    int32_t elsewhere = 0;

#pragma omp simd reduction(| : elsewhere)
    for (int i = 0; i < HO_LANES; i++) {
        int32_t from_first = squares[i] ^ first, from_last = squares[i] ^ last;
        int32_t in_first_row = from_first & u ? across_u : at_first;
        int32_t in_last_row = from_first & u ? at_last : across_v;

        corners[i] = from_first & ~u ? in_last_row : in_first_row;
        elsewhere |= (((from_first & u) != 0) & ((from_last & u) != 0)) |
                     (((from_first & ~u) != 0) & ((from_last & ~u) != 0));
    }
    if (elsewhere) {
        HO_EACH_LANE (i)
            corners[i] = ho_tile[squares[i]];
    }
}

/* Where a track lies on the tile. */
struct grid_points {
    _Alignas(64) ho_lanes du, dv;
    int32_t squares[HO_LANES];
};

HO_INLINE void locate(const struct ho_field_term *at, const struct ho_track *track,
                      const ho_lanes per_m, struct grid_points *restrict points)
{
    HO_EACH_LANE (i) {
        float u = at->u0 + (at->cos * track->x_m[i] - at->sin * track->y_m[i]) * per_m[i];
        float v = at->v0 + (at->sin * track->x_m[i] + at->cos * track->y_m[i]) * per_m[i];

        points->du[i] = u - floorf(u);
        points->dv[i] = v - floorf(v);
        points->squares[i] = ((int)floorf(v) & (HO_TILE_SIDE - 1)) << HO_TILE_BITS |
                             ((int)floorf(u) & (HO_TILE_SIDE - 1));
    }
    for (int rows = -1; rows <= 1; rows++) /* the next block may need either neighbour */
        __builtin_prefetch(&ho_tile[(points->squares[HO_LANES - 1] + rows * HO_TILE_SIDE) &
                                    (HO_COUNT(ho_tile) - 1)]);
}

HO_INLINE void read_tile(const struct grid_points *points, float *restrict value)
{
    _Alignas(64) int32_t corners[HO_LANES];

    load_squares(points->squares, corners);
    HO_EACH_LANE (i)
        value[i] = interpolate(corners[i], points->du[i], points->dv[i]);
}

/* In two passes over all the paths, so that the tile has time to reach the cache. */
HO_INLINE void add_map_term(enum ho_random_field_use use, int term, const struct ho_path *paths,
                            int count, struct ho_decorrelation over, ho_lanes *restrict normal)
{
    struct grid_points points[HO_PATHS_AT_ONCE];
    float per_los_m = 1 / over.los_m, per_nlos_m = 1 / over.nlos_m;
    float weight = paths->mast->fields[use]->terms[term].weight;
    _Alignas(64) ho_lanes per_m, value;

    for (int m = 0; m < count; m++) {
        HO_EACH_LANE (i)
            per_m[i] = paths[m].los[i] > 0 ? per_los_m : per_nlos_m;
        locate(&paths[m].mast->fields[use]->terms[term], paths->track, per_m, &points[m]);
    }
    for (int m = 0; m < count; m++) {
        read_tile(&points[m], value);
        HO_EACH_LANE (i)
            normal[m][i] += weight * value[i];
    }
}

/* A term that all sites share has only two values, with a line of sight and without. */
HO_INLINE void add_shared_term(const struct ho_field_term *term, const struct ho_path *paths,
                               int count, struct ho_decorrelation over, ho_lanes *restrict normal)
{
    int los = over.los_m != over.nlos_m;
    _Alignas(64) ho_lanes per_m, values[2] = { 0 };
    struct grid_points points;

    for (int state = 0; state <= los; state++) {
        HO_EACH_LANE (i)
            per_m[i] = 1 / (state ? over.los_m : over.nlos_m);
        locate(term, paths->track, per_m, &points);
        read_tile(&points, values[state]);
    }
    for (int m = 0; m < count; m++) {
        HO_EACH_LANE (i) {
            float seen = values[los][i], hidden = values[0][i];

            normal[m][i] += term->weight * (paths[m].los[i] > 0 ? seen : hidden);
        }
    }
}

HO_INLINE void add_redrawn_term(const struct ho_field_term *term, const struct ho_track *track,
                                float *restrict normal)
{
    _Alignas(64) ho_lanes drawn;
    struct ho_rng rng = term->rng;
    int ue[HO_LANES];

    HO_EACH_LANE (i)
        ue[i] = track->ue;
    rng.index = (uint64_t)track->first_sample;
    ho_normal_lanes(&rng, track->stride, ue, drawn);
    HO_EACH_LANE (i)
        normal[i] += term->weight * drawn[i];
}

HO_VECTOR void ho_random_field_read(enum ho_random_field_use use, const struct ho_path *paths,
                                    int count, struct ho_decorrelation usual, ho_lanes *normal)
{
    const struct ho_random_field *first = paths->mast->fields[use]; /* a batch's are all alike */
    float set_m = (float)first->settings.decorrelation_m;
    struct ho_decorrelation over = isnan(set_m) ? usual : (struct ho_decorrelation){ set_m, set_m };

    memset(normal, 0, count * sizeof *normal);
    for (int term = 0; term < first->count; term++) {
        if (first->settings.redrawn)
            for (int m = 0; m < count; m++)
                add_redrawn_term(&paths[m].mast->fields[use]->terms[term], paths->track, normal[m]);
        else if (first->terms[term].of_all_sites)
            add_shared_term(&first->terms[term], paths, count, over, normal);
        else
            add_map_term(use, term, paths, count, over, normal);
    }
}

/* Each state has its own map, so a path in transition fades from one to the other. */
HO_INLINE void cross_fade(const ho_lanes share, const ho_lanes hidden, float *restrict normal)
{
    HO_EACH_LANE (i) {
        float los = share[i], nlos = 1 - los;

        normal[i] = (los * normal[i] + nlos * hidden[i]) / sqrtf(los * los + nlos * nlos);
    }
}

/* In TR 38.901's soft state each of the two powers is shadowed by itself, before they are added. */
HO_INLINE void shade_both(struct ho_path *restrict path, float set_db, const ho_lanes seen,
                          const ho_lanes hidden)
{
    _Alignas(64) ho_lanes los_db, nlos_db;

    HO_EACH_LANE (i) {
        float los_sigma_db = path->los_sigma_db[i], nlos_sigma_db = path->nlos_sigma_db[i];

        los_db[i] = (set_db >= 0 ? set_db : los_sigma_db) * seen[i];
        nlos_db[i] = (set_db >= 0 ? set_db : nlos_sigma_db) * hidden[i];
    }
    HO_EACH_LANE (i) {
        float los = path->los[i];

        path->loss_db[i] +=
            los_db[i] - ho_to_db(los + (1 - los) * ho_from_db(los_db[i] - nlos_db[i]));
    }
}

static bool has_two_maps(const struct ho_mast *mast, struct ho_decorrelation own)
{
    const struct ho_random_field_settings *settings = &mast->fields[HO_SHADOW_FIELD]->settings;

    return own.los_m != own.nlos_m && !settings->redrawn && isnan(settings->decorrelation_m);
}

HO_VECTOR static void apply_fields(struct ho_path *paths, int count)
{
    const struct ho_mast *mast = paths->mast;
    float set_db = (float)mast->shadowing->sigma_db;
    const struct ho_pathloss_model *model = ho_module_of(mast->pathloss);
    struct ho_decorrelation own = model->shadow;
    _Alignas(64) ho_lanes normal[HO_PATHS_AT_ONCE], hidden[HO_PATHS_AT_ONCE];

    if (own.nlos_m == 0)
        own.los_m = own.nlos_m = HO_USUAL_DECORRELATION_M;
    if (ho_path_is_o2i(paths) && model->o2i_shadow_m > 0)
        own.los_m = own.nlos_m = model->o2i_shadow_m;

    bool soft = ho_pathloss_is_soft(mast->pathloss);
    bool both = model->states && has_two_maps(mast, own) &&
                (soft || ((const struct ho_sighted *)mast->pathloss)->transition_m > 0);

    ho_random_field_read(HO_SHADOW_FIELD, paths, count, own, normal);
    if (both)
        ho_random_field_read(HO_SHADOW_FIELD, paths, count,
                             (struct ho_decorrelation){ own.nlos_m, own.nlos_m }, hidden);
    for (int m = 0; m < count; m++) {
        if (soft) {
            shade_both(&paths[m], set_db, normal[m], both ? hidden[m] : normal[m]);
            continue;
        }
        if (both)
            cross_fade(paths[m].los, hidden[m], normal[m]);
        HO_EACH_LANE (i) {
            float own_db = paths[m].sigma_db[i];

            paths[m].loss_db[i] += (set_db >= 0 ? set_db : own_db) * normal[m][i];
        }
    }
}

void ho_shadowing_apply(struct ho_path *paths, int count)
{
    const struct ho_shadowing *shadowing = paths->mast->shadowing;
    const struct ho_shadowing_model *model = ho_module_of(shadowing);

    if (model->settings)
        apply_fields(paths, count);
    else
        for (int m = 0; m < count; m++)
            model->shade(shadowing, &paths[m]);
}
