/* Every cell gives 10 Mbit/s, or nothing below -30 dB, and the UE is offered 1 Mbit/s without a
 * buffer. So it loses its traffic, and its rate, exactly while it has no usable cell. */
#include "test/stories/story.h"

static void play_near(const char *changes, const char *script)
{
    story("carrier { rate = rate.table { points = { { -30, 1 } } } }"
          "setting { policy = policy.none {}, B = steps(-80),"
          "  ue = { traffic = traffic.fluid { buffer_ms = 0 } }, %s }"
          "simulation { vicinity_ms = 500 }"
          "local function move(t_s, to) at(t_s, function() phone:handover(to) end) end %s",
          changes, script);
}

static const struct {
    const char *changes, *script;
    double span_ms, dark_ms;
} cases[] = {
    { "", "move(2, B)", 1000, 40 },
    { "", "move(2.004, B)", 1000, 40 },
    { "", "move(1, B) move(3, A)", 2000, 80 },
    /* Time that is near two attempts counts once. */
    { "", "move(2, B) move(2.3, A)", 1300, 80 },
    { "", "move(2, B) move(2.8, A)", 1800, 80 },
    /* The run, the UE's stay and the warm-up each cut a vicinity short. */
    { "", "move(0.2, B)", 700, 40 },
    { "duration_s = 2.075", "move(2, B)", 575, 25 },
    { "ue = { traffic = traffic.fluid { buffer_ms = 0 }, start_s = 1.805, stop_s = 2.305 }",
      "move(2, B)", 500, 40 },
    { "", "simulation { warmup_s = 2.065 } move(1, B) move(2, A)", 435, 25 },
    { "B = { levels = { { 0, -80 } }, max_ues = 0 }", "move(2, B)", 1000, 0 },
    /* The link is dead from 1 s and fails at 2 s; B serves 250 ms later. */
    { "A = steps(-80, 1, -200), link_failure = { out_window_ms = 0 }", "", 1000, 750 },
    /* The candidate is prepared at once, but chosen at 2 s. */
    { "B = steps(-81, 2, -70), handover = { kind = 'conditional', execution_ms = 40 },"
      "policy = policy.a3 { offset_db = -5 }",
      "", 1000, 40 },
};

TEST_EACH(loss_and_rate_are_those_near_attempts_and_failures, HO_COUNT(cases))
{
    double dark = cases[_i].dark_ms / cases[_i].span_ms;

    play_near(cases[_i].changes, cases[_i].script);
    ck_assert_double_eq(number("SELECT span_ms FROM vicinities"), cases[_i].span_ms);
    ck_assert_double_eq_tol(number("SELECT vicinity_loss_ratio FROM summary"), dark, 1e-6);
    ck_assert_double_eq_tol(number("SELECT vicinity_rate_mbps FROM summary"), 10 * (1 - dark),
                            1e-5);
}

/* Of the 50 packets of 800 bits, those sent at 2,060 and 2,080 ms find no cell. */
TEST(packets_count_by_their_bits)
{
    play_near("ue = { traffic = traffic.cbr {} },"
              "handover = { preparation_ms = 50, execution_ms = 40, forwarding = false }",
              "move(2, B)");
    ck_assert_str_eq(rows("SELECT delivered_bits, dropped_bits FROM vicinities"), "38400|1600");
}

TEST(nothing_is_kept_unless_asked_for)
{
    story("setting { B = steps(-100, 1, -70) }");
    ck_assert_str_eq(rows("SELECT handovers, vicinity_rate_mbps, (SELECT count(*) FROM vicinities)"
                          " FROM summary"),
                     "1||0");
}

/* There and straight back, a rejection, a failed access to a cell that goes off, and an attempt
 * that the end cuts short. */
TEST(counts_become_ratios_and_rates)
{
    play_near("duration_s = 6, C = { levels = { { 0, -120 } }, max_ues = 0 }",
              "move(1, B) move(1.5, A) move(2, C) move(3, B) at(3.06, function() B:off() end)"
              "move(5.99, B)");
    ck_assert_str_eq(rows("SELECT attempts, success_ratio, mean_latency_ms, ping_pong_ratio,"
                          " handovers_per_ue_min, failures_per_ue_hour FROM summary"),
                     "5|0.5|90|0.5|20|600");
}

/* A UE with a full buffer keeps B wholly busy. */
TEST(a_loaded_target_answers_later)
{
    play_near("handover = { preparation_ms = 10, full_load_ms = 30, execution_ms = 20 }",
              "ue { cell = B, traffic = traffic.full_buffer {} } move(4, B)");
    ck_assert_double_eq_tol(number("SELECT mean_latency_ms FROM summary"), 10 + 30 + 20, 0.001);
}
