/* A MAVLink mission, from any kind of file, and the path that it has a drone fly. */
#pragma once

#include "models/input/movement.h"

struct ho_mission_item {
    int place; /* for messages: its line, or its number in a plan */
    double id; /* by which a jump names it */
    double command, frame, params[7];
    bool pauses; /* it does not go on to the next by itself */
};

struct ho_mission {
    const char *place_prefix; /* between the path and an item's place */
    bool whole_flight;
    bool zero_keeps_height;       /* as in ArduPilot's waypoints */
    struct ho_vector home;        /* longitude, latitude and height above the sea */
    double hover_mps, cruise_mps; /* NaN if not known */
    bool hovers;                  /* at the start */
    HO_LIST(struct ho_mission_item) items;
};

/* Adds the drone to the log, or refuses an item whose path is not known. */
void ho_mission_fly(const struct ho_mission *mission, struct ho_movement_log *log);
