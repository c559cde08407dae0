/* A logical channel: what the MAC knows of one RLC entity's data, in one direction. */
#pragma once

#include "models/config/carrier.h"

struct ho_logical_channel;

/* An RLC PDU holds no bytes, only which ones it stands for. The MAC reads `channel` and `bytes`. */
struct ho_pdu {
    struct ho_logical_channel *channel;
    int64_t from, to; /* in the entity's stream of bytes; a status PDU acknowledges up to `to` */
    int64_t sdu;      /* the number of the SDU that holds `from` */
    int bytes;
    bool poll, status;
};

/* How a transport block got through. */
struct ho_reception {
    ho_time harq;    /* from the end of its first transmission to that of its last */
    ho_time granted; /* uplink: since when the cell had known of data to grant; else 0 */
    int cell;
};

struct ho_channel_indications {
    /* Brings `bytes`, `deadline` and `changes_at` up to that time. */
    void (*refresh)(struct ho_logical_channel *channel, ho_time t);

    /* Fills one PDU of at most `room` bytes, for the slot that starts at `t` and ends now. False if
     * it has none. Then refreshes the channel. */
    bool (*pull)(struct ho_logical_channel *channel, ho_time t, int room, struct ho_pdu *pdu);

    void (*receive)(const struct ho_pdu *pdu, const struct ho_reception *reception);

    /* Starts to fetch what those will read; each round follows the last one's pointers. */
    void (*prefetch)(const struct ho_logical_channel *channel, int round);
};

struct ho_logical_channel {
    const struct ho_channel_indications *up;
    int priority;       /* a lower number goes first */
    int64_t bytes;      /* that could be sent */
    ho_time deadline;   /* of the oldest of those */
    ho_time changes_at; /* when it next needs refreshing; HO_NEVER if it does not */

    enum ho_direction direction;
    bool failed; /* RLC has given up retransmitting */

    /* The MAC's own. */
    struct ho_mac_link *link; /* NULL while it has no cell */
    struct ho_logical_channel *next;
    bool listed;
    int reserved_bytes;   /* uplink: of the block that is being filled */
    float bucket_bytes;   /* Bj, */
    ho_time bucket_as_of; /* at this time */
};

/* The channel will have more to send at `t`, which is now or later. */
void ho_channel_wake(struct ho_logical_channel *channel, ho_time t);

/* Sets `failed`. In the uplink, which is the UE's side, that is a failure of the link. */
void ho_channel_fail(struct ho_logical_channel *channel);
