/* A traffic source for hosim: bursts of packets at regular times.
 *
 *     cc -O2 -shared -fPIC starter.c $(pkg-config --cflags --libs hosim) -o starter.so
 *     hosim run highway --plugin starter.so ue.traffic=starter traffic.starter.burst=10
 *
 * <hosim/plugin.h> also has fluids, which are rates without packets. */
#include <hosim/plugin.h>

/* Every source starts with HO_PACKET_PARAMS, which takes the defaults of `bytes` and `budget_ms`.
 * Each further row is a parameter: type, name, default, least, greatest, meaning. */
/* clang-format off */
#define PARAMS(X) \
    HO_PACKET_PARAMS(X, 1200, unset) \
    X(INTEGER, burst, 5, 1, 1000, "Packets in each burst") \
    X(NUMBER, interval_ms, 100, 0.1, 3600000, "Time between bursts")
/* clang-format on */
HO_PARAMS(PARAMS);

/* Moves source->at on to the next packet; at first it is the flow's start. Many flows may share
 * `self`, so keep state in `source` and draw from &source->rng. */
static void next(const void *self, struct ho_source *source)
{
    const params *p = self;

    if (source->count && source->count % p->burst == 0)
        source->at += ho_ms(p->interval_ms);
    source->mbps = p->burst * ho_packet_mbps(p->bytes, p->interval_ms);
}

HO_MODULE(ho_traffic_model, traffic_starter) = {
    { HO_NAMED("traffic", "starter"), .doc = "Bursts of packets at regular times." },
    .next = next,
};
