#include "test/harness.h"

/* A log of ten rows, each the same but for its time. */
static void play_steady(const char *headings, const char *row, const char *options,
                        const char *more)
{
    const char *log = format("t_s,%s\n", headings);

    for (int t = 0; t < 10; t++)
        log = format("%s%d,%s\n", log, t, row);
    write_file("log.csv", log);
    play("replay { path = 'log.csv', %s } simulation { policy = 'logged' } %s", options, more);
}

#define LEVELS "pci,rsrp,n1 pci,n1 rsrp"
#define CARRIERS LEVELS ",earfcn,n1 earfcn"

/* The noise in 15 kHz, with a noise figure of 9 dB, is -123.24 dBm. */
static const struct {
    const char *headings, *row, *options;
    double sinr_db;
} steady[] = {
    { LEVELS, "7,-80,8,-70", "", 43.24 },
    { LEVELS ",earfcn", "7,-80,8,-70,100", "", 43.24 },
    { LEVELS, "7,-80,8,-70", "co_channel = true", -10 },
    { LEVELS, "7,-80,8,-70", "carrier = carrier {}", -10 },
    { CARRIERS, "7,-80,8,-70,100,100", "", -10 },
    { CARRIERS, "7,-80,8,-70,100,6300", "", 43.24 },
    { LEVELS ",SINR", "7,-80,8,-70,12", "", 12 },
    { CARRIERS ",SINR", "7,-80,8,-70,100,100,12", "", 12 },
    { CARRIERS ",SINR", "7,-80,8,-99,100,100,-15", "", -15 },
    { LEVELS ",RSRQ,SINR", "7,-80,8,-70,-15,12", "", 12 },
    /* The block holds 16 times the RSRP, of which 4 are the cell's and 12 interference. */
    { LEVELS ",RSRQ", "7,-80,8,-70,-12.04", "", 0 },
    { LEVELS ",RSRQ,SINR", "7,-80,8,-70,-12.04,2147483647", "", 0 },
    { LEVELS ",SINR", "7,-80,8,-70,0", "", 43.24 },
    { LEVELS ",SINR", "7,-80,8,-70,12", "columns = { sinr_db = '' }", 43.24 },
    { LEVELS ",Serving Cell RS SINR (dB)", "7,-80,8,-70,-5", "", -5 },
    { LEVELS ",NR SS-SINR,UL SINR", "7,-80,8,-70,-5,9", "", -5 },
    { LEVELS ",PCC SINR,n1 sinr", "7,-80,8,-70,-5,9", "", -5 },
    { LEVELS ",SINR Rx0", "7,-80,8,-70,-5", "", -5 },
    { LEVELS ",Avg SINR", "7,-80,8,-70,-5", "", -5 },
    { LEVELS ",RSRQ0", "7,-80,8,-70,-12.04", "", 0 },
    { "a,b,serving,sinr", "-80,-70,a,12", "", 12 },
};

TEST_EACH(the_sinr_is_the_logged_one_or_has_only_known_interference, HO_COUNT(steady))
{
    play_steady(steady[_i].headings, steady[_i].row, steady[_i].options, "");
    ck_assert_double_eq_tol(number("SELECT mean_sinr_db FROM ues"), steady[_i].sinr_db, 0.05);
}

TEST_EACH(a_quality_that_may_be_the_serving_cells_is_refused_by_name, 3)
{
    const char *headings[] = { "SINR1,SINR2", "Best RSRQ,x", "NR SINR,NR RSRP" };

    write_file("log.csv", format("t_s," LEVELS ",%s\n0,7,-80,8,-70,-5,-6\n", headings[_i]));
    assert_contains(refusal("replay { path = 'log.csv' }"),
                    format("%.*s may be", (int)strcspn(headings[_i], ","), headings[_i]));
}

TEST(an_sinr_of_0_counts_if_others_follow)
{
    write_file("log.csv", "t_s,pci,rsrp,sinr\n0,7,-80,0\n1,7,-80,0\n2,7,-80,0\n3,7,-80,1\n");
    play("replay { path = 'log.csv' } simulation { policy = 'logged' }");
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples WHERE t_ms = 1000"), 0, 0.01);
}

TEST(an_sinr_in_a_row_of_its_own_is_the_serving_cells)
{
    write_file("log.csv",
               "t_s," LEVELS ",RS SNR\n0,7,-80,8,-70\n0,,,,,4\n2,7,-90,8,-70\n2,,,,,10\n");
    play("replay { path = 'log.csv' } simulation { policy = 'logged' }");
    ck_assert_double_eq_tol(number("SELECT sinr_db FROM samples WHERE t_ms = 1000"), 7, 0.01);
}

/* Cell 8 is 3 dB above cell 7, whose SINR is 5 dB. On one carrier each is the other's interferer.
 */
TEST_EACH(another_cell_has_the_same_interference, 2)
{
    write_file("log.csv", "t_s," LEVELS ",sinr\n0,7,-80,8,-77,5\n9,7,-80,8,-77,5\n");
    play("replay { path = 'log.csv', co_channel = %s } simulation { policy = policy.a3 { "
         "offset_db = 1, hysteresis_db = 0 } }",
         _i ? "true" : "false");
    ck_assert_double_eq_tol(number("SELECT target_sinr_db FROM handovers"), _i ? 11 : 8, 0.01);
}

TEST(outage_is_below_the_threshold_for_a_logged_sinr)
{
    play_steady(LEVELS ",sinr", "7,-80,8,-90,-10", "", "");
    ck_assert_double_eq(number("SELECT outage_ratio FROM summary"), 0);
}

TEST_EACH(outage_that_was_measured_is_kept, 2)
{
    play_steady(LEVELS ",sinr", _i ? "7,-80,8,-90,-10" : "7,-80,8,-90,-12", "",
                _i ? "link_failure { qout_db = -8 }" : "");
    ck_assert_double_eq_tol(number("SELECT outage_ratio FROM summary"), 1, 1e-9);
}
