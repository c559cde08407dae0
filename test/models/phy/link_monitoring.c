#include "test/models/models.h"
#include "test/stories/story.h"

#define LATEST "out_window_ms = 0, in_window_ms = 0, "

/* `sinr` is the SINR in dB, then pairs of a time and the SINR from then on. */
static const struct {
    const char *settings, *sinr, *events;
} cases[] = {
    { "", "20, 1, -20", "1200|t310_start; 2200|t310_expiry" },
    { "t310_ms = 2000", "20, 1, -20", "1200|t310_start" }, /* it outlasts the run */
    { "t310_ms = 0", "20, 1, -20", "1200|t310_start; 1200|t310_expiry" },
    { "n310 = 6, t310_ms = 500", "20, 1, -20", "1250|t310_start; 1750|t310_expiry" },
    { "", "20, 1, -20, 1.19, 20", "" },
    { "", "20, 1, -7.9", "" },
    { "enabled = false", "20, 1, -20", "" },
    /* The mean of 1 and 0.01 is under 10^-0.8 once 85.01% of the window is bad. */
    { "", "0, 1, -20", "1180|t310_start; 2180|t310_expiry" },
    { "", "20, 1, -20, 1.5, 20", "1200|t310_start; 1510|t310_stop" },
    { "n311 = 4", "20, 1, -20, 1.5, 20", "1200|t310_start; 1540|t310_stop" },
    /* Between Qout and Qin, T310 runs on. */
    { "", "20, 1, -20, 1.5, -7", "1200|t310_start; 2200|t310_expiry" },
    /* An indication of the other kind restarts a count. */
    { LATEST "n310 = 3", "20, 1, -20, 1.02, 20, 1.03, -20", "1050|t310_start; 2050|t310_expiry" },
    { LATEST "n311 = 3", "20, 1, -20, 1.5, 20, 1.52, -20, 1.53, 20",
      "1000|t310_start; 1550|t310_stop" },
    { LATEST, "20, 1, -20, 1.5, 20, 1.6, -20",
      "1000|t310_start; 1500|t310_stop; 1600|t310_start; 2600|t310_expiry" },
};

TEST_EACH(t310_follows_the_indications, HO_COUNT(cases))
{
    story("local sinr = { %s }"
          "for i = 1, #sinr, 2 do sinr[i] = sinr[i] + %f end cell(steps(table.unpack(sinr))) ue {}"
          "measurement { period_ms = 10 } link_failure { %s } simulation { duration_s = 3 }",
          cases[_i].sinr, NOISE_DBM, cases[_i].settings);
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 't310%%'"),
                     cases[_i].events);
}

/* TS 38.133, table 8.1.2.2-2. With no signal at all, the mean falls only as the window empties. */
TEST(in_fr2_the_windows_are_eight_times_as_long)
{
    story("carrier { rat = 'mmwave' } cell(steps(-60, 2, -200, 3.7, -60)) ue {}"
          "measurement { period_ms = 10 } simulation { duration_s = 5 }");
    ck_assert_str_eq(rows("SELECT t_ms, kind FROM events WHERE kind LIKE 't310%%'"),
                     "3600|t310_start; 3710|t310_stop");
}
