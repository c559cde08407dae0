/* TCP's receiving end: reassembly, delayed ACKs, SACK (RFC 2018) and D-SACK (RFC 2883). The
 * application reads at once, so the window never closes. */
#pragma once

#include "models/traffic/tcp/segment.h"

struct ho_tcp_receiver {
    struct ho_tcp_port port;
    int64_t next, acknowledged; /* the bytes that it has in order, and that it has told of */
    ho_time echo, last_data;
    int quick_acks;
    struct ho_tcp_timer delayed_ack;
    HO_LIST(struct ho_tcp_range) held; /* beyond `next`, in order */
    int64_t recent[HO_TCP_BLOCKS];     /* a byte of each range that grew last, the latest first */
};

void ho_tcp_receiver_open(struct ho_tcp_receiver *receiver, struct ho_tcp_port port);
void ho_tcp_receiver_close(struct ho_tcp_receiver *receiver);

/* Returns the bytes that this gives the application. */
int64_t ho_tcp_receive(struct ho_tcp_receiver *receiver, const struct ho_tcp_segment *segment);
