/* A downlink bearer with no MAC. The test carries each PDU across, or loses it. */
#pragma once

#include "models/l2/radio_bearer.h"
#include "test/harness.h"

enum { PACKET_BYTES = 92, SDU_BYTES = 100, AMPLE = 100000 };

struct bench {
    struct ho_scope scope;
    struct ho_queue queue;
    struct ho_radio_bearer bearer;
    struct ho_pdcp *pdcp;
    struct ho_rlc cells[2][HO_DIRECTIONS], *rlc; /* `rlc` is the downlink's at the latest cell */
    const char *log; /* what PDCP has passed up: "3 " if delivered, else as "3:radio " */
    int64_t sent;
};

static inline void log_delivery(void *user, const struct ho_packet *packet,
                                const struct ho_packet_delays *delays)
{
    struct bench *b = user;

    b->log = format("%s%d ", b->log, (int)packet->seq);
}

static inline void log_drop(void *user, const struct ho_packet *packet, const char *fate)
{
    struct bench *b = user;

    b->log = format("%s%d:%s ", b->log, (int)packet->seq, fate);
}

/* Returns how many packets PDCP gives to that cell's new RLC entity. */
static inline int64_t establish(struct bench *b, int cell, bool status_report)
{
    for (int d = 0; d < HO_DIRECTIONS; d++) {
        b->cells[cell][d] = (struct ho_rlc){ .channel.direction = d,
                                             .config = &b->bearer.rlc_config[d],
                                             .queue = &b->queue,
                                             .up = &ho_pdcp_from_rlc,
                                             .pdcp = &b->bearer.pdcp[d],
                                             .reverse = &b->cells[cell][!d] };
        ho_rlc_establish(&b->cells[cell][d]);
    }
    b->rlc = &b->cells[cell][HO_DOWNLINK];
    ho_pdcp_add_path(b->pdcp, b->rlc, status_report);
    return b->rlc->sdus.end;
}

/* It has the usual timers, polls every fourth packet, and takes no time to process. */
static inline struct bench *new_bench(bool acknowledged)
{
    static const struct ho_pdcp_indications up = { log_delivery, .drop = log_drop };
    static const struct ho_rlc_settings settings = { .reassembly_ms = 35,
                                                     .poll_retransmit_ms = 45,
                                                     .poll_pdus = 4,
                                                     .poll_bytes = 5000,
                                                     .status_prohibit_ms = 10,
                                                     .max_retransmissions = 8,
                                                     .reordering_ms = 40,
                                                     .header_bytes = SDU_BYTES - PACKET_BYTES };
    static struct bench b;

    b = (struct bench){ .queue.scope = &b.scope, .pdcp = &b.bearer.pdcp[HO_DOWNLINK], .log = "" };
    ho_bearer_init(&b.bearer, &b.queue, &settings, acknowledged, &up, &b);
    establish(&b, 0, false);
    return &b;
}

static inline void submit(struct bench *b, int count, int bytes)
{
    while (count--)
        ho_pdcp_submit(b->pdcp, &(struct ho_packet){ b->queue.now, { b->sent++ }, bytes },
                       b->queue.now);
}

static inline void run_until(struct bench *b, double ms)
{
    while (ho_queue_step(&b->queue, ho_ms(ms)))
        continue;
}

/* It has no bytes if the entity has nothing to send. */
static inline struct ho_pdu pull(struct ho_rlc *rlc, int room)
{
    struct ho_pdu pdu = { 0 };

    rlc->channel.up->refresh(&rlc->channel, rlc->queue->now);
    if (rlc->channel.bytes)
        rlc->channel.up->pull(&rlc->channel, rlc->queue->now, room, &pdu);
    return pdu;
}

/* Returns its bytes. */
static inline int arrive(struct ho_pdu pdu)
{
    if (pdu.bytes)
        pdu.channel->up->receive(&pdu, &(struct ho_reception){ 0 });
    return pdu.bytes;
}

static inline int carry(struct ho_rlc *rlc, int room)
{
    return arrive(pull(rlc, room));
}

/* Sends three packets, of which the second does not arrive. Returns its PDU. */
static inline struct ho_pdu lose_second_of_three(struct bench *b)
{
    submit(b, 3, PACKET_BYTES);
    carry(b->rlc, SDU_BYTES);

    struct ho_pdu lost = pull(b->rlc, SDU_BYTES);

    carry(b->rlc, SDU_BYTES);
    return lost;
}
