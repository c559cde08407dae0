#include "models/config/formula.h"
#include "models/l2/scheduler/scheduler.h"

/* clang-format off */
#define PARAMS(X) \
    X(FUNCTION, metric, required, "Takes a request, and returns a number; the greatest goes first. A request has `t_ms`, `cell`, `ue`, `direction`, `priority`, `bytes`, `rate_mbps`, `average_mbps`, `deadline_ms` and `served_ms`")
/* clang-format on */

struct scripted_scheduler {
    HO_MEMBERS(PARAMS)
    struct ho_formula *formula;
};
HO_PARAMS_OF(struct scripted_scheduler, PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    p->formula = ho_formula_make((struct ho_formula){ sim, p, "scheduler.lua's metric", p->metric,
                                                      .min = -1e300, .max = 1e300 });
}

static void rank(const void *self, const struct ho_slot *slot, struct ho_request *requests,
                 int count)
{
    struct ho_formula *formula = ((const params *)self)->formula;

    for (struct ho_request *r = requests; r < requests + count; r++) {
        const struct {
            const char *name;
            double value;
        } numbers[] = { { "t_ms", ho_to_ms(slot->start) },
                        { "rate_mbps", r->rate_mbps },
                        { "average_mbps", r->average_mbps },
                        { "deadline_ms", ho_to_ms(r->deadline) },
                        { "served_ms", ho_to_ms(r->served) } };
        const struct {
            const char *name;
            int64_t value;
        } integers[] = { { "cell", slot->cell },
                         { "ue", r->ue },
                         { "priority", r->priority },
                         { "bytes", r->bytes } };

        formula->ue = formula->sim->scenario->ues.at[r->ue - 1];
        formula->t = slot->start;

        lua_State *lua = ho_formula_begin(formula);

        lua_createtable(lua, 0, HO_COUNT(numbers) + HO_COUNT(integers) + 1);
        for (int i = 0; i < HO_COUNT(numbers); i++) {
            lua_pushnumber(lua, numbers[i].value);
            lua_setfield(lua, -2, numbers[i].name);
        }
        for (int i = 0; i < HO_COUNT(integers); i++) {
            lua_pushinteger(lua, integers[i].value);
            lua_setfield(lua, -2, integers[i].name);
        }
        lua_pushstring(lua, slot->direction == HO_DOWNLINK ? "downlink" : "uplink");
        lua_setfield(lua, -2, "direction");
        ho_formula_call(formula, ho_run_rng(formula->sim, "scheduler", r->ue, slot->direction),
                        slot->start / 1000, 1, 1);
        r->metric = ho_formula_result(formula, -1, "a metric");
        lua_pop(lua, 1);
    }
}

HO_MODULE(ho_scheduler_model, scheduler_lua) = {
    { HO_NAMED("scheduler", "lua"), .doc = "A scheduler written in the scenario.", .make = make },
    .rank = rank,
};
