#include "core/lua/script.h"
#include "models/geometry/geo.h"
#include "models/geometry/mobility/waypoints.h"
#include "models/geometry/raster.h"
#include "models/input/movement.h"
#include "models/network/place_files.h"
#include "models/network/placement/placement.h"
#include "models/network/ue.h"

#include <string.h>
#include <strings.h>

/* clang-format off */
#define PARAMS(X) \
    HO_INDOOR_SHARE_PARAMS(X) \
    X(PATH, path, required, "The file of recorded movement") \
    X(OBJECT, format, unset, movement, "Its format; unset, the one that the end of its name stands for") \
    X(NUMBER, speed_mps, unset, 1e-3, HO_MAX_MPS, "Replaces the file's times: every UE sets off at 0 s, at this speed") \
    X(CHOICE, coordinates, unset, HO_COORDINATES, "What its x and y are; unset, metres unless the file says degrees") \
    X(TEXT, crs, unset, "The coordinate system of its x and y, such as \"EPSG:25832\", to line them up with files in degrees") \
    X(BASE, ue, unset, ue, "For all its UEs: `x_m` and `y_m` are added to the file's, `z_m` is the height where it gives none, and `start_s` and `stop_s` cut its times")
/* clang-format on */

/* A UE whose heights depend on the terrain, which is read after the script has ended. */
struct grounded {
    struct ho_ue *ue;
    const struct ho_mover *mover;
    bool z_is_ground;
    struct ho_vector home_m;
};

struct movement_file {
    HO_MEMBERS(PARAMS)
    HO_LIST(struct grounded) grounded;
};

HO_PARAMS_OF(struct movement_file, PARAMS);

extern const struct ho_module ho_placement_file;

/* Terrain is no truer than this. */
enum { DEEPEST_M = 10, MOST_STEPS_A_LEG = 10000 };

/* About 1 km/s if it is degrees, and far below a walk if it is metres. */
#define CRAWL_PER_S 0.01

static bool looks_like_degrees(const struct ho_movement_log *log)
{
    double way = 0, moving_s = 0;

    HO_EACH (mover, log->movers)
        HO_EACH (fix, mover->fixes) {
            const struct ho_fix *last = fix > mover->fixes.at ? fix - 1 : fix;
            double step =
                hypot(remainder(fix->at_m.x - last->at_m.x, 360), fix->at_m.y - last->at_m.y);

            if (fabs(fix->at_m.x) > 180 || fabs(fix->at_m.y) > 90)
                return false;
            way += step;
            moving_s += step > 0 ? fix->t_s - last->t_s : 0;
        }
    return way < CRAWL_PER_S * moving_s;
}

static const struct ho_movement *format_by_name(struct ho_sim *sim, const params *p)
{
    const char *dot = strrchr(p->path, '.'), *known = "";

    for (const struct ho_module *const *module = sim->registry->modules; *module; module++) {
        if (strcmp((*module)->kind, "movement") != 0)
            continue;

        const char *endings = ((const struct ho_movement_model *)*module)->endings;

        for (int i = 0; dot && *ho_choice_name(endings, i).text; i++)
            if (!strcasecmp(dot + 1, ho_choice_name(endings, i).text))
                return ho_make_default(sim, "movement", (*module)->name);
        known = ho_format(&sim->scope, "%s%s\"%s\"", known, *known ? ", " : "", (*module)->name);
    }
    ho_refuse(sim, p, "the name of %s does not show its format; add format = one of %s", p->path,
              known);
}

static void count_from_earliest(const struct ho_movement_log *log, const params *p)
{
    double first_s = INFINITY;

    HO_EACH (mover, log->movers)
        first_s = fmin(first_s, mover->fixes.at[0].t_s);
    HO_EACH (mover, log->movers)
        HO_EACH (fix, mover->fixes) {
            /* A double holds a date to a quarter of a microsecond. */
            fix->t_s = round((fix->t_s - first_s) * 1e6) / 1e6;
            if (!(fix->t_s <= HO_MAX_S))
                ho_refuse(log->sim, p, "the times in %s span more than the limit of %g s", p->path,
                          HO_MAX_S);
        }
}

/* Writers with no height to give put 0. */
static bool has_height(const struct ho_movement_log *log, const struct ho_mover *mover)
{
    HO_EACH (fix, mover->fixes)
        if (fix->at_m.z != 0)
            return !log->z_is_ground;
    return false;
}

static struct ho_mobility *follow(struct ho_sim *sim, const struct ho_mover *mover)
{
    return ho_waypoints(sim, (struct ho_rows){ (double *)mover->fixes.at, mover->fixes.count,
                                               sizeof(struct ho_fix) / sizeof(double) });
}

static bool add_ue(const struct ho_movement_log *log, params *p, struct ho_mover *mover)
{
    struct ho_sim *sim = log->sim;
    const struct ho_ue *pattern = p->ue;
    double start_s = fmax(pattern->start_s, mover->fixes.at[0].t_s);
    double stop_s =
        fmin(pattern->stop_s, log->endless ? NAN : mover->fixes.at[mover->fixes.count - 1].t_s);

    if (stop_s < start_s)
        return false;

    struct ho_ue *ue = ho_placement_next_ue(sim, p, p->ue);
    double lift_m = has_height(log, mover) ? 0 : ue->z_m;

    HO_EACH (fix, mover->fixes) {
        fix->at_m.x += pattern->x_m;
        fix->at_m.y += pattern->y_m;
        fix->at_m.z += lift_m;
    }
    ue->name = mover->name;
    ue->start_s = start_s;
    ue->stop_s = stop_s;
    ue->mobility = follow(sim, mover);
    if (log->z_is_ground || (log->has_home && lift_m == 0))
        HO_PUSH(
            &sim->scope, p->grounded,
            (struct grounded){ ue,
                               mover,
                               log->z_is_ground,
                               { log->home_m.x + pattern->x_m, log->home_m.y + pattern->y_m, 0 } });
    ho_object_add(sim, ue);
    return true;
}

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;
    const struct ho_movement *format = p->format ? p->format : format_by_name(sim, p);
    const struct ho_movement_model *model = ho_module_of(format);
    struct ho_movement_log log = { .sim = sim,
                                   .path = p->path,
                                   .coordinates = p->coordinates,
                                   .crs = p->crs,
                                   .speed_mps = p->speed_mps };
    int left_out = 0;

    if (p->ue->mobility)
        ho_refuse(sim, p, "placement.file takes no mobility: its UEs move as the file says");
    if (p->crs && p->coordinates != HO_COORDINATES_UNSAID)
        ho_refuse(sim, p, "give either crs or coordinates");
    model->read(format, &log);
    if (!log.movers.count)
        ho_refuse(sim, p, "there is no mover in %s", p->path);
    if (log.dated)
        count_from_earliest(&log, p);
    if (log.coordinates == HO_COORDINATES_UNSAID && !p->crs && looks_like_degrees(&log))
        ho_refuse(sim, p,
                  "x and y in %s look like longitude and latitude, but it does not say so; add "
                  "coordinates = \"degrees\", or coordinates = \"metres\"",
                  p->path);
    ho_geo_declare(sim, p->path, log.coordinates == HO_DEGREES || log.system);
    HO_EACH (mover, log.movers)
        left_out += !add_ue(&log, p, mover);
    if (left_out)
        ho_note(sim,
                ho_format(&sim->scope, "%s: left out %d of %d movers, outside start_s to stop_s",
                          p->path, left_out, log.movers.count));
}

static double ground_m(const struct ho_scenario *scenario, struct ho_vector at_m)
{
    return ho_raster_at(scenario->terrain, at_m.x, at_m.y);
}

/* A drone flies straight between heights above home, so its height above the ground varies. */
static void fly_over_terrain(struct ho_scenario *scenario, const params *p,
                             const struct grounded *g)
{
    struct ho_sim *sim = scenario->sim;
    const struct ho_fix *fixes = g->mover->fixes.at;
    const bool *from_home = g->mover->from_home.at;
    double home_m = ground_m(scenario, g->home_m), last_m = NAN;
    struct ho_mover flight = { 0 };

    for (int i = 0; i < g->mover->fixes.count; i++) {
        struct ho_fix from = fixes[i ? i - 1 : 0], to = fixes[i];
        double east_m = to.at_m.x - from.at_m.x, north_m = to.at_m.y - from.at_m.y;
        double sea_m = to.at_m.z + (from_home[i] ? home_m : ground_m(scenario, to.at_m));
        int steps =
            (int)fmin(ceil(hypot(east_m, north_m) / scenario->terrain->step_m), MOST_STEPS_A_LEG);

        if (from_home[i] && isnan(home_m))
            ho_refuse(sim, p, "the heights in %s count from home, where the terrain has no height",
                      p->path);
        if (!from_home[i])
            HO_PUSH(&sim->scope, flight.fixes, to);
        for (int left = steps ? steps - 1 : 0; from_home[i] && left >= 0; left--) {
            double back = left ? (double)left / steps : 0;
            struct ho_fix fix = { to.t_s - back * (to.t_s - from.t_s),
                                  { to.at_m.x - back * east_m, to.at_m.y - back * north_m, 0 } };
            double z_m =
                sea_m - (left ? back * (sea_m - last_m) : 0) - ground_m(scenario, fix.at_m);

            if (z_m < -DEEPEST_M)
                ho_refuse(sim, p, "at %.0f s the drone of %s is %.0f m below the terrain", fix.t_s,
                          p->path, -z_m);
            fix.at_m.z = fmax(z_m, 0);
            HO_PUSH(&sim->scope, flight.fixes, fix);
        }
        last_m = sea_m;
    }
    g->ue->mobility = follow(sim, &flight);
}

void ho_movers_meet_terrain(struct ho_scenario *scenario)
{
    for (int id = 1; id <= ho_object_count(scenario->sim, &ho_placement_file); id++) {
        const params *p = ho_object_by_id(scenario->sim, &ho_placement_file, id);

        HO_EACH (g, p->grounded)
            if (g->z_is_ground)
                HO_EACH (fix, g->mover->fixes)
                    fix->at_m.z = g->ue->z_m;
            else
                fly_over_terrain(scenario, p, g);
    }
}

HO_MODULE(ho_module, placement_file) = {
    HO_NAMED("placement", "file"),
    .doc = "A UE for each mover in a file, present from its first sample to its last.",
    .role = HO_ENTITY,
    .make = make,
};
