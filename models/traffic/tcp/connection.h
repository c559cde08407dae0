/* A TCP connection on a flow's bearer. Its data goes in the flow's direction, and its ACKs in the
 * other. */
#pragma once

#include "models/traffic/application.h"
#include "models/traffic/tcp/receiver.h"
#include "models/traffic/tcp/sender.h"

/* clang-format off */
#define HO_TCP_PARAMS(X) \
    HO_TRAFFIC_PARAMS(X) \
    X(OBJECT, congestion, cubic, congestion, "Congestion control") \
    X(INTEGER, window_bytes, 3145728, HO_TCP_MSS, 1e9, "The receive window; Linux's tuning reaches about half of its 6 MiB buffer") \
    X(NUMBER, min_rto_ms, 200, 1, 120000, "The least by which the retransmission timeout exceeds the smoothed round trip") \
    X(FLAG, tail_loss_probe, true, "Whether a segment is sent after two round trips of silence, ahead of the timeout") \
    X(FLAG, pacing, false, "Whether a window is spread over the round trip, as under Linux's `fq`; BBR always paces")
/* clang-format on */

/* The start of an instance of a module that runs over TCP. */
struct ho_tcp_traffic {
    HO_MEMBERS(HO_TCP_PARAMS)
};

/* The start of such a flow's state. */
struct ho_connection {
    struct ho_flow *flow; /* NULL until it is open */
    struct ho_tcp_sender sender;
    struct ho_tcp_receiver receiver;
    struct ho_outlet *segments;

    /* A packet has only a number and a size, so its header waits here. By direction. */
    HO_RING(struct ho_tcp_packet {
        ho_time sent;
        int cwnd;
        bool settled;
        struct ho_tcp_segment segment;
    })
    packets[HO_DIRECTIONS];
};

void ho_connection_open(struct ho_flow *flow);
void ho_connection_write(struct ho_flow *flow, int64_t bytes);

/* Publishes a file that began then, and that is either finished now or never will be. */
void ho_connection_publish_file(struct ho_flow *flow, int64_t bytes, ho_time start, bool finished);

/* For `struct ho_application`. */
void ho_connection_receive(struct ho_flow *flow, enum ho_direction direction,
                           const struct ho_packet *packet);
void ho_connection_lose(struct ho_flow *flow, enum ho_direction direction,
                        const struct ho_packet *packet);
void ho_connection_stop(struct ho_flow *flow);
void ho_connection_summarise(const struct ho_flow *flow, ho_time span,
                             struct ho_flow_record *record);
