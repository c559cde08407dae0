#include "models/traffic/tcp/receiver.h"

#include <string.h>

/* Linux acknowledges every segment at first, after a duplicate, and after a silence. */
enum { DELAYED_ACK_MS = 40, QUICK_ACKS = 16, SILENCE_MS = 200 };

/* The first range that reaches that byte or lies beyond it. */
static int find(const struct ho_tcp_receiver *r, int64_t seq)
{
    int low = 0, high = r->held.count;

    while (low < high) {
        int middle = (low + high) / 2;

        if (r->held.at[middle].to < seq)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_blocks(struct ho_tcp_receiver *r, struct ho_tcp_segment *ack)
{
    for (int i = 0; i < HO_TCP_BLOCKS && ack->blocks < HO_TCP_BLOCKS; i++)
        if (r->recent[i] > r->next) {
            struct ho_tcp_range range = r->held.at[find(r, r->recent[i])];
            bool told = false;

            for (int j = 0; j < i; j++)
                told |= range.from <= r->recent[j] && r->recent[j] < range.to;
            if (!told)
                ack->sack[ack->blocks++] = range;
        }
}

static void acknowledge(struct ho_tcp_receiver *r, const struct ho_tcp_range *duplicate)
{
    struct ho_tcp_segment ack = { .seq = r->next, .stamp = r->echo };

    if (duplicate)
        ack.sack[ack.blocks++] = *duplicate;
    if (r->held.count)
        add_blocks(r, &ack);
    r->acknowledged = r->next;
    r->quick_acks -= r->quick_acks > 0;
    r->delayed_ack.due = HO_NEVER;
    r->port.send(r->port.user, &ack);
}

static void acknowledge_late(struct ho_timer *timer)
{
    struct ho_tcp_receiver *r = HO_OWNER(timer, struct ho_tcp_receiver, delayed_ack.timer);

    if (ho_tcp_timer_expired(r->port.queue, &r->delayed_ack))
        acknowledge(r, NULL);
}

static void remove_range(struct ho_tcp_receiver *r, int i)
{
    memmove(&r->held.at[i], &r->held.at[i + 1], (--r->held.count - i) * sizeof *r->held.at);
}

/* Returns false for a duplicate. A segment is always sent again whole, so none overlaps another. */
static bool hold(struct ho_tcp_receiver *r, struct ho_tcp_range arrived)
{
    int i = find(r, arrived.from), older = 0;

    if (arrived.to <= r->next ||
        (i < r->held.count && r->held.at[i].from <= arrived.from && arrived.to <= r->held.at[i].to))
        return false;
    if (i < r->held.count && r->held.at[i].to == arrived.from)
        r->held.at[i].to = arrived.to;
    else {
        HO_PUSH(r->port.queue->scope, r->held, arrived);
        memmove(&r->held.at[i + 1], &r->held.at[i], (r->held.count - 1 - i) * sizeof arrived);
        r->held.at[i] = arrived;
    }

    struct ho_tcp_range *range = &r->held.at[i];

    if (i + 1 < r->held.count && range[1].from == range->to) {
        range->to = range[1].to;
        remove_range(r, i + 1);
    }
    if (range->from == r->next) {
        r->next = range->to;
        remove_range(r, i);
        return true;
    }
    while (older < HO_TCP_BLOCKS - 1 &&
           !(range->from <= r->recent[older] && r->recent[older] < range->to))
        older++;
    memmove(&r->recent[1], r->recent, older * sizeof *r->recent);
    r->recent[0] = arrived.from;
    return true;
}

int64_t ho_tcp_receive(struct ho_tcp_receiver *r, const struct ho_tcp_segment *segment)
{
    struct ho_tcp_range range = { segment->seq, segment->seq + segment->bytes };
    ho_time now = r->port.queue->now;
    int64_t before = r->next;

    if (segment->syn) {
        r->port.send(r->port.user, segment);
        return 0;
    }
    if (now - r->last_data > ho_ms(SILENCE_MS) || range.to <= r->next)
        r->quick_acks = QUICK_ACKS;
    r->last_data = now;
    if (range.from <= r->acknowledged && r->acknowledged <= range.to)
        r->echo = ho_later(r->echo, segment->stamp);
    if (range.from != r->next || r->held.count) {
        acknowledge(r, hold(r, range) ? NULL : &range);
        return r->next - before;
    }
    r->next = range.to;
    if (r->quick_acks || r->next - r->acknowledged > HO_TCP_MSS)
        acknowledge(r, NULL);
    else if (r->delayed_ack.due == HO_NEVER)
        ho_tcp_timer_at(r->port.queue, &r->delayed_ack, now + ho_ms(DELAYED_ACK_MS));
    return segment->bytes;
}

void ho_tcp_receiver_open(struct ho_tcp_receiver *r, struct ho_tcp_port port)
{
    *r = (struct ho_tcp_receiver){
        .port = port,
        .quick_acks = QUICK_ACKS,
        .delayed_ack = { .timer.fire = acknowledge_late, .due = HO_NEVER },
    };
}

void ho_tcp_receiver_close(struct ho_tcp_receiver *r)
{
    ho_timer_stop(&r->delayed_ack.timer);
}
