/* TCP over a plain wire. */
#include "test/harness.h"
#include "test/models/traffic/tcp/wire.h"

static const char *const controls[] = { "cubic", "reno", "bbr" };

/* So fast and deep that only its round trip of 50 ms matters. */
static struct wire w = { .rate_mbps = 1e5, .delay_ms = 25, .queue_packets = 100000 };

/* The handshake takes a round trip. Then windows of 10, 20 and 40 segments go, 50 ms apart. */
TEST(slow_start_doubles_ten_segments)
{
    wire_open(&w, "reno", "", 70 * HO_TCP_MSS);
    wire_run(&w, 0.1);
    ck_assert_int_eq(w.bytes, 10 * HO_TCP_MSS);
    wire_run(&w, 0.15);
    ck_assert_int_eq(w.bytes, 30 * HO_TCP_MSS);
    wire_run(&w, 5);
    ck_assert_int_eq(w.bytes, 70 * HO_TCP_MSS);
    ck_assert_double_eq_tol(ho_to_ms(w.last_delivery), 175, 0.1);
    ck_assert_int_eq(w.resent, 0);
}

TEST_EACH(the_receive_window_limits_the_rate, 3)
{
    w.options.window_bytes = 100 * HO_TCP_MSS;
    w.from_s = 2;
    wire_open(&w, controls[_i], "", HO_TCP_ENDLESS);
    wire_run(&w, 9);
    ck_assert_double_eq_tol(wire_goodput_mbps(&w), 100 * HO_TCP_MSS * 8e-6 / 0.05, 0.5);
}

/* The RTO is 250 ms. The last ACK before the outage starts the timer, at 2 s. */
static void play_outage(bool holds)
{
    w.options.window_bytes = 10 * HO_TCP_MSS;
    w.holds = holds;
    w.outage_s = holds ? 2 : 2.01;
    w.outage_ms = 1000;
    w.from_s = 1;
    wire_open(&w, "reno", "tail_loss_probe", HO_TCP_ENDLESS);
    wire_run(&w, 5);
}

TEST(after_a_lossy_outage_backoff_decides_the_stall)
{
    play_outage(false);
    ck_assert_double_eq_tol(ho_to_ms(w.resent_at[0]), 2250, 1);
    ck_assert_double_eq_tol(ho_to_ms(w.resent_at[1]), 2750, 1);
    ck_assert_double_eq_tol(ho_to_ms(w.resent_at[2]), 3750, 1);
    ck_assert_double_eq_tol(ho_to_ms(w.longest_gap), 1750 + 50, 1); /* from before that ACK */
    ck_assert_int_eq(w.sender.totals.undos, 0);
}

TEST(after_a_buffered_outage_data_resumes_at_once_and_the_timeout_is_undone)
{
    play_outage(true);
    ck_assert_double_eq_tol(ho_to_ms(w.longest_gap), 1000 + 50, 1);
    ck_assert_int_eq(w.sender.totals.retransmissions, 2);
    ck_assert_int_eq(w.sender.totals.undos, 1);
    ck_assert(isinf(w.sender.control.ssthresh));
}

/* The last of ten segments is lost. The ninth's ACK is back at 100 ms. With one segment left a
 * probe would wait as long as the RTO, which SYN's variance of 200 ms makes 250 ms. */
TEST(a_lost_tail_is_repaired)
{
    w.lose_seq = 9 * HO_TCP_MSS;
    wire_open(&w, "cubic", "", 10 * HO_TCP_MSS);
    wire_run(&w, 2);
    ck_assert_double_eq_tol(ho_to_ms(w.last_delivery), 100 + 250 + 25, 1);
    ck_assert_int_eq(w.sender.totals.timeouts, 0);
}

/* The second window is lost. A probe goes 2 SRTT + 2 ms later, and its SACK shows up the rest. */
TEST(a_probe_spares_the_timeout)
{
    w.outage_s = 0.12;
    w.outage_ms = 10;
    wire_open(&w, "cubic", "", 30 * HO_TCP_MSS);
    wire_run(&w, 2);
    ck_assert_double_eq_tol(ho_to_ms(w.resent_at[0]), 100 + 102, 1);
    ck_assert_double_eq_tol(ho_to_ms(w.resent_at[1]), 100 + 102 + 50, 1);
    ck_assert_int_eq(w.sender.totals.timeouts, 0);
    ck_assert_int_eq(w.sender.totals.retransmissions, 20);
    ck_assert_int_eq(w.bytes, 30 * HO_TCP_MSS);
}

/* Only one segment follows the lost one, so RACK waits a quarter of the round trip more. */
TEST(rack_finds_a_loss_by_time)
{
    w.lose_seq = 8 * HO_TCP_MSS;
    wire_open(&w, "cubic", "", 10 * HO_TCP_MSS);
    wire_run(&w, 2);
    ck_assert_int_eq(w.resent, 1);
    ck_assert_double_eq_tol(ho_to_ms(w.resent_at[0]), 100 + 12.5, 0.1);
}

TEST(a_lost_syn_is_sent_again_after_a_second)
{
    w.outage_ms = 2000;
    wire_open(&w, "cubic", "", 1);
    wire_run(&w, 5);
    ck_assert_double_eq_tol(ho_to_ms(w.last_delivery), 3000 + 75, 0.1);
}

/* Mathis et al.: the mean window is sqrt(1.5 / p). */
TEST(reno_follows_its_closed_form)
{
    w.lose_every = 10000;
    w.from_s = 60;
    wire_open(&w, "reno", "", HO_TCP_ENDLESS);
    wire_run(&w, 260);
    ck_assert_double_eq_tol(wire_goodput_mbps(&w) / (HO_TCP_MSS * 8e-6 / 0.05 * sqrt(1.5e4)), 1,
                            0.05);
}

/* RFC 9438, 5.1: the mean window is 1.054 (RTT / p)^0.75. */
TEST(cubic_follows_its_closed_form)
{
    w.delay_ms = 100;
    w.lose_every = 10000;
    w.from_s = 1500;
    wire_open(&w, "cubic", "fast_convergence", HO_TCP_ENDLESS);
    wire_run(&w, 1800);
    ck_assert_double_eq_tol(
        wire_goodput_mbps(&w) / (HO_TCP_MSS * 8e-6 / 0.2 * 1.054 * pow(0.2e4, 0.75)), 1, 0.05);
}

/* K = cbrt(100 * 0.3 / 0.4). The curve is flat there, and looks a round trip ahead. */
TEST(cubic_regains_a_window_of_100_in_4217_ms)
{
    wire_open(&w, "cubic", "", 0);

    struct ho_tcp_control tcp = w.sender.control;
    struct ho_tcp_sample ack = { .acked = 1, .rtt = ho_ms(200), .may_grow = true };

    tcp.cwnd = 100;
    w.sender.model->event(w.options.congestion, &tcp, HO_TCP_CONGESTED);
    ck_assert_double_eq(tcp.cwnd = tcp.ssthresh, 70);
    for (; tcp.now < ho_ms(4217); tcp.now += ho_ms(200 / tcp.cwnd)) {
        double t = ho_to_seconds(tcp.now) - 4.217;

        ck_assert_double_eq_tol(tcp.cwnd, 100 + 0.4 * t * t * t, 0.5);
        w.sender.model->acked(w.options.congestion, &tcp, &ack);
    }
}

/* The path holds 42 segments, and the queue far more. */
TEST(hystart_and_bbr_keep_a_deep_queue_short)
{
    struct wire bbr;

    w.rate_mbps = 10;
    bbr = w;
    bbr.from_s = 3;
    wire_open(&w, "cubic", "", HO_TCP_ENDLESS);
    wire_run(&w, 1);
    ck_assert_double_lt(w.sender.control.ssthresh, 5 * 42); /* the queue shows a round trip late */
    wire_open(&bbr, "bbr", "", HO_TCP_ENDLESS);
    wire_run(&bbr, 9);
    ck_assert_double_eq_tol(wire_goodput_mbps(&bbr), 10.0 * HO_TCP_MSS / 1502, 0.15);
    ck_assert_double_lt(ho_to_ms(bbr.sender.control.srtt), 1.25 * 52);
    ho_scope_close(&bbr.scope);
}

/* The second window of 20 goes at twice 20 segments a round trip, or less. */
TEST(pacing_spreads_a_window)
{
    w.options.pacing = true;
    wire_open(&w, "reno", "", 30 * HO_TCP_MSS);
    wire_run(&w, 1);
    ck_assert_double_eq_tol(ho_to_ms(w.last_delivery), 125 + 25, 4);
}

TEST_EACH(every_byte_arrives_through_heavy_loss_in_bounded_memory, 12)
{
    w.rate_mbps = 20;
    w.queue_packets = 30;
    w.random_loss = (const double[]){ 0.001, 0.02, 0.1, 0.2 }[_i / 3];
    w.options.window_bytes = 100 * HO_TCP_MSS;
    w.options.pacing = _i % 2;
    wire_open(&w, controls[_i % 3], "", 0);
    for (int i = 0; i < 200; i++) {
        ho_tcp_write(&w.sender, 1 + 997 * i);
        wire_run(&w, i);
    }
    wire_run(&w, 1e6);
    ck_assert_int_eq(w.bytes, 200 + 997 * 199 * 100);
    ck_assert_int_eq(w.sender.acknowledged, w.bytes);
    ck_assert_int_eq(w.sender.board.lost | w.sender.board.sacked | w.sender.board.repairing, 0);
    ck_assert_int_le(w.sender.board.segments.room, 128);
    ck_assert_int_le(w.sender.board.repairs.room, 256);
}
