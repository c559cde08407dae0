#include "models/traffic/tcp/connection.h"

/* clang-format off */
#define PARAMS(X) \
    HO_TCP_PARAMS(X) \
    X(NUMBER, bytes, unset, 1, 1e15, "The size of its one file; unset, it never ends")
/* clang-format on */
HO_PARAMS(PARAMS);

struct transfer {
    struct ho_connection connection;
    ho_time start;
    int64_t awaited_bytes; /* the file's size until it has arrived, else 0 */
};

/* What has been sent is still repaired. */
static void stop_writing(struct ho_timer *timer)
{
    struct ho_connection *connection = HO_OWNER(timer, struct ho_flow, timer)->state;

    connection->sender.written = connection->sender.next;
}

static void start(struct ho_flow *flow)
{
    const params *p = (const params *)flow->traffic;
    struct transfer *transfer = flow->state;

    transfer->start = ho_plane_now(flow->plane);
    transfer->awaited_bytes = isnan(p->bytes) ? 0 : llround(p->bytes);
    ho_connection_open(flow);
    ho_connection_write(flow, isnan(p->bytes) ? HO_TCP_ENDLESS : transfer->awaited_bytes);
    flow->timer.fire = stop_writing;
    ho_timer_at(ho_plane_queue(flow->plane), &flow->timer, flow->stop, HO_PHASE_SCRIPT);
}

static void receive(struct ho_flow *flow, enum ho_direction direction,
                    const struct ho_packet *packet)
{
    struct transfer *transfer = flow->state;

    ho_connection_receive(flow, direction, packet);
    if (transfer->awaited_bytes && transfer->connection.receiver.next == transfer->awaited_bytes) {
        ho_connection_publish_file(flow, transfer->awaited_bytes, transfer->start, true);
        transfer->awaited_bytes = 0;
    }
}

static void stop(struct ho_flow *flow)
{
    struct transfer *transfer = flow->state;

    if (transfer->awaited_bytes)
        ho_connection_publish_file(flow, transfer->awaited_bytes, transfer->start, false);
    ho_connection_stop(flow);
}

static const struct ho_application application = {
    .size = sizeof(struct transfer),
    .tells_progress = true,
    .start = start,
    .receive = receive,
    .lose = ho_connection_lose,
    .stop = stop,
    .summarise = ho_connection_summarise,
};

HO_MODULE(ho_traffic_model, traffic_tcp) = {
    { HO_NAMED("traffic", "tcp"), .doc = "A download or an upload over TCP, as Linux does it." },
    .application = &application,
};
