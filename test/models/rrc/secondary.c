/* Secondary cells over the air, and scripts that misuse them. Their timing is in the stories. */
#include "test/harness.h"

#define TWO_CARRIERS                                                    \
    "local a, b = carrier {}, carrier { %s } "                          \
    "local pcell, second = cell { carrier = a }, cell { carrier = b } " \
    "measurement { gaps = false } simulation { duration_s = 6, warmup_s = 1, policy = 'none' } "
#define NR "rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 20"

static const char *const flows[] = { "full_buffer {}", "full_buffer { priority = 100 }", "tcp {}" };

/* Each carrier's own rate comes from a UE that has only that cell. */
TEST_EACH(two_cells_give_the_sum_of_their_rates, 2 * HO_COUNT(flows))
{
    const char *second = _i % 2 ? NR : "freq_mhz = 2600, bandwidth_mhz = 20";
    const char *section = _i % 2 ? "dual_connectivity" : "carrier_aggregation";

    for (int run = 1; run <= 3; run++)
        play(TWO_CARRIERS "ue { cell = %s, x_m = 300, traffic = traffic.%s } "
                          "%s { carriers = { %s } } downlink { queue_packets = 1000 }",
             second, run == 2 ? "second" : "pcell", flows[_i / 2], section, run == 3 ? "b" : "");
    ck_assert_double_eq_tol(number("SELECT sum(iif(run = 3, throughput_mbps, 0)) / "
                                   "sum(iif(run < 3, throughput_mbps, 0)) FROM flows"),
                            1, 0.03);
}

static const struct {
    const char *second, *dual;
    double loss_db;
} shares[] = { { NR, "", 3.01 }, { NR, "scg_power_share = 0.9", 10 }, { "rat = 'mmwave'", "", 0 } };

/* At full power, a block's SINR is the UE's power over its width. */
TEST_EACH(groups_in_one_frequency_range_share_the_power, HO_COUNT(shares))
{
    play_with(
        (struct ho_run_options){
            .text = format(
                TWO_CARRIERS
                "local u = ue { cell = pcell, x_m = 300, traffic = traffic.cbr { direction = "
                "'uplink', bytes = 20, interval_ms = 20 } } uplink { p0_dbm = 100 } "
                "dual_connectivity { carriers = { b }, rules = false, %s } "
                "at(3, function() u:add_secondary(second) end)",
                shares[_i].second, shares[_i].dual) },
        HO_LEVEL_SLOTS);
    ck_assert_double_eq_tol(
        number("SELECT avg(iif(t_ms < 3000, db, NULL)) - avg(iif(t_ms > 4000, db, NULL)) FROM "
               "(SELECT t_ms, sinr_db + 10 * log10(blocks) AS db FROM transmissions "
               "WHERE direction = 'uplink' AND cell = 1)"),
        shares[_i].loss_db, 0.01);
}

static const struct {
    const char *second, *script, *message;
} mistakes[] = {
    { "", "dual_connectivity { carriers = { b } }", "item 1 is LTE, but a secondary node is NR" },
    { NR, "carrier_aggregation { carriers = { b } }", "item 1 is the only NR carrier" },
    { "", "carrier_aggregation { carriers = { b, b } }",
      "carrier_aggregation.carriers has one carrier as items 1 and 2" },
    { "", "carrier_aggregation { carriers = { b }, add_dbm = -120 }", "is above add_dbm (-120)" },
    { "", "ue { secondary_cells = { second } }", "cell 2 cannot be a secondary cell of UE 1" },
    { "", "carrier_aggregation { carriers = { b } } ue { cell = second, secondary_cells = second }",
      "cell 2 cannot serve UE 1 beside cell 2: its carrier is in use" },
    { "", "local u = ue {} at(1, function() u:add_secondary(second) end)", "is in neither" },
    { "", "trigger { event = 'a6' }", "needs that SCell's `carrier`" },
};

TEST_EACH(a_mistake_is_named, HO_COUNT(mistakes))
{
    const char *message = refusal(TWO_CARRIERS "%s", mistakes[_i].second, mistakes[_i].script);

    assert_contains(message, mistakes[_i].message);
}

TEST(a_ue_can_start_with_its_secondary_cells)
{
    play(TWO_CARRIERS "dual_connectivity { carriers = { b } } ue { secondary_cells = { second } }",
         NR);
    ck_assert_str_eq(rows("SELECT kind, event, complete_ms, execution_ms FROM secondary_changes"),
                     "scg_add|attach|0|");
}

TEST(a_chosen_beam_is_the_pscells_beside_a_plain_pcell)
{
    play("local a, b = carrier {}, carrier { rat = 'mmwave' } cell { carrier = a } "
         "local nr = cell { carrier = b, azimuth_deg = 90, antenna = antenna.array {} } "
         "dual_connectivity { carriers = { b } } simulation { duration_s = 2 } "
         "local u = ue { x_m = 100, secondary_cells = nr } at(1, function() u:set_beam(2) end)");
    ck_assert_str_eq(rows("SELECT beam FROM secondary_samples WHERE t_ms = 1200"), "2");
}

TEST(an_aggregated_nr_carrier_beside_lte_is_the_scgs)
{
    play(TWO_CARRIERS "local c = carrier { rat = 'nr' } cell { carrier = c, power_dbm = 60 } "
                      "dual_connectivity { carriers = b } "
                      "carrier_aggregation { carriers = c } ue { x_m = 300 }",
         NR);
    ck_assert_str_eq(rows("SELECT DISTINCT role FROM secondary_samples ORDER BY 1"),
                     "pscell; scg_scell");
}

/* Its window is smaller than the two groups could carry, so any wait for the slower one costs it.
 */
TEST(a_slow_group_does_not_hold_up_a_download)
{
    for (int split = 0; split < 2; split++)
        play_with(
            (struct ho_run_options){
                .text = format(
                    TWO_CARRIERS
                    "ue { x_m = 100, traffic = traffic.tcp {} } dual_connectivity { carriers = "
                    "b, uplink_path = 'scg', bearer = '%s' }",
                    "rat = 'mmwave', bandwidth_mhz = 400", split ? "split" : "scg") },
            HO_LEVEL_SUMMARY);
    ck_assert_double_gt(
        number("SELECT sum((run = 2) * goodput_mbps) / sum((run = 1) * goodput_mbps) FROM flows"),
        0.97);
}

/* The bearer ends in the master node (TS 37.340, 4.2.2). */
TEST_EACH(data_on_the_scg_crosses_xn_once, 2)
{
    for (int xn_ms = 2; xn_ms <= 12; xn_ms += 10)
        play(TWO_CARRIERS "dual_connectivity { carriers = b, bearer = 'scg', xn_ms = %d } "
                          "ue { x_m = 100, secondary_cells = second, traffic = traffic.cbr { "
                          "bytes = 20, interval_ms = 100, rlc = 'um', direction = '%s' } }",
             NR ", rate = rate.shannon {}", xn_ms, _i ? "uplink" : "downlink");
    ck_assert_double_eq_tol(number("SELECT sum(iif(run = 2, 1, -1) * mean_delay_ms) FROM flows"),
                            10, 1e-6);
}
