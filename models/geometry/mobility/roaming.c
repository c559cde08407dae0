#include "models/geometry/mobility/roaming.h"

#include "models/config/scenario.h"

static void settle_range(struct ho_sim *sim, const void *self, const char *name, double constant,
                         double *min, double *max, double usual_min, double usual_max)
{
    const struct ho_phrase module = ho_object_path(self);

    if (!isnan(constant) && !(isnan(*min) && isnan(*max)))
        ho_refuse(sim, self, "%s takes %s, or min_%s and max_%s, but not both", module.text, name,
                  name, name);
    if (!isnan(constant))
        *min = *max = constant;
    if (isnan(*min))
        *min = fmin(usual_min, *max);
    if (isnan(*max))
        *max = fmax(usual_max, *min);
    if (*max < *min)
        ho_refuse(sim, self, "%s.max_%s is less than min_%s", module.text, name, name);
}

void ho_roaming_make(struct ho_sim *sim, void *self)
{
    struct ho_roaming *p = self;

    settle_range(sim, p, "speed_mps", p->speed_mps, &p->min_speed_mps, &p->max_speed_mps, 1, 20);
    settle_range(sim, p, "pause_s", p->pause_s, &p->min_pause_s, &p->max_pause_s, 0, 0);
}

void ho_roaming_prepare(struct ho_sim *sim, void *self, struct ho_leg *leg)
{
    struct ho_roaming *p = self;

    if (!p->area && !leg->area && !sim->scenario->area)
        sim->scenario->area = ho_area_of_cells(sim, p);
    if (p->area || !leg->area)
        leg->area = p->area ? p->area : sim->scenario->area;
    ho_leg_jump(leg, (struct ho_vector){ NAN, NAN, p->z_m });
}

void ho_roaming_pause(const void *self, struct ho_leg *leg)
{
    const struct ho_roaming *p = self;

    leg->end_s = leg->start_s + ho_between(&leg->rng, p->min_pause_s, p->max_pause_s);
}

double ho_roaming_speed_mps(const void *self, struct ho_leg *leg)
{
    const struct ho_roaming *p = self;

    return ho_between(&leg->rng, p->min_speed_mps, p->max_speed_mps);
}
