/* RLC's receiving end: reassembly and status reports (TS 38.322, 5.2 and 5.3.4). An SDU goes up as
 * soon as it is whole, and PDCP restores the order. */
#include "models/l2/rlc/rlc.h"

int64_t ho_rlc_status_until(const struct ho_rlc *rlc)
{
    int young = ho_ranges_find(&rlc->gaps, rlc->overdue_until);

    return young < rlc->gaps.count ? rlc->gaps.at[young].from : rlc->highest;
}

static void trigger_status(struct ho_rlc *rlc)
{
    struct ho_rlc *carrier = rlc->reverse;

    if (carrier->status_at < HO_NEVER)
        return;
    carrier->status_at =
        ho_later(rlc->queue->now + carrier->config->processing, rlc->prohibited_until);
    ho_channel_wake(&carrier->channel, carrier->status_at);
}

/* A poll that has overtaken earlier PDUs waits, so that the status does not report what HARQ is
 * still repeating. */
static void answer_poll(struct ho_rlc *rlc)
{
    if (rlc->poll_received && rlc->poll_received <= ho_rlc_status_until(rlc)) {
        rlc->poll_received = 0;
        trigger_status(rlc);
    }
}

static void review_reassembly(struct ho_rlc *rlc)
{
    int64_t first_young = ho_rlc_status_until(rlc);

    if (first_young >= rlc->reassembly_for)
        ho_timer_stop(&rlc->reassembly);
    if (first_young < rlc->highest && !ho_timer_running(&rlc->reassembly)) {
        rlc->reassembly_for = rlc->highest;
        ho_timer_in(rlc->queue, &rlc->reassembly, rlc->config->reassembly);
    }
}

/* In UM no status comes, so the sender forgets what the receiver has settled. */
static inline void forget_settled(struct ho_rlc *rlc)
{
    for (; rlc->sdus.first < rlc->begun; rlc->sdus.first++) {
        const struct ho_rlc_sdu *sdu = HO_RING_AT(rlc->sdus, rlc->sdus.first);

        if (!sdu->settled || sdu->end > rlc->sent_bytes)
            break;
    }
}

static void give_up_overdue(struct ho_rlc *rlc)
{
    for (int64_t n = rlc->sdus.first; n < rlc->begun; n++) {
        struct ho_rlc_sdu *sdu = HO_RING_AT(rlc->sdus, n);
        int64_t start = sdu->end - sdu->bytes;

        sdu->settled |=
            start < rlc->overdue_until &&
            ho_ranges_overlap(&rlc->gaps, start, ho_earlier(sdu->end, rlc->overdue_until));
    }
    ho_ranges_remove(rlc->queue->scope, &rlc->gaps, 0, rlc->overdue_until);
    forget_settled(rlc);
}

void ho_rlc_expire_reassembly(struct ho_timer *timer)
{
    struct ho_rlc *rlc = HO_OWNER(timer, struct ho_rlc, reassembly);

    rlc->overdue_until = rlc->reassembly_for;
    if (rlc->config->acknowledged) {
        answer_poll(rlc);
        trigger_status(rlc);
    } else
        give_up_overdue(rlc);
    review_reassembly(rlc);
}

void ho_rlc_receive_data(struct ho_rlc *rlc, const struct ho_pdu *pdu,
                         const struct ho_reception *reception)
{
    bool in_order = pdu->from == rlc->highest && !rlc->gaps.count;

    if (pdu->from > rlc->highest)
        ho_ranges_add(rlc->queue->scope, &rlc->gaps, rlc->highest, pdu->from);
    else if (!in_order)
        ho_ranges_remove(rlc->queue->scope, &rlc->gaps, pdu->from, pdu->to);
    rlc->highest = ho_later(rlc->highest, pdu->to);
    for (int64_t n = ho_later(pdu->sdu, rlc->sdus.first); n < rlc->begun; n++) {
        struct ho_rlc_sdu *sdu = HO_RING_AT(rlc->sdus, n);
        int64_t start = sdu->end - sdu->bytes;

        if (start >= pdu->to || sdu->end > rlc->highest)
            break;
        if (!sdu->settled && !ho_ranges_overlap(&rlc->gaps, start, sdu->end)) {
            sdu->settled = true;
            rlc->up->receive(rlc->pdcp, sdu->count,
                             &(struct ho_rlc_delays){ sdu->sent, *reception, rlc->group });
        }
    }
    if (!in_order)
        review_reassembly(rlc);
    if (!rlc->config->acknowledged) {
        forget_settled(rlc);
        return;
    }
    if (pdu->poll)
        rlc->poll_received = rlc->poll_received ? ho_earlier(rlc->poll_received, pdu->to) : pdu->to;
    answer_poll(rlc);
}
