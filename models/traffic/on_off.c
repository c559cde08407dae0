#include "models/traffic/on_off.h"

#define PARAMS(X) HO_ON_OFF_PARAMS(X, 1500, unset, 10, 1000, 1000)
HO_PARAMS(PARAMS);

void ho_on_off_make(struct ho_sim *sim, void *self)
{
    const params *p = self;

    if (p->on_ms < p->interval_ms)
        ho_refuse(sim, p, "%s.on_ms (%g) must be at least interval_ms (%g)",
                  ho_module_path(p->object.module).text, p->on_ms, p->interval_ms);
}

/* The packets' clock stops during a silence, which keeps the mean rate exact. */
void ho_on_off_next(const void *self, struct ho_source *source)
{
    const params *p = self;
    struct ho_rng *rng = &source->rng;

    if (source->count)
        source->at += ho_ms(p->interval_ms);
    else {
        bool on = ho_between(rng, 0, p->on_ms + p->off_ms) < p->on_ms;

        source->until = source->at + (on ? ho_ms(ho_exponential(rng, p->on_ms)) : 0);
    }
    source->mbps = source->at < source->until ? ho_packet_mbps(p->bytes, p->interval_ms) : 0;
    source->pace = source->count ? HO_STEADY : HO_PAUSED;
    while (source->at >= source->until) {
        ho_time silence = ho_ms(ho_exponential(rng, p->off_ms));

        source->pace = silence ? HO_PAUSED : source->pace;
        source->at += silence;
        source->until += silence + ho_ms(ho_exponential(rng, p->on_ms));
    }
}

HO_MODULE(ho_traffic_model, traffic_on_off) = {
    { HO_NAMED("traffic", "on_off"),
      .doc = "Bursts of packets at a constant rate, between silences. Both last for exponential "
             "times.",
      .make = ho_on_off_make },
    .next = ho_on_off_next,
};
