#include "models/geometry/mobility/mobility.h"

#include "core/module/plugin.h"
#include "models/config/scenario.h"

enum { MOST_LEGS_A_SECOND = 100000 };

static struct ho_vector position(const struct ho_leg *leg, double t_s)
{
    double dt_s = t_s - leg->start_s;

    return (struct ho_vector){ leg->from_m.x + leg->velocity_mps.x * dt_s,
                               leg->from_m.y + leg->velocity_mps.y * dt_s,
                               leg->from_m.z + leg->velocity_mps.z * dt_s };
}

static void plan(struct ho_leg *leg)
{
    leg->velocity_mps = (struct ho_vector){ 0 };
    leg->end_s = INFINITY;
    if (leg->mobility) {
        const struct ho_mobility_model *model = ho_module_of(leg->mobility);

        model->next(leg->mobility, leg);
    }
}

void ho_check_leg_rate(struct ho_sim *sim, const void *model, double speed_mps, double leg_m)
{
    if (speed_mps > MOST_LEGS_A_SECOND * leg_m)
        ho_refuse(sim, model, "%s would turn about %.3g times a second, more than the limit of %d",
                  ho_object_path(model).text, speed_mps / leg_m, MOST_LEGS_A_SECOND);
}

static void move_on(struct ho_leg *leg)
{
    leg->odometer_m += ho_length(leg->velocity_mps) * (leg->end_s - leg->start_s);
    leg->from_m = position(leg, leg->end_s);
    leg->start_s = leg->end_s;
    leg->index++;
    plan(leg);
}

/* Later, legs are made on threads that cannot raise errors, and a faulty chain would never end. */
static void check_legs(const struct ho_scenario *scenario, struct ho_leg leg)
{
    struct ho_phrase name = ho_object_path(leg.mobility);

    for (; leg.start_s <= ho_to_seconds(scenario->end); move_on(&leg)) {
        if (isnan(leg.end_s) || !isfinite(ho_length(leg.from_m) + ho_length(leg.velocity_mps)))
            ho_refuse(scenario->sim, leg.mobility,
                      "%s gave a place, velocity or end_s that is not a number, for UE %d at %g s",
                      name.text, leg.ue->object.id, leg.start_s);
        if (leg.end_s < leg.start_s)
            ho_refuse(
                scenario->sim, leg.mobility,
                "%s ended at %g s a leg that starts at %g s; `end_s` is a time, not a duration",
                name.text, leg.end_s, leg.start_s);
        if ((double)leg.index > MOST_LEGS_A_SECOND * (leg.start_s + 1))
            ho_refuse(scenario->sim, leg.mobility, "%s makes over %d legs a second at %g s",
                      name.text, MOST_LEGS_A_SECOND, leg.start_s);
        if (isinf(leg.end_s))
            return;
    }
}

struct ho_leg ho_leg_first(struct ho_sim *sim, const struct ho_ue *ue)
{
    const struct ho_mobility_model *model = ue->mobility ? ho_module_of(ue->mobility) : NULL;
    const struct ho_registry *registry = sim->registry;
    struct ho_leg leg = {
        .from_m = { ue->x_m, ue->y_m, ue->z_m },
        .rng = ho_run_rng(sim, "mobility", ue->object.id, 0),
        .ue = ue,
        .mobility = ue->mobility,
        .area = ue->area,
    };

    if (model && model->prepare)
        model->prepare(sim, ue->mobility, &leg);
    plan(&leg);
    if (model && (ho_is_plugged_in(registry, &model->module) ||
                  (leg.area && ho_is_plugged_in(registry, ho_module_of(leg.area)))))
        check_legs(sim->scenario, leg);
    return leg;
}

struct ho_vector ho_leg_seek(struct ho_leg *leg, double t_s)
{
    while (t_s >= leg->end_s)
        move_on(leg);
    return position(leg, t_s);
}

double ho_leg_odometer_m(struct ho_leg *leg, double t_s)
{
    ho_leg_seek(leg, t_s);
    return leg->odometer_m + ho_length(leg->velocity_mps) * (t_s - leg->start_s);
}

static struct ho_vector completed(const struct ho_leg *leg, struct ho_vector v)
{
    return (struct ho_vector){ isnan(v.x) ? leg->from_m.x : v.x, isnan(v.y) ? leg->from_m.y : v.y,
                               isnan(v.z) ? leg->from_m.z : v.z };
}

static struct ho_vector way_to(const struct ho_leg *leg, struct ho_vector to_m)
{
    to_m = completed(leg, to_m);
    return (struct ho_vector){ to_m.x - leg->from_m.x, to_m.y - leg->from_m.y,
                               to_m.z - leg->from_m.z };
}

void ho_leg_jump(struct ho_leg *leg, struct ho_vector to_m)
{
    leg->from_m = completed(leg, to_m);
}

void ho_leg_reach_at(struct ho_leg *leg, struct ho_vector to_m, double t_s)
{
    struct ho_vector way = way_to(leg, to_m);
    double dt_s = t_s - leg->start_s;

    leg->end_s = dt_s < 0 ? leg->start_s : t_s; /* NaN stays, to be refused */
    if (dt_s > 0)
        leg->velocity_mps = (struct ho_vector){ way.x / dt_s, way.y / dt_s, way.z / dt_s };
    else
        ho_leg_jump(leg, to_m);
}

void ho_leg_travel(struct ho_leg *leg, struct ho_vector to_m, double speed_mps)
{
    if (speed_mps > 0 || isnan(speed_mps))
        ho_leg_reach_at(leg, to_m, leg->start_s + ho_length(way_to(leg, to_m)) / speed_mps);
}
