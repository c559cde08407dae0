#include "models/traffic/tcp/connection.h"

#include "models/traffic/tcp/topics.h"

static void send(struct ho_connection *c, enum ho_direction direction,
                 const struct ho_tcp_segment *segment)
{
    struct ho_queue *queue = c->sender.port.queue;
    struct ho_tcp_packet *packet = HO_RING_ADD(queue->scope, c->packets[direction]);

    packet->sent = queue->now;
    packet->cwnd = (int)c->sender.control.cwnd;
    packet->settled = false;
    packet->segment = *segment;
    ho_flow_send(c->flow, direction, ho_tcp_ip_bytes(segment));
}

static void send_data(void *user, const struct ho_tcp_segment *segment)
{
    struct ho_connection *c = user;

    send(c, c->flow->direction, segment);
}

static void send_ack(void *user, const struct ho_tcp_segment *segment)
{
    struct ho_connection *c = user;

    send(c, !c->flow->direction, segment);
}

static void publish(const struct ho_connection *c, enum ho_direction direction, int64_t number,
                    ho_time received)
{
    const struct ho_tcp_packet *packet = HO_RING_AT(c->packets[direction], number);
    const struct ho_tcp_segment *segment = &packet->segment;
    bool ack = direction != c->flow->direction;
    struct ho_segment_record row = {
        .ue = c->flow->plane->ue->object.id,
        .flow = c->flow->id,
        .kind = segment->syn ? (ack ? "syn_ack" : "syn") : (ack ? "ack" : "data"),
        .packet = number + 1,
        .sent_ms = ho_to_ms(packet->sent),
        .received_ms = ho_to_ms(received),
        .seq = segment->seq,
        .bytes = segment->bytes,
        .resent = !ack && segment->resent,
        .cwnd = packet->cwnd,
        .window_bytes = ack ? c->sender.options.window_bytes : HO_NO_INTEGER,
        .echo_ms = ack ? ho_to_ms(segment->stamp) : NAN,
    };
    int64_t *const edges[HO_TCP_BLOCKS][2] = { { &row.sack1_from, &row.sack1_to },
                                               { &row.sack2_from, &row.sack2_to },
                                               { &row.sack3_from, &row.sack3_to } };

    for (int i = 0; i < HO_TCP_BLOCKS; i++) {
        *edges[i][0] = i < segment->blocks ? segment->sack[i].from : HO_NO_INTEGER;
        *edges[i][1] = i < segment->blocks ? segment->sack[i].to : HO_NO_INTEGER;
    }
    ho_publish(c->segments, &row);
}

/* The header lasts until the next packet is sent in that direction. */
static inline const struct ho_tcp_segment *
settle(struct ho_connection *c, enum ho_direction direction, int64_t number, ho_time received)
{
    __auto_type packets = &c->packets[direction];
    struct ho_tcp_packet *packet = HO_RING_AT(*packets, number);

    if (ho_heard(c->segments))
        publish(c, direction, number, received);
    packet->settled = true;
    while (packets->first < packets->end && HO_RING_AT(*packets, packets->first)->settled)
        packets->first++;
    return &packet->segment;
}

void ho_connection_receive(struct ho_flow *flow, enum ho_direction direction,
                           const struct ho_packet *packet)
{
    struct ho_connection *c = flow->state;
    struct ho_tcp_segment segment =
        *settle(c, direction, packet->seq - 1, c->sender.port.queue->now);

    if (direction != flow->direction) {
        ho_tcp_receive_ack(&c->sender, &segment);
        return;
    }

    int64_t bytes = ho_tcp_receive(&c->receiver, &segment);

    if (bytes)
        ho_flow_progress(flow, bytes);
}

void ho_connection_lose(struct ho_flow *flow, enum ho_direction direction,
                        const struct ho_packet *packet)
{
    if (!flow->closed)
        settle(flow->state, direction, packet->seq - 1, HO_NEVER);
}

void ho_connection_open(struct ho_flow *flow)
{
    const struct ho_tcp_traffic *p = (const struct ho_tcp_traffic *)flow->traffic;
    const struct ho_scenario *scenario = flow->plane->core->scenario;
    struct ho_connection *c = flow->state;
    struct ho_queue *queue = ho_plane_queue(flow->plane);
    struct ho_tcp_options options = { .congestion = p->congestion,
                                      .window_bytes = p->window_bytes,
                                      .min_rto = ho_ms(p->min_rto_ms),
                                      .pacing = p->pacing,
                                      .tail_loss_probe = p->tail_loss_probe,
                                      .count_from = scenario->warmup };

    c->flow = flow;
    c->segments = ho_outlet(&scenario->sim->bus, &ho_segment_topic);
    ho_tcp_receiver_open(&c->receiver, (struct ho_tcp_port){ queue, send_ack, c });
    ho_tcp_sender_open(&c->sender, (struct ho_tcp_port){ queue, send_data, c }, options,
                       ho_run_rng(scenario->sim, "tcp", flow->plane->ue->object.id, flow->id));
}

void ho_connection_write(struct ho_flow *flow, int64_t bytes)
{
    struct ho_connection *c = flow->state;

    if (c->receiver.next == c->sender.written) /* having nothing to send was no gap */
        flow->last_delivery = HO_NEVER;
    ho_stall_sent(flow, bytes);
    ho_tcp_write(&c->sender, bytes);
}

void ho_connection_publish_file(struct ho_flow *flow, int64_t bytes, ho_time start, bool finished)
{
    ho_time now = ho_plane_now(flow->plane);

    ho_publish(ho_outlet(&flow->plane->core->scenario->sim->bus, &ho_file_topic),
               &(struct ho_file_record){ flow->plane->ue->object.id, flow->id, bytes,
                                         ho_to_ms(start), finished ? ho_to_ms(now) : NAN,
                                         ho_to_ms(now - start) });
}

void ho_connection_stop(struct ho_flow *flow)
{
    struct ho_connection *c = flow->state;

    ho_tcp_sender_close(&c->sender);
    ho_tcp_receiver_close(&c->receiver);
    for (int direction = 0; direction < HO_DIRECTIONS; direction++)
        while (c->packets[direction].first < c->packets[direction].end)
            settle(c, direction, c->packets[direction].first, HO_NEVER);
}

void ho_connection_summarise(const struct ho_flow *flow, ho_time span,
                             struct ho_flow_record *record)
{
    const struct ho_connection *c = flow->state;

    record->mean_rtt_ms = c->sender.totals.rtt_ns / (double)c->sender.totals.rtt_samples / 1e6;
    record->retransmissions = c->sender.totals.retransmissions;
}
