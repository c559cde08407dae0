#include "models/network/methods.h"

#include "core/lua/convert.h"
#include "models/network/ue.h"
#include "models/run/ns3/mirror.h"

/* An action is an event of its own at the current instant, so that a callback which acts never
 * finds a model half-way through a change. */
struct ho_order {
    struct ho_timer timer;
    struct ho_world *world;
    void (*act)(const struct ho_order *);
    struct ho_ue *ue;
    struct ho_cell *cell;
    bool on;    /* the cell, or the configuration */
    int number; /* of the configuration */
    struct ho_trigger trigger;
    struct ho_order *next_spare;
};

static void carry_out(struct ho_timer *timer)
{
    struct ho_order *order = HO_OWNER(timer, struct ho_order, timer);

    order->act(order);
    order->next_spare = order->world->spare_orders;
    order->world->spare_orders = order;
}

static int place_order(lua_State *lua, enum ho_phase phase, struct ho_order order)
{
    struct ho_world *world = ho_script_sim(lua)->world;
    struct ho_order *slip = world->spare_orders;

    if (!slip)
        slip = ho_alloc(&world->sim->scope, sizeof *slip);
    world->spare_orders = slip->next_spare;
    *slip = order;
    slip->world = world;
    slip->timer.fire = carry_out;
    ho_timer_at(&world->sim->queue, &slip->timer, ho_now(world), phase);
    return 0;
}

static void switch_cell(const struct ho_order *order)
{
    ho_cell_switch(order->cell, order->on);
}

static void hand_over(const struct ho_order *order)
{
    ho_handover_order(order->ue, order->cell, NULL);
}

static void configure(const struct ho_order *order)
{
    ho_trigger_configure(order->ue, order->number, order->on ? &order->trigger : NULL);
}

static void *self_of(lua_State *lua, const struct ho_module *module)
{
    ho_script_impure(lua, "a method of a cell or UE");
    return ho_script_self(lua, module);
}

static int cell_on(lua_State *lua)
{
    return place_order(
        lua, HO_PHASE_SCRIPT,
        (struct ho_order){ .act = switch_cell, .cell = self_of(lua, &ho_cell_module), .on = true });
}

static int cell_off(lua_State *lua)
{
    return place_order(
        lua, HO_PHASE_SCRIPT,
        (struct ho_order){ .act = switch_cell, .cell = self_of(lua, &ho_cell_module) });
}

static struct ho_ue *running_ue(lua_State *lua)
{
    struct ho_ue *ue = self_of(lua, &ho_ue_module);

    if (!ue->world->sim->started)
        ho_refuse(ue->world->sim, NULL, "the run has not started: call this inside at() or on()");
    return ue;
}

static int ue_handover(lua_State *lua)
{
    struct ho_ue *ue = self_of(lua, &ho_ue_module);

    return place_order(lua, HO_PHASE_TIMER,
                       (struct ho_order){ .act = hand_over,
                                          .ue = ue,
                                          .cell = ho_script_check_object(
                                              lua, 2, "cell", "the handover's target") });
}

static int ue_serving(lua_State *lua)
{
    ho_script_push_object(lua, running_ue(lua)->link.cell);
    return 1;
}

static int ue_position(lua_State *lua)
{
    struct ho_ue *ue = running_ue(lua);
    struct ho_vector at = ue->world->guest ? ho_guest_position(ue) : ho_ue_position(ue);

    lua_pushnumber(lua, at.x);
    lua_pushnumber(lua, at.y);
    lua_pushnumber(lua, at.z);
    return 3;
}

static struct ho_trigger to_trigger(lua_State *lua, int index)
{
    struct ho_sim *sim = ho_script_sim(lua);

    if (!lua_istable(lua, index))
        return *(struct ho_trigger *)ho_script_check_object(lua, index, "trigger",
                                                            "the configuration");

    /* Not kept as an object: a policy may do this at every report. */
    struct ho_trigger *made = ho_construct(lua, &ho_trigger_module, index);

    ho_trigger_module.make(sim, made);

    struct ho_trigger trigger = *made;

    if (made->object.where != sim->script->path)
        ho_free(&sim->scope, (char *)made->object.where);
    ho_free(&sim->scope, made);
    return trigger;
}

static int ue_configure(lua_State *lua)
{
    struct ho_ue *ue = running_ue(lua);
    struct ho_sim *sim = ue->world->sim;
    lua_Integer id = luaL_checkinteger(lua, 2);

    if (id < 1 || id > HO_MAX_TRIGGERS)
        ho_refuse(sim, NULL, "a configuration's number must be from 1 to %d", HO_MAX_TRIGGERS);

    struct ho_order order = {
        .act = configure, .ue = ue, .number = (int)id, .on = !lua_isnoneornil(lua, 3)
    };

    if (order.on)
        order.trigger = to_trigger(lua, 3);
    /* After the instant's arrivals, and before its tick. */
    return place_order(lua, HO_PHASE_SAMPLE, order);
}

const luaL_Reg ho_cell_methods[] = { { "on", cell_on }, { "off", cell_off }, { 0 } };

const luaL_Reg ho_ue_methods[] = {
    { "handover", ue_handover },
    { "serving", ue_serving },
    { "position", ue_position },
    { "configure", ue_configure },
    { 0 },
};
