#include "models/run/emulation.h"

#include "core/lua/script.h"

static bool is_emulated(const void *traffic)
{
    return ho_module_of(traffic) == &ho_traffic_emulated;
}

static struct ho_ue *choose_ue(struct ho_sim *sim, int id)
{
    int count = ho_object_count(sim, &ho_ue_module);

    for (int i = 1; !id && i <= count; i++)
        HO_EACH (traffic, ((struct ho_ue *)ho_object_by_id(sim, &ho_ue_module, i))->traffic)
            id = is_emulated(*traffic) ? i : id;
    id = id ? id : 1;
    if (id > count)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s has no UE %d, but only %d", sim->path, id, count);
    return ho_object_by_id(sim, &ho_ue_module, id);
}

/* The list and its items may be those of a whole placement, so they are copied. */
static void add_flows(struct ho_emulation *emulation, struct ho_ue *ue)
{
    struct ho_sim *sim = &emulation->run->sim;
    struct ho_emulated **flows = emulation->flows;
    HO_LIST(void *) list = { 0 };

    HO_EACH (item, ue->traffic) {
        struct ho_emulated *traffic = *item;

        if (is_emulated(traffic) && flows[traffic->direction])
            ho_refuse(sim, traffic, "a UE has at most one traffic.emulated in each direction");
        if (is_emulated(traffic))
            traffic = flows[traffic->direction] = ho_object_copy(sim, traffic);
        HO_PUSH(&sim->scope, list, traffic);
    }
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        if (!flows[direction]) {
            flows[direction] = flows[!direction]
                                   ? ho_object_copy(sim, flows[!direction])
                                   : ho_script_blank(sim, &ho_traffic_emulated.module);
            flows[direction]->direction = direction;
            HO_PUSH(&sim->scope, list, flows[direction]);
        }
    ue->traffic = (struct ho_objects){ list.at, list.count };
}

static void open_flows(void *argument)
{
    struct ho_emulation *emulation = argument;
    struct ho_run *run = emulation->run;
    struct ho_sim *sim = &run->sim;
    struct ho_ue *ue = choose_ue(sim, emulation->ue);

    add_flows(emulation, ue);
    emulation->ue = ue->object.id;
    run->network.stacks[ue->object.id - 1].pcell.claim.has_traffic = true;
    emulation->start = ho_later(sim->scenario->warmup, ho_seconds(ue->start_s));
    emulation->end = ho_earlier(sim->scenario->end, ho_seconds(ue->stop_s));
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        emulation->start =
            ho_later(emulation->start, ho_seconds(emulation->flows[direction]->start_s));
    if (emulation->start >= emulation->end)
        ho_raise(&sim->scope, HO_BAD_INPUT, "%s: UE %d has no time in the run after the warm-up",
                 sim->path, ue->object.id);

    ho_run_make_unique(run); /* real programs never do the same twice */
    run->setting = ho_hash_text(run->setting, "emulated");
    run->world_key = ho_hash_text(run->world_key, "emulated");
}

bool ho_emulation_open(struct ho_emulation *emulation)
{
    return ho_try(&emulation->run->sim.scope, open_flows, emulation);
}
