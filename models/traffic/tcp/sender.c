#include "models/traffic/tcp/sender.h"

enum { FIRST_RTO_S = 1, MOST_RTO_S = 120, PROBE_MARGIN_MS = 2, PACING_BURST_MS = 1 };

static ho_time now(const struct ho_tcp_sender *s)
{
    return s->port.queue->now;
}

static bool counts(const struct ho_tcp_sender *s)
{
    return now(s) >= s->options.count_from;
}

static struct ho_tcp_control *control(struct ho_tcp_sender *s)
{
    s->control.now = now(s);
    s->control.in_flight = ho_tcp_in_flight(&s->board);
    s->control.delivered = s->board.delivered;
    return &s->control;
}

static void tell(struct ho_tcp_sender *s, enum ho_tcp_event event)
{
    s->model->event(s->options.congestion, control(s), event);
}

/* Timers */

/* Linux's estimator: the variance falls only once a round trip, and never below the least RTO. */
static void measure_rtt(struct ho_tcp_sender *s, ho_time rtt)
{
    ho_time error = rtt - s->control.srtt, change = (error < 0 ? -error : error) - s->deviation / 4;

    if (!s->control.srtt) {
        s->control.srtt = rtt;
        s->round_deviation = s->options.min_rto;
        s->deviation = 2 * rtt;
    } else {
        s->control.srtt += error / 8;
        s->deviation += error < 0 && change > 0 ? change / 8 : change;
    }
    s->round_deviation = ho_later(s->round_deviation, s->deviation);
    s->rttvar = ho_later(s->rttvar, s->round_deviation);
    if (s->board.segments.first > s->rtt_round_end) {
        s->rttvar -= (s->rttvar - s->round_deviation) / 4;
        s->rtt_round_end = s->board.segments.end;
        s->round_deviation = s->options.min_rto;
    }
    s->rto = ho_earlier(s->control.srtt + s->rttvar, ho_seconds(MOST_RTO_S));
    s->backoffs = 0;
}

static void await(struct ho_tcp_sender *s, int what, ho_time due)
{
    s->waits_for = what;
    ho_tcp_timer_at(s->port.queue, &s->timer, ho_later(due, now(s)));
}

/* A probe takes the timeout's place if it may, and comes no later. */
static void await_ack(struct ho_tcp_sender *s, ho_time timeout)
{
    int outstanding = ho_tcp_outstanding(&s->board);
    ho_time margin = outstanding == 1 ? s->options.min_rto : ho_ms(PROBE_MARGIN_MS);

    if (!outstanding)
        await(s, HO_TCP_RTO, HO_NEVER);
    else if (s->options.tail_loss_probe && s->control.state == HO_TCP_OPEN && !s->board.sacked &&
             !s->probe_end)
        await(s, HO_TCP_PROBE, ho_earlier(now(s) + 2 * s->control.srtt + margin, timeout));
    else
        await(s, HO_TCP_RTO, timeout);
}

/* Sending */

static void emit(struct ho_tcp_sender *s, int64_t seq, int bytes, bool resent)
{
    struct ho_tcp_segment segment = {
        .seq = seq, .stamp = now(s), .bytes = bytes, .syn = !s->established, .resent = resent
    };

    s->totals.retransmissions += resent && counts(s);
    s->last_sent = now(s);
    s->prr_out++;
    s->port.send(s->port.user, &segment);
}

/* The size of the next new segment; 0 if there is none, or the receiver has no room. */
static int next_bytes(const struct ho_tcp_sender *s)
{
    int bytes = (int)ho_earlier(s->written - s->next, HO_TCP_MSS);

    return s->next + bytes - s->acknowledged <= s->options.window_bytes ? bytes : 0;
}

static void send_new(struct ho_tcp_sender *s, int bytes)
{
    ho_scoreboard_send(&s->board, s->port.queue, s->next, bytes);
    emit(s, s->next, bytes, false);
    s->next += bytes;
}

static void resend(struct ho_tcp_sender *s, int64_t number)
{
    const struct ho_tcp_outstanding *segment = HO_RING_AT(s->board.segments, number);

    ho_scoreboard_resend(&s->board, s->port.queue, number);
    s->first_resent = ho_earlier(s->first_resent, now(s));
    s->unconfirmed++;
    emit(s, segment->seq, segment->bytes, true);
    if (number == s->board.segments.first && s->waits_for != HO_TCP_REORDERING)
        await(s, HO_TCP_RTO, now(s) + s->rto);
}

static void note_usage(struct ho_tcp_sender *s, bool full)
{
    int outstanding = ho_tcp_outstanding(&s->board);

    if (full || s->board.segments.first >= s->usage_round_end ||
        (!s->window_full && outstanding > s->most_outstanding)) {
        s->window_full = full;
        s->most_outstanding = outstanding;
        s->usage_round_end = s->board.segments.end;
    }
}

/* A paced sender goes in bursts of a millisecond's worth, and of at least two segments. */
static void transmit(struct ho_tcp_sender *s)
{
    struct ho_tcp_scoreboard *b = &s->board;
    double rate = s->control.pacing_per_s;
    int room = (int)s->control.cwnd - ho_tcp_in_flight(b), sent = 0;
    int most = rate > 0 ? (int)ho_later(2, (int64_t)(rate * 1e-3 * PACING_BURST_MS)) : room;
    int64_t end = b->segments.end;
    bool was_idle = !ho_tcp_outstanding(b);

    /* F-RTO tries new data, to see what the next ACK is for. */
    bool repairs =
        !(s->frto && b->segments.end == s->recovery_end && !s->backoffs && next_bytes(s));

    for (; sent < room && sent < most && now(s) >= s->paced_until; sent++)
        if (b->lost > b->repairing && repairs)
            resend(s, ho_scoreboard_next_lost(b));
        else if (next_bytes(s))
            send_new(s, next_bytes(s));
        else
            break;
    if (sent && rate > 0)
        s->paced_until = now(s) + ho_seconds(sent / rate);
    if (sent < room && s->paced_until > now(s))
        ho_tcp_timer_at(s->port.queue, &s->pacer, s->paced_until);
    if (sent < room && s->next == s->written && b->lost == b->repairing)
        b->app_limited_until = b->delivered + ho_tcp_in_flight(b) + 1;
    if (sent || room <= 0)
        note_usage(s, sent >= room);
    if (b->segments.end > end && (was_idle || s->waits_for == HO_TCP_PROBE)) {
        ho_time timeout = HO_RING_AT(b->segments, b->segments.first)->sent + s->rto;

        await_ack(s, timeout > now(s) ? timeout : now(s) + s->rto);
    }
}

static void pace(struct ho_timer *timer)
{
    struct ho_tcp_sender *s = HO_OWNER(timer, struct ho_tcp_sender, pacer.timer);

    if (ho_tcp_timer_expired(s->port.queue, &s->pacer))
        transmit(s);
}

/* Recovery */

static void reduce(struct ho_tcp_sender *s)
{
    s->prior_cwnd = s->control.cwnd;
    s->prior_ssthresh = s->control.ssthresh;
    s->may_undo = true;
    s->first_resent = HO_NEVER;
    s->unconfirmed = s->board.repairing;
    s->prr_delivered = s->prr_out = 0;
    s->probe_end = 0;
    tell(s, HO_TCP_CONGESTED);
}

static void undo(struct ho_tcp_sender *s)
{
    if (s->control.state == HO_TCP_LOSS)
        ho_scoreboard_undo(&s->board);
    if (!s->model->owns_window) {
        s->control.cwnd = fmax(s->control.cwnd, s->prior_cwnd);
        s->control.ssthresh = fmax(s->control.ssthresh, s->prior_ssthresh);
    }
    s->control.state = HO_TCP_OPEN;
    s->may_undo = s->frto = false;
    s->totals.undos += counts(s);
}

static void end_reduction(struct ho_tcp_sender *s)
{
    if (!s->model->owns_window)
        s->control.cwnd = s->control.ssthresh;
}

/* Proportional rate reduction. */
static void shrink_window(struct ho_tcp_sender *s, int acked, bool safe)
{
    int in_flight = ho_tcp_in_flight(&s->board);
    double short_by = s->control.ssthresh - in_flight, allowed;

    if (s->model->owns_window || !acked)
        return;
    s->prr_delivered += acked;
    if (short_by < 0)
        allowed = ceil(s->control.ssthresh * s->prr_delivered / s->prior_cwnd) - s->prr_out;
    else
        allowed = fmin(short_by, fmax(s->prr_delivered - s->prr_out, acked) + safe);
    s->control.cwnd = fmax(in_flight + fmax(allowed, !s->prr_out), 1);
}

static void detect_loss(struct ho_tcp_sender *s, struct ho_tcp_news *news)
{
    ho_time again = ho_scoreboard_detect_loss(&s->board, control(s), news);

    if (s->board.lost && (s->control.state == HO_TCP_OPEN ||
                          (s->control.state == HO_TCP_LOSS && news->lost_repair))) {
        reduce(s);
        s->control.state = HO_TCP_RECOVERY;
        s->recovery_end = s->board.segments.end;
        s->frto = false;
        s->totals.recoveries += counts(s);
    }
    if (again < HO_NEVER)
        await(s, HO_TCP_REORDERING, again);
    else if (news->advanced)
        await_ack(s, now(s) + s->rto);
    else if (s->waits_for == HO_TCP_REORDERING)
        await(s, HO_TCP_RTO, now(s) + s->rto);
}

/* Ends a recovery that is complete, or that proves needless. */
static void review_recovery(struct ho_tcp_sender *s, const struct ho_tcp_segment *ack,
                            const struct ho_tcp_news *news)
{
    bool open = s->control.state == HO_TCP_OPEN, resent = s->first_resent < HO_NEVER;
    bool all_duplicates = news->duplicate && s->unconfirmed > 0 && !--s->unconfirmed;
    bool only_delayed = !open && news->advanced && resent && ack->stamp < s->first_resent;

    if (s->may_undo &&
        (all_duplicates || only_delayed || (s->frto && news->first_original < s->recovery_end)))
        undo(s);
    else if (!open && s->board.segments.first >= s->recovery_end) {
        if (s->control.state == HO_TCP_RECOVERY)
            end_reduction(s);
        s->control.state = HO_TCP_OPEN;
        s->frto = false;
    } else if (s->frto)
        s->frto = s->board.segments.end > s->recovery_end ? news->advanced && !ack->blocks
                                                          : !news->advanced || next_bytes(s);
}

/* A probe that was sent again, and was no duplicate, has repaired a loss. */
static void review_probe(struct ho_tcp_sender *s, const struct ho_tcp_news *news)
{
    if (s->board.segments.first < s->probe_end)
        return;
    if (!s->probe_resent || news->duplicate)
        s->probe_end = 0;
    else if (s->board.segments.first > s->probe_end) {
        reduce(s);
        end_reduction(s);
        s->may_undo = false;
    }
}

static void probe(struct ho_tcp_sender *s)
{
    s->probe_resent = !next_bytes(s);
    if (s->probe_resent)
        resend(s, s->board.segments.end - 1);
    else
        send_new(s, next_bytes(s));
    s->probe_end = s->board.segments.end;
    await(s, HO_TCP_RTO, now(s) + s->rto);
}

static void time_out(struct ho_tcp_sender *s)
{
    bool was_open = s->control.state == HO_TCP_OPEN;

    s->totals.timeouts += !s->backoffs && counts(s);
    ho_scoreboard_time_out(&s->board, now(s));
    if (was_open || (s->control.state == HO_TCP_LOSS && !s->backoffs))
        reduce(s);
    s->frto = was_open || (s->frto && s->backoffs);
    s->control.cwnd = ho_tcp_in_flight(&s->board) + 1;
    s->control.state = HO_TCP_LOSS;
    s->recovery_end = s->board.segments.end;
    tell(s, HO_TCP_TIMED_OUT);
    resend(s, s->board.segments.first);
}

static void expire(struct ho_timer *timer)
{
    struct ho_tcp_sender *s = HO_OWNER(timer, struct ho_tcp_sender, timer.timer);

    if (!ho_tcp_timer_expired(s->port.queue, &s->timer))
        return;
    if (s->waits_for == HO_TCP_PROBE)
        probe(s);
    else if (s->waits_for == HO_TCP_REORDERING) {
        bool was_open = s->control.state == HO_TCP_OPEN;

        detect_loss(s, &(struct ho_tcp_news){ 0 });
        if (was_open && s->control.state == HO_TCP_RECOVERY)
            shrink_window(s, 1, false);
        transmit(s);
    } else {
        s->rto = ho_earlier(2 * s->rto, ho_seconds(MOST_RTO_S));
        if (s->established)
            time_out(s);
        else
            emit(s, 0, 0, true);
        s->backoffs++;
        await(s, HO_TCP_RTO, now(s) + s->rto);
    }
}

/* The application and the network */

static void establish(struct ho_tcp_sender *s, const struct ho_tcp_segment *syn_ack)
{
    s->established = true;
    s->board.min_rtt = ho_later(now(s) - syn_ack->stamp, 1);
    measure_rtt(s, s->board.min_rtt);
    await(s, HO_TCP_RTO, HO_NEVER);
    tell(s, HO_TCP_ESTABLISHED);
    transmit(s);
}

void ho_tcp_receive_ack(struct ho_tcp_sender *s, const struct ho_tcp_segment *ack)
{
    struct ho_tcp_control *tcp = &s->control;
    struct ho_tcp_news news = { .sample.prior_in_flight = ho_tcp_in_flight(&s->board),
                                .first_original = INT64_MAX };

    if (ack->syn) {
        if (!s->established)
            establish(s, ack);
        return;
    }
    ho_scoreboard_acknowledge(&s->board, ack, now(s), &news);
    s->acknowledged = ho_later(s->acknowledged, ack->seq);
    if (news.oldest_rtt || news.advanced)
        measure_rtt(s, news.oldest_rtt ? news.oldest_rtt : ho_later(now(s) - ack->stamp, 1));
    if (news.sample.rtt && counts(s)) {
        s->totals.rtt_samples++;
        s->totals.rtt_ns += (double)news.sample.rtt;
    }
    if (s->probe_end)
        review_probe(s, &news);
    if (tcp->state != HO_TCP_OPEN || news.duplicate)
        review_recovery(s, ack, &news);
    detect_loss(s, &news);
    if (tcp->state == HO_TCP_RECOVERY)
        shrink_window(s, news.sample.acked, news.advanced && !news.sample.lost);
    else
        news.sample.may_grow =
            (news.advanced || s->board.reordering_seen) &&
            (s->window_full || (tcp->cwnd < tcp->ssthresh && tcp->cwnd < 2 * s->most_outstanding));
    s->model->acked(s->options.congestion, control(s), &news.sample);
    if (s->options.pacing && !s->model->owns_window)
        tcp->pacing_per_s = (tcp->cwnd < tcp->ssthresh / 2 ? 2e9 : 1.2e9) *
                            fmax(tcp->cwnd, ho_tcp_outstanding(&s->board)) / (double)tcp->srtt;
    transmit(s);
}

/* RFC 2861: the window halves for each timeout's length of silence. */
static void restart(struct ho_tcp_sender *s)
{
    struct ho_tcp_control *tcp = &s->control;
    int64_t halvings = ho_earlier((now(s) - s->last_sent) / s->rto, 64);

    if (halvings && !s->model->owns_window) {
        tcp->ssthresh = fmax(tcp->ssthresh, 0.75 * tcp->cwnd);
        tcp->cwnd = fmax(ldexp(tcp->cwnd, -(int)halvings), fmin(tcp->cwnd, HO_TCP_INITIAL_WINDOW));
    }
    tell(s, HO_TCP_RESTARTED);
}

void ho_tcp_write(struct ho_tcp_sender *s, int64_t bytes)
{
    if (s->established && s->acknowledged == s->written)
        restart(s);
    s->written += ho_earlier(bytes, HO_TCP_ENDLESS - s->written);
    if (s->established)
        transmit(s);
}

void ho_tcp_sender_open(struct ho_tcp_sender *s, struct ho_tcp_port port,
                        struct ho_tcp_options options, struct ho_rng rng)
{
    const struct ho_congestion_model *model = ho_module_of(options.congestion);

    *s = (struct ho_tcp_sender){
        .port = port,
        .options = options,
        .model = model,
        .control = { .cwnd = HO_TCP_INITIAL_WINDOW,
                     .ssthresh = INFINITY,
                     .paced = options.pacing,
                     .rng = rng,
                     .own = ho_alloc(port.queue->scope, model->state_size) },
        .timer.timer.fire = expire,
        .pacer.timer.fire = pace,
        .rto = ho_seconds(FIRST_RTO_S),
    };
    emit(s, 0, 0, false);
    await(s, HO_TCP_RTO, now(s) + s->rto);
}

void ho_tcp_sender_close(struct ho_tcp_sender *s)
{
    ho_timer_stop(&s->timer.timer);
    ho_timer_stop(&s->pacer.timer);
}
