#include "models/l2/mac/slot.h"

HO_PARAMS_OF(struct ho_drx, HO_DRX_PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    params *p = self;

    if (p->on_ms > p->cycle_ms)
        ho_refuse(sim, p, "drx.on_ms (%g) must be at most cycle_ms (%g)", p->on_ms, p->cycle_ms);
    p->cycle = ho_ms(p->cycle_ms);
    p->on = ho_ms(p->on_ms);
    p->inactivity = ho_ms(p->inactivity_ms);
}

static const char *ignores(const void *self, const char *name)
{
    return isnan(((const params *)self)->cycle_ms) &&
                   ho_choice_find("on_ms|inactivity_ms", name) >= 0
               ? "unless drx.cycle_ms is set"
               : NULL;
}

/* A UE listens until a downlink slot has come, however short its on
 * duration. */
ho_time ho_drx_next_awake(const struct ho_mac_link *link, ho_time t)
{
    const params *p = link->cell->mac->drx;
    const struct ho_carrier *carrier = link->carrier;
    ho_time began = t - (t + link->offset * carrier->slot) % p->cycle;

    return t < began + p->on ||
                   t <= ho_slot_from(carrier, HO_DOWNLINK, ho_later(began, 0)) * carrier->slot
               ? t
               : began + p->cycle;
}

HO_MODULE(ho_module, drx_module) = {
    HO_NAMED("drx", NULL),
    .doc = "Discontinuous reception. It delays downlink packets and commands, and lengthens the "
           "measurement period and the windows of link monitoring, unless the script sets those.",
    .role = HO_SECTION,
    .make = make,
    .ignores = ignores,
};
