#include "test/stories/story.h"

TEST(none_holds_on_until_the_link_fails)
{
    story("setting { B = steps(-100, 1, -50), policy = policy.none {} }");
    ck_assert_str_eq(rows(HANDOVERS), "");
    ck_assert_str_eq(rows("SELECT t_ms, class, recovered_cell FROM failures"), "2200|too_late|2");
}
