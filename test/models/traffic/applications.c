/* Video frames, ping, a drone's links and a call's MOS. */
#include "test/models/models.h"
#include "test/stories/story.h"

#define ON_A_GOOD_LINK(traffic, duration_s)                               \
    "carrier { rat = 'nr', bandwidth_mhz = 100, rate = rate.shannon {} }" \
    "cell { levels = { { 0, -60 } } } ue { traffic = " traffic " }" OBSERVE(100, duration_s)

/* Service stops from 1,210 to 1,500 ms. */
static void play_with_a_break(const char *traffic, const char *forwarding)
{
    story("carrier { bandwidth_mhz = 100, rate = rate.shannon {} }"
          "setting { B = steps(-100, 1, -75), handover = { execution_ms = 290, %s },"
          " link_failure = { enabled = false }, ue = { traffic = %s } }",
          forwarding, traffic);
    ck_assert_str_eq(rows("SELECT execute_ms, complete_ms FROM handovers"), "1210|1500");
}

/* A normal law that is cut off at two deviations keeps 77.37% of its variance. */
TEST(frames_have_the_sizes_and_jitter_of_tr_38_838)
{
    play(ON_A_GOOD_LINK("traffic.xr { rate_mbps = 3, pose_interval_ms = 0 }", 40));

    double count = number("SELECT count(*) FROM frames");
    const char *offsets = "(SELECT sent_ms - frame * 1000 / 60.0 AS x FROM frames)";

    ck_assert_double_eq_tol(count, 2400, 2);
    assert_mean("size", "SELECT bytes AS x FROM frames", 3e6 / 8 / 60, 0.01);
    assert_within_error(number("SELECT sqrt(avg(pow(bytes / 6250.0 - 1, 2))) FROM frames"), 0.105,
                        0.105 / sqrt(2 * count));
    assert_within_error(number("SELECT sqrt(avg(x * x) - avg(x) * avg(x)) FROM %s", offsets),
                        2 * sqrt(0.7737), 2 / sqrt(2 * count));
    ck_assert_double_le(number("SELECT max(x) - min(x) FROM %s", offsets), 8);
    ck_assert_str_eq(rows("SELECT max(bytes) FROM packets"), "1500");
    ck_assert_str_eq(rows("SELECT rlc, priority, late_frames, satisfied, poses FROM flows"),
                     "um|68|0|1|");
}

TEST_EACH(a_frame_is_late_if_any_of_its_packets_is_late_or_lost, 2)
{
    play_with_a_break("traffic.xr { rate_mbps = 2, budget_ms = 30 }",
                      _i ? "forwarding = false" : "");
    ck_assert_str_eq(
        rows("SELECT frames, late_frames FROM flows"),
        rows(
            "SELECT count(*), sum(late) FROM (SELECT max(fate <> 'delivered' OR delivered_ms -"
            " sent_ms > 30) AS late FROM packets GROUP BY sent_ms HAVING max(fate) <> 'pending')"));
    /* Those of 260 ms, and at most two more. */
    ck_assert_double_eq_tol(number("SELECT late_frames FROM flows"), 17, 2.5);
    ck_assert_double_eq_tol(number("SELECT poses FROM flows"), 1250, 5);
    ck_assert_double_ge(number("SELECT late_poses FROM flows"), 280 / 4.0);
    ck_assert_str_eq(rows("SELECT satisfied_ratio FROM summary"), "0");
    assert_contains(succeed("hosim query trace.db late_frames --csv"),
                    format("basic,1,%s,%s,",
                           rows("SELECT count(*) FROM frames WHERE sent_ms BETWEEN 1110 AND 1700"),
                           rows("SELECT late_frames FROM flows")));
    assert_contains(succeed("hosim query trace.db stall --csv"), "handover,basic,1,0,");
    assert_contains(succeed("hosim compare trace.db"), "late_frame_ratio");
}

TEST_EACH(a_silence_is_no_stall, 4)
{
    const char *sources[] = { "voice { on_ms = 60, off_ms = 600, rlc = 'am', discard_ms = 1000 }",
                              "on_off { on_ms = 30, off_ms = 600 }",
                              "poisson { interval_ms = 400 }", "file { path = 'a.csv' }" };

    write_file("a.csv", "t_ms,bytes\n0,100\n1300,100\n4000,100\n");
    play_with_a_break(
        format("(function() local flows = {} for i = 1, 8 do flows[i] = traffic.%s end"
               " return flows end)()",
               sources[_i]),
        "");
    /* No wait is longer than a packet's delay, and the interval before it within a burst. */
    ck_assert_str_eq(
        rows("SELECT count(stall_ms), sum(stall_ms > 20 + (SELECT total(d) FROM (SELECT"
             " max(delivered_ms - sent_ms) AS d FROM packets WHERE flow = s.flow)))"
             " FROM stalls AS s"),
        "8|0");
    ck_assert_double_gt(number("SELECT max(stall_ms) FROM stalls"), 100);
}

/* Requests go at 300, 1,300 and 2,300 ms, or at 0, 1,000 and 2,000. */
TEST(a_ping_stalls_only_while_a_request_is_unanswered)
{
    play_with_a_break("{ traffic.ping { start_s = 0.3 }, traffic.ping {} }", "");
    ck_assert_str_eq(rows("SELECT from_ms, to_ms BETWEEN 1500 AND 1540 FROM stalls WHERE flow = 1"),
                     "1300|1");
    ck_assert_str_eq(rows("SELECT stall_ms FROM stalls WHERE flow = 2"), "0");
}

TEST(a_lost_request_is_awaited_until_service_resumes)
{
    play_with_a_break("traffic.ping { start_s = 0.3 }", "forwarding = false");
    ck_assert_str_eq(rows("SELECT from_ms, to_ms, lost FROM stalls"), "1300|1500|1");
}

TEST_EACH(a_steady_stream_stalls_from_one_delivery_to_the_next, 2)
{
    play_with_a_break("{ traffic.cbr { interval_ms = 100 }, traffic.voice { off_ms = 0 } }",
                      _i ? "forwarding = false" : "");
    ck_assert_str_eq(
        rows("SELECT from_ms = (SELECT max(delivered_ms) FROM packets WHERE flow = s.flow"
             " AND delivered_ms < 1500), to_ms = (SELECT min(delivered_ms) FROM packets"
             " WHERE flow = s.flow AND delivered_ms > 1500) FROM stalls AS s"),
        "1|1; 1|1");
}

TEST(a_finished_transfer_has_no_stall)
{
    play_with_a_break("traffic.tcp { bytes = 10000 }", "");
    ck_assert_str_eq(rows("SELECT stall_ms FROM stalls"), "0");
}

/* Of a frame's five packets or more, the queue has room for two. */
TEST(a_frame_whose_other_packets_come_in_time_is_still_lost)
{
    play(ON_A_GOOD_LINK("traffic.xr { rate_mbps = 6 }", 1) "downlink { queue_packets = 2 }");
    ck_assert_str_eq(rows("SELECT delivered > 100, frames > 55, frames - late_frames FROM flows"),
                     "1|1|0");
}

TEST(frames_that_never_arrive_are_late)
{
    play("cell { levels = { { 0, -170 } } } ue { traffic = traffic.xr { rate_mbps = 1 } }" OBSERVE(
        100, 1));
    ck_assert_double_eq_tol(number("SELECT frames FROM flows"), 59, 1.5);
    ck_assert_str_eq(rows("SELECT late_frame_ratio FROM summary"), "1");
}

/* In LTE a request, its grant and the data take 8 ms, and processing 3 ms more. */
TEST_EACH(pose_updates_are_in_time_only_with_configured_grants, 2)
{
    play("carrier { bandwidth_mhz = 20 } cell { levels = { { 0, -60 } } } uplink { %s }"
         "ue { traffic = traffic.xr { rate_mbps = 1 } }" OBSERVE(100, 1),
         _i ? "configured_grant_ms = 2" : "");
    ck_assert_str_eq(rows("SELECT 1.0 * late_poses / poses FROM flows"), _i ? "0" : "1");
}

TEST(frames_of_the_warm_up_do_not_count)
{
    play(ON_A_GOOD_LINK("traffic.xr { rate_mbps = 1 }", 2) "simulation { warmup_s = 1 }");
    ck_assert_double_eq_tol(number("SELECT frames FROM flows"), 60, 1.5);
}

TEST(a_drone_sends_video_up_behind_its_commands)
{
    play(ON_A_GOOD_LINK("{ traffic.drone_video {}, traffic.drone_control {} }", 10));
    ck_assert_str_eq(rows("SELECT direction, priority, budget_ms FROM flows"),
                     "uplink|68|100; downlink|30|50");
    ck_assert_str_eq(rows("SELECT count(*), avg(bytes) FROM packets WHERE flow = 2 AND "
                          "fate = 'delivered'"),
                     "100|1250");
    assert_within_error(number("SELECT goodput_mbps FROM flows"), 4, 4 * 0.105 / sqrt(300));
}

TEST(a_round_trip_crosses_the_core_twice)
{
    double rtt_ms[2];

    for (int i = 0; i < 2; i++) {
        play(ON_A_GOOD_LINK("traffic.ping { interval_ms = 200 }", 1.9) "downlink { core_ms = %d }",
             1 + 20 * i);
        rtt_ms[i] = number("SELECT mean_rtt_ms FROM flows WHERE run = %d", i + 1);
    }
    ck_assert_double_eq_tol(rtt_ms[1] - rtt_ms[0], 40, 1e-6);
    ck_assert_str_eq(rows("SELECT sent, round_trips FROM flows"), "10|10; 10|10");
}

/* G.113's G.711 with concealment. At 200 ms Idd is 3.04, so R is 90.16. */
TEST_EACH(a_clean_call_has_the_mos_of_its_delay, 2)
{
    play(ON_A_GOOD_LINK("traffic.voice { off_ms = 0, other_delay_ms = %d }", 2), _i ? 100 : 20);
    ck_assert_double_eq_tol(number("SELECT mean_mos FROM summary"), _i ? 4.343 : 4.409, 0.001);
}

/* Ten of 250 in one run: Ppl is 4 and BurstR 9.6, so R = 93.2 - 380 / (4 / 9.6 + 25.1) = 78.31. */
TEST(a_run_of_late_packets_lowers_the_mos)
{
    play_with_a_break("traffic.voice { off_ms = 0 }", "");
    ck_assert_str_eq(rows("SELECT late + dropped, delivered + dropped FROM flows"), "10|250");
    ck_assert_double_eq_tol(number("SELECT mos FROM flows"), 3.958, 0.001);
}

TEST(a_call_that_is_never_heard_has_the_least_mos)
{
    play("cell { levels = { { 0, -170 } } } ue { traffic = traffic.voice { off_ms = 0 } }" OBSERVE(
        100, 1));
    ck_assert_str_eq(rows("SELECT mos FROM flows"), "1");
}
