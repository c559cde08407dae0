/* A QGroundControl plan: JSON, whose mission is a list of MAVLink commands. */
#include "models/input/mission.h"
#include "models/input/text.h"

#include <jansson.h>

/* clang-format off */
#define PARAMS(X) \
    X(FLAG, whole_flight, false, "Also fly the first take-off, and a closing return or landing, where they have no place of their own")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { MAX_BYTES = 64 << 20 };

static double number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void add_item(struct ho_movement_log *log, struct ho_mission *mission, const json_t *json,
                     int place)
{
    struct ho_scope *scope = &log->sim->scope;
    struct ho_mission_item item = {
        .place = place,
        .id = number(json_object_get(json, "doJumpId")),
        .command = number(json_object_get(json, "command")),
        .frame = number(json_object_get(json, "frame")),
        .pauses = json_is_false(json_object_get(json, "autoContinue")),
    };

    for (int i = 0; i < HO_COUNT(item.params); i++) {
        const json_t *value = json_array_get(json_object_get(json, "params"), (size_t)i);

        if (json_is_string(value))
            ho_raise(scope, HO_BAD_INPUT, "%s: item %d: its params must be numbers, without quotes",
                     log->path, place);
        item.params[i] = number(value);
    }
    HO_PUSH(scope, mission->items, item);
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
    struct ho_mission flight = {
        .place_prefix = " item ",
        .whole_flight = ((const params *)self)->whole_flight,
        .home = { number(json_array_get(home, 1)), number(json_array_get(home, 0)),
                  number(json_array_get(home, 2)) },
        .hover_mps = number(json_object_get(mission, "hoverSpeed")),
        .cruise_mps = number(json_object_get(mission, "cruiseSpeed")),
        .hovers = hovers(json_integer_value(json_object_get(mission, "vehicleType"))),
    };

    if (!json_is_array(items))
        ho_raise(scope, HO_BAD_INPUT, "%s: this is no QGroundControl plan: it has no mission.items",
                 log->path);
    for (int place = 1; (size_t)place <= json_array_size(items); place++) {
        const json_t *item = json_array_get(items, (size_t)place - 1);
        const json_t *nested =
            json_object_get(json_object_get(item, "TransectStyleComplexItem"), "Items");

        if (!json_array_size(nested))
            add_item(log, &flight, item, place);
        for (size_t i = 0; i < json_array_size(nested); i++)
            add_item(log, &flight, json_array_get(nested, i), place);
    }
    ho_mission_fly(&flight, log);
}

HO_MODULE(ho_movement_model, movement_plan) = {
    { HO_NAMED("movement", "plan"),
      .doc = "The mission of a QGroundControl `.plan` file, for `placement.file`." },
    .endings = "plan",
    .read = read_file,
};
