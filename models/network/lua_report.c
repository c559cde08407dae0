#include "models/network/lua_report.h"

#include "models/config/scenario.h"

/* No signal is -math.huge, so that comparisons need no special case. */
static void set_number(lua_State *lua, const char *name, double number)
{
    lua_pushnumber(lua, number);
    lua_setfield(lua, -2, name);
}

static void set_object(lua_State *lua, const char *kind, const struct ho_module *module, int id)
{
    ho_script_push_object(lua, ho_object_by_id(ho_script_sim(lua), module, id));
    lua_setfield(lua, -2, kind);
}

static void push_reading(lua_State *lua, const struct ho_reading *reading)
{
    lua_createtable(lua, 0, 6);
    set_object(lua, "cell", &ho_cell_module, reading->cell);
    set_number(lua, "rsrp_dbm", reading->value[HO_RSRP]);
    set_number(lua, "rsrq_db", reading->value[HO_RSRQ]);
    set_number(lua, "sinr_db", reading->value[HO_SINR]);
    set_number(lua, "load", reading->load);
    lua_pushinteger(lua, reading->beam);
    lua_setfield(lua, -2, "beam");
    ho_script_guard(lua, NULL);
}

static void push_secondaries(lua_State *lua, struct ho_host *host, int ue)
{
    struct ho_secondary_reading cells[HO_MAX_SECONDARIES];
    int count = host->secondaries(host, ue, cells);

    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        push_reading(lua, &cells[i].reading);
        lua_pushstring(lua, ho_role_name(cells[i].role));
        lua_setfield(lua, -2, "role");
        lua_rawseti(lua, -2, i + 1);
    }
}

void ho_script_push_report(lua_State *lua, struct ho_host *host, const struct ho_report *report)
{
    lua_createtable(lua, 0, 14);
    ho_script_push_value(lua, (struct ho_value){ .number = ho_to_ms(report->sent) });
    lua_setfield(lua, -2, "t_ms");
    set_object(lua, "ue", &ho_ue_module, report->ue);
    lua_pushstring(lua, ho_event_name(report->event));
    lua_setfield(lua, -2, "event");
    lua_pushstring(lua, ho_reason_name(report->reason));
    lua_setfield(lua, -2, "reason");
    lua_pushinteger(lua, report->trigger);
    lua_setfield(lua, -2, "configuration");
    set_number(lua, "x_m", report->position_m.x);
    set_number(lua, "y_m", report->position_m.y);
    set_number(lua, "z_m", report->position_m.z);
    set_number(lua, "vx_mps", report->velocity_mps.x);
    set_number(lua, "vy_mps", report->velocity_mps.y);
    set_number(lua, "vz_mps", report->velocity_mps.z);
    push_reading(lua, &report->serving);
    lua_setfield(lua, -2, "serving");
    lua_createtable(lua, report->count, 0);
    for (int i = 0; i < report->count; i++) {
        push_reading(lua, &report->neighbours[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "neighbours");
    push_secondaries(lua, host, report->ue);
    lua_setfield(lua, -2, "secondaries");
    ho_script_guard(lua, NULL);
}
