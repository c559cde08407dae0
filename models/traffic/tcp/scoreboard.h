/* What a sender knows of its outstanding segments: which have arrived (RFC 6675), which are lost
 * (RACK, RFC 8985), and at what rate they are delivered. Segments are numbered from 0. */
#pragma once

#include "core/base/ring.h"
#include "models/traffic/tcp/congestion/congestion.h"
#include "models/traffic/tcp/segment.h"

struct ho_tcp_outstanding {
    int64_t seq;
    ho_time sent; /* last */

    /* The scoreboard's three when it was sent. */
    int64_t delivered;
    ho_time delivered_at, interval_start;

    int sacked; /* if it is, how many in a row from it are known to be */
    short bytes;
    bool lost : 1, repairing : 1; /* the latter is lost, and on its way again */
    bool resent : 1, app_limited : 1;
};

struct ho_tcp_scoreboard {
    HO_RING(struct ho_tcp_outstanding) segments;
    int sacked, lost, repairing;
    int64_t first_lost; /* none before it waits to be sent again */
    ho_time min_rtt;

    /* RACK: the last sent of those that have arrived, and those that it has yet to judge. */
    ho_time rack_sent, rack_rtt;
    int64_t rack_number, highest_arrived, unjudged;
    HO_RING(struct ho_tcp_repair {
        int64_t number;
        ho_time sent;
    })
    repairs;
    bool reordering_seen;

    int64_t delivered, app_limited_until;
    ho_time delivered_at, interval_start;
};

/* What an ACK changed. */
struct ho_tcp_news {
    struct ho_tcp_sample sample;
    bool advanced, duplicate; /* the cumulative ACK moved; it has a D-SACK block */
    ho_time echo;
    bool covers_resent, lost_repair;
    ho_time oldest_rtt;     /* of the segments that were sent only once, or 0 */
    int64_t first_original; /* the lowest number among those, or INT64_MAX */
};

static inline int ho_tcp_outstanding(const struct ho_tcp_scoreboard *board)
{
    return (int)(board->segments.end - board->segments.first);
}

static inline int ho_tcp_in_flight(const struct ho_tcp_scoreboard *board)
{
    return ho_tcp_outstanding(board) - board->sacked - board->lost + board->repairing;
}

/* Note that a segment is sent now: a new one, or that one again. */
void ho_scoreboard_send(struct ho_tcp_scoreboard *board, struct ho_queue *queue, int64_t seq,
                        int bytes);
void ho_scoreboard_resend(struct ho_tcp_scoreboard *board, struct ho_queue *queue, int64_t number);

/* The first that waits to be sent again. There must be one: `lost` exceeds `repairing`. */
int64_t ho_scoreboard_next_lost(struct ho_tcp_scoreboard *board);

void ho_scoreboard_acknowledge(struct ho_tcp_scoreboard *board, const struct ho_tcp_segment *ack,
                               ho_time now, struct ho_tcp_news *news);

/* Marks what RACK finds lost. Returns when it should look again, or HO_NEVER. */
ho_time ho_scoreboard_detect_loss(struct ho_tcp_scoreboard *board, const struct ho_tcp_control *tcp,
                                  struct ho_tcp_news *news);

/* After a timeout, marks all that has had time to arrive; and after a needless one, takes it back.
 */
void ho_scoreboard_time_out(struct ho_tcp_scoreboard *board, ho_time now);
void ho_scoreboard_undo(struct ho_tcp_scoreboard *board);
