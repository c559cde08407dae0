#include "models/traffic/emulated.h"

#include <string.h>

HO_PARAMS_OF(struct ho_emulated, HO_TRAFFIC_PARAMS);

/* By `seq`, less one; NULL once a packet has arrived or is lost. */
struct contents {
    HO_RING(void *) packets;
};

static params *params_of(const struct ho_flow *flow)
{
    return (params *)flow->traffic;
}

void ho_emulated_send(struct ho_emulated *emulated, const void *packet, int bytes)
{
    struct ho_flow *flow = emulated->flow;

    if (!flow || ho_plane_now(flow->plane) >= flow->stop)
        return;

    struct ho_scope *scope = ho_plane_queue(flow->plane)->scope;
    struct contents *contents = flow->state;
    void *copy = memcpy(ho_alloc(scope, bytes), packet, bytes);

    *HO_RING_ADD(scope, contents->packets) = copy;
    emulated->under_way++;
    ho_flow_send(flow, flow->direction, bytes);
}

static void forget(struct ho_flow *flow, enum ho_direction direction,
                   const struct ho_packet *packet)
{
    struct contents *contents = flow->state;
    void **copy = HO_RING_AT(contents->packets, packet->seq - 1);

    ho_free(ho_plane_queue(flow->plane)->scope, *copy);
    *copy = NULL;
    params_of(flow)->under_way--;
    while (contents->packets.first < contents->packets.end &&
           !*HO_RING_AT(contents->packets, contents->packets.first))
        contents->packets.first++;
}

static void receive(struct ho_flow *flow, enum ho_direction direction,
                    const struct ho_packet *packet)
{
    const params *p = params_of(flow);
    const struct contents *contents = flow->state;

    p->deliver(p->user, *HO_RING_AT(contents->packets, packet->seq - 1), packet->bytes);
    forget(flow, direction, packet);
}

static void start(struct ho_flow *flow)
{
    params *p = params_of(flow);

    p->flow = p->deliver ? flow : NULL;
}

static void stop(struct ho_flow *flow)
{
    params_of(flow)->flow = NULL;
}

static const struct ho_application application = {
    .size = sizeof(struct contents),
    .start = start,
    .receive = receive,
    .lose = forget,
    .stop = stop,
};

HO_MODULE(ho_traffic_model, traffic_emulated) = {
    { HO_NAMED("traffic", "emulated"),
      .doc = "The packets of real programs, under `hosim emulate`; otherwise it sends nothing. The "
             "other direction has the same settings, unless the UE has a second such flow." },
    .application = &application,
};
