#include "models/config/formula.h"

#include <string.h>

/* A run has under 2^37 steps, which leaves each 2^27 draws of a stream. */
enum { DRAW_BITS = 27 };

struct ho_formula *ho_formula_make(struct ho_formula formula)
{
    formula.sim->scenario->has_formulas = true;
    formula.sim->scenario->threads.count = 1;
    return memcpy(ho_alloc(&formula.sim->scope, sizeof formula), &formula, sizeof formula);
}

lua_State *ho_formula_begin(const struct ho_formula *formula)
{
    lua_State *lua = formula->sim->script->lua;

    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    ho_script_push_function(lua, formula->function);
    return lua;
}

void ho_formula_call(const struct ho_formula *formula, struct ho_rng rng, int64_t step,
                     int arguments, int results)
{
    rng.index = (uint64_t)step << DRAW_BITS;
    ho_script_call_pure(formula->sim->script->lua, formula->name, rng, arguments, results);
}

static int ue_id(const struct ho_formula *formula)
{
    return formula->ue ? formula->ue->object.id : 0; /* a map of coverage has no UE */
}

double ho_formula_result(const struct ho_formula *formula, int index, const char *what)
{
    lua_State *lua = formula->sim->script->lua;
    bool is_number = lua_type(lua, index) == LUA_TNUMBER;
    double result = lua_tonumber(lua, index);

    if (!is_number || !(result >= formula->min && result <= formula->max))
        ho_refuse(formula->sim, formula->owner,
                  "%s returned %s for UE %d at %g s, but %s must be a number from %g to %g",
                  formula->name, isnan(result) ? "NaN" : ho_script_quote(lua, index),
                  ue_id(formula), ho_to_seconds(formula->t), what, formula->min, formula->max);
    return result;
}

void ho_formula_compare(const struct ho_formula *formula, double first, double again)
{
    if (first != again)
        ho_refuse(formula->sim, formula->owner,
                  "%s returned %.14g and then %.14g for UE %d at %g s, but must depend on its "
                  "arguments alone, not on a variable that changes",
                  formula->name, first, again, ue_id(formula), ho_to_seconds(formula->t));
}
