/* Lua values to parameters, with the checks that their table rows ask for. */
#pragma once

#include "core/lua/script.h"

/* A parameter that is being set, and what a message about it needs. */
struct ho_setting {
    const struct ho_module *module;
    const struct ho_param *param;
    const struct ho_override *override; /* if that is where the value came from */
};

/* Pushes the value that `text` stands for, in a default or on the command line. */
void ho_convert_text(lua_State *lua, const struct ho_setting *setting, const char *text);

/* Pops the value on top of the stack into `member`; nil leaves it unset. */
void ho_convert(lua_State *lua, const struct ho_setting *setting, void *member);

/* An object of `module` from the table at `index`, not yet added to the run. */
void *ho_construct(lua_State *lua, const struct ho_module *module, int index);
