/* What the indicators count, and what they leave out. */
#include "test/stories/story.h"

#define STAYS "policy = policy.none {}"
#define CHARGES                                                                           \
    "SELECT source, target, too_late, too_early, wrong_cell, ping_pongs FROM cell_pairs " \
    "WHERE too_late + too_early + wrong_cell + ping_pongs"

static const char *summary_of(const char *scenario)
{
    write_file("s.lua", scenario);
    return succeed("rm -f trace.db; hosim run s.lua -o trace.db");
}

/* From 1 s: 200 ms to notice, 1,000 of T310 and 250 to re-establish. */
TEST(the_time_without_data_includes_t310)
{
    story("setting { A = steps(-80, 1, -140), " STAYS " }");
    ck_assert_str_eq(rows("SELECT failure_interruption_ms, failure_no_data_ms, no_data_ratio,"
                          " success_interruption_ms FROM summary"),
                     "250|1450|0.29|");
    assert_contains(succeed("hosim explain trace.db --ue 1 --at 2.3"),
                    "after 250 ms without service; no data for 1450 ms");
    assert_contains(succeed("hosim compare trace.db"), "failure_no_data_ms");
}

/* At -9 dB the link has a rate, but is not in sync. */
TEST(a_moment_of_data_during_t310_takes_only_itself_off)
{
    story("setting { A = steps(-80, 1, -140, 1.5, -109, 1.6, -140), " STAYS " }");
    ck_assert_str_eq(rows("SELECT no_data_ms FROM failures"), "1350");
}

TEST(a_fade_that_the_link_survived_is_not_charged_to_a_later_handover)
{
    story("setting { A = steps(-80, 1, -140, 1.1, -80), B = steps(-100, 2, -75) }");
    ck_assert_str_eq(rows("SELECT no_data_ms FROM handovers"), "40");
    ck_assert_str_eq(rows("SELECT no_data_ms FROM ues"), "140");
}

TEST(a_handover_from_a_swamped_link_ends_a_longer_time_without_data)
{
    story("setting { B = steps(-100, 1, -60) }");
    ck_assert_str_eq(rows("SELECT success_interruption_ms, success_no_data_ms FROM summary"),
                     "40|250");
}

TEST(a_failure_that_never_ends_has_no_data_until_the_end)
{
    story("setting { A = steps(-80, 1, -150), B = steps(-150), C = steps(-150) }");
    ck_assert_str_eq(rows("SELECT interruption_ms, no_data_ms FROM interruptions"), "|4000");
}

TEST(the_summary_gives_successes_apart_from_failures)
{
    const char *text =
        summary_of(format("include [[%s/test/stories/setting.lua]]"
                          "setting { B = steps(-100, 1, -75), handover = { t304_ms = 200 } }"
                          "at(1.211, function() B:off() end) at(3, function() B:on() end)",
                          getenv("SOURCE")));

    assert_contains(text, "successes: 40.0 ms on average");
    assert_contains(text, "failures: 450.0 ms on average");
    assert_contains(text, "outage 9.00% of the time, no data 9.80%");
}

static const struct {
    const char *setting, *charges;
} faults[] = {
    { "A = steps(-80, 1, -140), " STAYS, "1|2|1|0|0|0" },
    /* The first cell tried counts: B fades during the re-establishment, and C takes the UE. */
    { "A = steps(-80, 1, -140), B = steps(-100, 2.3, -150), C = steps(-105), " STAYS,
      "1|2|1|0|0|0" },
    /* After A to B, the link fails 1.2 s after the command, and the UE tries A, or C. */
    { "B = steps(-100, 1, -75, 1.71, -140), link_failure = { lose_signalling = true, t310_ms = 500 "
      "}",
      "1|2|0|1|0|0" },
    { "B = steps(-100, 1, -75, 1.71, -140), C = steps(-120, 1.71, -70),"
      "link_failure = { lose_signalling = true, t310_ms = 500 }",
      "1|2|0|0|1|0" },
    { "B = steps(-100, 1, -75, 1.22, -150), C = steps(-120, 1.3, -70), handover = { t304_ms = 200 "
      "}",
      "1|2|0|0|1|0" },
    { "B = steps(-100, 1, -75, 1.5, -85)", "1|2|0|0|0|1" },
};

TEST_EACH(each_fault_is_charged_to_one_pair, HO_COUNT(faults))
{
    story("setting { %s }", faults[_i].setting);
    ck_assert_str_eq(rows(CHARGES), faults[_i].charges);
}

/* The stay on B is 1,500 ms. */
TEST_EACH(the_ping_pong_time_is_a_parameter, 2)
{
    write_file("s.lua", format("include [[%s/test/stories/setting.lua]]"
                               "setting { B = steps(-100, 1, -75, 2.5, -85) }",
                               getenv("SOURCE")));
    succeed(format("hosim run s.lua simulation.ping_pong_ms=%d -o trace.db", 1500 + _i));
    ck_assert_double_eq(number("SELECT ping_pongs FROM summary"), _i);
    ck_assert_double_eq(number("SELECT ping_pongs FROM tr36839"), _i);
}

/* The one flow with a budget needs 11.4 ms for each packet. */
TEST(other_flows_do_not_dilute_loss_or_lateness)
{
    const char *text = summary_of(
        "cell { levels = {{0, -80}} } local far = cell { channel = 1, levels = {{0, -80}} }"
        "ue { traffic = traffic.cbr { bytes = 62500, interval_ms = 100, budget_ms = 10 } }"
        "ue { cell = far, traffic = { traffic.cbr { bytes = 100, interval_ms = 10 },"
        "                             traffic.full_buffer {} } }"
        "simulation { duration_s = 2, " STAYS " }");

    assert_contains(text, "100.00% late");
    ck_assert_ptr_null(strstr(text, "backlog"));
    succeed(
        "sqlite3 trace.db \"UPDATE flows SET sent = 100, dropped = 25 WHERE kind = 'packets'\"");
    ck_assert_str_eq(rows("SELECT loss_ratio, late_ratio FROM summary"), "0.25|1");
}

TEST(without_a_budget_or_packets_there_is_no_ratio)
{
    play(
        "cell {} ue { x_m = 100, traffic = traffic.full_buffer {} } simulation { duration_s = 1 }");
    play("cell {} ue { x_m = 100, traffic = traffic.cbr {} } simulation { duration_s = 1 }");
    ck_assert_str_eq(rows("SELECT loss_ratio, late_ratio FROM summary"), "|; 0|");
}

/* 50 Mbit/s into 44: of 100 packets a second, 12 stay behind. */
TEST(the_summary_says_when_a_backlog_is_still_growing)
{
    const char *overload = "carrier { rate = rate.shannon {} }"
                           "cell { levels = {{0, -60}} } simulation { duration_s = 10 }"
                           "ue { traffic = traffic.cbr { bytes = 62500, interval_ms = 10, %s } }";

    assert_contains(summary_of(format(overload, "")), "still growing at the end in 1 flow");
    ck_assert_double_eq_tol(number("SELECT backlog_growth FROM flows"), 12, 1.5);
    ck_assert_ptr_null(strstr(summary_of(format(overload, "stop_s = 9")), "backlog"));
    ck_assert_double_gt(number("SELECT pending FROM flows"), 10);
}

/* 250 kB in 2 s are 1 Mbit/s. An endless download fills the cell's buffer, which is no overload. */
TEST(the_summary_gives_tcp_its_goodput_and_files)
{
    const char *download = "carrier { rate = rate.shannon {}, bandwidth_mhz = 3 }"
                           "cell { levels = {{0, -60}} } simulation { duration_s = 2 }"
                           "ue { traffic = traffic.tcp { congestion = 'reno', %s } }";
    const char *file = summary_of(format(download, "bytes = 250000"));

    assert_contains(file, "tcp            goodput 1.00 Mbit/s and round trip ");
    assert_contains(file, "on average; retransmissions 0");
    assert_contains(file, "files          1 of 1 finished, in ");
    ck_assert_ptr_null(strstr(summary_of(format(download, "")), "backlog"));
    ck_assert_double_gt(number("SELECT max(backlog_growth) FROM flows"), 2);
}

/* A round trip on the empty path takes some 20 ms. At 3 MHz a packet takes about 1 ms, so only a
 * queue of hundreds makes that several times longer. */
static const char *const queues[][3] = {
    { "tcp {}", "", "1 TCP flow waits mostly in its own queue; a lower downlink.queue_packets" },
    { "tcp { direction = 'uplink' }", "", "uplink.queue_packets" },
    { "tcp {}", "downlink { queue_packets = 20 }" },
    { "tcp { window_bytes = 30000 }", "downlink { core_ms = 100 }" },
    { "tcp { window_bytes = 60000 }", "downlink { processing_ms = 100 }" },
    { "cbr { interval_ms = 0.2, bytes = 1500 }", "" },
};

TEST_EACH(the_summary_says_when_tcp_waits_in_its_own_queue, HO_COUNT(queues))
{
    const char *text =
        summary_of(format("carrier { rate = rate.shannon {}, bandwidth_mhz = 3 }"
                          "cell { levels = {{0, -60}} } simulation { duration_s = 3 }"
                          "ue { traffic = traffic.%s } %s",
                          queues[_i][0], queues[_i][1]));

    if (queues[_i][2])
        assert_contains(text, queues[_i][2]);
    else
        ck_assert_msg(!strstr(text, "queue"), "%s", text);
}

/* A downlink packet takes 1 + 3 ms and a slot. The last, sent at 1 s, is still on its way. */
TEST(the_summary_tells_the_directions_apart)
{
    const char *both = "carrier { rate = rate.shannon {} } cell { levels = {{0, -60}} }"
                       "ue { traffic = { traffic.cbr { bytes = 50, interval_ms = 20 }, %s } }"
                       "simulation { duration_s = 1 }";
    const char *text =
        summary_of(format(both, "traffic.cbr { direction = 'uplink', budget_ms = 1 }"));

    assert_contains(text, "downlink     50 of 51 delivered, 0.00% lost; delay 5.0 ms on average");
    assert_contains(text, "0.00% lost, 100.00% late; delay");
    ck_assert_ptr_null(strstr(summary_of(format(both, "")), "downlink"));
}
