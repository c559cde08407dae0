#include "models/input/mission.h"

#include "models/geometry/geo.h"

enum { MAX_STEPS = 1000000 };
enum { SAME_PLACE_M = 10 }; /* a click on a map, or a fix of the home position, is no closer */

/* MAV_CMD */
enum {
    WAYPOINT = 16,
    LOITER_UNLIMITED = 17,
    LOITER_TIME = 19,
    RETURN = 20,
    LAND = 21,
    TAKEOFF = 22,
    SPLINE_WAYPOINT = 82,
    VTOL_TAKEOFF = 84,
    VTOL_LAND = 85,
    DELAY = 93,
    CONDITION_DELAY = 112,
    CONDITION_DISTANCE = 114,
    JUMP = 177,
    CHANGE_SPEED = 178,
    VTOL_TRANSITION = 3000,
};

/* Ranges of commands that leave the path alone: yaw, relays, servos, markers, regions of interest,
 * cameras, gimbals, grippers, sprayers and winches. */
static const int payload_commands[][2] = {
    { 80, 80 },     { 115, 115 },   { 181, 184 },   { 187, 189 },     { 195, 198 }, { 200, 207 },
    { 211, 211 },   { 214, 214 },   { 216, 216 },   { 220, 220 },     { 260, 260 }, { 525, 535 },
    { 1000, 1001 }, { 2000, 2005 }, { 2500, 2511 }, { 42600, 42600 },
};

/* MAV_FRAME: each has a twin for integer coordinates. */
enum { SEA = 0, HOME = 3, SEA_INT = 5, HOME_INT = 6, TERRAIN = 10, TERRAIN_INT = 11 };
enum { CLIMB_SPEED = 2, DESCENT_SPEED = 3 }; /* SPEED_TYPE */
enum { DEFAULT_SPEED = -2, AS_MULTICOPTER = 3 };

#define NAME "drone"

struct flight {
    const struct ho_mission *mission;
    struct ho_movement_log *log;
    const struct ho_mission_item *item, *last_leg;
    struct ho_vector at;                      /* longitude, latitude and height */
    double speed_mps, climb_mps, descent_mps; /* NaN until an item sets them */
    struct jump {
        const struct ho_mission_item *to;
        int taken;
    } * jumps; /* for each item */
    bool hovers, on_condition, returned, curved;
};

static void check(const struct flight *f, const char *fault)
{
    if (fault)
        ho_raise(&f->log->sim->scope, HO_BAD_INPUT, "%s:%s%d: %s", f->log->path,
                 f->mission->place_prefix, f->item->place, fault);
}

static bool has_started(const struct flight *f)
{
    return f->log->movers.count;
}

static void fly(struct flight *f, struct ho_vector to)
{
    double usual_mps = f->hovers ? f->mission->hover_mps : f->mission->cruise_mps;
    double speed_mps = isnan(f->speed_mps) ? usual_mps : f->speed_mps, up_m = to.z - f->at.z;
    double way_m = hypot(1e3 * ho_geo_distance_km(f->at.y, f->at.x, to.y, to.x), up_m);

    if (isnan(to.x) || isnan(to.y) || isnan(to.z))
        check(f, "it needs a latitude, longitude and altitude, or the home position");
    if (f->returned)
        check(f, "it follows the return to launch, which ends a mission; remove one of them");
    if (has_started(f) && !(speed_mps > 0) && isnan(f->log->speed_mps))
        check(f, "the mission has no speed; give placement.file a speed_mps");
    if (up_m != 0)
        speed_mps =
            fmin(speed_mps, (up_m > 0 ? f->climb_mps : f->descent_mps) * way_m / fabs(up_m));
    check(f, ho_movement_travel(f->log, NAME, f->at = to, has_started(f) ? speed_mps : 1));
    f->on_condition = false;
}

static void hold(struct flight *f, double for_s)
{
    if (for_s > 0 && !has_started(f) && f->mission->whole_flight)
        fly(f, f->at);
    if (for_s > 0 && has_started(f)) {
        const struct ho_mover *mover = f->log->movers.at;

        check(f, ho_movement_add(f->log, 0, NAME,
                                 mover->fixes.at[mover->fixes.count - 1].t_s + for_s, f->at));
    }
}

/* A latitude and longitude of 0, or none, mean where it is. */
static struct ho_vector place_of(const struct flight *f)
{
    struct ho_vector to = { f->item->params[5], f->item->params[4], f->item->params[6] };
    double frame = f->item->frame;

    if (frame == SEA || frame == SEA_INT)
        to.z -= f->mission->home.z;
    else if (frame != HOME && frame != HOME_INT && frame != TERRAIN && frame != TERRAIN_INT)
        check(f, "its frame is not one of latitude and longitude");
    if (f->mission->zero_keeps_height && f->item->params[6] == 0)
        to.z = f->at.z;
    if ((to.x == 0 && to.y == 0) || (isnan(to.x) && isnan(to.y)))
        return (struct ho_vector){ f->at.x, f->at.y, to.z };
    return to;
}

static bool has_place(const struct ho_mission_item *item)
{
    return fabs(item->params[4]) + fabs(item->params[5]) > 0;
}

/* False if either place is not known. */
static bool is_elsewhere(const struct ho_mission_item *item, struct ho_vector at)
{
    return has_place(item) &&
           1e3 * ho_geo_distance_km(at.y, at.x, item->params[4], item->params[5]) > SAME_PLACE_M;
}

static void take_off_or_land(struct flight *f, bool up, bool home)
{
    struct ho_vector to = home ? f->mission->home : place_of(f);

    if (!f->mission->whole_flight && up && !has_started(f) && !is_elsewhere(f->item, f->at)) {
        f->at = to;
        return;
    }
    if (f->item > f->last_leg)
        return;
    if (f->returned && !up) /* it has landed already */
        return;
    if (up && isnan(f->at.x)) /* there is no home position */
        f->at = (struct ho_vector){ to.x, to.y, 0 };
    if ((up || f->at.z > 0) && !has_started(f))
        fly(f, f->at);
    fly(f, up ? (struct ho_vector){ f->at.x, f->at.y, to.z }
              : (struct ho_vector){ to.x, to.y, f->at.z });
    fly(f, (struct ho_vector){ to.x, to.y, up ? to.z : 0 });
    f->returned = home;
}

static void change_speed(struct flight *f)
{
    double type = f->item->params[0], to_mps = f->item->params[1];
    double *speed_mps = type == CLIMB_SPEED     ? &f->climb_mps
                        : type == DESCENT_SPEED ? &f->descent_mps
                                                : &f->speed_mps;

    if (f->on_condition)
        check(f, "a change of speed that waits for a condition is not known; put it at a waypoint");
    if (to_mps > 0 || to_mps == DEFAULT_SPEED)
        *speed_mps = to_mps > 0 ? to_mps : NAN;
    else if (f->item->params[2] > 0)
        check(f, "it sets the throttle, whose speed is not known; give a speed");
}

/* Returns the item that is next. */
static const struct ho_mission_item *jump(const struct flight *f)
{
    struct jump *own = &f->jumps[f->item - f->mission->items.at];

    if (!(f->item->params[1] >= 0))
        check(f, "the jump repeats for ever; give it a count");
    for (int i = 0; !own->to && i < f->mission->items.count; i++)
        if (f->mission->items.at[i].id == f->item->params[0])
            own->to = &f->mission->items.at[i];
    if (!own->to)
        check(f, "the jump is to an item that the mission lacks");
    return own->taken++ < f->item->params[1] ? own->to : f->item + 1;
}

static bool works_payload(double command)
{
    for (int i = 0; i < HO_COUNT(payload_commands); i++)
        if (command >= payload_commands[i][0] && command <= payload_commands[i][1])
            return true;
    return false;
}

static bool is_waypoint(double command)
{
    return command == WAYPOINT || command == SPLINE_WAYPOINT || command == LOITER_TIME ||
           command == LOITER_UNLIMITED;
}

static bool is_vertical(double command)
{
    return command == TAKEOFF || command == VTOL_TAKEOFF || command == RETURN || command == LAND ||
           command == VTOL_LAND;
}

static void obey(struct flight *f)
{
    double command = f->item->command, first = f->item->params[0];
    bool up = command == TAKEOFF || command == VTOL_TAKEOFF;

    if (is_waypoint(command) || up)
        f->log->z_from_home = f->item->frame != TERRAIN && f->item->frame != TERRAIN_INT;
    if (f->item->pauses && f->item < f->last_leg)
        check(f, "it waits for the pilot, for a time that is not known; let it continue by itself");
    if (is_waypoint(command)) {
        fly(f, place_of(f));
        hold(f, first);
        f->curved |= command == SPLINE_WAYPOINT || (command != WAYPOINT && !f->hovers);
        f->log->endless = command == LOITER_UNLIMITED;
    } else if (is_vertical(command)) {
        take_off_or_land(f, up, command == RETURN);
    } else if (command == DELAY) {
        check(f, first < 0 ? "it waits for a time of day; give the delay in seconds" : NULL);
        hold(f, first);
    } else if (command == CHANGE_SPEED) {
        change_speed(f);
    } else if (command == VTOL_TRANSITION) {
        f->hovers = first == AS_MULTICOPTER;
    } else if (command == CONDITION_DELAY || command == CONDITION_DISTANCE) {
        f->on_condition = true;
    } else if (isnan(command)) {
        check(f, "it lists no waypoints; of the patterns, only surveys and corridor scans do");
    } else if (!works_payload(command)) {
        check(f, ho_format(&f->log->sim->scope,
                           "the path of command %g is not known; use waypoints", command));
    }
}

/* Short of the whole flight, a closing return or landing in place comes after it. */
static const struct ho_mission_item *find_last_leg(const struct ho_mission *mission)
{
    const struct ho_mission_item *last = mission->items.at;
    struct ho_vector at = mission->home;

    HO_EACH (item, mission->items) {
        double command = item->command;
        bool moves = is_waypoint(command) || is_vertical(command);
        bool closes = command == RETURN ||
                      ((command == LAND || command == VTOL_LAND) && !is_elsewhere(item, at));

        if (command == JUMP || (moves && (mission->whole_flight || !closes)))
            last = item;
        if (command == RETURN) /* it lands by itself, so a landing that follows goes nowhere */
            at.x = at.y = NAN;
        else if (moves && has_place(item))
            at = (struct ho_vector){ item->params[5], item->params[4], 0 };
    }
    return last;
}

void ho_mission_fly(const struct ho_mission *mission, struct ho_movement_log *log)
{
    struct ho_scope *scope = &log->sim->scope;
    struct flight f = {
        .mission = mission,
        .log = log,
        .item = mission->items.at,
        .last_leg = find_last_leg(mission),
        .at = { mission->home.x, mission->home.y, 0 },
        .speed_mps = NAN,
        .climb_mps = NAN,
        .descent_mps = NAN,
        .jumps = ho_alloc(scope, (size_t)mission->items.count * sizeof *f.jumps),
        .hovers = mission->hovers,
    };

    log->coordinates = HO_DEGREES;
    log->has_home = true;
    for (int steps = 0; f.item - mission->items.at < mission->items.count && !log->endless;
         steps++) {
        if (steps == MAX_STEPS)
            check(&f, ho_format(scope, "the mission passes the limit of %d steps", MAX_STEPS));
        if (f.item->command == JUMP) {
            f.item = jump(&f);
        } else {
            obey(&f);
            f.item++;
        }
    }
    if (has_started(&f) &&
        (isnan(mission->home.x + mission->home.y) ||
         ho_geo_project(log->sim, mission->home.y, mission->home.x, &log->home_m)))
        log->home_m = log->movers.at->fixes.at->at_m;
    if (f.curved)
        ho_note(log->sim,
                ho_format(scope, "%s: splines are flown straight, and loiters at their centre",
                          log->path));
}
