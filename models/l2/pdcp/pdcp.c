#include "models/l2/pdcp/pdcp.h"

#include "core/base/vector.h"

static inline struct ho_pdcp_sdu *sdu_at(const struct ho_pdcp *pdcp, int64_t count)
{
    return HO_RING_AT(pdcp->sdus, count);
}

static void expire_reordering(struct ho_timer *timer);

static inline void forget_finished(struct ho_pdcp *pdcp)
{
    while (pdcp->sdus.first < pdcp->next_delivery && sdu_at(pdcp, pdcp->sdus.first)->confirmed)
        pdcp->sdus.first++;
}

/* 5.2.2.1. The receiver is told of a COUNT that the sender has dropped, as by an SN gap report. */
static inline void deliver_in_order(struct ho_pdcp *pdcp)
{
    for (; pdcp->next_delivery < pdcp->sdus.end; pdcp->next_delivery++) {
        struct ho_pdcp_sdu *sdu = sdu_at(pdcp, pdcp->next_delivery);

        if (sdu->state == HO_PDCP_UNDER_WAY)
            break;
        if (sdu->state == HO_PDCP_DROPPED)
            continue;
        sdu->state = HO_PDCP_DELIVERED;
        pdcp->undelivered_bytes -= sdu->packet.bytes;
        pdcp->up->deliver(pdcp->user, &sdu->packet,
                          &(struct ho_packet_delays){
                              (ho_time)sdu->interruption_ns, (ho_time)sdu->grant_ns,
                              (ho_time)sdu->harq_ns, (ho_time)sdu->rlc_ns,
                              pdcp->queue->now - sdu->received,
                              sdu->group == HO_SCG ? pdcp->split->scg_detour : 0, sdu->cell });
    }
    forget_finished(pdcp);
    if (pdcp->next_delivery >= pdcp->reordering_for)
        ho_timer_stop(&pdcp->reordering);
    if (pdcp->next_delivery < pdcp->highest && !ho_timer_running(&pdcp->reordering)) {
        pdcp->reordering_for = pdcp->highest;
        pdcp->reordering.fire = expire_reordering;
        ho_timer_in(pdcp->queue, &pdcp->reordering, pdcp->config->reordering);
    }
}

static void drop(struct ho_pdcp *pdcp, int64_t count, const char *fate)
{
    struct ho_pdcp_sdu *sdu = sdu_at(pdcp, count);

    sdu->confirmed = true;
    if (sdu->state != HO_PDCP_UNDER_WAY)
        return;
    sdu->state = HO_PDCP_DROPPED;
    pdcp->undelivered_bytes -= sdu->packet.bytes;
    pdcp->up->drop(pdcp->user, &sdu->packet, fate);
}

static void drop_before(struct ho_pdcp *pdcp, int64_t end, const char *fate)
{
    for (int64_t count = pdcp->sdus.first; count < end; count++)
        drop(pdcp, count, fate);
    deliver_in_order(pdcp);
}

static void expire_reordering(struct ho_timer *timer)
{
    struct ho_pdcp *pdcp = HO_OWNER(timer, struct ho_pdcp, reordering);

    drop_before(pdcp, pdcp->reordering_for, "radio");
}

static void receive(void *self, int64_t count, const struct ho_rlc_delays *delays)
{
    struct ho_pdcp *pdcp = self;
    struct ho_pdcp_sdu *sdu = sdu_at(pdcp, count);

    if (count < pdcp->next_delivery ||
        sdu->state != HO_PDCP_UNDER_WAY) /* a duplicate, or too late */
        return;

    ho_time now = pdcp->queue->now, repeating = now - delays->sent;
    ho_time harq = ho_earlier(delays->reception.harq, repeating);
    ho_time resumed = ho_later(sdu->arrival + (ho_time)sdu->interruption_ns, pdcp->resumed_at);

    sdu->state = HO_PDCP_RECEIVED;
    sdu->confirmed |= !pdcp->rlc_config->acknowledged;
    sdu->received = now;
    sdu->cell = delays->reception.cell;
    sdu->group = delays->group;
    sdu->harq_ns = (float)harq;
    sdu->rlc_ns = (float)(repeating - harq);
    if (delays->reception.granted < delays->sent)
        sdu->grant_ns = (float)ho_later(delays->reception.granted - resumed, 0);
    pdcp->highest = ho_later(pdcp->highest, count + 1);
    deliver_in_order(pdcp);
}

static void confirm(void *self, int64_t count)
{
    struct ho_pdcp *pdcp = self;

    if (count >= pdcp->sdus.first)
        sdu_at(pdcp, count)->confirmed = true;
    forget_finished(pdcp);
}

static void discard(void *self, int64_t count)
{
    struct ho_pdcp *pdcp = self;

    if (count >= pdcp->sdus.first)
        drop(pdcp, count, "discard");
    deliver_in_order(pdcp);
}

static void prefetch(const void *self, int round)
{
    const struct ho_pdcp *pdcp = self;

    if (!round) {
        ho_prefetch(pdcp, offsetof(struct ho_pdcp, first_sdus));
        return;
    }
    if (round == 1)
        __builtin_prefetch(sdu_at(pdcp, pdcp->next_delivery));
    if (pdcp->up->prefetch)
        pdcp->up->prefetch(pdcp->user, round - 1);
}

const struct ho_rlc_indications ho_pdcp_from_rlc = { receive, confirm, discard, prefetch };

/* RLC does this while there is a path, since only it knows which packets it has begun. */
static void discard_expired(struct ho_pdcp *pdcp, int64_t count)
{
    for (; count < pdcp->sdus.end; count++) {
        if (sdu_at(pdcp, count)->arrival + pdcp->rlc_config->discard > pdcp->queue->now)
            break;
        drop(pdcp, count, "discard");
    }
    deliver_in_order(pdcp);
}

static inline bool is_full(const struct ho_pdcp *pdcp, int bytes)
{
    return pdcp->sdus.end - pdcp->next_delivery >= pdcp->config->most_packets ||
           pdcp->undelivered_bytes + bytes > pdcp->config->most_bytes;
}

/* When a packet that could be sent from `since` on can go on the air. */
static inline ho_time ready_time(const struct ho_pdcp *pdcp, ho_time since)
{
    return ho_later(since + pdcp->forwarding + pdcp->rlc_config->processing, pdcp->held_until);
}

static inline void pass_down(const struct ho_pdcp *pdcp, struct ho_rlc *rlc, int64_t count,
                             ho_time ready)
{
    const struct ho_pdcp_sdu *sdu = sdu_at(pdcp, count);

    if (rlc->group == HO_SCG && pdcp->split->direction == HO_DOWNLINK)
        ready = ho_later(ready + pdcp->split->scg_detour, pdcp->queue->now);
    ho_rlc_submit(rlc, count, sdu->packet.bytes, sdu->arrival, ready);
}

static inline bool is_split(const struct ho_pdcp *pdcp)
{
    return pdcp->paths[1] && pdcp->paths[0] && pdcp->paths[0]->group != pdcp->paths[1]->group;
}

static struct ho_rlc *path_in(const struct ho_pdcp *pdcp, enum ho_group group)
{
    return pdcp->paths[pdcp->paths[0]->group != group];
}

static float delivery_us(const struct ho_pdcp *pdcp, const struct ho_rlc *rlc, int bytes)
{
    return pdcp->split->latency_us[rlc->group] +
           8 * (float)(ho_rlc_queued_bytes(rlc) + bytes) / pdcp->split->mbps[rlc->group];
}

/* The one that would deliver the packet first. So a long backlog is split in proportion to the
 * rates, and a short one is not held up by the slower group. */
static struct ho_rlc *choose_path(const struct ho_pdcp *pdcp, int bytes)
{
    const struct ho_flow_control *split = pdcp->split;
    struct ho_rlc *usual = path_in(pdcp, split->primary), *other = path_in(pdcp, !split->primary);

    if (ho_rlc_queued_bytes(usual) + ho_rlc_queued_bytes(other) + bytes < split->threshold_bytes)
        return usual;
    return delivery_us(pdcp, other, bytes) < delivery_us(pdcp, usual, bytes) ? other : usual;
}

bool ho_pdcp_submit(struct ho_pdcp *pdcp, const struct ho_packet *packet, ho_time arrival)
{
    if (!pdcp->paths[0] && is_full(pdcp, packet->bytes))
        discard_expired(pdcp, pdcp->next_delivery);
    if (pdcp->refusal || is_full(pdcp, packet->bytes)) {
        pdcp->up->drop(pdcp->user, packet, pdcp->refusal ? pdcp->refusal : "overflow");
        return false;
    }

    int64_t count = pdcp->sdus.end;
    ho_time ready = ready_time(pdcp, arrival);
    ho_time held = pdcp->paths[0] ? ready - arrival - pdcp->rlc_config->processing : 0;

    *HO_RING_ADD(pdcp->queue->scope, pdcp->sdus) =
        (struct ho_pdcp_sdu){ *packet, arrival, .interruption_ns = (float)held };
    pdcp->undelivered_bytes += packet->bytes;
    if (is_split(pdcp))
        pass_down(pdcp, choose_path(pdcp, packet->bytes), count, ready);
    else
        for (int i = 0; i < HO_PDCP_PATHS && pdcp->paths[i]; i++)
            pass_down(pdcp, pdcp->paths[i], count, ready);
    return true;
}

void ho_pdcp_add_path(struct ho_pdcp *pdcp, struct ho_rlc *rlc, bool status_report)
{
    bool interrupted = !pdcp->paths[0];

    if (interrupted) {
        discard_expired(pdcp, pdcp->sdus.first);
        pdcp->resumed_at = pdcp->queue->now;
    }
    pdcp->paths[!interrupted] = rlc;
    if (is_split(pdcp))
        return;
    for (int64_t count = pdcp->sdus.first; count < pdcp->sdus.end; count++) {
        struct ho_pdcp_sdu *sdu = sdu_at(pdcp, count);
        ho_time since = interrupted ? ho_later(sdu->arrival, pdcp->interrupted_at) : sdu->arrival;
        ho_time ready = ho_later(ready_time(pdcp, since), pdcp->queue->now);

        sdu->confirmed |= status_report && sdu->state != HO_PDCP_UNDER_WAY;
        if (sdu->confirmed)
            continue;
        if (interrupted)
            sdu->interruption_ns +=
                (float)(ready - ho_later(since, sdu->arrival + pdcp->rlc_config->processing));
        pass_down(pdcp, rlc, count, ready);
    }
    forget_finished(pdcp);
}

void ho_pdcp_recover(struct ho_pdcp *pdcp, enum ho_group from)
{
    if (!is_split(pdcp))
        return;

    struct ho_rlc *rlc = path_in(pdcp, from);

    for (int64_t n = pdcp->rlc_config->acknowledged ? rlc->sdus.first : rlc->begun;
         n < rlc->sdus.end; n++) {
        int64_t count = HO_RING_AT(rlc->sdus, n)->count;
        struct ho_pdcp_sdu *sdu = sdu_at(pdcp, count);

        if (count < pdcp->sdus.first)
            continue;
        if (sdu->state != HO_PDCP_UNDER_WAY) { /* as a status report tells */
            sdu->confirmed = true;
            continue;
        }

        ho_time since = ho_later(sdu->arrival, pdcp->queue->now);

        sdu->interruption_ns = (float)(since - sdu->arrival);
        pass_down(pdcp, path_in(pdcp, !from), count, ready_time(pdcp, since));
    }
    ho_rlc_withdraw_unsent(rlc);
    forget_finished(pdcp);
}

void ho_pdcp_rebalance(struct ho_pdcp *pdcp)
{
    enum { TOLERANCE_US = 5000 };

    if (!is_split(pdcp))
        return;

    float times_us[] = { delivery_us(pdcp, pdcp->paths[0], 1),
                         delivery_us(pdcp, pdcp->paths[1], 1) };
    int slow = times_us[1] > times_us[0];
    struct ho_rlc *rlc = pdcp->paths[slow];
    int64_t first = rlc->begun, end = rlc->sdus.end;

    if (first == end || isinf(times_us[slow]) ||
        times_us[slow] < 1.25F * times_us[!slow] + TOLERANCE_US)
        return;
    ho_rlc_withdraw_unsent(rlc);
    for (int64_t n = first; n < end; n++) { /* those that stay move forward in the same ring */
        struct ho_rlc_sdu sdu = *HO_RING_AT(rlc->sdus, n);
        int bytes = sdu.bytes - pdcp->rlc_config->header_bytes;

        if (sdu.count < pdcp->sdus.first)
            continue;
        if (choose_path(pdcp, bytes) == rlc)
            ho_rlc_submit(rlc, sdu.count, bytes, sdu.arrival, sdu.ready);
        else
            pass_down(pdcp, pdcp->paths[!slow], sdu.count,
                      ready_time(pdcp, ho_later(sdu.arrival, pdcp->queue->now)));
    }
}

void ho_pdcp_remove_path(struct ho_pdcp *pdcp, const struct ho_rlc *rlc,
                         enum ho_retention retention, const char *fate)
{
    ho_pdcp_recover(pdcp, rlc->group);
    if (pdcp->paths[0] != rlc) {
        pdcp->paths[1] = pdcp->paths[1] == rlc ? NULL : pdcp->paths[1];
        return;
    }
    pdcp->paths[0] = pdcp->paths[1];
    pdcp->paths[1] = NULL;
    if (pdcp->paths[0])
        return;
    pdcp->interrupted_at = pdcp->queue->now;
    if (retention == HO_KEEP_NOTHING)
        ho_pdcp_drop_all(pdcp, fate);
    else if (retention == HO_KEEP_UNSENT || !pdcp->rlc_config->acknowledged)
        drop_before(pdcp, ho_rlc_first_unsent(rlc, pdcp->sdus.end), fate);
}

void ho_pdcp_drop_all(struct ho_pdcp *pdcp, const char *fate)
{
    drop_before(pdcp, pdcp->sdus.end, fate);
}

void ho_pdcp_close(struct ho_pdcp *pdcp)
{
    ho_timer_stop(&pdcp->reordering);
    if (!pdcp->paths[0])
        discard_expired(pdcp, pdcp->sdus.first);
    for (; pdcp->next_delivery < pdcp->sdus.end; pdcp->next_delivery++) {
        const struct ho_pdcp_sdu *sdu = sdu_at(pdcp, pdcp->next_delivery);

        if (sdu->state != HO_PDCP_DROPPED)
            pdcp->up->drop(pdcp->user, &sdu->packet, NULL);
    }
    pdcp->sdus.first = pdcp->sdus.end;
}

int64_t ho_pdcp_outstanding(const struct ho_pdcp *pdcp)
{
    int64_t outstanding = 0;

    for (int64_t count = pdcp->sdus.first; count < pdcp->sdus.end; count++)
        outstanding += !sdu_at(pdcp, count)->confirmed;
    return outstanding;
}

int64_t ho_pdcp_data_volume(const struct ho_pdcp *pdcp, ho_time t)
{
    int64_t bytes = 0;

    for (int64_t count = pdcp->next_delivery; count < pdcp->sdus.end; count++) {
        const struct ho_pdcp_sdu *sdu = sdu_at(pdcp, count);

        if (sdu->state == HO_PDCP_UNDER_WAY && sdu->arrival <= t)
            bytes += sdu->packet.bytes + pdcp->rlc_config->header_bytes;
    }
    return bytes;
}
