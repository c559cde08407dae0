#include "models/network/ue.h"

#include "models/config/finite.h"
#include "models/network/methods.h"
#include "models/phy/radio.h"
#include "models/topics.h"

HO_PARAMS_OF(struct ho_ue, HO_UE_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *ue = self;

    if (ue->object.id > HO_MAX_UES)
        ho_refuse(sim, ue, "more than the limit of %d UEs", HO_MAX_UES);
    ho_check_numbers(sim, ue);
    if (ue->stop_s < ue->start_s)
        ho_refuse(sim, ue, "ue.stop_s (%g) is before its start_s (%g)", ue->stop_s, ue->start_s);
    if (!ue->object.brief_size)
        ue->world = sim->world;
    if (ue->object.id > sim->world->ues.count)
        HO_PUSH(&sim->scope, sim->world->ues, ue);
    else
        sim->world->ues.at[ue->object.id - 1] = ue;
}

void ho_ue_event(struct ho_ue *ue, const char *kind, const struct ho_cell *cell,
                 const struct ho_cell *peer, const char *detail)
{
    if (ho_heard(ue->world->outlets.event))
        ho_publish(ue->world->outlets.event,
                   &(struct ho_event_record){ ho_to_ms(ho_now(ue->world)), ue->object.id, kind,
                                              ho_cell_id(cell), ho_cell_id(peer), detail });
}

struct ho_vector ho_ue_position(struct ho_ue *ue)
{
    return ho_leg_seek(&ue->leg, ho_to_seconds(ho_now(ue->world)));
}

static double odometer_m(struct ho_ue *ue)
{
    return ho_leg_odometer_m(&ue->leg, ho_to_seconds(ho_now(ue->world)));
}

void ho_ue_restart_totals(struct ho_ue *ue)
{
    ho_link_settle(ue);
    ue->counted_from = ho_now(ue->world);
    ue->counted_from_m = odometer_m(ue);
    ue->link.totals = (struct ho_link_totals){ 0 };
    ue->handovers.refused = 0;
    ho_bearer_restart_totals(ue);
    ho_vicinity_restart(ue);
}

static void publish_totals(struct ho_ue *ue)
{
    const struct ho_link_totals *totals = &ue->link.totals;

    if (!ue->present || ho_now(ue->world) < ue->world->warmup)
        ho_ue_restart_totals(ue);

    ho_time span = ho_now(ue->world) - ue->counted_from;

    ho_publish(ho_outlet(&ue->world->sim->bus, &ho_ue_topic),
               &(struct ho_ue_record){
                   .ue = ue->object.id,
                   .distance_m = odometer_m(ue) - ue->counted_from_m,
                   .connected_ms = ho_to_ms(totals->connected),
                   .outage_ms = ho_to_ms(totals->outage),
                   .gap_ms = ho_to_ms(totals->gaps),
                   .mean_sinr_db = totals->sinr_db_ns / (double)totals->heard,
                   .mean_rate_mbps = totals->mbps_ns / (double)span,
                   .present_ms = ho_to_ms(span),
                   .name = ue->name,
                   .refused_handovers = ue->handovers.refused,
                   .no_data_ms = ho_to_ms(totals->no_data),
               });
    ho_bearer_publish(ue, span);
    ho_vicinity_publish(ue);
}

void ho_ue_finish(struct ho_ue *ue, bool departed)
{
    if (ue->present) {
        ho_link_settle(ue);
        ho_handover_tell(ue, departed ? HO_ON_DEPARTURE : HO_ON_END);
        ho_monitor_close(ue);
        ho_bearer_close(ue, departed);
        ho_link_leave(ue);
    }
    publish_totals(ue);
    ue->present = false;
    ue->gone = true;
}

static void depart(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, presence);
    struct ho_world *world = ue->world;
    struct ho_ue *last = world->present.at[--world->present.count];

    world->present.at[last->present_index = ue->present_index] = last;
    ho_ue_event(ue, "departure", ue->link.cell, NULL, NULL);
    ho_ue_finish(ue, true);
    ho_watches_close(ue);
    ho_view_close(ue);
}

static void arrive(struct ho_timer *timer)
{
    struct ho_ue *ue = HO_OWNER(timer, struct ho_ue, presence);
    struct ho_world *world = ue->world;

    ue->present = true;
    ue->present_index = world->present.count;
    HO_PUSH(&world->sim->scope, world->present, ue);
    ue->link.settled = ho_now(world);
    ho_radio_welcome(ue);
    ho_bearer_open(ue);
    ho_ue_restart_totals(ue);
    ho_watches_open(ue);
    ho_monitor_open(ue);
    timer->fire = depart;
    ho_timer_at(ho_ue_queue(ue), timer, ho_seconds(ue->stop_s), HO_PHASE_LAST);
}

void ho_ue_start(struct ho_ue *ue)
{
    ue->leg = ho_leg_first(ue);
    ue->presence.fire = arrive;
    ho_timer_at(ho_ue_queue(ue), &ue->presence, ho_seconds(ue->start_s), HO_PHASE_ARRIVAL);
}

HO_MODULE(ho_module, ue_module) = {
    HO_NAMED("ue", NULL),
    .doc = "A phone, car or drone. Methods: `handover(cell)`, `serving()`, `position()`, "
           "`configure(number, trigger)`.",
    .role = HO_ENTITY,
    .make = make,
    .methods = ho_ue_methods,
};
