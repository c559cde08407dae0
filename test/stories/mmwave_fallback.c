/* A UE on mmWave cell 4 moves from LTE cell A's area to B's, and is blocked from 5 s to 7 s. */
#include "test/stories/kinds.h"

#define LAYERS(mmwave_levels)                                                               \
    "local lte, mmwave = carrier {}, carrier { rat = 'mmwave', freq_mhz = 28000 }"          \
    "local function on(band, cell) cell.carrier = band return cell end "                    \
    "local place = { A = on(lte, steps(-85, 3, -100)), B = on(lte, steps(-100, 3, -85)),"   \
    "  C = { carrier = lte }, policy = policy.a2b2 {}, duration_s = 12 } %s setting(place)" \
    "cell(on(mmwave, steps(" mmwave_levels ")))"
#define BLOCKED LAYERS("-90, 5, -120, 7, -90")
#define MOVES "SELECT event, source, target, outcome FROM handovers"

static const char *const settings[] = {
    "",
    /* The usual measurement and delays, with signalling that can be lost. */
    "place.measurement = { sample_ms = 40, period_ms = 200, filter_k = 4 }"
    "place.link_failure = { lose_signalling = true }",
};

TEST_EACH(it_falls_back_to_the_lte_cell_that_is_best_now_and_returns, HO_COUNT(settings))
{
    story(BLOCKED, settings[_i]);
    ck_assert_str_eq(rows(MOVES), "b1|1|4|success; b2|4|2|success; b1|2|4|success");
    ck_assert_str_eq(rows("SELECT cell FROM samples WHERE t_ms IN (4800, 6800, 9000)"), "4; 2; 4");
    ck_assert_double_eq(number("SELECT count(*) FROM failures"), 0);
}

/* At -140 dBm no report gets through, whatever the policy. T310 starts once FR2's 1.6 s window is
 * bad, and runs for 1 s; re-establishment takes 250 ms. */
TEST(a_blockage_too_deep_to_report_gets_there_by_reestablishment)
{
    story(LAYERS("-90, 5, -140, 8, -90"), "place.link_failure = { lose_signalling = true }");
    ck_assert_str_eq(rows("SELECT t_ms, detail FROM events WHERE kind = 'report_lost'"), "5040|a2");
    ck_assert_str_eq(rows("SELECT t_ms, class, recovered_ms, recovered_cell FROM failures"),
                     "7600|too_late|7850|2");
    ck_assert_str_eq(rows(MOVES), "b1|1|4|success; b1|2|4|success");
}

TEST(or_by_handover_if_no_signalling_is_lost)
{
    story(LAYERS("-90, 5, -140, 7, -90"), "");
    ck_assert_str_eq(rows(MOVES), "b1|1|4|success; b2|4|2|success; b1|2|4|success");
    ck_assert_double_eq(number("SELECT count(*) FROM failures"), 0);
}

/* A2 takes 40 ms, LTE's first result 480 ms, and B2 another 40 ms. At the start, mmWave's
 * first takes 40 gaps, B1 320 ms and preparation 50. */
TEST(on_mmwave_gaps_open_only_with_a2)
{
    story(BLOCKED, "");
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%%' AND t_ms < 5400"),
                     "0|gaps_start; 1970|gaps_stop; 5040|gaps_start");
    ck_assert_double_eq(number("SELECT report_ms FROM handovers WHERE event = 'b2'"), 5560);
}

TEST(a1_closes_the_gaps_after_a_brief_blockage)
{
    story(LAYERS("-90, 5, -120, 5.1, -90"), "");
    ck_assert_str_eq(rows(MOVES), "b1|1|4|success");
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 'gaps%%' AND t_ms > 4000"),
                     "5040|gaps_start; 5260|gaps_stop");
}

TEST(a_ue_that_prefers_lte_follows_a3_and_needs_no_gaps)
{
    story(BLOCKED, "place.policy = policy.a2b2 { prefer = 'lte' }");
    ck_assert_str_eq(rows(MOVES), "a3|1|2|success");
    ck_assert_double_eq(number("SELECT gap_ms FROM ues"), 0);
}

TEST_EACH(a_change_of_layer_needs_no_lead_under_any_kind, KINDS)
{
    story(BLOCKED, format("place.handover = { kind = '%s' }", kind_name(_i)));
    ck_assert_str_eq(rows(MOVES), "b1|1|4|success; b2|4|2|success; b1|2|4|success");
}
