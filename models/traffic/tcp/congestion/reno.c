#include "models/traffic/tcp/congestion/congestion.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static void acked(const void *self, struct ho_tcp_control *tcp, const struct ho_tcp_sample *sample)
{
    if (!sample->may_grow)
        return;

    double left = ho_tcp_slow_start(tcp, sample->acked);

    tcp->cwnd += left / tcp->cwnd;
}

static void event(const void *self, struct ho_tcp_control *tcp, enum ho_tcp_event what)
{
    if (what == HO_TCP_CONGESTED)
        tcp->ssthresh = fmax(floor(tcp->cwnd / 2), 2);
}

HO_MODULE(ho_congestion_model, congestion_reno) = {
    { HO_NAMED("congestion", "reno"),
      .doc = "RFC 5681: the window gains a segment each round trip, and a loss halves it." },
    .acked = acked,
    .event = event,
};
