#include "models/config/formula.h"
#include "models/geometry/mobility/mobility.h"

/* clang-format off */
#define PARAMS(X) \
    X(FUNCTION, position, required, "Takes a time in seconds and a UE, and returns x_m, y_m and, if it likes, z_m; it must depend on those two alone") \
    X(NUMBER, step_ms, unset, 0.1, HO_MAX_DELAY_MS, "How often it is asked, with straight lines between; unset, at every sample")
/* clang-format on */

struct scripted_path {
    HO_MEMBERS(PARAMS)
    struct ho_formula *formula;
};
HO_PARAMS_OF(struct scripted_path, PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->formula = ho_formula_make((struct ho_formula){
        sim, p, "mobility.lua's position", p->position, .min = -HO_MAX_M, .max = HO_MAX_M });
}

/* Where the UE is after that many steps, or at the run's end if that is sooner. */
static struct ho_vector ask(const params *p, const struct ho_leg *leg, int64_t step)
{
    struct ho_formula *formula = p->formula;
    const struct ho_scenario *scenario = formula->sim->scenario;
    ho_time interval = isnan(p->step_ms) ? scenario->sample_interval : ho_ms(p->step_ms);
    lua_State *lua = ho_formula_begin(formula);

    formula->ue = leg->ue;
    formula->t = ho_earlier(step * interval, scenario->end);
    lua_pushnumber(lua, ho_to_seconds(formula->t));
    ho_script_push_object(lua, (void *)leg->ue);
    ho_formula_call(formula, leg->rng, step, 2, 3);

    struct ho_vector at = { .z = leg->ue->z_m };

    at.x = ho_formula_result(formula, -3, "x_m");
    at.y = ho_formula_result(formula, -2, "y_m");
    if (!lua_isnil(lua, -1))
        at.z = ho_formula_result(formula, -1, "z_m");
    if (at.z < 0)
        ho_refuse(formula->sim, p, "%s put UE %d below the ground at %g s: z_m is %g",
                  formula->name, leg->ue->object.id, ho_to_seconds(formula->t), at.z);
    lua_pop(lua, 3);
    return at;
}

/* Leg n goes from step n to the next, whose place it leaves in leg->memory. */
static void next(const void *self, struct ho_leg *leg)
{
    const params *p = self;

    if (leg->index == 0)
        leg->memory = ask(p, leg, 0);
    if (leg->index % HO_LANES == 0) {
        struct ho_vector again = ask(p, leg, leg->index);

        ho_formula_compare(p->formula, leg->memory.x, again.x);
        ho_formula_compare(p->formula, leg->memory.y, again.y);
        ho_formula_compare(p->formula, leg->memory.z, again.z);
    }
    ho_leg_jump(leg, leg->memory);
    leg->memory = ask(p, leg, leg->index + 1);
    ho_leg_reach_at(leg, leg->memory, ho_to_seconds(p->formula->t));
    if (p->formula->t == p->formula->sim->scenario->end)
        leg->end_s = INFINITY;
}

HO_MODULE(ho_mobility_model, mobility_lua) = {
    { HO_NAMED("mobility", "lua"), .doc = "Movement written in the scenario.", .make = make },
    .next = next,
};
