#include "models/traffic/tcp/congestion/congestion.h"

/* clang-format off */
#define PARAMS(X) \
    X(FLAG, hystart, true, "Whether slow start ends once the round trip grows, or a train of ACKs fills it") \
    X(FLAG, fast_convergence, true, "Whether a flow whose losses come ever sooner yields more")
/* clang-format on */
HO_PARAMS(PARAMS);

static const double C = 0.4, BETA = 0.7;

enum { HYSTART_WINDOW = 16, HYSTART_SAMPLES = 8, TRAIN_GAP_MS = 2 };

struct cubic {
    double w_max, w_est, origin, k_s;
    bool in_epoch;
    ho_time epoch, last_ack, min_rtt;

    /* HyStart's round trip. */
    int64_t round_end;
    ho_time round_start, train_end, round_rtt;
    int samples;
};

static bool path_is_full(struct cubic *c, const struct ho_tcp_control *tcp, ho_time rtt)
{
    if (tcp->delivered > c->round_end) {
        c->round_end = tcp->delivered + tcp->in_flight;
        c->round_start = c->train_end = tcp->now;
        c->round_rtt = HO_NEVER;
        c->samples = 0;
    }
    if (tcp->cwnd < HYSTART_WINDOW)
        return false;
    if (tcp->now - c->train_end <= ho_ms(TRAIN_GAP_MS)) {
        c->train_end = tcp->now;
        if (tcp->now - c->round_start > (c->min_rtt + ho_ms(1)) / (tcp->paced ? 1 : 2))
            return true;
    }
    c->round_rtt = ho_earlier(c->round_rtt, rtt);
    return ++c->samples > HYSTART_SAMPLES &&
           c->round_rtt > c->min_rtt + ho_earlier(ho_later(c->min_rtt / 8, ho_ms(4)), ho_ms(16));
}

/* RFC 9438, 4.2 to 4.5, with Linux's bounds on the growth for each segment. */
static void avoid_congestion(struct cubic *c, struct ho_tcp_control *tcp, double segments)
{
    if (!c->in_epoch) {
        c->in_epoch = true;
        c->epoch = tcp->now;
        c->w_est = tcp->cwnd;
        c->origin = fmax(c->w_max, tcp->cwnd);
        c->k_s = cbrt((c->origin - tcp->cwnd) / C);
    }

    double t = 1e-9 * (double)(tcp->now + c->min_rtt - c->epoch) - c->k_s, share = 1 / tcp->cwnd;
    double target = c->origin + C * t * t * t, least = c->w_max > 0 ? 0.01 * share : 0.05;

    c->w_est += 3 * (1 - BETA) / (1 + BETA) * segments * share;

    double growth = ((target > c->w_est ? target : c->w_est) - tcp->cwnd) * share;

    tcp->cwnd += segments * (growth < least ? least : (growth > 0.5 ? 0.5 : growth));
}

static void acked(const void *self, struct ho_tcp_control *tcp, const struct ho_tcp_sample *sample)
{
    const params *p = self;
    struct cubic *c = tcp->own;

    c->last_ack = tcp->now;
    if (sample->rtt) {
        c->min_rtt = c->min_rtt ? ho_earlier(c->min_rtt, sample->rtt) : sample->rtt;
        if (p->hystart && tcp->cwnd < tcp->ssthresh && path_is_full(c, tcp, sample->rtt))
            tcp->ssthresh = tcp->cwnd;
    }

    double left = sample->may_grow ? ho_tcp_slow_start(tcp, sample->acked) : 0;

    if (left > 0)
        avoid_congestion(c, tcp, left);
}

static void event(const void *self, struct ho_tcp_control *tcp, enum ho_tcp_event what)
{
    const params *p = self;
    struct cubic *c = tcp->own;

    if (what == HO_TCP_CONGESTED) {
        c->in_epoch = false;
        c->w_max = tcp->cwnd * (p->fast_convergence && tcp->cwnd < c->w_max ? (1 + BETA) / 2 : 1);
        tcp->ssthresh = fmax(floor(BETA * tcp->cwnd), 2);
    } else if (what == HO_TCP_TIMED_OUT)
        *c = (struct cubic){ 0 };
    else if (what == HO_TCP_RESTARTED) /* the curve stands still while the flow is idle */
        c->epoch += tcp->now - c->last_ack;
}

HO_MODULE(ho_congestion_model, congestion_cubic) = {
    { HO_NAMED("congestion", "cubic"),
      .doc = "RFC 9438, Linux's default: a loss takes 30% of the window, which then follows a "
             "cubic in time." },
    .state_size = sizeof(struct cubic),
    .acked = acked,
    .event = event,
};
