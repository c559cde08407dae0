/* TCP's congestion control. Windows and rates are in segments. */
#pragma once

#include "core/base/clock.h"
#include "core/base/random.h"
#include "core/module/module.h"

enum { HO_TCP_INITIAL_WINDOW = 10 }; /* RFC 6928 */

enum ho_tcp_state { HO_TCP_OPEN, HO_TCP_RECOVERY, HO_TCP_LOSS /* after a timeout */ };

/* What a sender shares with its congestion control, which may set the first three. */
struct ho_tcp_control {
    double cwnd, ssthresh;
    double pacing_per_s; /* 0 for no pacing */
    ho_time now, srtt;
    enum ho_tcp_state state;
    int in_flight;
    int64_t delivered; /* so far, by ACK or SACK */
    bool paced;
    struct ho_rng rng;
    void *own; /* `state_size` bytes, at first zeros */
};

/* What one ACK tells. */
struct ho_tcp_sample {
    int acked, lost; /* newly so */
    int prior_in_flight;
    ho_time rtt;             /* of the newest segment, or 0 */
    bool may_grow;           /* the window is in use, and is not being reduced */
    double rate_per_s;       /* of delivery since the newest segment was sent, or 0 */
    int64_t prior_delivered; /* `delivered` at that time */
    bool app_limited;        /* the sender then had too little to send */
};

enum ho_tcp_event {
    HO_TCP_ESTABLISHED,
    HO_TCP_CONGESTED, /* a loss begins a recovery or a timeout: set `ssthresh` */
    HO_TCP_TIMED_OUT,
    HO_TCP_RESTARTED, /* there is data again after an idle time */
};

struct ho_congestion {
    struct ho_object object;
};

struct ho_congestion_model {
    struct ho_module module;
    size_t state_size;
    bool owns_window; /* so the sender does not reduce it in recovery, or after an idle time */
    void (*acked)(const void *self, struct ho_tcp_control *tcp, const struct ho_tcp_sample *sample);
    void (*event)(const void *self, struct ho_tcp_control *tcp, enum ho_tcp_event event);
};

/* RFC 5681, 3.1. Returns the acknowledged segments that are left for congestion avoidance. */
static inline double ho_tcp_slow_start(struct ho_tcp_control *tcp, double acked)
{
    double room = tcp->ssthresh - tcp->cwnd, used = room < 0 ? 0 : (room < acked ? room : acked);

    tcp->cwnd += used;
    return acked - used;
}
