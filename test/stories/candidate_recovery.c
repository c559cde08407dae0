/* TS 38.331, 5.3.7.3: after a failure, a UE that selects one of its candidates hands over to it. */
#include "test/stories/story.h"

/* B and C are prepared from 1 s, and never lead for long enough. A's link fails at 3.2 s. */
#define PREPARED                                                                           \
    "setting { A = steps(-80, 2, -140), B = steps(-100, 1, -82), C = steps(-120, 1, -83)," \
    "  a3 = { offset_db = -5, hysteresis_db = 0 },"                                        \
    "  handover = { kind = 'ltm', execute_ttt_ms = 5000, t304_ms = 200 }, duration_s = 3.7 }"

TEST(ltm_recovers_from_a_link_failure_by_random_access)
{
    story(PREPARED);
    ck_assert_str_eq(rows("SELECT recovered_ms - t_ms, recovered_cell, class FROM failures"),
                     "40|2|too_late");
    ck_assert_str_eq(rows("SELECT kind, event, outcome FROM handovers"), "ltm|recovery|success");
    ck_assert_double_eq(number("SELECT count(*) FROM events WHERE kind = 'preamble'"), 1);
}

TEST(ltm_tries_once_and_then_reestablishes_without_candidates)
{
    story(PREPARED
          "on('event', function(e) if e.kind == 'candidate_selected' then B:off() end end)");
    ck_assert_str_eq(rows("SELECT target, event, outcome FROM handovers"), "2|recovery|failed");
    ck_assert_str_eq(rows("SELECT recovered_ms - t_ms, recovered_cell FROM failures"), "450|3");
    ck_assert_str_eq(rows("SELECT peer, detail FROM events WHERE kind = 'candidate_release'"),
                     "3|reestablish");
}

TEST(ltm_does_not_recover_an_ordinary_handover)
{
    story(PREPARED "at(1.9, function() phone:handover(B) end) at(1.951, function() B:off() end)");
    ck_assert_str_eq(rows("SELECT cause, recovered_ms - t_ms, recovered_cell FROM failures"),
                     "t304|250|3");
}

/* The switch command is lost with the source, but the UE has B's configuration. */
TEST(ltm_recovers_on_the_target_of_a_switch_that_never_came)
{
    story(
        "setting { B = steps(-100, 1, -60), handover = { kind = 'ltm', cell_switch_ms = 2000 } }");
    ck_assert_str_eq(rows("SELECT event, outcome FROM handovers"), "a3|failed; recovery|success");
}

/* B is off during the first access, and back just before T304 expires. It has room for one. */
TEST_EACH(a_target_stays_a_candidate_after_its_t304_expires, 2)
{
    story("local b = steps(-100, 1, -75) b.max_ues = 1 "
          "setting { B = b, handover = { kind = '%s', t304_ms = 205, retry_ms = 1000 } }"
          "at(1.23, function() B:off() end) at(1.4, function() B:on() end)",
          _i ? "ltm" : "conditional");
    ck_assert_str_eq(rows("SELECT event, outcome FROM handovers ORDER BY execute_ms"),
                     "a3|failed; recovery|success");
    ck_assert_str_eq(rows("SELECT round(recovered_ms - t_ms), recovered_cell, class FROM failures"),
                     "40|2|access");
}
