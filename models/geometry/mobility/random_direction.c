/* Even legs travel and odd legs pause. leg->memory.x is 1 after a leg that ended at the edge. */
#include "models/geometry/mobility/roaming.h"

/* clang-format off */
#define PARAMS(X) \
    HO_ROAMING_PARAMS(X) \
    X(NUMBER, turn_s, unset, 0.001, HO_MAX_S, "Mean time to the next turn, if the edge does not come first; unset, it turns only at the edge")
/* clang-format on */
HO_PARAMS(PARAMS);

static void prepare(struct ho_sim *sim, void *self, struct ho_leg *leg)
{
    ho_roaming_prepare(sim, self, leg);

    const struct ho_area_model *area = ho_module_of(leg->area);

    if (area->size_m2(leg->area) < 0.5)
        ho_refuse(sim, self, "mobility.random_direction needs an area, not a line");
    ho_check_leg_rate(sim, self, ((const params *)self)->max_speed_mps,
                      area->size_m2(leg->area) / area->diameter_m(leg->area));
    if (area->reach_m(leg->area, leg->from_m, 1, 0) < 0)
        ho_leg_jump(leg, area->draw(leg->area, &leg->rng));
}

/* Off the edge by the cosine law, as light leaves a matt wall: only that keeps movers uniform in
 * position and direction. */
static double draw_heading(struct ho_leg *leg)
{
    const struct ho_area_model *area = ho_module_of(leg->area);

    for (;;) {
        double heading = ho_between(&leg->rng, 0, 2 * HO_PI);

        if (leg->memory.x == 0)
            return heading;

        struct ho_vector inward = area->inward(leg->area, leg->from_m);

        if (ho_uniform(&leg->rng) < inward.x * cos(heading) + inward.y * sin(heading))
            return heading;
    }
}

/* Fast movers reach the edge more often, so they must also leave it more often. */
static double draw_speed_mps(const params *p, struct ho_leg *leg)
{
    if (leg->memory.x == 0)
        return ho_roaming_speed_mps(p, leg);
    return sqrt(ho_between(&leg->rng, pow(p->min_speed_mps, 2), pow(p->max_speed_mps, 2)));
}

static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;
    const struct ho_area_model *area = ho_module_of(leg->area);

    if (leg->index % 2) {
        ho_roaming_pause(p, leg);
        return;
    }

    double heading = draw_heading(leg), east = cos(heading), north = sin(heading);
    double speed_mps = draw_speed_mps(p, leg);
    double edge_m = fmax(area->reach_m(leg->area, leg->from_m, east, north), 0);
    double length_m = fmin(edge_m, speed_mps * ho_exponential(&leg->rng, p->turn_s));

    leg->memory.x = length_m == edge_m;
    ho_leg_travel(leg,
                  (struct ho_vector){ leg->from_m.x + length_m * east,
                                      leg->from_m.y + length_m * north, NAN },
                  speed_mps);
}

HO_MODULE(ho_mobility_model, mobility_random_direction) = {
    { HO_NAMED("mobility", "random_direction"),
      .doc =
          "Goes straight in a random direction, and picks another at the area's edge. Those that "
          "are moving stay uniform in position, direction and speed. One placed outside starts at "
          "a random point.",
      .make = ho_roaming_make },
    .prepare = prepare,
    .next = next,
};
