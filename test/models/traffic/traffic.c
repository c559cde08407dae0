#include "test/models/models.h"

/* One cell of 10 Mbit/s, at which 1,250 bytes fill a slot of 1 ms. */
#define CELL                                                                                      \
    "carrier { rate = rate.table { points = { { -10, 1 } } } } local a = cell { levels = { { 0, " \
    "-80 } } } rlc { header_bytes = 0 }"                                                          \
    "local full = traffic.full_buffer {} local function fluid(mbps) return traffic.fluid { "      \
    "rate_mbps = mbps } end "
#define NO_DELAYS "core_ms = 0, processing_ms = 0"

/* Max-min fair shares: what each UE gets, and what it could get if it asked for more. */
static const struct {
    const char *ues, *gets, *could_get;
} crowds[] = {
    { "{ full }", "10", "10" },
    { "{ full }, { full }, { full }, { full }", "2.5; 2.5; 2.5; 2.5", "2.5; 2.5; 2.5; 2.5" },
    { "{}, {}", "", "10; 10" },
    { "{ full }, {}, {}", "10", "10; 5; 5" },
    { "{ full }, { fluid(2) }, { full }", "4; 2; 4", "4; 3.3; 4" },
    { "{ fluid(1) }, { fluid(2) }", "1; 2", "8; 9" },
    { "{ fluid(1) }, { fluid(20) }, { fluid(6) }", "1; 4.5; 4.5", "3.3; 4.5; 4.5" },
    { "{ full, fluid(2) }, { full }", "3; 2; 5", "5; 5" },
    { "{ full }, { traffic.cbr { bytes = 1250, interval_ms = 5 } }", "8; 2", "8; 5" },
};

TEST_EACH(a_cell_is_shared_among_those_with_data, HO_COUNT(crowds))
{
    play_totals(CELL "for _, flows in ipairs { %s } do ue { traffic = flows } end" OBSERVE(40, 20),
                crowds[_i].ues);
    ck_assert_str_eq(rows("SELECT round(throughput_mbps, 1) FROM flows"), crowds[_i].gets);
    ck_assert_str_eq(rows("SELECT round(mean_rate_mbps, 1) FROM ues"), crowds[_i].could_get);
}

TEST(airtime_is_shared_so_a_weak_ue_does_not_slow_a_strong_one)
{
    play("carrier { rate = rate.table { points = { { -50, 1 }, { 60, 4 } } } } cell {}"
         "for _, x_m in ipairs { 10, 1e4 } do ue { x_m = x_m, traffic = traffic.full_buffer {} } "
         "end" OBSERVE(40, 1));
    ck_assert_str_eq(rows("SELECT round(throughput_mbps, 3) FROM flows"), "20; 5");
}

#define CARRIED_MBPS \
    "SELECT sum(throughput_mbps * present_ms) / 20000 FROM flows JOIN ues USING (ue)"

/* Random mixes that come and go between samples, beside a full buffer that takes all that is left.
 * Fluids learn of packets a sample late, so each flow of those may be 40 ms of 4.1 Mbit/s and one
 * packet ahead: 0.0087 Mbit/s over the run. */
TEST_EACH(a_cell_never_carries_more_than_it_can, 12)
{
    play_totals(
        CELL
        "ue { traffic = full } for _ = 1, math.random(8) do"
        "  local from, mbps = 5 * math.random(), 4 * math.random() + 0.1"
        "  local flow, kind = { start_s = 5 * math.random(), stop_s = 5 + 15 * math.random() }, "
        "math.random(3)"
        "  if kind == 1 then flow.rate_mbps = mbps end"
        "  if kind == 2 then flow.bytes, flow.interval_ms = 1250, 10 / mbps end"
        "  ue { start_s = from, stop_s = from + 20 * math.random(),"
        "       traffic = ({ traffic.fluid, traffic.cbr, traffic.full_buffer })[kind](flow) } end "
        "simulation { duration_s = 20, seed = %d }",
        _i);
    ck_assert_double_le(number(CARRIED_MBPS),
                        10.00001 + 0.0087 * number("SELECT total(traffic = 'cbr') FROM flows"));
    ck_assert_double_ge(number(CARRIED_MBPS), 9.8);
}

/* Airtime is set aside for their mean rate, so the total varies as their count of 10,000 does. */
TEST(random_packets_fill_a_cell_only_on_average)
{
    play_totals(CELL "ue { traffic = full }"
                     "for _ = 1, 5 do ue { traffic = traffic.poisson { bytes = 1250, interval_ms = "
                     "10 } } end" OBSERVE(40, 20));
    ck_assert_double_le(number(CARRIED_MBPS), 10 + 4 * 100 * 0.0005);
    ck_assert_double_ge(number(CARRIED_MBPS), 9.5);
}

/* Sent at 0.3 ms, ready at 4.3 ms, on the air from the slot at 5 ms until 6 ms. */
TEST(a_lone_packet_takes_core_processing_slot_and_air_time)
{
    play(CELL
         "ue { traffic = traffic.cbr { bytes = 1250, start_s = 0.0003, stop_s = 0.5 } }" OBSERVE(
             40, 1));
    ck_assert_str_eq(
        rows("SELECT sent, delivered, mean_delay_ms, p99_delay_ms, max_gap_ms FROM flows"),
        "25|25|5.7|5.7|20");
}

TEST(poisson_arrivals_have_exponential_gaps)
{
    play(CELL "ue { traffic = traffic.poisson { interval_ms = 2 } }" OBSERVE(40, 20));
    assert_within_error(number("SELECT sent FROM flows"), 10000, 100);
    assert_within_error(number("SELECT avg(gap > 2) FROM (SELECT sent_ms - lag(sent_ms) OVER "
                               "(ORDER BY seq) AS gap FROM packets)"),
                        exp(-1), share_error(exp(-1), 10000));
}

TEST(the_percentile_is_that_of_the_packets)
{
    play(CELL "ue { traffic = traffic.poisson { bytes = 1250, interval_ms = 1.2, budget_ms = 12 } "
              "}" OBSERVE(40, 10));

    double p99_ms =
        number("SELECT delivered_ms - sent_ms AS delay FROM packets WHERE delay ORDER BY 1 LIMIT 1"
               " OFFSET (SELECT ceil(0.99 * delivered) - 1 FROM flows)");

    ck_assert_double_eq_tol(number("SELECT p99_delay_ms FROM flows"), p99_ms, 0.008 * p99_ms);
    ck_assert_double_eq(number("SELECT late FROM flows"),
                        number("SELECT sum(delivered_ms - sent_ms > 12) FROM packets"));
}

TEST(a_full_queue_drops_and_so_bounds_the_delay)
{
    play(CELL "ue { traffic = traffic.cbr { bytes = 1250, interval_ms = 0.5 } }"
              "downlink { queue_packets = 20, " NO_DELAYS " }" OBSERVE(40, 1));
    ck_assert_str_eq(rows("SELECT sent, delivered, pending, dropped FROM flows"),
                     "2001|1000|20|981");
    ck_assert_double_eq(number("SELECT max(delivered_ms - sent_ms) FROM packets"), 20);
    ck_assert_double_eq(number("SELECT sum(fate = 'overflow') FROM packets"), 981);
}

/* With no room to wait, Erlang's formula gives a loss of load / (1 + load). A packet holds its
 * place for its own slot and the rest of the one in which it came, which the gap's distribution
 * gives. */
TEST(a_queue_of_one_loses_as_erlang_says)
{
    play_totals(CELL "ue { traffic = traffic.poisson { bytes = 1250, interval_ms = 2 } }"
                     "downlink { queue_packets = 1, " NO_DELAYS " }" OBSERVE(40, 100));

    double load = (1 + 1 / (1 - exp(-0.5)) - 2) / 2, loss = load / (1 + load);

    assert_within_error(number("SELECT loss_ratio FROM summary"), loss, share_error(loss, 50000));
}

TEST(the_discard_timer_bounds_the_wait)
{
    play(CELL "ue { traffic = traffic.cbr { bytes = 1250, interval_ms = 0.5 } }"
              "downlink { discard_ms = 50.25, " NO_DELAYS " }" OBSERVE(40, 1));
    ck_assert_double_eq(number("SELECT max(delivered_ms - sent_ms) FROM packets"), 50 + 1);
    ck_assert_double_eq(number("SELECT delivered FROM flows"), 1000);
}

/* 12 Mbit/s is 1,000 nominal packets a second, of which half a second's can wait. */
TEST(a_fluid_beyond_the_rate_fills_its_buffer_and_spills)
{
    play(CELL "ue { traffic = traffic.fluid { rate_mbps = 12, buffer_ms = 500 } }" OBSERVE(40, 6));
    ck_assert_str_eq(rows("SELECT sent, delivered, pending, dropped FROM flows"),
                     "6000|5000|500|500");
}

/* All that arrives in the second half was sent in the first. */
TEST(a_backlog_from_the_warm_up_counts_towards_the_rate)
{
    play(CELL "ue { traffic = traffic.cbr { bytes = 1250, interval_ms = 0.4 } }"
              "simulation { duration_s = 2, warmup_s = 1 }");
    ck_assert_double_eq_tol(number("SELECT throughput_mbps FROM flows"), 10, 0.011);
    ck_assert_double_eq_tol(number("SELECT goodput_mbps FROM flows"), 10, 0.011);
}

TEST(a_flow_that_stops_before_it_starts_is_refused)
{
    assert_contains(refusal(CELL "ue { traffic = traffic.cbr { start_s = 2, stop_s = 1 } }"),
                    "stop_s (1) is before start_s (2)");
}

/* So many that they compete in turns. */
TEST(a_crowd_fills_every_slot_evenly_and_yields_to_an_urgent_flow)
{
    play_totals(
        CELL
        "for i = 1, 500 do ue { traffic = traffic.cbr { bytes = 1250, interval_ms = 100 } } end "
        "ue { traffic = traffic.cbr { bytes = 1250, interval_ms = 100, priority = 20 } }"
        "downlink { " NO_DELAYS " }" OBSERVE(40, 10));
    ck_assert_double_eq_tol(number("SELECT sum(throughput_mbps) FROM flows"), 10, 0.02);
    ck_assert_double_eq_tol(number("SELECT min(delivered) FROM flows"), 9900.0 / 500, 3);
    ck_assert_double_le(number("SELECT mean_delay_ms FROM flows WHERE ue = 501"), 2);
}
