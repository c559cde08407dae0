/* PDCP (TS 38.323): numbering, reordering, discard, and what becomes of packets at a change of
 * cell. One struct holds both ends of one direction, so a packet is kept once, under its COUNT. */
#pragma once

#include "models/l2/rlc/rlc.h"

struct ho_packet {
    ho_time sent;
    union {
        int64_t seq;   /* on a data bearer */
        void *message; /* on a signalling bearer */
    };
    int bytes;
};

/* Why a packet took as long as it did, from its arrival at PDCP. The rest is its wait in the queue,
 * its processing and its last slot. */
struct ho_packet_delays {
    ho_time interruption, grant, harq, rlc, reordering;
    ho_time detour; /* through the SCG; in the uplink it is still to come */
    int cell;       /* that carried its last byte */
};

/* Each packet meets one of these. None may submit a packet to the same entity. */
struct ho_pdcp_indications {
    void (*deliver)(void *user, const struct ho_packet *packet,
                    const struct ho_packet_delays *delays);
    void (*drop)(void *user, const struct ho_packet *packet, const char *fate);
    void (*prefetch)(const void *user, int round); /* optional; as in ho_channel_indications */
};

/* What the sender keeps when it loses its last RLC entity. */
enum ho_retention {
    HO_KEEP_NOTHING,
    HO_KEEP_UNSENT,         /* all that UM can */
    HO_KEEP_UNACKNOWLEDGED, /* lossless */
};

struct ho_pdcp_config {
    ho_time reordering;               /* t-Reordering, or HO_NEVER */
    int64_t most_packets, most_bytes; /* that are on their way */
};

enum ho_pdcp_state { HO_PDCP_UNDER_WAY, HO_PDCP_RECEIVED, HO_PDCP_DELIVERED, HO_PDCP_DROPPED };

struct ho_pdcp_sdu {
    struct ho_packet packet;
    ho_time arrival, received;
    float interruption_ns, grant_ns, harq_ns, rlc_ns;
    int cell;
    uint8_t state, group;
    bool confirmed;
};

/* What the senders of one UE and direction know of its two cell groups. */
struct ho_flow_control {
    float mbps[HO_GROUPS];
    float latency_us[HO_GROUPS]; /* with empty queues, for a packet that HARQ has to repeat */
    ho_time scg_detour;      /* the trip between the nodes, and the SCG's other processing time */
    int64_t threshold_bytes; /* a smaller backlog keeps to the primary path */
    enum ho_group primary;
    enum ho_direction direction;
};

enum { HO_PDCP_PATHS = 2 };

struct ho_pdcp {
    const struct ho_pdcp_config *config;
    const struct ho_rlc_config *rlc_config;
    struct ho_queue *queue;
    const struct ho_pdcp_indications *up;
    void *user;

    HO_RING(struct ho_pdcp_sdu) sdus; /* from the first that is not both settled and confirmed */
    int64_t undelivered_bytes;
    struct ho_rlc *paths[HO_PDCP_PATHS]; /* two in one cell group, as in DAPS, each get a copy */
    const struct ho_flow_control *split; /* once it has had a path in the SCG */
    ho_time interrupted_at, resumed_at;  /* when it lost its last path, and had one again */
    ho_time forwarding;                  /* added to a packet that still goes through the source */
    ho_time held_until;                  /* no packet goes before this, as for the end marker */
    const char *refusal; /* the fate of new packets, while they have nowhere to go */

    int64_t next_delivery;  /* RX_DELIV */
    int64_t highest;        /* RX_NEXT */
    int64_t reordering_for; /* RX_REORD */
    struct ho_timer reordering;

    _Alignas(64) struct ho_pdcp_sdu first_sdus[2]; /* until the ring grows */
};

/* For the `up` of its RLC entities. */
extern const struct ho_rlc_indications ho_pdcp_from_rlc;

/* Takes a packet that reaches the sender at `arrival`, now or later. That time must not go back.
 * Returns false if it drops it at once. */
bool ho_pdcp_submit(struct ho_pdcp *pdcp, const struct ho_packet *packet, ho_time arrival);

/* Gives an RLC entity that has just been established what comes, and unless the bearer is now
 * split, all that is outstanding. A status report spares it the packets that the receiver has. */
void ho_pdcp_add_path(struct ho_pdcp *pdcp, struct ho_rlc *rlc, bool status_report);

/* Data recovery (5.5) on a split bearer: the other path takes over what has not arrived through the
 * one in that group. In UM that is only what it has not begun. */
void ho_pdcp_recover(struct ho_pdcp *pdcp, enum ho_group from);

/* A real PDCP holds a backlog until a group can take it. Here it waits in RLC, so what has not been
 * begun is divided again once one group has fallen far behind the other. */
void ho_pdcp_rebalance(struct ho_pdcp *pdcp);

/* A split bearer recovers that path's data. With its last path the entity is re-established
 * (5.1.2): what is not kept is dropped with `fate`. */
void ho_pdcp_remove_path(struct ho_pdcp *pdcp, const struct ho_rlc *rlc,
                         enum ho_retention retention, const char *fate);

/* Drops all that has not been received, and delivers the rest. */
void ho_pdcp_drop_all(struct ho_pdcp *pdcp, const char *fate);

/* At the end of a run: what discardTimer has outlived is dropped, and so is the rest, with NULL for
 * a fate. */
void ho_pdcp_close(struct ho_pdcp *pdcp);

/* Packets that the sender would have to pass on. */
int64_t ho_pdcp_outstanding(const struct ho_pdcp *pdcp);

/* The data volume (5.6) of the packets that had come by `t` and are still to be received, with
 * their headers. */
int64_t ho_pdcp_data_volume(const struct ho_pdcp *pdcp, ho_time t);
