/* A QGroundControl plan: JSON, whose mission is a list of MAVLink commands. */
#include "core/text.h"
#include "models/input/movement.h"

#include <jansson.h>

/* clang-format off */
#define PARAMS(X) \
    X(FLAG, whole_flight, false, "Also fly the take-off from home, the return and the landing")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { MAX_BYTES = 64 << 20 };

/* MAV_CMD. Those from FIRST_ACTION on work the payload, but for the two named. */
enum {
    WAYPOINT = 16,
    LOITER_TIME = 19,
    RETURN = 20,
    LAND = 21,
    TAKEOFF = 22,
    REGION_OF_INTEREST = 80,
    SPLINE_WAYPOINT = 82,
    VTOL_TAKEOFF = 84,
    VTOL_LAND = 85,
    DELAY = 93,
    FIRST_ACTION = 112,
    JUMP = 177,
    CHANGE_SPEED = 178,
};

/* MAV_FRAME: each has a twin for integer coordinates. */
enum { SEA = 0, HOME = 3, SEA_INT = 5, HOME_INT = 6, TERRAIN = 10, TERRAIN_INT = 11 };

#define NAME "drone"

struct flight {
    const params *p;
    struct ho_movement_log *log;
    struct ho_vector home, at; /* longitude, latitude and height; home's is above the sea */
    double speed_mps;
    int item, left_out;
};

static void check(const struct flight *f, const char *fault)
{
    if (fault)
        ho_raise(&f->log->sim->scope, HO_BAD_INPUT, "%s: item %d: %s", f->log->path, f->item,
                 fault);
}

static double number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double parameter(const json_t *item, int from_1)
{
    return number(json_array_get(json_object_get(item, "params"), (size_t)from_1 - 1));
}

static void fly(struct flight *f, struct ho_vector to)
{
    if (isnan(to.x) || isnan(to.y) || isnan(to.z))
        check(f, "it needs a latitude, longitude and altitude, or the plannedHomePosition");
    if (!(f->speed_mps > 0) && isnan(f->log->speed_mps))
        check(f, "the plan has no speed; give placement.file a speed_mps");
    check(f, ho_movement_travel(f->log, NAME, f->at = to, f->speed_mps));
}

static void hold(const struct flight *f, double for_s)
{
    if (for_s > 0 && f->log->movers.count) {
        const struct ho_mover *mover = f->log->movers.at;

        check(f, ho_movement_add(f->log, 0, NAME,
                                 mover->fixes.at[mover->fixes.count - 1].t_s + for_s, f->at));
    }
}

/* A latitude and longitude of 0 mean where it is. */
static struct ho_vector place_of(const struct flight *f, const json_t *item)
{
    struct ho_vector to = { parameter(item, 6), parameter(item, 5), parameter(item, 7) };
    double frame = number(json_object_get(item, "frame"));

    if (frame == SEA || frame == SEA_INT)
        to.z -= f->home.z;
    else if (frame != HOME && frame != HOME_INT && frame != TERRAIN && frame != TERRAIN_INT)
        check(f, "its frame is not one of latitude and longitude");
    return to.x == 0 && to.y == 0 ? (struct ho_vector){ f->at.x, f->at.y, to.z } : to;
}

static void take_off_or_land(struct flight *f, const json_t *item, bool up, bool home)
{
    struct ho_vector to = home ? f->home : place_of(f, item);

    if (up && !f->log->movers.count)
        fly(f, f->at);
    fly(f, up ? (struct ho_vector){ f->at.x, f->at.y, to.z }
              : (struct ho_vector){ to.x, to.y, f->at.z });
    fly(f, (struct ho_vector){ to.x, to.y, up ? to.z : 0 });
}

static void obey(struct flight *f, const json_t *item)
{
    json_int_t command = json_integer_value(json_object_get(item, "command"));
    bool up = command == TAKEOFF || command == VTOL_TAKEOFF;

    if (command == WAYPOINT || command == SPLINE_WAYPOINT || command == LOITER_TIME) {
        fly(f, place_of(f, item));
        hold(f, parameter(item, 1));
    } else if (up || command == RETURN || command == LAND || command == VTOL_LAND) {
        if (f->p->whole_flight)
            take_off_or_land(f, item, up, command == RETURN);
        else
            f->left_out++;
    } else if (command == DELAY) {
        hold(f, parameter(item, 1));
    } else if (command == CHANGE_SPEED) {
        /* Kinds 2 and 3 are rates of climb and descent. */
        if (parameter(item, 1) < 2 && parameter(item, 2) > 0)
            f->speed_mps = parameter(item, 2);
    } else if (!command) {
        check(f, "it lists no waypoints; of the patterns, only surveys and corridor scans do");
    } else if (command == JUMP || (command < FIRST_ACTION && command != REGION_OF_INTEREST)) {
        check(f, ho_format(&f->log->sim->scope,
                           "the path of command %lld is not known; use waypoints", command));
    }
}

/* MAV_TYPE: helicopters and multirotors. */
static bool hovers(json_int_t type)
{
    return (type >= 2 && type <= 4) || (type >= 13 && type <= 15) || type == 29;
}

static void release(void *json)
{
    json_decref(json);
}

static void read_file(const void *self, struct ho_movement_log *log)
{
    struct ho_scope *scope = &log->sim->scope;
    const char *text = ho_text_read(scope, log->path, "JSON", MAX_BYTES);
    json_error_t error;
    json_t *plan = json_loads(text, JSON_REJECT_DUPLICATES, &error);

    if (!plan)
        ho_raise(scope, HO_BAD_INPUT, "%s:%d: this is not JSON: %s", log->path, error.line,
                 error.text);
    ho_defer(scope, release, plan);

    const json_t *mission = json_object_get(plan, "mission"),
                 *items = json_object_get(mission, "items");
    const json_t *home = json_object_get(mission, "plannedHomePosition");
    bool slow = hovers(json_integer_value(json_object_get(mission, "vehicleType")));
    struct flight f = {
        .p = self,
        .log = log,
        .home = { number(json_array_get(home, 1)), number(json_array_get(home, 0)),
                  number(json_array_get(home, 2)) },
        .speed_mps = number(json_object_get(mission, slow ? "hoverSpeed" : "cruiseSpeed")),
    };

    if (!json_is_array(items))
        ho_raise(scope, HO_BAD_INPUT, "%s: this is no QGroundControl plan: it has no mission.items",
                 log->path);
    log->coordinates = HO_DEGREES;
    f.at = (struct ho_vector){ f.home.x, f.home.y, 0 };
    for (f.item = 1; (size_t)f.item <= json_array_size(items); f.item++) {
        const json_t *item = json_array_get(items, (size_t)f.item - 1);
        const json_t *nested =
            json_object_get(json_object_get(item, "TransectStyleComplexItem"), "Items");

        if (!json_array_size(nested))
            obey(&f, item);
        for (size_t i = 0; i < json_array_size(nested); i++)
            obey(&f, json_array_get(nested, i));
    }
    if (f.left_out)
        ho_note(log->sim, ho_format(scope,
                                    "%s: only the waypoints are flown; format = movement.plan { "
                                    "whole_flight = true } adds take-off and landing",
                                    log->path));
}

HO_MODULE(ho_movement_model, movement_plan) = {
    { HO_NAMED("movement", "plan"),
      .doc = "The mission of a QGroundControl `.plan` file, for `placement.file`." },
    .endings = "plan",
    .read = read_file,
};
