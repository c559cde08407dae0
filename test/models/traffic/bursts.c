/* On-off and voice traffic, and the interference that traffic causes. */
#include "test/models/models.h"
#include "test/stories/story.h"

static const struct {
    const char *traffic;
    double mbps, duration_s;
} rates[] = {
    { "on_off { bytes = 1000, interval_ms = 10, on_ms = 30, off_ms = 90 }", 0.8 / 4, 20 },
    { "on_off {}", 1.2 / 2, 20 },
    { "voice {}", 0.016 / 2, 40 },
    { "voice {}", 0.016 / 2, 1 }, /* it starts in the steady state */
};

TEST_EACH(bursts_have_their_mean_rate, HO_COUNT(rates))
{
    play_totals("carrier { bandwidth_mhz = 200 } cell { levels = { { 0, -60 } } }"
                "for _ = 1, 400 do ue { traffic = traffic.%s } end" OBSERVE(
                    100, 0) "simulation { duration_s = %g }",
                rates[_i].traffic, rates[_i].duration_s);
    assert_mean(rates[_i].traffic, "SELECT throughput_mbps AS x FROM flows", rates[_i].mbps, 0.05);
}

TEST(a_talk_spurt_has_a_frame_every_20_ms_and_lasts_2_s)
{
    play("cell { levels = { { 0, -80 } } } for _ = 1, 20 do ue { traffic = 'voice' } end" OBSERVE(
        1000, 60));
    assert_mean("spurts ended by a frame",
                "SELECT avg(gap > 20.001) AS x FROM (SELECT ue, sent_ms - lag(sent_ms) OVER "
                "(PARTITION BY ue ORDER BY seq) AS gap FROM packets) GROUP BY ue",
                1 - exp(-20 / 2000.0), 0.1);
}

/* Service stops from 1,210 to 1,500 ms. The discard timer of 100 ms starts at the cell, 1 ms after
 * sending. It drops the frames of 1,220 to 1,380 ms, and that of 1,400 ms takes 101 ms. */
TEST(frames_held_up_by_a_handover_are_discarded_or_late)
{
    story("setting { error_free = true, B = steps(-100, 1, -75), handover = { execution_ms = 290 },"
          " link_failure = { enabled = false }, ue = { traffic = traffic.voice { off_ms = 0 } } }");
    ck_assert_str_eq(rows("SELECT execute_ms, complete_ms FROM handovers"), "1210|1500");
    ck_assert_str_eq(rows("SELECT late, dropped FROM flows"), "1|9");
}

TEST(a_burst_shorter_than_its_packets_are_apart_is_refused)
{
    assert_contains(refusal("traffic.voice { on_ms = 2 }"),
                    "traffic.voice.on_ms (2) must be at least interval_ms (20)");
}

static const struct {
    double mbps, activity;
} loads[] = { { 0, 0.1 }, { 0.5, 0.1 }, { 3, 0.3 }, { 7.5, 0.75 }, { 30, 1 } };

/* The neighbour is 10 dB down and can carry 10 Mbit/s. Its load settles with a lag of 200 ms. */
TEST_EACH(interference_follows_the_neighbours_load, HO_COUNT(loads))
{
    play("carrier { interference = 'load', rate = rate.table { points = { { -50, 1 } } } }"
         "ue { cell = cell { levels = { { 0, -80 } } } }"
         "ue { cell = cell { levels = { { 0, -90 } } }, traffic = traffic.fluid { rate_mbps = %g } "
         "}" OBSERVE(40, 4),
         loads[_i].mbps);
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples WHERE ue = 1 AND t_ms = 4000"),
                            -80 - 10 * log10(loads[_i].activity * to_mw(-90) + to_mw(NOISE_DBM)),
                            0.001);
}
