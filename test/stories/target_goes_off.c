/* B leads from 1 s, so it is reported at 1160 ms and the command comes at 1210 ms. */
#include "test/stories/story.h"

/* Before the command, then before each message of the random access. */
static const double off_s[] = { 1.19, 1.211, 1.243 };

TEST_EACH(t304_ends_the_handover_and_a_later_one_works, HO_COUNT(off_s))
{
    story("setting { B = steps(-100, 1, -75), handover = { t304_ms = 200 } }"
          "at(%g, function() B:off() end) at(3, function() B:on() end)",
          off_s[_i]);
    ck_assert_str_eq(rows("SELECT t_ms, cell, cause, class, recovered_ms, recovered_cell "
                          "FROM failures"),
                     "1410|2|t304|too_early|1660|1");
    ck_assert_str_eq(rows("SELECT command_ms, outcome, cause, interruption_ms FROM handovers"),
                     "1210|failed|t304|450; 3210|success||40");
    /* The time spent on the failed access is outage; that of the later success is not. */
    ck_assert_str_eq(rows("SELECT outage_ms, no_data_ms FROM ues"), "450|490");
}

/* The completion is due at 1250 ms, and is repeated every 10 ms. */
TEST(after_random_access_t304_stays_stopped_and_rlc_ends_the_handover)
{
    story("setting { B = steps(-100, 1, -75),"
          "          handover = { t304_ms = 100, max_retransmissions = 16 } }"
          "at(1.249, function() B:off() end)");
    ck_assert_str_eq(rows("SELECT kind FROM events WHERE kind GLOB 't304*' OR kind GLOB 'rlc*'"),
                     "t304_start; t304_stop; rlc_failure");
    ck_assert_str_eq(rows("SELECT t_ms, cell, cause, class, no_data_ms FROM failures"),
                     "1410|2|rlc|too_early|450");
    ck_assert_str_eq(rows("SELECT failures, state3_failures FROM tr36839"), "1|1");
    assert_contains(succeed("hosim explain trace.db --ue 1 --at 1.3"), "RLC gave up at 1.41 s");
}

TEST(a_completion_may_get_through_after_t304_would_have_expired)
{
    story("setting { B = steps(-100, 1, -75), handover = { t304_ms = 100 } }"
          "at(1.249, function() B:off() end) at(1.395, function() B:on() end)");
    ck_assert_str_eq(rows("SELECT outcome, complete_ms FROM handovers"), "success|1400");
}

TEST(the_ue_recovers_on_the_best_cell_even_if_that_is_not_its_source)
{
    story("setting { B = steps(-100, 1, -75), C = steps(-120, 1.3, -70),"
          "          handover = { t304_ms = 200 } }"
          "at(1.211, function() B:off() end)");
    ck_assert_str_eq(rows("SELECT t_ms, class, recovered_cell FROM failures"), "1410|wrong_cell|3");
}

TEST(a_target_that_is_off_when_asked_rejects_and_service_goes_on)
{
    story("setting { B = steps(-100, 1, -75) } at(1.165, function() B:off() end)");
    ck_assert_str_eq(rows("SELECT outcome, cause FROM handovers"), "rejected|cell_off");
    ck_assert_str_eq(rows("SELECT connected_ms, outage_ms FROM ues"), "5000|0");
}

TEST(a_failed_handover_gives_back_its_place_in_the_target)
{
    story("local b = steps(-100, 1, -75) b.max_ues = 1 setting { B = b, handover = { t304_ms = 200 "
          "} }"
          "at(1.211, function() B:off() end) at(3, function() B:on() end)");
    ck_assert_str_eq(rows("SELECT outcome FROM handovers"), "failed; success");
}
