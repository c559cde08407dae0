/* One flow of one UE, and its totals. */
#pragma once

#include "models/traffic/traffic.h"

/* Delays are counted in bins a 64th of an octave wide. An octave's bins come when first needed. */
enum { HO_DELAY_OCTAVES = 44, HO_DELAY_BINS = 64 };

struct ho_flow_totals {
    double sent, delivered, dropped; /* in packets, or in bits for a fluid */
    int64_t late;
    int64_t backlog; /* packets that were on their way at `backlog_at` */
    double delay_ns;
    ho_time least_delay, most_delay, longest_gap;
};

struct ho_flow {
    struct ho_user_plane *plane;
    const struct ho_traffic_model *model;
    double offered_mbps;
    struct ho_fluid fluid;
    double waiting_bits, uncounted_bits; /* of the fluid; the latter date from the warm-up */
    ho_time last_delivery;
    struct ho_flow_totals totals;

    const struct ho_traffic *traffic;
    int id, bytes;
    ho_time stop, budget, backlog_at;
    struct ho_timer timer; /* for the next packet, or a fluid's start or stop */
    struct ho_source source;
    uint32_t *delay_bins[HO_DELAY_OCTAVES];
};

struct ho_packet {
    struct ho_flow *flow;
    int64_t seq;
    ho_time sent, ready; /* the latter is when it can go on the air */
};

/* Each packet meets one of these, which count and publish it. */
void ho_flow_deliver(const struct ho_packet *packet, ho_time at);
void ho_flow_drop(const struct ho_packet *packet, const char *fate);
void ho_flow_leave_pending(const struct ho_packet *packet);

/* Notes that something sent at `from` had not been delivered before `to`. */
void ho_flow_note_wait(struct ho_flow *flow, ho_time from, ho_time to);

void ho_flow_restart_totals(struct ho_flow *flow);
void ho_flow_publish(const struct ho_flow *flow, ho_time span);
