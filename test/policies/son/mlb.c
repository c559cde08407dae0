#include "test/harness.h"

/* Twenty UEs at one place, all on cell 1. Cell 2 is 1 dB weaker, on another channel. */
#define CROWD                                                                     \
    "a = cell { levels = {{0, -80}} } cell { levels = {{0, -81}}, channel = %d }" \
    "for i = 1, 20 do ue { cell = a, traffic = %s } end %s "                      \
    "simulation { duration_s = 60, policy = policy.mlb { %s } }"
#define GREEDY "traffic.full_buffer {}"

TEST(a_crowd_at_one_place_is_split_evenly_and_stays_so)
{
    play(CROWD, 1, GREEDY, "", "");
    ck_assert_str_eq(rows("SELECT source, target, count(*) FROM handovers GROUP BY 1, 2"),
                     "1|2|10");
    /* The first half step past the lead of 3 dB and the 1 dB that cell 2 lacks. */
    ck_assert_str_eq(rows("SELECT cell, offset_db, max(t_ms) FROM offsets GROUP BY cell"),
                     "1|4.5|9000; 2|-4.5|9000");
}

TEST(cells_with_airtime_to_spare_are_left_alone)
{
    play(CROWD, 1, "traffic.fluid { rate_mbps = 0.01 }", "", "");
    ck_assert_str_eq(rows("SELECT count(*) FROM offsets UNION ALL SELECT count(*) FROM handovers"),
                     "0; 0");
}

/* On one channel, cell 2's SINR is -1 dB at best. */
TEST(no_ue_is_pushed_onto_a_poor_link)
{
    play(CROWD, 0, GREEDY, "", "min_sinr_db = 3");
    ck_assert_double_eq(number("SELECT max(offset_db) FROM offsets"), 10);
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 0);
}

TEST(a_herd_of_candidates_does_not_swing_for_ever)
{
    play(CROWD, 1, GREEDY, "handover { kind = 'conditional' }", "");
    ck_assert_double_ge(number("SELECT count(*) FROM handovers WHERE outcome = 'success'"), 20);
    ck_assert_double_eq(number("SELECT count(*) FROM handovers WHERE complete_ms > 30000"), 0);
}

TEST(the_border_moves_back_once_the_crowd_has_gone)
{
    play("a = cell { levels = {{0, -80}} } cell { levels = {{0, -88}}, channel = 1 }"
         "for i = 1, 20 do ue { cell = a, traffic = " GREEDY ", stop_s = 5.5 } end "
         "simulation { duration_s = 20, policy = policy.mlb {} }");
    ck_assert_double_ge(number("SELECT max(offset_db) FROM offsets"), 2.5);
    ck_assert_str_eq(rows("SELECT offset_db FROM offsets ORDER BY rowid DESC LIMIT 2"), "0; 0");
}

LONG_TEST(the_worst_served_in_a_hot_spot_gain)
{
    succeed("hosim sweep hot_spot map=1 duration_s=60 simulation.warmup_s=30 --policy a3,mlb -o "
            "trace.db");

    /* The sixth of 102. */
    const char *fifth = "SELECT mean_rate_mbps FROM ues JOIN runs USING (run) WHERE policy = '%s' "
                        "ORDER BY 1 LIMIT 1 OFFSET 5";

    ck_assert_double_gt(number(fifth, "mlb"), 1.3 * number(fifth, "a3"));
    ck_assert_double_eq(number("SELECT count(*) FROM failures"), 0);
}
