/* Recorded movement. Each file format is a module of the kind `movement`, which adds the file's
 * samples to a log; placement.file then makes a UE of each mover. */
#pragma once

#include "models/geometry/mobility/mobility.h"
#include "models/input/name_table.h"

#define HO_COORDINATES "metres|degrees"
enum { HO_COORDINATES_UNSAID = -1, HO_METRES, HO_DEGREES };

/* A row for ho_waypoints. */
struct ho_fix {
    double t_s;
    struct ho_vector at_m;
};

struct ho_mover {
    const char *name;
    HO_LIST(struct ho_fix) fixes;
    HO_LIST(bool) from_home; /* of a mission: for each fix, whether its height counts from home */
};

struct ho_movement_log {
    struct ho_sim *sim;
    const char *path;
    int coordinates;  /* if the user has not said, the format may, before the first sample */
    const char *crs;  /* NULL, or the user's, of x and y */
    double speed_mps; /* NaN, or the user's, which replaces the file's times */

    /* For the format to set, likewise. */
    bool z_is_ground; /* and not the mover's own height */
    bool dated;       /* times count from the earliest in the file, and not from 0 */
    bool endless;     /* the movers never leave */

    /* Of a mission. */
    bool has_home, z_from_home; /* the second is of the sample that comes next */
    struct ho_vector home_m;

    struct ho_gdal *system;          /* of `crs`, once it is needed */
    HO_LIST(struct ho_mover) movers; /* in order of appearance */
    struct ho_name_table names;      /* theirs, tagged by sort: two sorts may share a name */
};

struct ho_movement_model {
    struct ho_module module;
    const char *endings; /* of its files' names: "a|b" */
    void (*read)(const void *self, struct ho_movement_log *log);
};

/* In degrees, x is the longitude and y the latitude; z is 0 and t_s is NaN if they are not known.
 * Returns NULL, or why the sample cannot be used. */
const char *ho_movement_add(struct ho_movement_log *log, int sort, const char *name, double t_s,
                            struct ho_vector at);

/* For a log whose clock is coarser than its rows: keeps a mover's first sample, and the last of
 * each later time. Otherwise they would be jumps. */
void ho_movement_drop_repeated_times(struct ho_movement_log *log);

/* The same as ho_movement_add, for a point that the mover goes to at that speed, or starts from at
 * time 0. */
const char *ho_movement_travel(struct ho_movement_log *log, const char *name, struct ho_vector at,
                               double speed_mps);
