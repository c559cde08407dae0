/* RLC's sending end: segmentation, polling and retransmission (TS 38.322, 5.2 and 5.3). */
#include "core/base/vector.h"
#include "models/l2/rlc/rlc.h"

enum { STATUS_BYTES = 5, NACK_BYTES = 7, MOST_REPEATED_BYTES = 1500 };

static struct ho_rlc *rlc_of(struct ho_logical_channel *channel)
{
    return HO_OWNER(channel, struct ho_rlc, channel);
}

static inline struct ho_rlc_sdu *sdu_at(const struct ho_rlc *rlc, int64_t number)
{
    return HO_RING_AT(rlc->sdus, number);
}

int64_t ho_rlc_sdu_at(const struct ho_rlc *rlc, int64_t byte)
{
    int64_t low = rlc->sdus.first, high = rlc->begun;

    while (low < high) {
        int64_t middle = (low + high) / 2;

        if (sdu_at(rlc, middle)->end <= byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Whether the last SDU that was begun has bytes left to send. */
static inline bool is_segmenting(const struct ho_rlc *rlc)
{
    return rlc->begun > rlc->sdus.first && sdu_at(rlc, rlc->begun - 1)->end > rlc->sent_bytes;
}

/* A discarded SDU stays in the queue with no bytes, so the others keep their numbers. Returns when
 * the next would be discarded. */
static ho_time discard_expired(struct ho_rlc *rlc, ho_time t)
{
    for (int64_t n = rlc->begun; n < rlc->ready; n++) {
        struct ho_rlc_sdu *sdu = sdu_at(rlc, n);

        if (sdu->arrival + rlc->config->discard > t)
            return sdu->arrival + rlc->config->discard;
        rlc->unsent_bytes -= sdu->bytes;
        rlc->taken_bytes -= sdu->bytes;
        *sdu = (struct ho_rlc_sdu){ .count = sdu->count,
                                    .end = n > rlc->sdus.first ? sdu_at(rlc, n - 1)->end
                                                               : rlc->sent_bytes,
                                    .arrival = sdu->arrival,
                                    .settled = true,
                                    .confirmed = true };
        rlc->begun++;
        rlc->up->discard(rlc->pdcp, sdu->count);
    }
    return HO_NEVER;
}

static int status_bytes(const struct ho_rlc *rlc)
{
    return STATUS_BYTES + NACK_BYTES * ho_ranges_find(&rlc->gaps, rlc->overdue_until);
}

static inline void refresh(struct ho_logical_channel *channel, ho_time t)
{
    struct ho_rlc *rlc = rlc_of(channel);

    for (; rlc->ready < rlc->sdus.end && sdu_at(rlc, rlc->ready)->ready <= t; rlc->ready++)
        rlc->unsent_bytes += sdu_at(rlc, rlc->ready)->bytes;

    ho_time next = rlc->ready < rlc->sdus.end ? sdu_at(rlc, rlc->ready)->ready : HO_NEVER;

    if (rlc->config->discard < HO_NEVER)
        next = ho_earlier(next, discard_expired(rlc, t));
    channel->bytes = rlc->unsent_bytes;
    channel->deadline = t;
    if (rlc->unsent_bytes)
        channel->deadline =
            sdu_at(rlc, rlc->begun - is_segmenting(rlc))->arrival + rlc->config->budget;
    if (rlc->status_at <= t)
        channel->bytes += status_bytes(rlc->reverse);
    else
        next = ho_earlier(next, rlc->status_at);
    if (rlc->retransmissions.count && rlc->retransmit_at > t)
        next = ho_earlier(next, rlc->retransmit_at);
    else
        HO_EACH (range, rlc->retransmissions)
            channel->bytes += range->to - range->from;
    channel->changes_at = next;
}

static void pull_status(struct ho_rlc *rlc, int room, struct ho_pdu *pdu)
{
    struct ho_rlc *subject = rlc->reverse;

    pdu->status = true;
    pdu->to = ho_rlc_status_until(subject);
    pdu->bytes = status_bytes(subject) < room ? status_bytes(subject) : room;
    rlc->status_at = HO_NEVER;
    subject->prohibited_until = rlc->queue->now + rlc->config->status_prohibit;
}

static void pull_retransmission(struct ho_rlc *rlc, int room, struct ho_pdu *pdu)
{
    pdu->from = rlc->retransmissions.at[0].from;
    pdu->to = ho_earlier(rlc->retransmissions.at[0].to, pdu->from + room);
    pdu->sdu = ho_rlc_sdu_at(rlc, pdu->from);
    ho_ranges_remove(rlc->queue->scope, &rlc->retransmissions, pdu->from, pdu->to);
}

static inline void pull_new_data(struct ho_rlc *rlc, int room, struct ho_pdu *pdu)
{
    pdu->from = rlc->sent_bytes;
    pdu->to = pdu->from + ho_earlier(room, rlc->unsent_bytes);
    pdu->sdu = rlc->begun;
    while (pdu->sdu > rlc->sdus.first && sdu_at(rlc, pdu->sdu - 1)->end > pdu->from)
        sdu_at(rlc, --pdu->sdu)->sent = rlc->queue->now;
    for (int64_t end = pdu->sdu < rlc->begun ? sdu_at(rlc, pdu->sdu)->end : pdu->from;
         end < pdu->to;) {
        struct ho_rlc_sdu *sdu = sdu_at(rlc, rlc->begun++);

        sdu->end = end += sdu->bytes;
        sdu->sent = rlc->queue->now;
        rlc->unpolled_pdus++;
    }
    rlc->unsent_bytes -= pdu->to - pdu->from;
    rlc->unpolled_bytes += pdu->to - pdu->from;
    rlc->sent_bytes = pdu->to;
}

static void poll_if_due(struct ho_rlc *rlc, struct ho_pdu *pdu)
{
    const struct ho_rlc_config *config = rlc->config;

    pdu->poll = rlc->unpolled_pdus >= config->poll_pdus ||
                rlc->unpolled_bytes >= config->poll_bytes ||
                !(rlc->unsent_bytes || rlc->retransmissions.count);
    if (!pdu->poll)
        return;
    rlc->unpolled_bytes = rlc->unpolled_pdus = 0;
    rlc->polled_until = rlc->sent_bytes;
    ho_timer_in(rlc->queue, &rlc->poll_retransmit, config->poll_retransmit);
}

static bool pull(struct ho_logical_channel *channel, ho_time t, int room, struct ho_pdu *pdu)
{
    struct ho_rlc *rlc = rlc_of(channel);

    *pdu = (struct ho_pdu){ .channel = channel };
    if (rlc->status_at <= t)
        pull_status(rlc, room, pdu);
    else {
        if (rlc->retransmissions.count && rlc->retransmit_at <= t)
            pull_retransmission(rlc, room, pdu);
        else if (rlc->unsent_bytes)
            pull_new_data(rlc, room, pdu);
        pdu->bytes = (int)(pdu->to - pdu->from);
        if (rlc->config->acknowledged && pdu->bytes)
            poll_if_due(rlc, pdu);
    }
    refresh(channel, t);
    return pdu->bytes > 0;
}

/* An SDU counts one more retransmission unless part of it awaits one already (5.3.2). */
static void retransmit(struct ho_rlc *rlc, int64_t from, int64_t to)
{
    bool exhausted = false;

    for (int64_t n = ho_rlc_sdu_at(rlc, from); n < rlc->begun; n++) {
        struct ho_rlc_sdu *sdu = sdu_at(rlc, n);

        if (sdu->end - sdu->bytes >= to)
            break;
        if (sdu->bytes &&
            !ho_ranges_overlap(&rlc->retransmissions, sdu->end - sdu->bytes, sdu->end))
            exhausted |= sdu->retransmissions++ == rlc->config->max_retransmissions;
    }
    if (!rlc->retransmissions.count)
        rlc->retransmit_at = rlc->queue->now + rlc->config->processing;
    ho_ranges_add(rlc->queue->scope, &rlc->retransmissions, from, to);
    ho_channel_wake(&rlc->channel, ho_later(rlc->retransmit_at, rlc->queue->now));
    if (exhausted)
        ho_channel_fail(&rlc->channel);
}

/* The gaps are read from the receiver as they are now, since the PDU carries no list. One that has
 * been filled meanwhile is spared a needless retransmission. */
static void receive_status(struct ho_rlc *rlc, int64_t until)
{
    if (until >= rlc->polled_until)
        ho_timer_stop(&rlc->poll_retransmit);
    for (int64_t n = rlc->sdus.first; n < rlc->begun && sdu_at(rlc, n)->end <= until; n++) {
        struct ho_rlc_sdu *sdu = sdu_at(rlc, n);

        if (sdu->settled && !sdu->confirmed) {
            sdu->confirmed = true;
            ho_ranges_remove(rlc->queue->scope, &rlc->retransmissions, sdu->end - sdu->bytes,
                             sdu->end);
            rlc->up->confirm(rlc->pdcp, sdu->count);
        }
        rlc->sdus.first += sdu->confirmed && n == rlc->sdus.first && sdu->end <= rlc->sent_bytes;
    }
    HO_EACH (gap, rlc->gaps)
        if (gap->from < until)
            retransmit(rlc, gap->from, gap->to);
    if (rlc->channel.bytes) /* some of it may have been confirmed */
        ho_channel_wake(&rlc->channel, rlc->queue->now);
}

static void receive(const struct ho_pdu *pdu, const struct ho_reception *reception)
{
    struct ho_rlc *rlc = rlc_of(pdu->channel);

    if (pdu->status)
        receive_status(rlc->reverse, pdu->to);
    else
        ho_rlc_receive_data(rlc, pdu, reception);
}

static void prefetch(const struct ho_logical_channel *channel, int round)
{
    const struct ho_rlc *rlc = HO_OWNER(channel, const struct ho_rlc, channel);

    if (!round) {
        ho_prefetch(sdu_at(rlc, rlc->begun), sizeof(struct ho_rlc_sdu));
        ho_prefetch(rlc->config, sizeof *rlc->config);
    }
    rlc->up->prefetch(rlc->pdcp, round);
}

/* With nothing else to carry a new poll, the end of the last SDU is sent again (5.3.3.4). */
static void expire_poll(struct ho_timer *timer)
{
    struct ho_rlc *rlc = HO_OWNER(timer, struct ho_rlc, poll_retransmit);
    int64_t last = rlc->begun - 1;

    rlc->unpolled_pdus = rlc->config->poll_pdus;
    while (last >= rlc->sdus.first && sdu_at(rlc, last)->confirmed)
        last--;
    if (rlc->unsent_bytes || rlc->retransmissions.count || last < rlc->sdus.first)
        return;

    const struct ho_rlc_sdu *sdu = sdu_at(rlc, last);

    retransmit(rlc, sdu->end - ho_earlier(sdu->bytes, MOST_REPEATED_BYTES), sdu->end);
}

void ho_rlc_submit(struct ho_rlc *rlc, int64_t count, int bytes, ho_time arrival, ho_time ready)
{
    *HO_RING_ADD(rlc->queue->scope, rlc->sdus) =
        (struct ho_rlc_sdu){ .count = count,
                             .arrival = arrival,
                             .ready = ready,
                             .bytes = bytes + rlc->config->header_bytes };
    rlc->taken_bytes += bytes + rlc->config->header_bytes;
    if (ready < rlc->channel.changes_at)
        ho_channel_wake(&rlc->channel, ready);
}

int64_t ho_rlc_first_unsent(const struct ho_rlc *rlc, int64_t otherwise)
{
    for (int64_t n = rlc->begun; n < rlc->sdus.end; n++)
        otherwise = ho_earlier(otherwise, sdu_at(rlc, n)->count);
    return otherwise;
}

void ho_rlc_withdraw_unsent(struct ho_rlc *rlc)
{
    rlc->sdus.end = rlc->ready = rlc->begun;
    rlc->taken_bytes = is_segmenting(rlc) ? sdu_at(rlc, rlc->begun - 1)->end : rlc->sent_bytes;
    rlc->unsent_bytes = ho_rlc_queued_bytes(rlc);
    /* The last that it sent may have had no poll. */
    if (rlc->config->acknowledged && !ho_timer_running(&rlc->poll_retransmit))
        ho_timer_in(rlc->queue, &rlc->poll_retransmit, rlc->config->poll_retransmit);
    rlc->channel.bytes = 0;
    ho_channel_wake(&rlc->channel, rlc->queue->now);
}

void ho_rlc_carry_over(struct ho_rlc *rlc)
{
    for (int64_t n = rlc->sdus.first; n < rlc->begun; n++)
        sdu_at(rlc, n)->retransmissions = 0;
    ho_channel_wake(&rlc->channel, rlc->queue->now);
}

void ho_rlc_establish(struct ho_rlc *rlc)
{
    static const struct ho_channel_indications indications = { refresh, pull, receive, prefetch };

    /* What is not named here starts at zero, timers included. The lists keep their memory. */
    *rlc = (struct ho_rlc){
        .channel = { &indications, rlc->channel.priority, .changes_at = HO_NEVER,
                     .direction = rlc->channel.direction },
        .config = rlc->config,
        .queue = rlc->queue,
        .up = rlc->up,
        .pdcp = rlc->pdcp,
        .reverse = rlc->reverse,
        .group = rlc->group,
        .sdus = { .at = rlc->sdus.at, .room = rlc->sdus.room },
        .gaps = { .at = rlc->gaps.at, .room = rlc->gaps.room },
        .retransmissions = { .at = rlc->retransmissions.at, .room = rlc->retransmissions.room },
        .status_at = HO_NEVER,
        .reassembly.fire = ho_rlc_expire_reassembly,
        .poll_retransmit.fire = expire_poll,
    };
    if (!rlc->sdus.room)
        HO_RING_START(rlc->sdus, rlc->first_sdus);
}
