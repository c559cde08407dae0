#include "test/stories/story.h"

/* From 1 s, B leads by that much. The three classes need 3, 2.25 and 1.5 dB, for 300, 225 and
 * 150 ms, and a small cell 4.5 dB to get a fast UE. */
static const struct {
    double speed_mps, lead_db, power_dbm;
    const char *handovers;
} cases[] = {
    { 4.9, 3, 46, "" },          { 4.9, 3.1, 46, "1300|2" },  { 5, 2.25, 46, "" },
    { 5, 2.3, 46, "1225|2" },    { 12, 2.3, 33, "1225|2" },   { 12, 9, 46, "1225|2" },
    { 12.1, 1.5, 46, "" },       { 12.1, 1.6, 46, "1150|2" }, { 12.1, 4.5, 33, "" },
    { 12.1, 4.6, 33, "1150|2" },
};

#define SETTING                                                                                \
    "local b = steps(-100, 1, -80 + %g) b.power_dbm = %g setting { B = b, policy = policy.%s," \
    "  ue = { mobility = mobility.linear { vx_mps = %g } }, %s }"

TEST_EACH(faster_ues_move_sooner_but_not_to_small_cells, HO_COUNT(cases))
{
    story(SETTING, cases[_i].lead_db, cases[_i].power_dbm, "speed {}", cases[_i].speed_mps, "");
    ck_assert_str_eq(rows(HANDOVERS), cases[_i].handovers);
}

TEST(a_fast_ue_passes_over_a_stronger_small_cell)
{
    story(SETTING, 4.0, 33.0, "speed {}", 20.0, "C = steps(-120, 1, -78)");
    ck_assert_str_eq(rows(HANDOVERS), "1150|3");
}

TEST(rss_takes_no_notice_of_speed)
{
    story(SETTING, 3.1, 33.0, "rss {}", 20.0, "");
    ck_assert_str_eq(rows(HANDOVERS), "1300|2");
}

TEST(the_classes_must_be_in_order)
{
    assert_contains(refused_story("setting { policy = policy.speed { fast_mps = 4 } }"),
                    "fast_mps (4) is below medium_mps (5)");
}
