#include "models/traffic/tcp/scoreboard.h"

enum { DUPLICATE_THRESHOLD = 3 };

static struct ho_tcp_outstanding *at(const struct ho_tcp_scoreboard *b, int64_t number)
{
    return HO_RING_AT(b->segments, number);
}

static struct ho_tcp_outstanding sent_now(const struct ho_tcp_scoreboard *b, ho_time now,
                                          int64_t seq, int bytes)
{
    return (struct ho_tcp_outstanding){ .seq = seq,
                                        .sent = now,
                                        .delivered = b->delivered,
                                        .delivered_at = b->delivered_at,
                                        .interval_start = b->interval_start,
                                        .bytes = (short)bytes,
                                        .app_limited = b->delivered < b->app_limited_until };
}

void ho_scoreboard_send(struct ho_tcp_scoreboard *b, struct ho_queue *queue, int64_t seq, int bytes)
{
    if (!ho_tcp_outstanding(b))
        b->delivered_at = b->interval_start = queue->now;
    *HO_RING_ADD(queue->scope, b->segments) = sent_now(b, queue->now, seq, bytes);
}

void ho_scoreboard_resend(struct ho_tcp_scoreboard *b, struct ho_queue *queue, int64_t number)
{
    struct ho_tcp_outstanding *segment = at(b, number);
    bool lost = segment->lost; /* a probe is not */

    *segment = sent_now(b, queue->now, segment->seq, segment->bytes);
    segment->resent = true;
    segment->lost = segment->repairing = lost;
    b->repairing += lost;
    *HO_RING_ADD(queue->scope, b->repairs) = (struct ho_tcp_repair){ number, queue->now };
}

int64_t ho_scoreboard_next_lost(struct ho_tcp_scoreboard *b)
{
    b->first_lost = ho_later(b->first_lost, b->segments.first);
    while (!at(b, b->first_lost)->lost || at(b, b->first_lost)->repairing)
        b->first_lost++;
    return b->first_lost;
}

static bool before_rack(const struct ho_tcp_scoreboard *b, ho_time sent, int64_t number)
{
    return sent < b->rack_sent || (sent == b->rack_sent && number < b->rack_number);
}

static inline void arrive(struct ho_tcp_scoreboard *b, int64_t number, ho_time now,
                          struct ho_tcp_news *news, const struct ho_tcp_outstanding **newest)
{
    struct ho_tcp_outstanding *segment = at(b, number);
    ho_time rtt = ho_later(now - segment->sent, 1);

    b->lost -= segment->lost;
    b->repairing -= segment->repairing;
    segment->lost = segment->repairing = false;
    news->sample.acked++;
    if (!*newest || segment->sent >= (*newest)->sent)
        *newest = segment;
    if (segment->resent)
        news->covers_resent = true;
    else {
        b->reordering_seen |= number < b->highest_arrived;
        news->sample.rtt = rtt;
        news->oldest_rtt = ho_later(news->oldest_rtt, rtt);
        news->first_original = ho_earlier(news->first_original, number);
    }

    bool earlier_copy = segment->resent && (rtt < b->min_rtt || news->echo < segment->sent);

    if (!earlier_copy && !before_rack(b, segment->sent, number)) {
        b->rack_sent = segment->sent;
        b->rack_number = number;
        b->rack_rtt = rtt;
    }
}

/* The first segment from that byte on. Where all are full, the first guess is right. */
static int64_t find(const struct ho_tcp_scoreboard *b, int64_t seq)
{
    int64_t low = b->segments.first, high = b->segments.end;

    low += ho_later(seq - at(b, low)->seq, 0) / HO_TCP_MSS;
    while (low < high && at(b, low)->seq < seq) {
        int64_t middle = (low + high) / 2;

        if (at(b, middle)->seq < seq)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns the number after the block. */
static int64_t sack(struct ho_tcp_scoreboard *b, struct ho_tcp_range block, ho_time now,
                    struct ho_tcp_news *news, const struct ho_tcp_outstanding **newest)
{
    int64_t first = find(b, block.from), number = first;

    for (; number < b->segments.end && at(b, number)->seq < block.to;
         number += at(b, number)->sacked)
        if (!at(b, number)->sacked) {
            arrive(b, number, now, news, newest);
            at(b, number)->sacked = 1;
            b->sacked++;
        }
    if (number > first)
        at(b, first)->sacked = (int)(number - first);
    return number;
}

/* The slower of the rates at which the segments since `newest` was sent went and were answered. */
static void sample_rate(struct ho_tcp_scoreboard *b, const struct ho_tcp_outstanding *newest,
                        ho_time now, struct ho_tcp_sample *sample)
{
    ho_time interval = ho_later(newest->sent - newest->interval_start, now - newest->delivered_at);

    b->delivered += sample->acked;
    b->delivered_at = now;
    b->interval_start = newest->sent;
    sample->prior_delivered = newest->delivered;
    sample->app_limited = newest->app_limited;
    if (interval >= b->min_rtt)
        sample->rate_per_s = 1e9 * (double)(b->delivered - newest->delivered) / (double)interval;
}

void ho_scoreboard_acknowledge(struct ho_tcp_scoreboard *b, const struct ho_tcp_segment *ack,
                               ho_time now, struct ho_tcp_news *news)
{
    const struct ho_tcp_outstanding *newest = NULL;
    const struct ho_tcp_range *block = ack->sack;

    news->echo = ack->stamp;
    for (; ho_tcp_outstanding(b) && at(b, b->segments.first)->seq < ack->seq; b->segments.first++) {
        news->advanced = true;
        if (at(b, b->segments.first)->sacked)
            b->sacked--;
        else
            arrive(b, b->segments.first, now, news, &newest);
    }
    if (news->covers_resent) /* Karn's rule: the others may have waited for it */
        news->sample.rtt = news->oldest_rtt = 0;

    int64_t end = b->segments.first;

    news->duplicate =
        ack->blocks && (block->to <= ack->seq || (ack->blocks > 1 && block[1].from <= block->from &&
                                                  block->to <= block[1].to));
    news->echo = HO_NEVER; /* it tells nothing of what is out of order */
    for (int i = news->duplicate; i < ack->blocks && ho_tcp_outstanding(b); i++)
        end = ho_later(end, sack(b, block[i], now, news, &newest));
    b->highest_arrived = ho_later(b->highest_arrived, end - 1);
    if (news->sample.rtt)
        b->min_rtt = ho_earlier(b->min_rtt, news->sample.rtt);
    if (newest)
        sample_rate(b, newest, now, &news->sample);
}

static void mark_lost(struct ho_tcp_scoreboard *b, int64_t number)
{
    struct ho_tcp_outstanding *segment = at(b, number);

    b->lost += !segment->lost;
    b->repairing -= segment->repairing;
    segment->lost = true;
    segment->repairing = false;
    b->first_lost = ho_earlier(b->first_lost, number);
}

static bool is_in_flight(const struct ho_tcp_outstanding *segment)
{
    return !segment->sacked && segment->lost == segment->repairing;
}

/* Returns whether its fate is now known. If only time is lacking, brings `again` forward. */
static bool judge(struct ho_tcp_scoreboard *b, int64_t number, ho_time wait, ho_time now,
                  ho_time *again, struct ho_tcp_news *news)
{
    const struct ho_tcp_outstanding *segment = at(b, number);

    if (!before_rack(b, segment->sent, number))
        return false;
    if (segment->sent + wait > now) {
        *again = ho_earlier(*again, segment->sent + wait);
        return false;
    }
    news->sample.lost++;
    news->lost_repair |= segment->repairing;
    mark_lost(b, number);
    return true;
}

/* First copies go in the order of their numbers, and the others in that of `repairs`. So each of
 * the two is judged from its front, and only once. */
ho_time ho_scoreboard_detect_loss(struct ho_tcp_scoreboard *b, const struct ho_tcp_control *tcp,
                                  struct ho_tcp_news *news)
{
    bool at_once =
        !b->reordering_seen && (tcp->state != HO_TCP_OPEN || b->sacked >= DUPLICATE_THRESHOLD);
    ho_time wait = b->rack_rtt + (at_once ? 0 : ho_earlier(b->min_rtt / 4, tcp->srtt));
    ho_time again = HO_NEVER;

    for (b->unjudged = ho_later(b->unjudged, b->segments.first); b->unjudged < b->segments.end;
         b->unjudged++)
        if (!at(b, b->unjudged)->resent && is_in_flight(at(b, b->unjudged)) &&
            !judge(b, b->unjudged, wait, tcp->now, &again, news))
            break;
    for (; b->repairs.first < b->repairs.end; b->repairs.first++) {
        struct ho_tcp_repair repair = *HO_RING_AT(b->repairs, b->repairs.first);

        if (repair.number >= b->segments.first && at(b, repair.number)->sent == repair.sent &&
            is_in_flight(at(b, repair.number)) &&
            !judge(b, repair.number, wait, tcp->now, &again, news))
            break;
    }
    return again;
}

void ho_scoreboard_time_out(struct ho_tcp_scoreboard *b, ho_time now)
{
    for (int64_t number = b->segments.first; number < b->segments.end; number++)
        if (!at(b, number)->sacked &&
            (number == b->segments.first || at(b, number)->sent + b->rack_rtt <= now))
            mark_lost(b, number);
}

void ho_scoreboard_undo(struct ho_tcp_scoreboard *b)
{
    for (int64_t number = b->segments.first; number < b->segments.end; number++) {
        struct ho_tcp_outstanding *segment = at(b, number);

        /* A second copy that was given up is no longer in `repairs`, so it stays lost. */
        if (segment->lost && (segment->repairing || !segment->resent)) {
            b->lost--;
            b->repairing -= segment->repairing;
            segment->lost = segment->repairing = false;
        }
    }
    b->unjudged = b->segments.first;
}
