/* ArduPilot's missions: a line "QGC WPL 110", and then a line for each item, of its number, whether
 * it is current, its frame, command, seven parameters and whether it continues. Item 0 is home. */
#include "models/input/lines.h"
#include "models/input/mission.h"

/* clang-format off */
#define PARAMS(X) \
    X(FLAG, whole_flight, false, "Also fly the first take-off, and a closing return or landing, where they have no place of their own")
/* clang-format on */
HO_PARAMS(PARAMS);

enum { NUMBER, CURRENT, FRAME, COMMAND, FIRST_PARAMETER, CONTINUES = FIRST_PARAMETER + 7, WORDS };

static struct ho_mission_item read_item(const struct ho_lines *lines)
{
    if (lines->words.count != WORDS)
        HO_LINES_REFUSE(lines, "an item has %d numbers, but this line has %d", WORDS,
                        lines->words.count);

    struct ho_mission_item item = { .place = lines->line };

    item.id = ho_lines_number(lines, NUMBER, "the item's number", 0, 65535);
    item.frame = ho_lines_number(lines, FRAME, "the frame", 0, 255);
    item.command = ho_lines_number(lines, COMMAND, "the command", 0, 65535);
    for (int i = 0; i < HO_COUNT(item.params); i++)
        item.params[i] =
            ho_lines_is(lines, FIRST_PARAMETER + i, "nan")
                ? NAN
                : ho_lines_number(lines, FIRST_PARAMETER + i, "a parameter", -1e10, 1e10);
    return item;
}

/* The file has no usual speed, so the script's is that, and leaves holds and changes in force.
 * ArduPilot always continues, whatever an item says. */
static void read_file(const void *self, struct ho_movement_log *log)
{
    struct ho_lines lines = ho_lines_open(log->sim, log->path, "a QGC WPL mission", " \t");
    struct ho_mission mission = {
        .place_prefix = "",
        .whole_flight = ((const params *)self)->whole_flight,
        .zero_keeps_height = true,
        .home = { NAN, NAN, NAN },
        .hover_mps = log->speed_mps,
        .cruise_mps = log->speed_mps,
        .hovers = true,
    };

    if (!ho_lines_next(&lines) || !ho_lines_is(&lines, 1, "WPL") || !ho_lines_is(&lines, 2, "110"))
        HO_LINES_REFUSE(&lines, "the first line must be %s", "QGC WPL 110");
    while (ho_lines_next(&lines)) {
        if (*ho_lines_word(&lines, 0) == '#')
            continue;

        struct ho_mission_item item = read_item(&lines);

        if (item.id != 0 || mission.items.count)
            HO_PUSH(&log->sim->scope, mission.items, item);
        else if (item.params[4] != 0 || item.params[5] != 0)
            mission.home = (struct ho_vector){ item.params[5], item.params[4], item.params[6] };
    }
    log->speed_mps = NAN;
    ho_mission_fly(&mission, log);
}

HO_MODULE(ho_movement_model, movement_wpl) = {
    { HO_NAMED("movement", "wpl"),
      .doc = "An ArduPilot mission that starts with `QGC WPL 110`, for `placement.file`." },
    .endings = "waypoints|wpl",
    .read = read_file,
};
