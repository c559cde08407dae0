#include "test/stories/story.h"

TEST(strongest_follows_any_lead_at_once_but_not_a_tie)
{
    story("setting { B = steps(-80, 1, -79.9, 2, -80.1), policy = policy.strongest {} }");
    ck_assert_str_eq(rows(HANDOVERS), "1000|2; 2000|1");
}
