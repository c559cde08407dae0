#include "models/network/lua_methods.h"

#include "core/lua/convert.h"
#include "models/network/lua_report.h"
#include "models/network/sampling.h"
#include "models/rrc/secondary_change.h"

/* An action is an event of its own at the current instant, so that a callback which acts never
 * finds a model half-way through a change. */
struct ho_script_action {
    struct ho_timer timer;
    struct ho_network *network;
    void (*act)(const struct ho_script_action *);
    struct ho_ue *ue;
    struct ho_cell *cell;
    bool on;        /* the cell, the configuration, or the secondary cell */
    int64_t number; /* of the configuration, or of the beam */
    struct ho_trigger trigger;
    struct ho_script_action *next_spare;
};

static void carry_out(struct ho_timer *timer)
{
    struct ho_script_action *action = HO_OWNER(timer, struct ho_script_action, timer);

    action->act(action);
    action->next_spare = action->network->spare_actions;
    action->network->spare_actions = action;
}

static int schedule(lua_State *lua, enum ho_phase phase, struct ho_script_action action)
{
    struct ho_network *network = ho_network_of(ho_script_sim(lua));
    struct ho_script_action *pending = network->spare_actions;

    if (!pending)
        pending = ho_alloc(&network->scenario.sim->scope, sizeof *pending);
    network->spare_actions = pending->next_spare;
    *pending = action;
    pending->network = network;
    pending->timer.fire = carry_out;
    ho_timer_at(&network->scenario.sim->queue, &pending->timer, ho_now(&network->scenario), phase);
    return 0;
}

static void switch_cell(const struct ho_script_action *action)
{
    struct ho_network *network = action->network;

    ho_require_own_network(&network->scenario, "comes with a script that switches cells on or off");
    if (action->cell->off == !action->on)
        return;
    action->cell->off = !action->on;
    ho_publish(network->ran.outlets.event,
               &(struct ho_event_record){ .t_ms = ho_to_ms(ho_now(&network->scenario)),
                                          .kind = action->on ? "cell_on" : "cell_off",
                                          .cell = action->cell->object.id,
                                          .attempt = HO_NO_INTEGER });
    ho_sampling_redo(network);
}

static struct ho_rrc *rrc_of(const struct ho_script_action *action)
{
    return action->network->ran.ues[action->ue->object.id - 1];
}

static void hand_over(const struct ho_script_action *action)
{
    ho_handover_order(rrc_of(action), action->cell, NULL);
}

static void configure(const struct ho_script_action *action)
{
    ho_meas_configure(rrc_of(action), (int)action->number, action->on ? &action->trigger : NULL);
}

static void set_beam(const struct ho_script_action *action)
{
    ho_rrc_choose_beam(rrc_of(action), action->number, action->ue);
}

static void choose_secondary(const struct ho_script_action *action)
{
    ho_secondary_choose(rrc_of(action), action->cell, action->on,
                        (struct ho_motive){ .event = "script" }, action->ue);
}

static void *self_of(lua_State *lua, const struct ho_module *module)
{
    ho_script_impure(lua, "a method of a cell or UE");
    return ho_script_self(lua, module);
}

static int cell_on(lua_State *lua)
{
    return schedule(lua, HO_PHASE_SCRIPT,
                    (struct ho_script_action){
                        .act = switch_cell, .cell = self_of(lua, &ho_cell_module), .on = true });
}

static int cell_off(lua_State *lua)
{
    return schedule(
        lua, HO_PHASE_SCRIPT,
        (struct ho_script_action){ .act = switch_cell, .cell = self_of(lua, &ho_cell_module) });
}

static int cell_set_offset(lua_State *lua)
{
    struct ho_sim *sim = ho_script_sim(lua);
    const struct ho_cell *cell = self_of(lua, &ho_cell_module),
                         *neighbour = ho_script_check_object(lua, 2, "cell", "the neighbour");

    if (ho_pair_offset_set(&ho_network_of(sim)->ran.pair_offsets, sim, NULL, cell->object.id,
                           neighbour->object.id, luaL_checknumber(lua, 3)))
        ho_script_charge(lua, sizeof(struct ho_pair_offset));
    return 0;
}

static int cell_offset(lua_State *lua)
{
    const struct ho_cell *cell = self_of(lua, &ho_cell_module),
                         *neighbour = ho_script_check_object(lua, 2, "cell", "the neighbour");

    lua_pushnumber(lua, ho_pair_offset_db(&ho_network_of(ho_script_sim(lua))->ran.pair_offsets,
                                          cell, neighbour));
    return 1;
}

static void *running(lua_State *lua, const struct ho_module *module)
{
    void *self = self_of(lua, module);

    if (!ho_script_sim(lua)->started)
        ho_refuse(ho_script_sim(lua), NULL,
                  "the run has not started: call this inside at() or on()");
    return self;
}

static struct ho_ue *running_ue(lua_State *lua)
{
    return running(lua, &ho_ue_module);
}

static struct ho_host *host_of(lua_State *lua)
{
    return ho_policy_interface(&ho_network_of(ho_script_sim(lua))->ran);
}

static struct ho_cell_facts facts_of_self(lua_State *lua)
{
    const struct ho_cell *cell = running(lua, &ho_cell_module);

    return host_of(lua)->cell(host_of(lua), cell->object.id);
}

static int cell_load(lua_State *lua)
{
    lua_pushnumber(lua, facts_of_self(lua).load);
    return 1;
}

static int cell_served(lua_State *lua)
{
    lua_pushinteger(lua, facts_of_self(lua).served);
    return 1;
}

static int ue_latest_report(lua_State *lua)
{
    int ue = running_ue(lua)->object.id;
    const struct ho_report *report = host_of(lua)->latest_report(host_of(lua), ue);

    if (report)
        ho_script_push_report(lua, host_of(lua), report);
    else
        lua_pushnil(lua);
    return 1;
}

static int ue_handover(lua_State *lua)
{
    struct ho_ue *ue = self_of(lua, &ho_ue_module);

    return schedule(lua, HO_PHASE_TIMER,
                    (struct ho_script_action){
                        .act = hand_over,
                        .ue = ue,
                        .cell = ho_script_check_object(lua, 2, "cell", "the handover's target") });
}

static int ue_serving(lua_State *lua)
{
    ho_script_push_object(lua, ho_pcell(ho_rrc_of(ho_script_sim(lua), running_ue(lua)->object.id)));
    return 1;
}

static int ue_set_beam(lua_State *lua)
{
    struct ho_ue *ue = running_ue(lua);

    return schedule(lua, HO_PHASE_TIMER,
                    (struct ho_script_action){
                        .act = set_beam, .ue = ue, .number = luaL_optinteger(lua, 2, 0) });
}

static int schedule_secondary(lua_State *lua, bool add)
{
    struct ho_ue *ue = self_of(lua, &ho_ue_module);

    return schedule(lua, HO_PHASE_TIMER,
                    (struct ho_script_action){
                        .act = choose_secondary,
                        .ue = ue,
                        .on = add,
                        .cell = ho_script_check_object(lua, 2, "cell", "the secondary cell") });
}

static int ue_add_secondary(lua_State *lua)
{
    return schedule_secondary(lua, true);
}

static int ue_release_secondary(lua_State *lua)
{
    return schedule_secondary(lua, false);
}

static int ue_pscell(lua_State *lua)
{
    ho_script_push_object(lua,
                          ho_pscell(ho_rrc_of(ho_script_sim(lua), running_ue(lua)->object.id)));
    return 1;
}

static int ue_scells(lua_State *lua)
{
    const struct ho_rrc *rrc = ho_rrc_of(ho_script_sim(lua), running_ue(lua)->object.id);
    int count = 0;

    lua_newtable(lua);
    HO_EACH_SECONDARY (each, rrc)
        if (each->carrier && each->serving.link.cell) {
            ho_script_push_object(lua, each->serving.link.cell);
            lua_rawseti(lua, -2, ++count);
        }
    return 1;
}

static int ue_position(lua_State *lua)
{
    struct ho_ue *ue = running_ue(lua);
    struct ho_vector at = ho_rrc_position(ho_rrc_of(ho_script_sim(lua), ue->object.id));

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

    if (made->object.where != sim->path)
        ho_free(&sim->scope, (char *)made->object.where);
    ho_free(&sim->scope, made);
    return trigger;
}

static int ue_configure(lua_State *lua)
{
    struct ho_ue *ue = running_ue(lua);
    struct ho_sim *sim = ho_script_sim(lua);
    lua_Integer id = luaL_checkinteger(lua, 2);

    if (id < 1 || id > HO_MAX_TRIGGERS)
        ho_refuse(sim, NULL, "a configuration's number must be from 1 to %d", HO_MAX_TRIGGERS);

    struct ho_script_action action = {
        .act = configure, .ue = ue, .number = id, .on = !lua_isnoneornil(lua, 3)
    };

    if (action.on)
        action.trigger = to_trigger(lua, 3);
    /* After the instant's arrivals, and before its tick. */
    return schedule(lua, HO_PHASE_SAMPLE, action);
}

const luaL_Reg ho_cell_methods[] = {
    { "on", cell_on },
    { "off", cell_off },
    { "set_offset", cell_set_offset },
    { "offset", cell_offset },
    { "load", cell_load },
    { "served", cell_served },
    { 0 },
};

const luaL_Reg ho_ue_methods[] = {
    { "handover", ue_handover },
    { "serving", ue_serving },
    { "position", ue_position },
    { "configure", ue_configure },
    { "set_beam", ue_set_beam },
    { "add_secondary", ue_add_secondary },
    { "release_secondary", ue_release_secondary },
    { "pscell", ue_pscell },
    { "scells", ue_scells },
    { "latest_report", ue_latest_report },
    { 0 },
};
