#include "test/stories/story.h"

/* With B 20 dB up from 1 s, T310 starts at 1.2 s, and the report is sent at 1.16 s. */
#define SWAMPED "B = steps(-100, 1, -60), "
#define WEAK_TARGET "B = { cio_db = 30, levels = steps(-120, 1, -95).levels }, duration_s = 2.6, "

/* Successes; failures in states 1, 2 and 3; short stays and ping-pongs. */
static const struct {
    const char *setting, *counts;
} cases[] = {
    { "", "0|0|0|0|0|0" },
    { "B = steps(-100, 1, -75)", "1|0|0|0|0|0" },
    { "A = steps(-80, 1, -140), B = steps(-145), C = steps(-145)", "0|1|0|0|0|0" },
    /* T310 is running at the command, which RRC obeys; or it expires first. */
    { SWAMPED, "0|0|1|0|0|0" },
    { SWAMPED "handover = { preparation_ms = 2000 }", "0|0|1|0|0|0" },
    { SWAMPED "a3 = { ttt_ms = 2000 }", "0|0|1|0|0|0" },
    /* The reference condition decides, whatever the policy's trigger is. */
    { SWAMPED "policy = policy.none {}", "0|0|1|0|0|0" },
    { SWAMPED "policy = policy.lua { decide = function() end }", "0|0|1|0|0|0" },
    { SWAMPED "a3 = { offset_db = 30 }", "0|0|1|0|0|0" },
    { SWAMPED "a3 = { ttt_ms = 2000 }, link_failure = { reference_a3_db = 21 }", "0|1|0|0|0|0" },
    { "A = steps(-80, 1, -140), B = steps(-142), C = steps(-145), a3 = { offset_db = -9, ttt_ms = "
      "2000 }",
      "0|1|0|0|0|0" },
    { SWAMPED "handover = { t304_ms = 10 }", "0|0|1|0|0|0" },
    { SWAMPED "handover = { kind = 'conditional' }", "1|0|0|0|0|0" },
    /* LTM's command is the cell switch; its configuration may come under T310 at no cost. */
    { SWAMPED "handover = { kind = 'ltm' }", "0|0|1|0|0|0" },
    { SWAMPED "handover = { kind = 'ltm', cell_switch_ms = 2000 }", "0|0|1|0|0|0" },
    { "B = steps(-100, 1, -60, 1.3, -76), handover = { kind = 'ltm', execute_ttt_ms = 500 }",
      "1|0|0|0|0|0" },
    { "B = steps(-100, 1, -75), handover = { t304_ms = 10 }, duration_s = 1.4", "0|0|0|1|0|0" },
    /* The link failure that follows on a target below Qout is the same failure. */
    { WEAK_TARGET, "0|0|0|1|0|0" },
    { "B = steps(-100, 1, -75, 1.5, -85)", "2|0|0|0|1|1" },
    { "B = steps(-100, 1, -75, 2.5, -85)", "2|0|0|0|0|0" },
    { "B = steps(-100, 1, -76), C = steps(-120, 1.5, -72)", "2|0|0|0|1|0" },
    { "B = steps(-100, 1, -60, 1.5, -85)", "1|0|1|0|0|0" },
};

TEST_EACH(each_handover_is_judged_once, HO_COUNT(cases))
{
    story("setting { %s }", cases[_i].setting);
    ck_assert_str_eq(rows("SELECT successes, state1_link_failures, state2_failures, "
                          "state3_failures, short_stays, ping_pongs FROM tr36839"),
                     cases[_i].counts);
}

TEST(rates_are_of_handovers_and_of_time)
{
    story("setting { B = steps(-100, 1, -75, 1.5, -85, 4, -60), duration_s = 10 }");
    ck_assert_str_eq(rows("SELECT round(failure_rate, 3), ping_pong_rate, short_stay_rate, "
                          "successes_per_ue_s, failures_per_ue_s FROM tr36839"),
                     "0.333|0.5|0.5|0.2|0.1");
}
