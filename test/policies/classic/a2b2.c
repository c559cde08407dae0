#include "test/stories/story.h"

/* The UE starts on A, of LTE; B is on the carrier given. */
static const struct {
    const char *carrier;
    double a_dbm, b_dbm;
    const char *moves;
} cases[] = {
    { "rat = 'nr'", -70, -98, "b1|2" },   { "rat = 'nr'", -70, -100, "" },
    { "rat = 'nr'", -115, -110, "b2|2" }, /* though poor too, it is not left again */
    { "rat = 'nr'", -110, -109, "" },     { "rat = 'nr'", -125, -118, "" },
    { "freq_mhz = 800", -100, -70, "" },  { "freq_mhz = 800", -110, -70, "a5|2" },
};

TEST_EACH(a2b2_changes_carrier_for_a_higher_layer_or_from_a_poor_cell, HO_COUNT(cases))
{
    story("local home, other = carrier {}, carrier { %s }"
          "setting { A = { carrier = home, levels = { { 0, %g } } }, C = { carrier = home,"
          " levels = { { 0, -140 } } }, B = { carrier = other, levels = { { 0, %g } } },"
          " policy = policy.a2b2 {} }",
          cases[_i].carrier, cases[_i].a_dbm, cases[_i].b_dbm);
    ck_assert_str_eq(rows("SELECT event, target FROM handovers"), cases[_i].moves);
}

TEST(a2b2_refuses_thresholds_that_would_bounce_a_ue)
{
    assert_contains(refusal("policy.a2b2 { threshold_dbm = -90 }"), "return_dbm (-100) must be");
}
