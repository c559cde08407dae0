/* Buildings: footprints with flat roofs, in the scenario's metres, solid from the ground up. */
#pragma once

#include "core/base/scope.h"

struct ho_point {
    double x_m, y_m;
};

struct ho_box {
    double x_min_m, y_min_m, x_max_m, y_max_m;
};

struct ho_box ho_box_around(struct ho_box a, struct ho_box b);

/* A closed outline: its last point is joined to its first. */
struct ho_ring {
    int first_point, point_count;
};

/* A point is inside if an odd number of its rings surround it, so courtyards are open. */
struct ho_building {
    struct ho_box box;
    int first_ring, ring_count;
    float height_m; /* above its ground */
    float ground_m; /* the terrain's height there, once the run is prepared */
};

/* All zeros is a place with none. */
struct ho_buildings {
    HO_LIST(struct ho_building) all;
    HO_LIST(struct ho_ring) rings;
    HO_LIST(struct ho_point) points;
    struct ho_box box;

    /* The index: a grid of squares over the box, each with the buildings that reach into it. */
    double square_m;
    int columns, rows;
    int *starts, *members; /* the first by square, with one more for the end */
};

/* The first begins a building. The second gives the latest a ring, of at least three points. */
void ho_building_add(struct ho_scope *scope, struct ho_buildings *buildings, double height_m);
void ho_building_add_ring(struct ho_scope *scope, struct ho_buildings *buildings,
                          const struct ho_point *points, int count);

/* Makes the index, once all have been added. */
void ho_buildings_index(struct ho_scope *scope, struct ho_buildings *buildings);

/* A stretch of a line that lies over one building, as distances along it. */
struct ho_crossing {
    float enter_m, leave_m;
    int building;
};

/* Those of the line between two points, in the order in which it enters them. Returns how many
 * there are, up to `most`. Safe in ho_in_parallel. */
int ho_buildings_cross(const struct ho_buildings *buildings, struct ho_point from,
                       struct ho_point to, struct ho_crossing *crossings, int most);

/* The tallest whose footprint holds that point, or NULL. */
const struct ho_building *ho_building_at(const struct ho_buildings *buildings, struct ho_point at);
