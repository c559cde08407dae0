#include "models/channel/pathloss/horizons.h"

#include "models/config/scenario.h"
#include "models/geometry/buildings.h"
#include "models/geometry/raster.h"

enum { MOST_CROSSINGS = 4096, MOST_GROUND_POINTS = 4096, RECENT_POINTS = 3 };

/* With the usual refraction, which makes it four thirds of the true one. */
#define EARTH_RADIUS_M 8495e3F

/* For whom the second edge is chosen. For a higher receiver it gives way to the first. */
#define USUAL_HEIGHT_M 1.5F

/* One thread's ray. */
struct ray {
    const struct ho_buildings *buildings;
    const struct ho_raster *terrain;
    struct ho_point from;
    double east, north;
    float antenna_m; /* above sea level */

    struct ho_crossing crossings[MOST_CROSSINGS];
    struct ho_profile_point points[2 * MOST_CROSSINGS + MOST_GROUND_POINTS]; /* in order */
    struct ho_profile_point hull[1 + 2 * MOST_CROSSINGS + MOST_GROUND_POINTS];
    int crossing_count, point_count, hull_count;
};

struct job {
    struct ho_horizons *horizons;
    struct ray *rays; /* by thread */
};

static struct ho_point along(const struct ray *ray, double distance_m)
{
    return (struct ho_point){ ray->from.x_m + ray->east * distance_m,
                              ray->from.y_m + ray->north * distance_m };
}

/* Without terrain the earth is flat. */
static struct ho_profile_point profile_point(const struct ray *ray, float distance_m,
                                             float height_m)
{
    float drop_m = ray->terrain ? distance_m * distance_m / (2 * EARTH_RADIUS_M) : 0;

    return (struct ho_profile_point){ distance_m, height_m - drop_m - ray->antenna_m };
}

static float ground_m(const struct ray *ray, float distance_m)
{
    struct ho_point at = along(ray, distance_m);

    return ray->terrain ? ho_raster_at(ray->terrain, at.x_m, at.y_m) : 0;
}

static void add_point(struct ray *ray, float distance_m, float height_m)
{
    int place = ray->point_count;

    if (!(distance_m > 0) || isnan(height_m))
        return;
    for (ray->point_count++; place && ray->points[place - 1].distance_m > distance_m; place--)
        ray->points[place] = ray->points[place - 1];
    ray->points[place] = profile_point(ray, distance_m, height_m);
}

static float roof_m(const struct ray *ray, const struct ho_crossing *crossing)
{
    const struct ho_building *building = &ray->buildings->all.at[crossing->building];

    return building->ground_m + building->height_m;
}

/* An antenna that is under a roof is taken to be on that building's wall. */
static void cross_buildings(struct ray *ray, float length_m)
{
    int count = ray->buildings ? ho_buildings_cross(ray->buildings, ray->from, along(ray, length_m),
                                                    ray->crossings, MOST_CROSSINGS)
                               : 0;

    ray->crossing_count = 0;
    for (int i = 0; i < count; i++)
        if (ray->crossings[i].enter_m > 0 || roof_m(ray, &ray->crossings[i]) < ray->antenna_m)
            ray->crossings[ray->crossing_count++] = ray->crossings[i];
}

/* The ground is read at its own step, and further out at a hundredth of the distance. */
static void draw_profile(struct ray *ray, float length_m)
{
    float step_m = ray->terrain ? (float)ray->terrain->step_m : INFINITY, next_m = step_m;
    int ground_points = 0;

    ray->point_count = 0;
    for (int i = 0; i <= ray->crossing_count; i++) {
        const struct ho_crossing *crossing = &ray->crossings[i];
        float until_m = i < ray->crossing_count ? crossing->enter_m : length_m;

        while (next_m < until_m && ground_points++ < MOST_GROUND_POINTS) {
            add_point(ray, next_m, ground_m(ray, next_m));
            next_m += ho_maxf(step_m, next_m / 100);
        }
        if (i < ray->crossing_count) {
            add_point(ray, crossing->enter_m, roof_m(ray, crossing));
            add_point(ray, crossing->leave_m, roof_m(ray, crossing));
        }
    }
}

/* Whether `a` is steeper than `b`, as seen from a point before both, or after both. */
static bool is_above(struct ho_profile_point from, struct ho_profile_point a,
                     struct ho_profile_point b)
{
    return (a.height_m - from.height_m) * fabsf(b.distance_m - from.distance_m) >=
           (b.height_m - from.height_m) * fabsf(a.distance_m - from.distance_m);
}

/* The hull is a string from the antenna, pulled taut over the profile so far. */
static void extend_hull(struct ray *ray, struct ho_profile_point point)
{
    while (ray->hull_count > 1 &&
           is_above(ray->hull[ray->hull_count - 2], point, ray->hull[ray->hull_count - 1]))
        ray->hull_count--;
    ray->hull[ray->hull_count++] = point;
}

static ho_packed_edge pack(struct ho_knife_edge edge)
{
    const uint32_t half = 0x8000;
    uint32_t grazing = (uint32_t)(union ho_float_bits){ edge.grazing_m }.bits + half,
             ratio = (uint32_t)(union ho_float_bits){ edge.ratio }.bits + half;

    return (grazing & 0xFFFF0000) | ratio >> 16;
}

/* Both horizons are on the hull. With a line of sight, the nearest edge may be under it. */
static void fill_node(const struct ray *ray, int taken, struct ho_profile_point ground,
                      ho_packed_edge node[2])
{
    struct ho_profile_point receiver = { ground.distance_m, ground.height_m + USUAL_HEIGHT_M };
    struct ho_profile_point candidates[2 + RECENT_POINTS];
    struct ho_knife_edge edges[2];
    int count = 0, last = ray->hull_count - 1;

    while (last > 1 && is_above(receiver, ray->hull[last - 1], ray->hull[last]))
        last--;
    if (taken) {
        candidates[count++] = ray->hull[1];
        candidates[count++] = ray->hull[last];
    }
    for (int i = taken - 1; i >= 0 && i >= taken - RECENT_POINTS; i--)
        candidates[count++] = ray->points[i];
    ho_dominant_edges(candidates, count, ground, USUAL_HEIGHT_M, edges);
    node[0] = pack(edges[0]);
    node[1] = pack(edges[1]);
}

static float ring_m(const struct ho_horizons *horizons, int ring)
{
    return horizons->middle_m * (float)ring / (float)(horizons->rings - ring);
}

/* A node within a footprint has the profile up to that building's wall. */
static void trace_ray(void *context, int index, int thread)
{
    const struct job *job = context;
    const struct ho_horizons *horizons = job->horizons;
    struct ray *ray = &job->rays[thread];
    double bearing = 2 * HO_PI * (index % horizons->rays) / horizons->rays - HO_PI;
    float known_m = ground_m(ray, 0);
    int taken = 0, passed = 0;

    ray->east = sin(bearing);
    ray->north = cos(bearing);
    cross_buildings(ray, ring_m(horizons, horizons->rings - 1));
    draw_profile(ray, ring_m(horizons, horizons->rings - 1));
    ray->hull[0] = (struct ho_profile_point){ 0 };
    ray->hull_count = 1;
    for (int ring = 0; ring < horizons->rings; ring++) {
        float distance_m = ring_m(horizons, ring), here_m = ground_m(ray, distance_m);

        while (passed < ray->crossing_count && ray->crossings[passed].leave_m < distance_m)
            passed++;

        float until_m = passed < ray->crossing_count
                            ? ho_minf(ray->crossings[passed].enter_m, distance_m)
                            : distance_m;

        for (; taken < ray->point_count && ray->points[taken].distance_m < until_m; taken++)
            extend_hull(ray, ray->points[taken]);
        known_m = isnan(here_m) ? known_m : here_m;
        fill_node(ray, taken, profile_point(ray, distance_m, known_m),
                  horizons->nodes[(ptrdiff_t)index * horizons->rings + ring]);
    }
}

void ho_horizons_trace(struct ho_horizons *horizons, const struct ho_sampling *sampling)
{
    enum { NODE_NS = 40 };
    struct ho_scenario *scenario = sampling->scenario->sim->scenario;
    struct ho_scope *scope = &scenario->sim->scope;
    struct job job = { horizons, ho_alloc(scope, scenario->threads.count * sizeof *job.rays) };

    horizons->nodes = ho_alloc_aligned(scope, (size_t)(horizons->rays + 1) * horizons->rings *
                                                  sizeof *horizons->nodes);
    for (struct ray *ray = job.rays; ray < job.rays + scenario->threads.count; ray++) {
        ray->buildings = scenario->buildings;
        ray->terrain = scenario->terrain;
        ray->from = (struct ho_point){ sampling->origin_x_m + horizons->x_m,
                                       sampling->origin_y_m + horizons->y_m };
        ray->antenna_m = ground_m(ray, 0) + horizons->z_m;
    }
    ho_in_parallel(&scenario->threads, horizons->rays + 1, (int64_t)NODE_NS * horizons->rings,
                   trace_ray, &job);
    ho_free(scope, job.rays);
}
