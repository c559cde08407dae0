/* What a script can do with a cell or a UE. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg ho_cell_methods[], ho_ue_methods[];
