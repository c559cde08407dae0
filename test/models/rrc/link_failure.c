/* The timers that end a link, lost messages, and who is blamed. */
#include "test/stories/kinds.h"

#define FAILURES "SELECT t_ms, cause, class, state, recovered_ms, recovered_cell FROM failures"
#define AT_ONCE "out_window_ms = 0, in_window_ms = 0"
#define LOSSY "link_failure = { lose_signalling = true, " AT_ONCE

TEST(a_lost_report_leaves_t310_to_fail_the_link)
{
    story("setting { B = steps(-100, 1, -70), " LOSSY " } }");
    ck_assert_str_eq(events("*report*"), "1160|report_lost");
    ck_assert_str_eq(rows(FAILURES), "2000|t310|too_late|2|2250|2");
}

TEST(t312_fails_it_sooner)
{
    story("setting { B = steps(-100, 1, -70), " LOSSY ", t312_ms = 100 } }");
    ck_assert_str_eq(events("t31[02]*"),
                     "1000|t310_start; 1160|t312_start; 1260|t312_expiry; 1260|t310_stop");
    ck_assert_str_eq(rows(FAILURES), "1260|t312|too_late|2|1510|2");
}

TEST(t312_stops_with_t310_and_the_report_then_gets_through)
{
    story("setting { B = steps(-100, 1, -70, 1.2, -75), " LOSSY ", t312_ms = 100 } }");
    ck_assert_str_eq(events("t31*_stop"), "1200|t310_stop; 1200|t312_stop");
    ck_assert_str_eq(rows("SELECT report_ms, complete_ms FROM handovers"), "1200|1290");
}

TEST(a_lost_command_is_repeated_until_it_arrives)
{
    story("setting { B = steps(-100, 1, -75, 1.2, -70, 1.3, -75), " LOSSY " },"
          "          handover = { retry_ms = 8 } }");
    ck_assert_str_eq(rows("SELECT t_ms, detail FROM events WHERE kind = 'message_lost'"),
                     "1210|handover_command");
    ck_assert_str_eq(rows("SELECT command_ms, complete_ms FROM handovers"), "1306|1346");
}

TEST(or_until_the_link_fails)
{
    story("setting { B = steps(-100, 1, -75, 1.2, -70), " LOSSY " } }");
    ck_assert_str_eq(rows("SELECT outcome, cause FROM handovers"), "failed|t310");
    ck_assert_str_eq(rows(FAILURES), "2200|t310|too_late|2|2450|2");
}

TEST_EACH(a_t312_of_zero_fails_the_link_right_after_its_report, 2)
{
    story("setting { B = steps(-100, 1, -70), link_failure = { lose_signalling = %s, " AT_ONCE
          ", t312_ms = 0 } }",
          _i ? "true" : "false");
    ck_assert_str_eq(
        rows("SELECT kind FROM events WHERE kind GLOB 't312*' OR kind GLOB '*report*'"),
        format("t312_start; %s; t312_expiry", _i ? "report_lost" : "measurement_report"));
    ck_assert_str_eq(rows(FAILURES), "1160|t312|too_late|2|1410|2");
}

/* The UE leaves for B at 1210 ms. Then B fades, T310 runs for 200 ms, and A or C is the best. */
static const struct {
    double fade_s;
    int c_dbm;
    const char *row;
} blames[] = {
    { 2.21, -120, "2410|t310|too_early|2|2660|1" },
    { 2.21, -70, "2410|t310|wrong_cell|2|2660|3" },
    { 2.22, -120, "2420|t310|too_late|2|2670|1" },
    { 2.22, -70, "2420|t310|too_late|2|2670|3" },
};

TEST_EACH(a_link_that_goes_bad_within_a_second_is_blamed_on_the_handover, HO_COUNT(blames))
{
    story("setting { B = steps(-100, 1, -75, %g, -110), C = steps(-120, %g, %d),"
          "          " LOSSY ", t310_ms = 200 } }",
          blames[_i].fade_s, blames[_i].fade_s, blames[_i].c_dbm);
    ck_assert_str_eq(rows(FAILURES), blames[_i].row);
}

static const struct {
    const char *timers, *row;
} windows[] = {
    { "", "2500|too_early" },
    { "t310_ms = 2000", "3500|too_early" },
    { "recent_ms = 1290", "2500|too_early" },
    { "recent_ms = 1289", "2500|too_late" },
};

TEST_EACH(by_default_the_blame_outlasts_t310, HO_COUNT(windows))
{
    story("setting { B = steps(-100, 1, -75, 1.3, -110),"
          "          link_failure = { lose_signalling = true, %s } }",
          windows[_i].timers);
    ck_assert_str_eq(rows("SELECT t_ms, class FROM failures"), windows[_i].row);
}

TEST(a_failed_access_that_recovers_on_its_target_is_no_lack_of_coverage)
{
    story("setting { B = steps(-100, 1, -75), handover = { t304_ms = 10 } }");
    ck_assert_str_eq(rows(FAILURES), "1220|t304|access|3|1470|2");
}

TEST(unless_there_was_no_cell_for_a_second)
{
    story("setting { A = steps(-80, 1.22, -150), B = steps(-100, 1, -75, 1.22, -150, 3.5, -75),"
          "          C = steps(-150) }");
    ck_assert_str_eq(rows(FAILURES), "2210|t304|coverage|3|3750|2");
}

#define ALONE "B = steps(-150), C = steps(-150), policy = policy.none {}, duration_s = 6"

TEST(a_cell_found_within_t311_is_reestablished_on)
{
    story("setting { A = steps(-80, 1, -150, 2.5, -80), " ALONE ", " LOSSY ", t311_ms = 1000 } }");
    ck_assert_str_eq(events("t311*"), "2000|t311_start; 2500|t311_stop");
    ck_assert_str_eq(rows(FAILURES), "2000|t310|coverage|1|2750|1");
    ck_assert_str_eq(rows("SELECT connected_ms, outage_ms FROM ues"), "5250|1750");
}

TEST(after_t311_the_ue_is_idle_loses_its_packets_and_needs_a_setup)
{
    story("setting { A = steps(-80, 1, -150, 4, -80), " ALONE ", " LOSSY ", t311_ms = 1000 },"
          "          ue = { traffic = traffic.cbr { interval_ms = 100 } } }");
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE t_ms > 2000"),
                     "3000|t311_expiry; 3000|idle; 4000|setup_request; 4350|setup_complete");
    ck_assert_str_eq(rows("SELECT min(sent_ms), max(sent_ms), count(*) FROM packets "
                          "WHERE fate = 'idle'"),
                     "1000|4300|34");
}

TEST(a_cell_that_fades_during_reestablishment_leaves_the_ue_idle)
{
    story("setting { A = steps(-80, 1, -150, 2.5, -80, 2.6, -150), " ALONE ", " LOSSY " } }");
    ck_assert_str_eq(events("idle"), "2750|idle");
    ck_assert_str_eq(rows(FAILURES), "2000|t310|coverage|1||");
}

/* TS 38.331, 5.5.4.1: only a cell's entry starts T312. Here T310 starts after the entry. */
TEST(trying_a_lost_report_again_does_not_start_t312)
{
    story("setting { B = steps(-100, 1, -60), a3 = { ttt_ms = 0 }, "
          "link_failure = { lose_signalling = true, t312_ms = 100 } }");
    ck_assert_str_eq(rows("SELECT t_ms FROM events WHERE kind = 'report_lost'"), "1000");
    ck_assert_str_eq(rows("SELECT cause FROM failures"), "t310");
}

TEST(a_report_that_outlasts_its_cell_is_logged_and_ignored)
{
    story("setting { B = steps(-100, 1, -75), handover = { report_delay_ms = 200 } } "
          "at(1.2, function() phone:handover(B) end)");
    ck_assert_str_eq(rows("SELECT t_ms, cell, peer FROM events WHERE kind = 'report_too_late'"),
                     "1360|1|2");
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 1);
}
