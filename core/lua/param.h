/* A script's own parameters: param(name, default, { min, max, step, whole, choices, help }). */
#pragma once

#include "core/module/sim.h"

#include <lua.h>

struct ho_script_param {
    struct ho_parameter_record record; /* a boolean's value is the text "true" or "false" */
    int type;                          /* of that value: LUA_TNUMBER, LUA_TSTRING or LUA_TBOOLEAN */
    double min, max, step;             /* NaN if not given; the step only shapes a slider */
    bool whole;
    HO_LIST(struct ho_value) choices;
    const char *help; /* or NULL */
};

int ho_script_param(lua_State *lua);
