/* TCP's sending end, as Linux behaves: fast recovery with PRR (RFC 6937), tail loss probes (RFC
 * 8985), timeouts (RFC 6298) with F-RTO (RFC 5682), and undo by timestamps or D-SACK (RFC 3522,
 * 3708). It opens the connection, and never gives it up. */
#pragma once

#include "models/traffic/tcp/scoreboard.h"

struct ho_tcp_options {
    const struct ho_congestion *congestion;
    int64_t window_bytes;
    ho_time min_rto;
    bool pacing, tail_loss_probe;
    ho_time count_from; /* for the totals */
};

struct ho_tcp_totals {
    int64_t retransmissions, recoveries, timeouts, undos, rtt_samples;
    double rtt_ns;
};

struct ho_tcp_sender {
    struct ho_tcp_port port;
    struct ho_tcp_options options;
    const struct ho_congestion_model *model;
    struct ho_tcp_control control;
    struct ho_tcp_scoreboard board;
    int64_t acknowledged, next, written; /* in bytes */
    bool established;

    struct ho_tcp_timer timer, pacer;
    enum { HO_TCP_RTO, HO_TCP_PROBE, HO_TCP_REORDERING } waits_for;
    ho_time rto, deviation, round_deviation, rttvar; /* the last three are four times the mean */
    int64_t rtt_round_end;
    ho_time last_sent, paced_until;
    int backoffs;

    /* Whether the window was full in the last round trip, and the most that was outstanding. */
    bool window_full;
    int most_outstanding;
    int64_t usage_round_end;

    int64_t recovery_end, probe_end; /* segments' numbers; the latter is 0 without a probe */
    bool probe_resent, frto;
    int prr_delivered, prr_out;
    double prior_cwnd, prior_ssthresh;
    bool may_undo;
    ho_time first_resent; /* in this recovery, or HO_NEVER */
    int unconfirmed;      /* its retransmissions that no D-SACK has shown to be needless */

    struct ho_tcp_totals totals;
};

/* Sends the SYN. */
void ho_tcp_sender_open(struct ho_tcp_sender *sender, struct ho_tcp_port port,
                        struct ho_tcp_options options, struct ho_rng rng);
void ho_tcp_sender_close(struct ho_tcp_sender *sender);

#define HO_TCP_ENDLESS ((int64_t)1 << 62)

/* The application has that much more to send. */
void ho_tcp_write(struct ho_tcp_sender *sender, int64_t bytes);

void ho_tcp_receive_ack(struct ho_tcp_sender *sender, const struct ho_tcp_segment *ack);
