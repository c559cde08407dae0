/* A TCP connection over a plain wire: each way a drop-tail queue, a rate and a delay. */
#pragma once

#include "models/run/run.h"
#include "models/traffic/tcp/receiver.h"
#include "models/traffic/tcp/sender.h"

#include <string.h>

struct wire_way {
    struct wire *wire;
    struct ho_timer timer;
    HO_RING(struct wire_packet {
        ho_time start, due;
        struct ho_tcp_segment segment;
    })
    packets;
    int64_t queued_from;
    ho_time free;
};

struct wire {
    double rate_mbps, delay_ms;
    int queue_packets;
    bool holds; /* an outage starts no packet; otherwise it loses those that would arrive */
    double outage_s, outage_ms;
    double poll_ms;     /* arrivals wait for a clock that ticks about this often */
    int lose_every;     /* new segments */
    int64_t lose_seq;   /* the first copy of the segment at this byte, unless 0 */
    double random_loss; /* each way */
    double from_s;      /* results count from here */
    struct ho_tcp_options options;

    int64_t bytes;
    ho_time last_delivery, longest_gap;
    ho_time resent_at[8];
    int resent;

    struct ho_scope scope;
    struct ho_queue queue;
    struct ho_rng rng;
    struct ho_tcp_sender sender;
    struct ho_tcp_receiver receiver;
    struct wire_way ways[2];
};

static inline bool wire_is_out(const struct wire *w, ho_time t)
{
    return t >= ho_seconds(w->outage_s) && t < ho_seconds(w->outage_s) + ho_ms(w->outage_ms);
}

static inline void wire_await(struct wire_way *way)
{
    struct wire *w = way->wire;
    ho_time due = HO_RING_AT(way->packets, way->packets.first)->due;

    if (w->poll_ms > 0)
        due += ho_ms(w->poll_ms * ho_uniform(&w->rng));
    ho_timer_at(&w->queue, &way->timer, ho_later(due, w->queue.now), HO_PHASE_TIMER);
}

static inline void wire_send(void *user, const struct ho_tcp_segment *segment)
{
    struct wire_way *way = user;
    struct wire *w = way->wire;
    ho_time start = ho_later(way->free, w->queue.now);
    bool first_copy = segment->bytes && !segment->resent;

    if (segment->bytes && segment->resent && w->resent < HO_COUNT(w->resent_at))
        w->resent_at[w->resent++] = w->queue.now;
    way->queued_from = ho_later(way->queued_from, way->packets.first);
    while (way->queued_from < way->packets.end &&
           HO_RING_AT(way->packets, way->queued_from)->start <= w->queue.now)
        way->queued_from++;
    if (way->packets.end - way->queued_from >= w->queue_packets ||
        (first_copy && w->lose_every && (segment->seq / HO_TCP_MSS + 1) % w->lose_every == 0) ||
        (first_copy && w->lose_seq && segment->seq == w->lose_seq) ||
        (w->random_loss > 0 && ho_uniform(&w->rng) < w->random_loss))
        return;
    if (w->holds && wire_is_out(w, start))
        start = ho_seconds(w->outage_s) + ho_ms(w->outage_ms);
    way->free = start + ho_ms((ho_tcp_ip_bytes(segment) + 2) * 8e-3 / w->rate_mbps);
    *HO_RING_ADD(&w->scope, way->packets) =
        (struct wire_packet){ start, way->free + ho_ms(w->delay_ms), *segment };
    if (!ho_timer_running(&way->timer))
        wire_await(way);
}

static inline void wire_deliver(struct wire *w, int64_t bytes)
{
    if (bytes && w->queue.now >= ho_seconds(w->from_s)) {
        w->bytes += bytes;
        w->longest_gap = ho_later(w->longest_gap, w->queue.now - w->last_delivery);
    }
    w->last_delivery = bytes ? w->queue.now : w->last_delivery;
}

static inline void wire_arrive(struct ho_timer *timer)
{
    struct wire_way *way = HO_OWNER(timer, struct wire_way, timer);
    struct wire *w = way->wire;

    for (; way->packets.first < way->packets.end; way->packets.first++) {
        const struct wire_packet *packet = HO_RING_AT(way->packets, way->packets.first);

        if (packet->due > w->queue.now) {
            wire_await(way);
            return;
        }
        if (!w->holds && wire_is_out(w, packet->due))
            continue;
        if (way == w->ways)
            wire_deliver(w, ho_tcp_receive(&w->receiver, &packet->segment));
        else
            ho_tcp_receive_ack(&w->sender, &packet->segment);
    }
}

/* Every flag of the congestion control is on, but for the one that `without` may name. Options
 * that are 0 get Linux's values. */
static inline void wire_open(struct wire *w, const char *congestion, const char *without,
                             int64_t bytes)
{
    const struct ho_module *module = ho_module_find(&ho_builtin_registry, "congestion", congestion);
    struct ho_congestion *instance = ho_alloc(&w->scope, module->size);

    instance->object.module = module;
    for (const struct ho_param *flag = module->params; flag->name; flag++)
        *((bool *)instance + flag->offset) = strcmp(flag->name, without) != 0;
    w->options.congestion = instance;
    w->options.tail_loss_probe = strcmp(without, "tail_loss_probe") != 0;
    w->options.window_bytes = w->options.window_bytes ? w->options.window_bytes : 3 << 20;
    w->options.min_rto = w->options.min_rto ? w->options.min_rto : ho_ms(200);
    w->options.count_from = ho_seconds(w->from_s);
    w->queue.scope = &w->scope;
    w->rng = ho_rng(1, "wire", 0, 0);
    for (int i = 0; i < HO_COUNT(w->ways); i++)
        w->ways[i] = (struct wire_way){ .wire = w, .timer.fire = wire_arrive };
    ho_tcp_receiver_open(&w->receiver, (struct ho_tcp_port){ &w->queue, wire_send, &w->ways[1] });
    ho_tcp_sender_open(&w->sender, (struct ho_tcp_port){ &w->queue, wire_send, &w->ways[0] },
                       w->options, ho_rng(1, "tcp", 0, 0));
    ho_tcp_write(&w->sender, bytes);
}

static inline void wire_run(struct wire *w, double to_s)
{
    while (ho_queue_step(&w->queue, ho_seconds(to_s))) {
    }
}

static inline double wire_goodput_mbps(const struct wire *w)
{
    return (double)w->bytes * 8e-6 / (ho_to_seconds(w->queue.now) - w->from_s);
}
