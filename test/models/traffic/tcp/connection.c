/* TCP over the radio. */
#include "test/harness.h"

#include <stdlib.h>

#define CELL "cell {} downlink { core_ms = 10, queue_packets = 100 } uplink { queue_packets = 100 }"
#define UE(traffic) "ue { mobility = mobility.linear { x_m = 100 }, traffic = " traffic " }"

static const char *const controls[] = { "cubic", "reno", "bbr" };
static const char *const directions[] = { "downlink", "uplink" };

static void play_briefly(const char *text)
{
    play_with((struct ho_run_options){ .text = text }, HO_LEVEL_SUMMARY);
}

TEST_EACH(two_equal_flows_fill_a_cell_and_share_it_evenly, 6)
{
    const char *setting = "carrier { bandwidth_mhz = 3 } simulation { duration_s = 20 }" CELL;

    play_briefly(
        format("%s" UE("traffic.cbr { bytes = 1500, interval_ms = 0.2, direction = '%s' }"),
               setting, directions[_i / 3]));
    play_briefly(format(
        "%s for i = 1, 2 do " UE("traffic.tcp { congestion = '%s', direction = '%s' }") " end",
        setting, controls[_i % 3], directions[_i / 3]));

    double half_mbps = number("SELECT throughput_mbps FROM flows") * 1448 / 1500 / 2;

    for (int ue = 1; ue <= 2; ue++)
        ck_assert_double_eq_tol(
            number("SELECT goodput_mbps FROM flows WHERE run = 2 AND ue = %d", ue) / half_mbps, 1,
            0.08);
}

TEST(acks_cross_the_other_direction)
{
    for (int ms = 1; ms <= 31; ms += 30)
        play(CELL "uplink { processing_ms = %d } simulation { duration_s = 5 }" UE(
                 "traffic.tcp { window_bytes = 2896 }"),
             ms);
    ck_assert_double_eq_tol(number("SELECT max(mean_rtt_ms) - min(mean_rtt_ms) FROM flows"), 30, 3);
}

TEST(a_file_is_finished_when_its_last_byte_arrives)
{
    play(CELL "simulation { duration_s = 2 }" UE("{ traffic.tcp { bytes = 100000, start_s = 0.5 },"
                                                 " traffic.tcp { bytes = 1e12, start_s = 1.5 } }"));
    ck_assert_str_eq(rows("SELECT flow, bytes, start_ms, finish_ms = (SELECT max(received_ms) FROM"
                          " segments WHERE flow = 1 AND kind = 'data'), duration_ms ="
                          " round(coalesce(finish_ms, 2000) - start_ms, 6) FROM files"),
                     "1|100000|500|1|1; 2|1000000000000|1500||1");
    ck_assert_double_eq_tol(number("SELECT goodput_mbps FROM flows WHERE flow = 1"), 0.4, 1e-9);
    ck_assert_double_eq(number("SELECT mean_file_ms FROM summary"),
                        number("SELECT avg(duration_ms) FROM files"));
}

TEST(no_new_data_goes_after_the_stop)
{
    play(CELL "simulation { duration_s = 2 }" UE("traffic.tcp { stop_s = 0.5 }"));
    ck_assert_double_eq_tol(
        number("SELECT max(sent_ms) FROM segments WHERE kind = 'data' AND NOT resent"), 490, 10);
    ck_assert_double_eq(number("SELECT max(seq + bytes) FROM segments WHERE kind = 'data'"),
                        number("SELECT max(seq) FROM segments WHERE kind = 'ack'"));
}

/* 1,000 files are due, with a deviation of 32. A share 1 - 1/e of the spacings is under the mean.
 */
TEST(ftp_files_come_as_a_poisson_process)
{
    play_briefly(
        CELL "simulation { duration_s = 201 }" UE("traffic.ftp { bytes = 5000, stop_s = 200 }"));
    ck_assert_double_eq_tol(number("SELECT count(finish_ms) FROM files"), 1000, 100);
    ck_assert_double_eq_tol(number("SELECT avg(gap < 200) FROM (SELECT start_ms - lag(start_ms)"
                                   " OVER (ORDER BY start_ms) AS gap FROM files)"),
                            1 - exp(-1), 0.05);
    ck_assert_double_eq_tol(number("SELECT goodput_mbps * 201e6 / 8 FROM flows"),
                            number("SELECT sum(bytes) FROM files"), 0.01);
    ck_assert_double_ge(number("SELECT min(duration_ms) FROM files"), 10);
    ck_assert_double_lt(number("SELECT max_gap_ms FROM flows"), 100); /* being idle is no gap */
}

TEST(files_that_never_finish_are_listed)
{
    play_briefly(
        CELL "simulation { duration_s = 2 }" UE("traffic.ftp { bytes = 1e9, interval_ms = 20 }"));
    ck_assert_double_eq_tol(number("SELECT count(*) FROM files WHERE finish_ms ISNULL"), 100, 30);
}

#define HANDOVER                                                                                 \
    "carrier { bandwidth_mhz = 3, interference_db = -300 }"                                      \
    "cell { levels = {{0, -60}, {1.9, -60}, {2, -70}} }"                                         \
    "cell { levels = {{0, -90}, {1.9, -90}, {2, -50}} } downlink { core_ms = 10 }"               \
    "handover { execution_ms = 1000, t304_ms = 2000, forwarding = %s }"                          \
    "simulation { duration_s = 6, policy = policy.a3 { ttt_ms = 0 } }"                           \
    "ue { traffic = { traffic.tcp { window_bytes = 14480, tail_loss_probe = false, direction = " \
    "'%s' }, traffic.cbr {} } }"

/* Without forwarding the third retry gets through, seven RTOs of 200 ms and a round trip later. */
TEST(a_stall_lasts_until_data_comes_in_order)
{
    play(HANDOVER, "true", "downlink");
    play(HANDOVER, "false", "downlink");
    ck_assert_double_eq_tol(number("SELECT stall_ms FROM stalls WHERE run = 1 AND flow = 1"), 1020,
                            30);
    ck_assert_double_eq_tol(number("SELECT stall_ms FROM stalls WHERE run = 2 AND flow = 1"),
                            7 * number("SELECT 200 + mean_rtt_ms FROM flows WHERE run = 2"), 80);
}

static double count(const char *options, const char *filter)
{
    return strtod(succeed(format("hosim export trace.db --pcap %s >a.pcap\n"
                                 "tshark -r a.pcap -o ip.check_checksum:TRUE"
                                 " -o tcp.check_checksum:TRUE -Y '%s' >found\nwc -l <found",
                                 options, filter)),
                  NULL);
}

#define COMPLAINT "_ws.malformed || _ws.short || _ws.expert.severity == error"

TEST_EACH(tshark_counts_the_same_retransmissions, 2)
{
    play(HANDOVER "downlink { queue_packets = 5 } uplink { queue_packets = 5 }", "false",
         directions[_i]);
    ck_assert_double_gt(number("SELECT retransmissions FROM flows"), 10);
    ck_assert_double_eq(count("", "tcp.analysis.retransmission || tcp.analysis.out_of_order"),
                        number("SELECT retransmissions FROM flows"));
    ck_assert_double_eq(count("", COMPLAINT " || tcp.analysis.lost_segment"), 0);
    ck_assert_double_eq(
        count("--end receiver", format("tcp.len > 0 && ip.%s == 10.0.0.1", _i ? "src" : "dst")),
        number("SELECT count(received_ms) FROM segments WHERE kind = 'data'"));
}

TEST(other_flows_are_exported_as_udp)
{
    play(HANDOVER, "false", "downlink");
    ck_assert_double_eq(
        count("--ue 1 --flow 2 --end receiver", "udp && ip.len == 100 && !(" COMPLAINT ")"),
        number("SELECT delivered FROM flows WHERE flow = 2"));
    assert_contains(shell("hosim export trace.db --pcap --flow 3").err, "no such flow");
    assert_contains(shell("hosim export trace.db --pcap --end ue").err, "sender or receiver");
    assert_contains(shell("hosim export trace.db --pcap >/dev/full").err, "cannot write");
    play_briefly(CELL "simulation { duration_s = 0.1 }" UE("traffic.tcp {}"));
    assert_contains(shell("hosim export trace.db --pcap").err, "--trace full");
}

TEST(a_plugin_can_control_congestion)
{
    write_file("a.lua", CELL UE("traffic.tcp { congestion = 'fixed' }"));
    write_file(
        "fixed.c",
        "#include <hosim/plugin.h>\n#define PARAMS(X)\nHO_PARAMS(PARAMS);\n"
        "static void acked(const void *p, struct ho_tcp_control *tcp,"
        " const struct ho_tcp_sample *sample) { tcp->cwnd = 7; }\n"
        "static void event(const void *p, struct ho_tcp_control *c, enum ho_tcp_event e) {}\n"
        "HO_MODULE(ho_congestion_model, congestion_fixed) = {"
        " { HO_NAMED(\"congestion\", \"fixed\"), .doc = \"Seven.\" },"
        " .acked = acked, .event = event };\n");
    succeed("cc -shared -fPIC fixed.c $(pkg-config --cflags --libs hosim) -o fixed.so\n"
            "hosim run a.lua --plugin fixed.so simulation.duration_s=1 --trace full -o trace.db");
    ck_assert_str_eq(rows("SELECT DISTINCT cwnd FROM segments WHERE sent_ms > 200"), "7");
}
