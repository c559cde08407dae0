#include "models/traffic/application.h"

/* clang-format off */
#define PARAMS(X) \
    HO_TRAFFIC_PARAMS(X) \
    X(INTEGER, bytes, 84, 1, 65535, "Size of each request and reply, with its headers") \
    X(NUMBER, interval_ms, 1000, 0.01, HO_MAX_DELAY_MS, "Time between requests")
/* clang-format on */
HO_PARAMS(PARAMS);

struct ping {
    HO_RING(ho_time) asked; /* for each reply on its way, when its request was sent */
    int64_t round_trips;
    double rtt_ns;
};

static void request(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);
    const params *p = (const params *)flow->traffic;
    ho_time next = ho_plane_now(flow->plane) + ho_ms(p->interval_ms);

    ho_stall_sent(flow, p->bytes);
    ho_flow_send(flow, flow->direction, p->bytes);
    if (next < flow->stop)
        ho_timer_at(ho_plane_queue(flow->plane), timer, next, HO_PHASE_TIMER);
}

static void start(struct ho_flow *flow)
{
    flow->timer.fire = request;
    request(&flow->timer);
}

static void receive(struct ho_flow *flow, enum ho_direction direction,
                    const struct ho_packet *packet)
{
    struct ping *ping = flow->state;

    if (direction == flow->direction) {
        *HO_RING_ADD(ho_plane_queue(flow->plane)->scope, ping->asked) = packet->sent;
        ho_flow_send(flow, !direction, packet->bytes);
        return;
    }

    ho_time asked = *HO_RING_AT(ping->asked, packet->seq - 1);

    ping->asked.first = packet->seq; /* replies come in order, so any before it were lost */
    ho_flow_progress(flow, packet->bytes);
    if (asked >= flow->plane->core->scenario->warmup) {
        ping->round_trips++;
        ping->rtt_ns += (double)(ho_plane_now(flow->plane) - asked);
    }
}

static void lose(struct ho_flow *flow, enum ho_direction direction, const struct ho_packet *packet)
{
    ho_stall_lost(flow, packet->bytes);
}

static void summarise(const struct ho_flow *flow, ho_time span, struct ho_flow_record *record)
{
    const struct ping *ping = flow->state;

    record->round_trips = ping->round_trips;
    record->mean_rtt_ms = ping->rtt_ns / (double)ping->round_trips / 1e6;
}

static const struct ho_application application = {
    .size = sizeof(struct ping),
    .tells_progress = true,
    .start = start,
    .receive = receive,
    .lose = lose,
    .summarise = summarise,
};

HO_MODULE(ho_traffic_model, traffic_ping) = {
    { HO_NAMED("traffic", "ping"),
      .doc = "Requests in its `direction`, each of which the far end answers at once. Its stalls "
             "are waits for a reply." },
    .application = &application,
};
