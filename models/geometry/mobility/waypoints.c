#include "models/geometry/mobility/waypoints.h"

#include "models/config/cell.h"
#include "models/config/scenario.h"

/* clang-format off */
#define PARAMS(X) \
    X(ROWS, points, required, "t_s, x_m, y_m, [z_m]", "Where it is at each time; two points at one time are a jump")
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    ho_check_times(sim, p, "mobility.waypoints.points", &p->points);
}

/* Leg n ends at point n; the first waits there. */
static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;

    if (leg->index >= p->points.count)
        return;

    const double *point = p->points.at + leg->index * p->points.width;
    struct ho_vector to_m = { point[1], point[2], point[3] };

    if (leg->index == 0)
        ho_leg_jump(leg, to_m);
    /* On the clock's grid, so that a jump at a sample's time is seen by that sample. */
    ho_leg_reach_at(leg, to_m, ho_to_seconds(ho_seconds(point[0])));
}

HO_MODULE(ho_mobility_model, mobility_waypoints) = {
    { HO_NAMED("mobility", "waypoints"),
      .doc = "Straight lines between timed points; it stands still beyond the ends.",
      .make = make },
    .next = next,
};

struct ho_mobility *ho_waypoints(struct ho_sim *sim, struct ho_rows points)
{
    params pattern = { .object.module = &ho_mobility_waypoints.module, .points = points };

    return ho_object_copy(sim, &pattern);
}
