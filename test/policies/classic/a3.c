#include "test/stories/story.h"

static const struct {
    const char *changes, *handovers;
} cases[] = {
    { "B = steps(-100, 1, -77)", "" },
    { "B = steps(-100, 1, -76.9)", "1160|2" },
    /* One failing sample restarts the wait, even within the hysteresis or on the last tick. */
    { "B = steps(-100, 1, -75, 1.1, -78, 1.11, -75)", "1270|2" },
    { "B = steps(-100, 1, -75, 1.16, -100)", "" },
    /* Each cell has its own timer, and of those that have run out the strongest wins. */
    { "B = steps(-100, 1, -75), C = steps(-120, 1.1, -74)", "1160|2" },
    { "B = steps(-100, 1, -75), C = steps(-120, 1, -74)", "1160|3" },
    { "B = steps(-100, 1, -75), C = steps(-120, 1, -75)", "1160|2" },
    /* A rejected UE reports again. */
    { "B = { levels = { { 0, -70 } }, max_ues = 0 }, duration_s = 1.2", "160|2; 640|2; 1120|2" },
    /* B is weaker, but alone on its channel. */
    { "B = { channel = 1 }, C = steps(-81), a3 = { quantity = 'sinr' }", "160|2" },
};

TEST_EACH(a3_needs_a_lead_that_lasts, HO_COUNT(cases))
{
    story("setting { %s }", cases[_i].changes);
    ck_assert_str_eq(rows(HANDOVERS), cases[_i].handovers);
}
