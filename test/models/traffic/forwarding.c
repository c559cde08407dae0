/* Packets across a handover. One is sent each millisecond, reaches the cell 1 ms later and can go
 * on the air after 3 more, for a slot of 1 ms. The UE leaves A at 1210 ms and is on B at 1250. */
#include "test/stories/kinds.h"

#define EACH_MS                                                                                    \
    "error_free = true, duration_s = 2, ue = { traffic = traffic.cbr { bytes = 20, interval_ms = " \
    "1 } }"
#define B_LEADS "B = steps(-100, 1, -75), " EACH_MS
#define DROPPED                                                       \
    "SELECT fate, min(sent_ms), max(sent_ms), count(*) FROM packets " \
    "WHERE fate NOT IN ('delivered', 'pending') GROUP BY fate"

static const struct {
    const char *settings, *dropped;
} modes[] = {
    { "forwarding = 'lossless'", "" },
    { "forwarding = 'seamless'", "" }, /* nothing is half sent */
    { "forwarding = false, path_switch_ms = 20.5", "handover|1206|1270|65" },
    { "forwarding = false, kind = 'daps'", "" },
};

TEST_EACH(each_mode_loses_its_own_packets, HO_COUNT(modes))
{
    story("setting { " B_LEADS ", handover = { %s } }", modes[_i].settings);
    ck_assert_str_eq(rows(DROPPED), modes[_i].dropped);
}

TEST(the_discard_timer_drops_what_waits_too_long)
{
    story("setting { " B_LEADS " } downlink { discard_ms = 20.5 }");
    ck_assert_str_eq(rows(DROPPED), "discard|1206|1228|23"); /* 1228 + 1 + 20.5 is before 1250 */
}

static double delay_ms(int sent_ms)
{
    return floor(number("SELECT delivered_ms - sent_ms FROM packets WHERE sent_ms = %d", sent_ms));
}

TEST(packets_take_the_detour_until_the_path_is_switched)
{
    story("setting { " B_LEADS ", handover = { forward_ms = 10, path_switch_ms = 100.5 } }");
    ck_assert_double_eq(delay_ms(1350), 5 + 10);
    ck_assert_double_eq(delay_ms(1352), 1366 - 1352); /* behind the end marker of 1350.5 */
    ck_assert_double_eq(delay_ms(1370), 5);
}

TEST(a_path_switch_that_the_next_handover_overtook_changes_nothing)
{
    story("setting { B = steps(-80), C = steps(-80), " EACH_MS ", policy = policy.none {},"
          "          handover = { forwarding = false, path_switch_ms = 100.5 } }"
          "at(1.16, function() phone:handover(B) end) at(1.26, function() phone:handover(C) end)");
    ck_assert_str_eq(rows(DROPPED), "handover|1206|1450|245");
}

TEST_EACH(a_link_failure_keeps_the_queue_only_with_forwarding, 2)
{
    story("setting { B = steps(-100, 1, -60), " EACH_MS ", policy = policy.none {},"
          "          handover = { forwarding = %s },"
          "          link_failure = { out_window_ms = 0, t310_ms = 100, reestablish_ms = 250.5 } }",
          _i ? "true" : "false");
    ck_assert_str_eq(rows(DROPPED), _i ? "" : "link_failure|996|1350|355");
}

/* T310 expires at 1.1 s and T311 at 1.2 s. A cell is found at 1.4 s, and set-up takes 350 ms. */
TEST_EACH(an_idle_ue_drops_its_packets_only_until_it_is_connected_again, 2)
{
    story("setting { A = steps(-80, 1, -140, 1.4, -80), B = steps(-140), C = steps(-140), "
          "error_free = true,"
          "  ue = { traffic = traffic.cbr { interval_ms = 100, direction = '%s' } }, duration_s = "
          "2.95,"
          "  link_failure = { out_window_ms = 0, t310_ms = 100, t311_ms = 100 } }",
          _i ? "uplink" : "downlink");
    ck_assert_str_eq(rows("SELECT fate, count(*) FROM packets WHERE sent_ms >= 1300 GROUP BY 1"),
                     "delivered|12; idle|5");
}

TEST(seamless_forwarding_loses_a_half_sent_packet)
{
    story("setting { error_free = true, B = steps(-100, 1, -75), handover = { forwarding = "
          "'seamless' },"
          " ue = { traffic = traffic.cbr { bytes = 50000, start_s = 1.2, interval_ms = 1000 } } }");
    ck_assert_str_eq(rows(DROPPED), "handover|1200|1200|1");
}

/* At 1 Mbit/s the packet takes 400 ms, of which A has given over half when the UE leaves. */
TEST(the_target_sends_a_half_sent_packet_from_its_start)
{
    play("carrier { bandwidth_mhz = 10, rate = rate.table { points = {{-50, 0.1}} } }"
         "rlc { header_bytes = 0 } cell { levels = {{0, -80}} } local b = cell { levels = {{0, "
         "-81}} }"
         "local u = ue { traffic = traffic.cbr { bytes = 50000, interval_ms = 5000 } }"
         "at(0.2, function() u:handover(b) end) simulation { duration_s = 2, policy = 'none' }");

    double airtime_ms = 400 / number("SELECT max(rate_mbps) FROM samples");

    ck_assert_double_gt(airtime_ms, number("SELECT complete_ms FROM handovers"));
    ck_assert_double_eq_tol(
        number("SELECT delivered_ms - ceil(complete_ms) FROM packets, handovers"), airtime_ms,
        0.01);
}
