/* HARQ, link adaptation, power control, and the times at which a UE can be served. */
#include "test/models/models.h"

#define play_slots(...) \
    play_with((struct ho_run_options){ .text = format(__VA_ARGS__) }, HO_LEVEL_SLOTS)
#define CELL_AT "cell { levels = { { 0, %g } } } "
#define SATURATED "traffic.cbr { bytes = 15000, interval_ms = 1, rlc = 'um', direction = '%s' }"

static const char *const directions[] = { "downlink", "uplink" };

/* MCS 28 needs some 21 dB in the downlink and 18 in the uplink. Four tries come to 3 dB less. */
TEST_EACH(lte_repeats_a_block_every_8_ms_up_to_the_limit, 2)
{
    play_slots("carrier { layers = 1, rate = rate.mcs { mcs = 28 } }" CELL_AT
               "ue { traffic = traffic.cbr { interval_ms = 5000, rlc = 'um', direction = '%s' } }"
               "%s",
               NOISE_DBM + (_i ? 9 : 12), directions[_i], OBSERVE(40, 1));
    ck_assert_str_eq(rows("SELECT t_ms - min(t_ms) OVER (), harq_attempt, ok FROM transmissions"),
                     "0|1|0; 8|2|0; 16|3|0; 24|4|0");
}

/* Nine blocks in ten get through when n tries add up to the threshold of NR's MCS 28. */
TEST(retransmissions_add_their_sinrs)
{
    static const double threshold_db = 18.98;

    for (int n = 2; n <= 4; n++) {
        play_slots("carrier { rat = 'nr', layers = 1,"
                   "          rate = rate.mcs { mcs = 28, modulation = '64qam' } }" CELL_AT
                   "ue { traffic = " SATURATED " } %s",
                   NOISE_DBM + threshold_db - 10 * log10(n), "downlink", OBSERVE(40, 4));
        assert_within_error(
            number("SELECT total(ok AND harq_attempt <= %d) / total(harq_attempt = 1) "
                   "FROM transmissions WHERE run = %d",
                   n, n - 1),
            0.9, share_error(0.9, 1000) + 0.005);
    }
}

TEST_EACH(the_outer_loop_settles_at_its_target, 4)
{
    double target = _i / 2 ? 0.3 : 0.1;

    play_slots("carrier { rate = rate.mcs { target_bler = %g } }" CELL_AT
               "ue { traffic = " SATURATED " } %s",
               target, NOISE_DBM + 9, directions[_i % 2], OBSERVE(40, 4));
    ck_assert_double_eq_tol(number("SELECT avg(NOT ok) FROM transmissions WHERE harq_attempt = 1"),
                            target, 0.005);
}

/* Power control asks for -90 + 0.8 x 130 = 14 dBm on each block, and the UE has 23 in all. */
TEST_EACH(a_wide_grant_thins_the_ues_power, 2)
{
    play_slots("carrier { pathloss = pathloss.log_distance { loss_at_1m_db = 130, exponent = 0 } }"
               "uplink { receive_antennas = 1, least_sinr_db = -20 } cell {}"
               "ue { x_m = 100, traffic = traffic.cbr { direction = 'uplink', bytes = %d } } %s",
               _i ? 10000 : 20, OBSERVE(40, 1));

    double noise_dbm = -174 + 10 * log10(180e3) + 5;

    ck_assert_double_eq_tol(number("SELECT avg(sinr_db) FROM transmissions "
                                   "WHERE direction = 'uplink' AND blocks %s",
                                   _i ? "= 50" : "<= 7"),
                            (_i ? 6.01 : 14) - 130 - noise_dbm, 0.01);
}

/* TS 38.213, 7.1.1: P0 is for 180 kHz, so a block twice as wide has twice the power, and the same
 * SINR. */
TEST(power_control_grows_with_the_subcarrier_spacing)
{
    play_slots("carrier { rat = 'nr', subcarrier_khz = 30,"
               "  pathloss = pathloss.log_distance { loss_at_1m_db = 110, exponent = 0 } }"
               "uplink { receive_antennas = 1 } cell {}"
               "ue { x_m = 100, traffic = traffic.cbr { direction = 'uplink', bytes = 20 } } %s",
               OBSERVE(40, 1));
    ck_assert_double_eq_tol(
        number("SELECT avg(sinr_db) FROM transmissions WHERE direction = 'uplink'"),
        -90 + 0.8 * 110 - 110 - (-174 + 10 * log10(180e3) + 5), 0.01);
}

/* TS 38.321, 5.1.3: the first is sent at the target plus the path loss, and each other 2 dB up. */
TEST(preambles_ramp_up_from_the_target_power)
{
    play("carrier { pathloss = pathloss.log_distance { loss_at_1m_db = 100, exponent = 0 } }"
         "local a, b = cell {}, cell { channel = 1 } local u = ue { x_m = 100, cell = a }"
         "random_access { detection_db = 100 } at(0.1, function() u:handover(b) end)"
         "simulation { duration_s = 0.5 }");
    ck_assert_str_eq(rows("SELECT round(power_dbm, 2) FROM preambles ORDER BY t_ms LIMIT 3"),
                     "-4; -2; 0");
}

/* TS 36.213, tables 7.1.7.1-1 and 8.6.1-1, and the column of 25 blocks in 7.1.7.2.1-1. */
static const struct {
    int mcs, bits[2];
} lte_sizes[] = { { 10, { 4008, 4392 } },
                  { 17, { 7736, 7992 } },
                  { 20, { 9912, 10680 } },
                  { 21, { 10680, 10680 } } };

TEST_EACH(each_direction_of_lte_has_its_own_mcs_table, 2 * HO_COUNT(lte_sizes))
{
    play_slots("carrier { resource_blocks = 25, layers = 1, rate = rate.mcs { mcs = %d } }" CELL_AT
               "ue { traffic = " SATURATED " } %s",
               lte_sizes[_i / 2].mcs, -70.0, directions[_i % 2], OBSERVE(40, 0.1));
    ck_assert_int_eq((int)number("SELECT 8 * bytes FROM transmissions WHERE blocks = 25"),
                     lte_sizes[_i / 2].bits[_i % 2]);
}

#define SPARSE(direction)                                                                \
    "cell { levels = { { 0, -70 } } } ue { traffic = traffic.cbr { interval_ms = 401.1," \
    " rlc = 'um', direction = '" direction "' } } "
#define RADIO_MS "delivered_ms - sent_ms - core_ms"

/* A packet that finds the UE asleep, as 70 in 80 do, waits half of those 70 ms. */
TEST(drx_holds_a_packet_until_the_on_duration)
{
    play(SPARSE("downlink") "drx { cycle_ms = 80, on_ms = 10 }" OBSERVE(40, 320));
    ck_assert_double_eq_tol(number("SELECT avg(" RADIO_MS ") FROM packets"),
                            4.5 + 70.0 / 80 * 70 / 2, 0.6);
    ck_assert_double_eq_tol(number("SELECT max(" RADIO_MS ") FROM packets"), 4.5 + 70, 0.6);
}

TEST(an_on_duration_longer_than_its_cycle_is_refused)
{
    assert_contains(refusal("drx { cycle_ms = 40, on_ms = 80 }"),
                    "drx.on_ms (80) must be at most cycle_ms (40)");
}

TEST(the_inactivity_timer_keeps_a_busy_ue_awake)
{
    play("cell { levels = { { 0, -70 } } } ue { traffic = traffic.cbr { interval_ms = 50 } }"
         "drx { cycle_ms = 320 }" OBSERVE(40, 3));
    ck_assert_double_eq(number("SELECT max(" RADIO_MS ") FROM packets WHERE sent_ms > 400"), 4);
}

/* TS 38.321, 5.7: a new transmission in either direction restarts it. */
TEST(so_does_its_uplink)
{
    play("cell { levels = { { 0, -70 } } } drx { cycle_ms = 320 } ue { traffic = {"
         "  traffic.cbr { interval_ms = 401, rlc = 'um' },"
         "  traffic.cbr { interval_ms = 50, rlc = 'um', direction = 'uplink' } } }" OBSERVE(40, 3));
    ck_assert_double_eq(
        number("SELECT max(" RADIO_MS ") FROM packets WHERE flow = 1 AND sent_ms > 400"), 4);
}

/* The quickest packet takes its slot and half of N1 + N2 symbols (TR 37.910, 5.7.1), which are
 * those of TS 38.214, tables 5.3-1 and 6.4-1. */
TEST_EACH(nr_processes_a_packet_in_the_time_of_its_numerology, 4)
{
    static const int n1[] = { 8, 10, 17, 20 }, n2[] = { 10, 12, 23, 36 };

    play("carrier { rat = 'nr', freq_mhz = %d, bandwidth_mhz = 50, subcarrier_khz = %d,"
         "          rate = rate.shannon {} } cell { levels = { { 0, -70 } } }"
         "ue { traffic = traffic.cbr { bytes = 20, interval_ms = 2.002, rlc = 'um' } } %s",
         _i < 3 ? 2000 : 28000, 15 << _i, OBSERVE(40, 1));
    ck_assert_double_eq_tol(number("SELECT min(" RADIO_MS ") FROM packets"),
                            (1 + (n1[_i] + n2[_i]) / 2.0 / 14) / (1 << _i), 0.003);
}

/* TS 38.321, 5.4.4: random access begins only once sr-TransMax requests have been sent. */
TEST(the_last_scheduling_request_is_sent_too)
{
    play(SPARSE("uplink") "uplink { sr_max_transmissions = 1 }" OBSERVE(40, 1));
    ck_assert_str_eq(rows("SELECT delivered, (SELECT count(*) FROM preambles) FROM flows"), "3|0");
}

/* Half the period, the slot, and the cell's 3 ms. */
TEST(a_configured_grant_needs_no_request)
{
    play(SPARSE("uplink") "uplink { configured_grant_ms = 5 }" OBSERVE(40, 40));
    ck_assert_double_eq_tol(number("SELECT avg(" RADIO_MS ") FROM packets"), 2.5 + 1 + 3, 0.1);
}

/* Each packet needs its own request, and takes TR 36.881's 12 ms at least. */
TEST(what_is_left_of_a_large_grant_lapses)
{
    play(SPARSE("uplink") "uplink { first_grant_bytes = 100000 }" OBSERVE(40, 4));
    ck_assert_double_ge(number("SELECT min(" RADIO_MS ") FROM packets"), 12);
}

TEST_EACH(a_gap_pauses_a_ue, 2)
{
    play_slots("local home, other = carrier {}, carrier { freq_mhz = 800 }"
               "cell { carrier = home, levels = { { 0, -70 } } }"
               "cell { carrier = other, levels = { { 0, -110 } } } ue { traffic = " SATURATED " }"
               "simulation { duration_s = 2, policy = policy.a3 { carriers = 'all' } }",
               directions[_i]);
    ck_assert_str_eq(rows("SELECT step, count(*) FROM (SELECT t_ms, t_ms - lag(t_ms) OVER "
                          "(ORDER BY t_ms) AS step FROM transmissions WHERE direction = '%s') "
                          "WHERE t_ms >= 500 AND t_ms < 1500 GROUP BY 1",
                          directions[_i]),
                     "1|825; 7|25");
}

/* 1,492 bytes and their headers make 1,500, and the bucket starts empty. */
TEST_EACH(an_uplink_bearer_behind_a_saturated_one_gets_its_prioritised_bit_rate, 3)
{
    play(CELL_AT
         "ue { traffic = {"
         "  traffic.cbr { bytes = 15000, interval_ms = 1, direction = 'uplink', priority = 10 },"
         "  traffic.cbr { bytes = 1492, interval_ms = 10, direction = 'uplink' } } }"
         "uplink { prioritised_kbps = %d } %s",
         NOISE_DBM + 20, 120 * _i, OBSERVE(40, 10));
    ck_assert_double_eq_tol(number("SELECT delivered FROM flows WHERE flow = 2"),
                            120e3 * _i * 10 / (8 * 1500), 2);
}

/* Each grant is for what the last buffer status report held, and by then more urgent data has come.
 */
TEST(a_steady_urgent_flow_does_not_hold_up_a_packet_in_an_idle_uplink)
{
    play(CELL_AT "ue { traffic = {"
                 "  traffic.cbr { interval_ms = 4, direction = 'uplink', priority = 10 },"
                 "  traffic.cbr { bytes = 60, interval_ms = 1000, direction = 'uplink' } } } %s",
         NOISE_DBM + 20, OBSERVE(40, 9.5));
    ck_assert_double_eq(number("SELECT count(*) FROM packets WHERE flow = 2"
                               " AND delivered_ms - sent_ms < 50"),
                        10);
}

/* A packet waits under 2 ms for its grant, even while HARQ repeats an earlier one. Only the slot of
 * a retransmission, after one block in ten, can take its turn. */
TEST(a_configured_grant_is_used_whatever_else_is_under_way)
{
    play(CELL_AT
         "ue { traffic = traffic.cbr { interval_ms = 4, direction = 'uplink', rlc = 'um' } }"
         "uplink { configured_grant_ms = 2 } %s",
         NOISE_DBM + 8, OBSERVE(40, 20));
    ck_assert_double_gt(number("SELECT avg(harq_ms > 0) FROM packets"), 0.03);
    ck_assert_double_gt(number("SELECT avg(grant_ms + queue_ms <= 2 + 1) FROM packets"), 0.85);
    ck_assert_double_le(number("SELECT max(grant_ms + queue_ms) FROM packets"), 4 * 2 + 1);
}

/* The cell grants in every slot, so a packet waits only for those before it. */
TEST(an_uplink_backlog_counts_as_queueing_and_not_as_waiting_for_a_grant)
{
    play(CELL_AT "ue { traffic = traffic.cbr { bytes = 1400, interval_ms = 0.1,"
                 " direction = 'uplink', rlc = 'um' } } uplink { queue_packets = 500 } %s",
         NOISE_DBM + 40, OBSERVE(40, 3));
    ck_assert_double_gt(number("SELECT avg(queue_ms) FROM packets WHERE sent_ms > 1000"), 50);
    ck_assert_double_eq(number("SELECT max(grant_ms) FROM packets WHERE sent_ms > 1000"), 0);
}

/* At the target, Msg3 reports the backlog: the wait for a grant is at most a round trip or two. */
TEST(queueing_before_a_handover_is_no_wait_for_a_grant_after_it)
{
    play("cell {} cell { x_m = 500 } ue { mobility = mobility.linear { x_m = 200, vx_mps = 30 },"
         " traffic = traffic.cbr { bytes = 1400, interval_ms = 0.1, direction = 'uplink' } }"
         "uplink { queue_packets = 500 } simulation { duration_s = 6 }");
    ck_assert_double_gt(number("SELECT max(queue_ms) FROM packets WHERE interruption_ms > 0"), 50);
    ck_assert_double_le(number("SELECT max(grant_ms) FROM packets WHERE interruption_ms > 0"), 16);
}

TEST(a_configured_grant_does_not_stand_in_for_msg3)
{
    for (int configured = 0; configured < 2; configured++)
        play("carrier { rate = 'shannon' } cell { x_m = 0 } local target = cell { x_m = 100 }"
             "local car = ue { x_m = 40 } at(1, function() car:handover(target) end)"
             "simulation { duration_s = 2, policy = 'none' } %s",
             configured ? "uplink { configured_grant_ms = 1 }" : "");
    /* Msg3 is in the sixth subframe after the response, and the cell takes 3 ms for it. */
    ck_assert_str_eq(rows("SELECT complete_ms - t_ms FROM handovers JOIN events USING (run)"
                          " WHERE events.kind = 'random_access_response'"),
                     "9; 9");
}
