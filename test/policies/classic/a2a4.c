#include "test/stories/story.h"

static const struct {
    const char *levels, *handovers;
} cases[] = {
    { "A = steps(-90), B = steps(-70)", "" },
    { "A = steps(-90, 1, -101), B = steps(-70)", "1010|2" },
    { "A = steps(-90, 1, -101), B = steps(-100.5)", "" },
    { "A = steps(-90, 1, -101), B = steps(-100)", "1010|2" },
    /* Neighbours are reported every 240 ms from 1010 ms, until the serving cell is good again. */
    { "A = steps(-90, 1, -101), B = steps(-110, 2, -95)", "2210|2" },
    { "A = steps(-90, 1, -101, 1.5, -90), B = steps(-110, 2, -85)", "" },
    /* A target that is poor too is left in its turn; a good one is kept. */
    { "A = steps(-90, 1, -105), B = steps(-102), C = steps(-120, 1.2, -100)", "1010|2; 1360|3" },
    { "A = steps(-90, 1, -105), B = steps(-95), C = steps(-120, 2, -90)", "1010|2" },
};

TEST_EACH(a2a4_looks_round_only_while_the_serving_cell_is_poor, HO_COUNT(cases))
{
    story("setting { %s, policy = policy.a2a4 { quantity = 'rsrp' }, link_failure = { enabled = "
          "false } }",
          cases[_i].levels);
    ck_assert_str_eq(rows(HANDOVERS), cases[_i].handovers);
}

/* RSRQ is -10.8 - 10 log(1 + B / A): -12.9 dB with B 2 dB down, and -14.9 dB with B 2 dB up. */
TEST(a2a4_judges_by_rsrq_unless_told_otherwise)
{
    story("setting { B = steps(-82, 1, -78), policy = policy.a2a4 {} }");
    ck_assert_str_eq(rows("SELECT min(t_ms) FROM reports"), "1000");
    ck_assert_str_eq(rows(HANDOVERS), "1010|2");
}
