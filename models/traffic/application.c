#include "models/traffic/application.h"

/* PDCP delivers from within a slot, where nothing may be sent, and an uplink packet has yet to
 * cross the core. */
struct ho_arrivals {
    struct ho_timer timer;
    struct ho_flow *flow;
    HO_RING(struct arrival {
        struct ho_packet packet;
        ho_time at;
    })
    packets;
};

static void hand_up(struct ho_timer *timer)
{
    struct ho_arrivals *arrivals = HO_OWNER(timer, struct ho_arrivals, timer);
    struct ho_flow *flow = arrivals->flow;

    for (; arrivals->packets.first < arrivals->packets.end; arrivals->packets.first++) {
        struct arrival next = *HO_RING_AT(arrivals->packets, arrivals->packets.first);

        if (next.at > ho_plane_now(flow->plane)) {
            ho_timer_at(ho_plane_queue(flow->plane), timer, next.at, HO_PHASE_TIMER);
            return;
        }
        flow->model->application->receive(flow, arrivals - flow->arrivals, &next.packet);
    }
}

void ho_application_deliver(struct ho_flow *flow, enum ho_direction direction,
                            const struct ho_packet *packet, ho_time at)
{
    struct ho_arrivals *arrivals = &flow->arrivals[direction];
    struct ho_queue *queue = ho_plane_queue(flow->plane);

    if (!flow->model->application->receive || flow->closed)
        return;
    *HO_RING_ADD(queue->scope, arrivals->packets) = (struct arrival){ *packet, at };
    if (arrivals->packets.end - arrivals->packets.first == 1)
        ho_timer_at(queue, &arrivals->timer, at, HO_PHASE_TIMER);
}

static void deliver_reverse(void *user, const struct ho_packet *packet,
                            const struct ho_packet_delays *delays)
{
    struct ho_flow *flow = user;

    ho_application_deliver(flow, !flow->direction, packet,
                           ho_plane_arrival(flow->plane, !flow->direction, delays));
}

static void drop_reverse(void *user, const struct ho_packet *packet, const char *fate)
{
    struct ho_flow *flow = user;

    if (fate && flow->model->application->lose)
        flow->model->application->lose(flow, !flow->direction, packet);
}

static void start(struct ho_timer *timer)
{
    struct ho_flow *flow = HO_OWNER(timer, struct ho_flow, timer);

    flow->model->application->start(flow);
}

void ho_application_open(struct ho_flow *flow, ho_time at)
{
    static const struct ho_pdcp_indications reverse = { deliver_reverse, .drop = drop_reverse };
    struct ho_queue *queue = ho_plane_queue(flow->plane);

    flow->state = ho_alloc(queue->scope, flow->model->application->size);
    flow->arrivals = ho_alloc(queue->scope, HO_DIRECTIONS * sizeof *flow->arrivals);
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        flow->arrivals[direction] = (struct ho_arrivals){ .timer.fire = hand_up, .flow = flow };
    flow->bearer->pdcp[!flow->direction].up = &reverse;
    flow->timer.fire = start;
    ho_timer_at(queue, &flow->timer, at < flow->stop ? at : HO_NEVER, HO_PHASE_TIMER);
}

void ho_application_close(struct ho_flow *flow)
{
    flow->closed = true;
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        ho_timer_stop(&flow->arrivals[direction].timer);
    if (flow->model->application->stop)
        flow->model->application->stop(flow);
}
