/* From 1 s on, B is 20 dB stronger than A, but on another carrier. */
#include "test/stories/explained.h"

#define ELSEWHERE                                                                              \
    "local home, b = carrier {}, steps(-100, 1, -60) b.carrier = carrier { freq_mhz = 2600 } " \
    "setting { A = { carrier = home }, B = b, C = { carrier = home }, duration_s = 3, "

static const char *const policies[] = { "a3", "strongest", "rss", "speed" };

TEST_EACH(by_default_a_good_serving_cell_keeps_the_gaps_closed, HO_COUNT(policies))
{
    story(ELSEWHERE "policy = policy.%s {} }", policies[_i]);
    ck_assert_str_eq(rows("SELECT handovers, gap_ratio FROM summary"), "0|0");
    assert_contains(explained(1, 2), "its carrier (2600 MHz) needs gaps, which stay closed until "
                                     "the serving RSRP is under -105 dBm.");
}

static const char *const ways[] = {
    "a3 = { carriers = 'all' }",
    "measurement = { gaps = false }",
    "measurement = { gaps_open_dbm = -79 }",
};

TEST_EACH(it_is_found_once_its_carrier_is_measured, HO_COUNT(ways))
{
    story(ELSEWHERE "%s }", ways[_i]);
    ck_assert_str_eq(rows("SELECT target, outcome FROM handovers"), "2|success");
}

TEST_EACH(if_told_otherwise_that_is_named_as_the_reason, 2)
{
    story(ELSEWHERE "a3 = { carriers = 'serving' }, measurement = { gaps = %s } }",
          _i ? "true" : "false");
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 0);
    ck_assert_double_eq(number("SELECT min(t_ms) FROM unmeasured"), 1000);

    const char *text = explained(1, 2);

    assert_contains(text, "best neighbour cell 3, -120 dBm");
    assert_contains(text, "Cell 2 is 20 dB stronger, at -60 dBm, but no trigger covers its "
                          "carrier (2600 MHz).");
}

/* Twelve gaps, one every 40 ms, give a result at 0.48, 0.96 and 1.44 s. */
TEST(so_is_the_wait_for_gaps)
{
    story(ELSEWHERE "a3 = { carriers = 'all' } }");

    const char *text = explained(1, 1.2);

    assert_contains(text, "Cell 2 is 20 dB stronger, at -60 dBm, but its carrier (2600 MHz) is "
                          "measured in gaps, and the next result is not due until 1.44 s.");
    ck_assert_str_eq(rows("SELECT min(t_ms), max(t_ms) FROM unmeasured"), "1000|1430");
}
