/* What the two ends of a TCP connection send each other, and all that they know of the world. */
#pragma once

#include "core/event/queue.h"

/* The headers are IPv4's and TCP's, with timestamps, which leave room for three SACK blocks. */
enum { HO_TCP_MSS = 1448, HO_TCP_HEADER_BYTES = 52, HO_TCP_SYN_BYTES = 60, HO_TCP_BLOCKS = 3 };

struct ho_tcp_range {
    int64_t from, to;
};

/* Data goes one way only. Its bytes count from 0, and never wrap. */
struct ho_tcp_segment {
    int64_t seq;   /* of its first byte; in an ACK, of the next that is expected */
    ho_time stamp; /* when it was sent; in an ACK, the echo of that (RFC 7323) */
    int bytes;     /* of payload */
    bool syn, resent;
    short blocks;
    struct ho_tcp_range sack[HO_TCP_BLOCKS];
};

static inline int ho_tcp_ip_bytes(const struct ho_tcp_segment *segment)
{
    return segment->syn ? HO_TCP_SYN_BYTES
                        : HO_TCP_HEADER_BYTES + segment->bytes +
                              (segment->blocks ? 4 + 8 * segment->blocks : 0);
}

/* The way to the other end. `send` must not deliver before it returns. */
struct ho_tcp_port {
    struct ho_queue *queue;
    void (*send)(void *user, const struct ho_tcp_segment *segment);
    void *user;
};

/* A timer that nearly every segment puts off. That costs no event: it wakes early and waits on. */
struct ho_tcp_timer {
    struct ho_timer timer;
    ho_time due, wakes;
};

static inline void ho_tcp_timer_at(struct ho_queue *queue, struct ho_tcp_timer *timer, ho_time due)
{
    timer->due = due;
    if (due < HO_NEVER && (!ho_timer_running(&timer->timer) || due < timer->wakes))
        ho_timer_at(queue, &timer->timer, timer->wakes = due, HO_PHASE_TIMER);
}

/* For its `fire` to ask first. */
static inline bool ho_tcp_timer_expired(struct ho_queue *queue, struct ho_tcp_timer *timer)
{
    bool expired = timer->due <= queue->now;

    ho_tcp_timer_at(queue, timer, expired ? HO_NEVER : timer->due);
    return expired;
}
