/* With many UEs in a cell or flows on a UE, small changes wait. Totals must not suffer. */
#include "test/harness.h"

#define CELL "cell { levels = {{0, -80}} } "

/* Flow i offers 1.2 Mbit/s, which is 100 packets of 1,500 bytes a second, for i hundredths. */
TEST(many_fluids_offer_just_what_their_times_allow)
{
    play(CELL
         "local flows = {} for i = 1, 100 do flows[i] = traffic.fluid { rate_mbps = 1.2,"
         "  start_s = i * 0.0313, stop_s = i * 0.0413 } end "
         "measurement { sample_ms = 40 } ue { traffic = flows } simulation { duration_s = 6 }");
    ck_assert_str_eq(rows("SELECT sum(sent = flow), sum(delivered = flow) FROM flows"), "100|100");
    ck_assert_double_lt(number("SELECT max(abs(throughput_mbps - 0.002 * flow)) FROM flows"), 1e-6);
}

static const char *const latecomers[] = {
    "ue { traffic = traffic.full_buffer { start_s = i / 1000 } }",
    "ue { start_s = i / 1000, traffic = traffic.full_buffer {} }",
};

TEST_EACH(a_crowd_that_starts_between_samples_gets_no_more_than_the_cell_has, HO_COUNT(latecomers))
{
    play(CELL "ue { traffic = traffic.full_buffer {} } for i = 1, 400 do %s end "
              "measurement { sample_ms = 500, period_ms = 500 } simulation { duration_s = 1 }",
         latecomers[_i]);

    double cell_mbit = number("SELECT rate_mbps FROM samples WHERE ue = 1 AND t_ms = 0");

    ck_assert_double_eq_tol(
        number("SELECT sum(throughput_mbps * present_ms / 1000) FROM flows JOIN ues USING (ue)") /
            cell_mbit,
        1, 1.0 / 64);
}
