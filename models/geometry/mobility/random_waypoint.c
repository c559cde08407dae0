/* Even legs travel and odd legs pause. The start is drawn from the steady state, as Navidi and
 * Camp derive it, so density and mean speed do not drift and no warm-up is needed. */
#include "models/geometry/mobility/roaming.h"

HO_PARAMS(HO_ROAMING_PARAMS);

/* The mean of 1 / speed over legs. */
static double mean_slowness(const params *p)
{
    double spread = p->max_speed_mps - p->min_speed_mps;

    return spread > 0 ? log(p->max_speed_mps / p->min_speed_mps) / spread : 1 / p->min_speed_mps;
}

/* A moment falls in a leg or a pause in proportion to its length. So trials are kept with a chance
 * in that proportion, which needs no mean length of the area's legs. */
static void start(const params *p, struct ho_leg *leg)
{
    const struct ho_area_model *area = ho_module_of(leg->area);
    double pause_s = (p->min_pause_s + p->max_pause_s) / 2, slowness = mean_slowness(p);
    double longest_s = area->diameter_m(leg->area) * slowness + pause_s;
    struct ho_rng *rng = &leg->rng;

    for (;;) {
        struct ho_vector a = area->draw(leg->area, rng), b = area->draw(leg->area, rng);
        double travel_s = hypot(b.x - a.x, b.y - a.y) * slowness,
               moment_s = ho_between(rng, 0, longest_s);

        if (moment_s < travel_s) {
            double done = moment_s / travel_s, ratio = p->max_speed_mps / p->min_speed_mps;

            ho_leg_jump(
                leg, (struct ho_vector){ a.x + done * (b.x - a.x), a.y + done * (b.y - a.y), NAN });
            ho_leg_travel(leg, b, p->min_speed_mps * pow(ratio, ho_uniform(rng)));
            return;
        }
        if (moment_s < travel_s + pause_s) {
            double whole_s = sqrt(ho_between(rng, pow(p->min_pause_s, 2), pow(p->max_pause_s, 2)));

            ho_leg_jump(leg, b);
            leg->end_s = whole_s * ho_uniform(rng);
            leg->index = 1;
            return;
        }
    }
}

static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;
    const struct ho_area_model *area = ho_module_of(leg->area);

    if (p->max_speed_mps == 0)
        return;
    if (leg->index == 0)
        start(p, leg);
    else if (leg->index % 2)
        ho_roaming_pause(p, leg);
    else {
        struct ho_vector to_m = area->draw(leg->area, &leg->rng);

        ho_leg_travel(leg, to_m, ho_roaming_speed_mps(p, leg));
    }
}

HO_MODULE(ho_mobility_model, mobility_random_waypoint) = {
    { HO_NAMED("mobility", "random_waypoint"),
      .doc = "Travels to uniform points of an area, and pauses at each. It starts in the steady "
             "state, not where the UE was placed.",
      .make = ho_roaming_make },
    .prepare = ho_roaming_prepare,
    .next = next,
};
