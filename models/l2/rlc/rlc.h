/* RLC in unacknowledged mode (UM) and acknowledged mode (AM), after TS 38.322. One struct holds
 * both ends of one direction. SDUs lie end to end in a stream of bytes, so a segment, a gap at the
 * receiver and a retransmission are each a range of it. */
#pragma once

#include "core/base/ring.h"
#include "core/event/queue.h"
#include "models/config/secondary.h"
#include "models/l2/mac/logical_channel.h"
#include "models/l2/rlc/ranges.h"

/* clang-format off */
#define HO_RLC_PARAMS(X) \
    X(NUMBER, reassembly_ms, 35, 0, 1e4, "t-Reassembly: how long a gap may wait for HARQ, before UM gives it up or AM reports it") \
    X(NUMBER, poll_retransmit_ms, 45, 1, 1e4, "t-PollRetransmit: a poll that has no answer by then is repeated") \
    X(INTEGER, poll_pdus, 64, 1, 1e9, "pollPDU: AM asks for a status after this many packets, and when it has no more") \
    X(INTEGER, poll_bytes, 500000, 1, 1e9, "pollByte: likewise, in bytes") \
    X(NUMBER, status_prohibit_ms, 10, 0, 1e4, "t-StatusProhibit: the least time between two status reports of a data bearer") \
    X(INTEGER, max_retransmissions, 8, 1, 1e6, "maxRetxThreshold: the link has failed when a packet of the UE's has failed this many") \
    X(NUMBER, reordering_ms, 40, 0, 1e4, "PDCP's t-Reordering in UM: how long a missing packet holds up later ones; in AM they wait for ever") \
    X(INTEGER, header_bytes, 8, 0, 1000, "Added to each packet by PDCP, RLC and MAC together")
/* clang-format on */

struct ho_rlc_settings {
    HO_MEMBERS(HO_RLC_PARAMS)
};

extern const struct ho_module ho_rlc_module;

struct ho_rlc_config {
    bool acknowledged;
    ho_time reassembly, poll_retransmit, status_prohibit;
    int poll_pdus, poll_bytes, max_retransmissions, header_bytes;
    ho_time processing; /* before a status PDU or a retransmission can be sent */
    ho_time budget;     /* from an SDU's arrival to its deadline */
    ho_time discard; /* PDCP's discardTimer, which RLC applies to the SDUs that it has not begun */
};

/* Where the time of an SDU that is now whole went. */
struct ho_rlc_delays {
    ho_time sent;                  /* when the first transmission of its last byte ended */
    struct ho_reception reception; /* of the transport block that made it whole */
    enum ho_group group;
};

/* An SDU is known by its PDCP COUNT. None of these may add an SDU to the same entity. */
struct ho_rlc_indications {
    void (*receive)(void *pdcp, int64_t count, const struct ho_rlc_delays *delays);
    void (*confirm)(void *pdcp, int64_t count); /* AM: the sender knows that it arrived */
    void (*discard)(void *pdcp, int64_t count);
    void (*prefetch)(const void *pdcp, int round); /* as in ho_channel_indications */
};

struct ho_rlc_sdu {
    int64_t count;
    ho_time arrival, ready; /* at PDCP, and for the air */
    int64_t end;            /* in the stream, once it is begun */
    ho_time sent;
    int bytes;               /* with headers; 0 once discarded */
    int16_t retransmissions; /* RETX_COUNT + 1 */
    bool settled;            /* the receiver has it whole, or has given it up */
    bool confirmed;
};

struct ho_rlc {
    _Alignas(64) struct ho_logical_channel channel;
    const struct ho_rlc_config *config;
    struct ho_queue *queue;
    const struct ho_rlc_indications *up;
    void *pdcp;
    struct ho_rlc *reverse; /* AM: carries this one's status PDUs */
    enum ho_group group;

    /* The sender. SDUs before `begun` have a place in the stream, and those before `ready` can go.
     */
    HO_RING(struct ho_rlc_sdu) sdus;
    int64_t begun, ready;
    int64_t sent_bytes, unsent_bytes; /* the stream so far, and what is ready beyond it */
    int64_t taken_bytes;              /* what the stream will be once all has been sent */
    ho_time status_at; /* when the reverse entity's status PDU can go; HO_NEVER if none is due */
    struct ho_ranges retransmissions;
    int unpolled_pdus;
    int64_t unpolled_bytes;

    /* The receiver. */
    int64_t highest;        /* RX_Next_Highest, as a byte */
    struct ho_ranges gaps;  /* below it */
    int64_t overdue_until;  /* gaps below this have outlasted t-Reassembly */
    int64_t reassembly_for; /* RX_Next_Status_Trigger */
    struct ho_timer reassembly;

    /* AM only. */
    ho_time retransmit_at;
    int64_t polled_until;  /* POLL_SN */
    int64_t poll_received; /* the end of a poll that awaits its status; 0 if none does */
    ho_time prohibited_until;
    struct ho_timer poll_retransmit;

    struct ho_rlc_sdu first_sdus[2]; /* until the ring grows */
};

/* Readies an entity whose `config`, `queue`, `up`, `pdcp`, `reverse`, `group`, priority and
 * direction are set. To call it again is RLC re-establishment: all that it holds is forgotten. */
void ho_rlc_establish(struct ho_rlc *rlc);

/* Takes an SDU, which can go on the air from `ready` on. That time must not go back. */
void ho_rlc_submit(struct ho_rlc *rlc, int64_t count, int bytes, ho_time arrival, ho_time ready);

/* The least COUNT of the SDUs that it has not begun to send, or `otherwise`. */
int64_t ho_rlc_first_unsent(const struct ho_rlc *rlc, int64_t otherwise);

/* Forgets those SDUs. */
void ho_rlc_withdraw_unsent(struct ho_rlc *rlc);

static inline int64_t ho_rlc_queued_bytes(const struct ho_rlc *rlc)
{
    return rlc->taken_bytes - rlc->sent_bytes;
}

/* The entity goes on in another cell, as under LTM: it forgets only how often it has retransmitted.
 */
void ho_rlc_carry_over(struct ho_rlc *rlc);

/* Between the sender's file and the receiver's. */

void ho_rlc_receive_data(struct ho_rlc *rlc, const struct ho_pdu *pdu,
                         const struct ho_reception *reception);
void ho_rlc_expire_reassembly(struct ho_timer *timer);

/* The receiver can acknowledge all before this byte but its overdue gaps (RX_Highest_Status). */
int64_t ho_rlc_status_until(const struct ho_rlc *rlc);

/* The number of the begun SDU that holds that byte. */
int64_t ho_rlc_sdu_at(const struct ho_rlc *rlc, int64_t byte);
