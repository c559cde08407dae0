#include "models/traffic/cbr.h"

#define PARAMS(X) HO_CBR_PARAMS(X, 100, unset, 20)
HO_PARAMS(PARAMS);

void ho_cbr_next(const void *self, struct ho_source *source)
{
    const params *p = self;

    source->at += source->count ? ho_ms(p->interval_ms) : 0;
    source->pace = source->count ? HO_STEADY : HO_PAUSED;
    source->mbps = ho_packet_mbps(p->bytes, p->interval_ms);
}

HO_MODULE(ho_traffic_model, traffic_cbr) = {
    { HO_NAMED("traffic", "cbr"), .doc = "Packets at a constant rate, the first at the start." },
    .next = ho_cbr_next,
};
