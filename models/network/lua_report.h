/* A measurement report, as a script sees it. */
#pragma once

#include "core/lua/script.h"
#include "models/policy/policy.h"

void ho_script_push_report(lua_State *lua, struct ho_host *host, const struct ho_report *report);
