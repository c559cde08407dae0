#include "models/traffic/tcp/congestion/congestion.h"

#define PARAMS(X)
HO_PARAMS(PARAMS);

static const double HIGH_GAIN = 2.885, CYCLE[] = { 1.25, 0.75, 1, 1, 1, 1, 1, 1 };

enum { RATE_ROUNDS = 10, BURST_ROUNDS = 5, MIN_RTT_S = 10, PROBE_RTT_MS = 200, LEAST_WINDOW = 4 };

struct bbr {
    enum { STARTUP, DRAIN, PROBE_BW, PROBE_RTT } mode;
    int64_t round, round_end, rate_round;
    double rates[RATE_ROUNDS], rate; /* the best of each round trip, and of them all */
    double full_rate;
    int flat_rounds, phase;
    ho_time min_rtt, min_rtt_at, phase_at, probe_until;
    int64_t probe_round, drained_until; /* `delivered`, up to which PROBE_RTT spoils the samples */
    double bursts[2], burst_acked;      /* segments that were acknowledged ahead of the rate */
    ho_time burst_at;
    double saved_cwnd;
    bool recovering, conserving, restarted;
    enum ho_tcp_state last_state;
};

static double larger(double a, double b)
{
    return a > b ? a : b;
}

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

static bool pipe_is_full(const struct bbr *b)
{
    return b->flat_rounds >= 3;
}

/* A multiple of the bandwidth-delay product, with room for three bursts of the pacer. */
static double window(const struct bbr *b, double gain)
{
    return gain * b->rate * 1e-9 * (double)b->min_rtt + 3 * larger(2, b->rate * 1e-3);
}

static void measure_rate(struct bbr *b, const struct ho_tcp_control *tcp,
                         const struct ho_tcp_sample *s)
{
    bool new_round = s->prior_delivered >= b->round_end;
    bool limited = s->app_limited || s->prior_delivered < b->drained_until;

    if (new_round) {
        b->round_end = tcp->delivered;
        b->conserving = false;
        if (++b->round % BURST_ROUNDS == 0)
            b->bursts[b->round / BURST_ROUNDS % 2] = 0;
    }
    if (limited && s->rate_per_s < b->rate)
        return;
    if (b->rate_round < b->round) {
        b->rate_round = b->round;
        b->rate = b->rates[b->round % RATE_ROUNDS] = 0;
        for (int i = 0; i < RATE_ROUNDS; i++)
            b->rate = larger(b->rate, b->rates[i]);
    }
    b->rates[b->round % RATE_ROUNDS] = larger(b->rates[b->round % RATE_ROUNDS], s->rate_per_s);
    b->rate = larger(b->rate, s->rate_per_s);
    if (new_round && !limited && !pipe_is_full(b)) {
        b->flat_rounds = b->rate < 1.25 * b->full_rate ? b->flat_rounds + 1 : 0;
        b->full_rate = b->flat_rounds ? b->full_rate : b->rate;
    }
}

/* A radio link returns ACKs in bursts, and the window must last through the gaps. */
static void measure_bursts(struct bbr *b, const struct ho_tcp_control *tcp, int acked)
{
    double expected = b->rate * 1e-9 * (double)(tcp->now - b->burst_at);
    double *most = &b->bursts[b->round / BURST_ROUNDS % 2];

    if (b->burst_acked <= expected) {
        b->burst_acked = expected = 0;
        b->burst_at = tcp->now;
    }
    b->burst_acked += acked;
    *most = larger(*most, smaller(b->burst_acked - expected, tcp->cwnd));
}

static void start_cycle(struct bbr *b, struct ho_tcp_control *tcp)
{
    b->mode = pipe_is_full(b) ? PROBE_BW : STARTUP;
    b->phase = (2 + (int)(7 * ho_uniform(&tcp->rng))) % HO_COUNT(CYCLE);
    b->phase_at = tcp->now;
}

static void advance(struct bbr *b, struct ho_tcp_control *tcp, const struct ho_tcp_sample *s)
{
    double gain = CYCLE[b->phase];
    bool lasted = tcp->now - b->phase_at > b->min_rtt;

    if (b->mode == PROBE_BW &&
        (gain > 1 ? lasted && (s->lost || s->prior_in_flight >= window(b, gain))
                  : lasted || (gain < 1 && s->prior_in_flight <= window(b, 1)))) {
        b->phase = (b->phase + 1) % HO_COUNT(CYCLE);
        b->phase_at = tcp->now;
    }
    if (b->mode == STARTUP && pipe_is_full(b))
        b->mode = DRAIN;
    if (b->mode == DRAIN && tcp->in_flight <= window(b, 1))
        start_cycle(b, tcp);
}

static void save_window(struct bbr *b, const struct ho_tcp_control *tcp)
{
    b->saved_cwnd = larger(b->recovering || b->mode == PROBE_RTT ? b->saved_cwnd : 0, tcp->cwnd);
}

static void measure_rtt(struct bbr *b, struct ho_tcp_control *tcp, ho_time rtt)
{
    bool expired = tcp->now > b->min_rtt_at + ho_seconds(MIN_RTT_S);

    if (rtt && (rtt < b->min_rtt || expired)) {
        b->min_rtt = rtt;
        b->min_rtt_at = tcp->now;
    }
    if (expired && !b->restarted && b->mode != PROBE_RTT) {
        save_window(b, tcp);
        b->mode = PROBE_RTT;
        b->probe_until = HO_NEVER;
    }
    b->restarted = false;
    if (b->mode != PROBE_RTT)
        return;
    b->drained_until = tcp->delivered + tcp->in_flight;
    if (b->probe_until == HO_NEVER && tcp->in_flight <= LEAST_WINDOW) {
        b->probe_until = tcp->now + ho_ms(PROBE_RTT_MS);
        b->probe_round = b->round;
        b->round_end = tcp->delivered;
    } else if (tcp->now > b->probe_until && b->round > b->probe_round) {
        b->min_rtt_at = tcp->now;
        tcp->cwnd = larger(tcp->cwnd, b->saved_cwnd);
        start_cycle(b, tcp);
    }
}

static void set_window(struct bbr *b, struct ho_tcp_control *tcp, const struct ho_tcp_sample *s)
{
    double burst = smaller(larger(b->bursts[0], b->bursts[1]), 0.1 * b->rate);
    double target = pipe_is_full(b) ? window(b, 2) + burst : window(b, HIGH_GAIN);

    tcp->cwnd = larger(tcp->cwnd - s->lost, 1);
    if (tcp->state == HO_TCP_RECOVERY && b->last_state != HO_TCP_RECOVERY) {
        b->conserving = true; /* for a round trip, one segment goes for each that arrives */
        b->round_end = tcp->delivered;
        tcp->cwnd = 0;
    } else if (tcp->state == HO_TCP_OPEN && b->recovering) {
        b->recovering = b->conserving = false;
        tcp->cwnd = larger(tcp->cwnd, b->saved_cwnd);
    }
    b->last_state = tcp->state;
    if (b->conserving)
        tcp->cwnd = larger(tcp->cwnd, tcp->in_flight + s->acked);
    else if (tcp->cwnd + s->acked < target || tcp->delivered < HO_TCP_INITIAL_WINDOW)
        tcp->cwnd = larger(tcp->cwnd + s->acked, LEAST_WINDOW);
    else if (pipe_is_full(b))
        tcp->cwnd = target;
    if (b->mode == PROBE_RTT && tcp->cwnd > LEAST_WINDOW)
        tcp->cwnd = LEAST_WINDOW;
}

static void acked(const void *self, struct ho_tcp_control *tcp, const struct ho_tcp_sample *sample)
{
    struct bbr *b = tcp->own;

    if (!sample->acked)
        return;
    if (sample->rate_per_s > 0) {
        measure_rate(b, tcp, sample);
        measure_bursts(b, tcp, sample->acked);
    }
    advance(b, tcp, sample);
    measure_rtt(b, tcp, sample->rtt);

    const double gains[] = { HIGH_GAIN, 1 / HIGH_GAIN, CYCLE[b->phase], 1 };

    tcp->pacing_per_s =
        larger(0.99 * gains[b->mode] * b->rate, pipe_is_full(b) ? 0 : tcp->pacing_per_s);
    set_window(b, tcp, sample);
}

static void event(const void *self, struct ho_tcp_control *tcp, enum ho_tcp_event what)
{
    struct bbr *b = tcp->own;

    if (what == HO_TCP_ESTABLISHED) {
        b->min_rtt = tcp->srtt;
        b->min_rtt_at = tcp->now;
        tcp->pacing_per_s = HIGH_GAIN * tcp->cwnd / ho_to_seconds(tcp->srtt);
    } else if (what == HO_TCP_CONGESTED) {
        save_window(b, tcp);
        b->recovering = true;
    } else if (what == HO_TCP_TIMED_OUT)
        b->full_rate = 0;
    else
        b->restarted = true;
}

HO_MODULE(ho_congestion_model, congestion_bbr) = {
    { HO_NAMED("congestion", "bbr"),
      .doc = "BBR version 1: paces at the best rate of ten round trips, with a window of twice "
             "that rate times the least round trip." },
    .state_size = sizeof(struct bbr),
    .owns_window = true,
    .acked = acked,
    .event = event,
};
