/* One flow of one UE, and its totals. */
#pragma once

#include "models/l2/radio_bearer.h"
#include "models/traffic/stall.h"
#include "models/traffic/traffic.h"

/* Delays are counted in bins a 64th of an octave wide. An octave's bins come when first needed. */
enum { HO_DELAY_OCTAVES = 44, HO_DELAY_BINS = 64 };

struct ho_flow_totals {
    double sent, delivered, dropped; /* in packets, or in bits for a fluid */
    int64_t late, overdue;
    int64_t last_in_time;        /* the `seq` of the last that was delivered within its budget */
    int64_t missed, missed_runs; /* of the packets before that one */
    double backlog;              /* what was on its way at `backlog_at` */
    double delay_ns, delivered_bits, dropped_bits, payload_bits;
    ho_time least_delay, most_delay, longest_gap;
};

struct ho_flow {
    struct ho_user_plane *plane;
    const struct ho_traffic_model *model;
    struct ho_radio_bearer *bearer; /* NULL for a fluid whose share is computed */
    double offered_mbps;
    struct ho_fluid fluid;
    double waiting_bits, uncounted_bits; /* of the fluid; the latter date from the warm-up */
    ho_time last_delivery, backlog_at;
    struct ho_flow_totals totals;

    const struct ho_traffic *traffic;
    int id, bytes;
    enum ho_direction direction;
    struct ho_stall stall;
    ho_time stop, budget;
    struct ho_timer timer; /* for the next packet, or a fluid's start or stop */
    struct ho_source source;

    /* For an application. */
    void *state;
    struct ho_arrivals *arrivals; /* by direction */
    int64_t reverse_count;
    ho_time latest_packet; /* its latest arrival */
    bool closed;

    uint32_t *latest_bin; /* the likeliest next */
    uint32_t *delay_bins[HO_DELAY_OCTAVES];
};

/* For its bearer. They count and publish each packet. */
extern const struct ho_pdcp_indications ho_flow_from_pdcp;

/* Notes that something sent at `from` had not been delivered before `to`. */
void ho_flow_note_wait(struct ho_flow *flow, ho_time from, ho_time to);

void ho_flow_restart_totals(struct ho_flow *flow);
void ho_flow_publish(const struct ho_flow *flow, ho_time span);
