/* With many UEs in a cell or flows on a UE, small changes wait. Totals must not suffer. */
#include "models/network/ue.h"
#include "test/harness.h"

#include <sys/resource.h>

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

LONG_TEST(the_limit_on_ues_is_found_before_they_take_their_memory)
{
    write_file("s.lua", "cell {} for i = 1, 2 do placement.uniform { count = 5e5 + i - 1, area = "
                        "area.disc { radius_m = 9 } } end");

    struct outcome run = shell("hosim run s.lua");
    struct rusage usage;

    assert_contains(run.err, "s.lua:1: more than the limit of 1000000 UEs");
    getrusage(RUSAGE_CHILDREN, &usage);
    ck_assert_int_lt(usage.ru_maxrss * 1024, 500000 * sizeof(struct ho_ue_stack) / 2);
}

TEST(a_placed_ue_is_the_same_to_the_script_before_the_run_and_in_it)
{
    play(CELL "local b = cell { levels = {{0, -81}} }"
              "local ues = placement.uniform { count = 3, area = area.disc { radius_m = 9 } }"
              "local names = { [ues[1]] = 'touched', [ues[2]] = 'untouched' } ues[1]:handover(b)"
              "at(1, function() ues[2]:handover(b) end)"
              "on('handover', function(h) metric(names[h.ue], h.ue.id) end)"
              "simulation { duration_s = 2, policy = 'none' }");
    ck_assert_str_eq(rows("SELECT name, value FROM metrics ORDER BY 2"), "touched|1; untouched|2");
}
