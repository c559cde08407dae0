/* Slips that would otherwise leave a run quietly different from the one that was meant. */
#include "test/harness.h"

#define ROAD                                                                                   \
    "a = cell { x_m = 0 } b = cell { x_m = 1000 }\n"                                           \
    "ue { mobility = mobility.linear { x_m = 400, vx_mps = 20 }, traffic = traffic.cbr {} }\n" \
    "simulation { duration_s = 20 }\n"

static const char *const slips[][2] = {
    { "policy.a3 { ttt_ms = 2000 }", "write simulation { policy = policy.a3" },
    { "policy = policy.a2a4 {}", "this policy is never used" },
    { "carrier { freq_mhz = 3500 }", "this carrier comes after the cells" },
    { "simulation.duration_s = 5", "as in { duration_s = ... }" },
    { "on('handover', function(h) print(h.interuption_ms) end)", "\"interruption_ms\"?" },
    { "simulation { policy = policy.lua { decide = function(r) return r.neighbors[1] end } }",
      "\"neighbours\"?" },
    { "simulation { policy = policy.lua { decide = function(r) print(r.serving.rsrp) end } }",
      "\"rsrp_dbm\"?" },
};

TEST_EACH(a_slip_is_refused_with_its_line, HO_COUNT(slips))
{
    const char *message = refusal(ROAD "%s", slips[_i][0]);

    assert_contains(message, "test.lua:4: ");
    assert_contains(message, slips[_i][1]);
}

TEST(a_field_that_is_null_or_the_scripts_own_is_nil)
{
    play(ROAD "on('handover', function(h) assert(h.stay_ms == nil and h.seen == nil) metric('n', "
              "1) end)");
    ck_assert_str_eq(rows("SELECT value FROM metrics"), "1");
}

TEST(an_action_after_the_end_is_noted)
{
    play(ROAD "at(15000, function() b:off() end)");
    ck_assert_str_eq(rows("SELECT text FROM notes"),
                     "test.lua:4: at(15000) is after the run's end at 20 s");
}

TEST(two_seeds_are_refused)
{
    write_file("road.lua", ROAD);
    ck_assert_int_eq(shell("hosim run road.lua --seed 4 simulation.seed=3").status, 2);
}

static const char *const idle_overrides[][3] = {
    { "max_candidates=2", "kind=ltm", "kind=daps" },
    { "execute_ttt_ms=40", "kind=conditional", "kind=basic" },
    { "execute_offset_db=1", "kind=ltm", "kind=ltm 'handover.condition={event=\"a3\"}'" },
    { "recovery=false", "kind=ltm", "kind=daps" },
    { "cell_switch_ms=9", "kind=ltm", "kind=conditional" },
    { "response_ms=3", "kind=basic", "kind=rachless" },
};

TEST_EACH(an_override_that_the_kind_of_handover_ignores_is_refused, HO_COUNT(idle_overrides))
{
    const char *const *row = idle_overrides[_i];

    write_file("road.lua", ROAD);
    succeed(format("hosim run road.lua handover.%s handover.%s", row[0], row[1]));

    struct outcome outcome = shell("hosim run road.lua handover.%s handover.%s", row[0], row[2]);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, format("%s: it has no effect", row[0]));
}

TEST(a_sweep_varies_it_only_under_the_kinds_that_read_it)
{
    write_file("road.lua", ROAD);
    succeed("hosim sweep road.lua handover.kind=basic,ltm handover.cell_switch_ms=2,8 -o trace.db");
    ck_assert_double_eq(number("SELECT count(*) FROM runs"), 3);
}

TEST(the_execution_time_in_force_is_recorded)
{
    play(ROAD " handover { timing = 'budget' }");
    ck_assert_double_eq(number("SELECT value FROM parameters WHERE name = 'handover.execution_ms'"),
                        49.5);
}

TEST(a_wait_before_the_first_delivery_is_a_gap_and_a_hole_is_no_late_handover)
{
    play("carrier { rate = rate.shannon {} }"
         "a = cell { levels = {{0, -140}} } cell { levels = {{5, -140}, {5, -90}} }"
         "ue { cell = a, traffic = traffic.cbr {} } simulation { duration_s = 10 }");
    ck_assert_double_eq(number("SELECT max_gap_ms FROM flows"), 5250 + 1); /* and a slot */
    ck_assert_str_eq(rows("SELECT class FROM failures"), "coverage");
}

TEST(an_interruption_runs_from_the_cell_that_served_to_the_one_that_resumed)
{
    play(ROAD "on('event', function(e) if e.kind == 'handover_command' then b:off() end end)");
    ck_assert_str_eq(rows("SELECT cause, source, target FROM interruptions"), "t304|1|1");
}

TEST(joining_two_runs_row_by_row_has_an_index_to_use)
{
    play(ROAD "measurement { period_ms = 10 }");
    play(ROAD "measurement { period_ms = 10 } simulation { policy = policy.none {} }");
    assert_contains(
        rows("EXPLAIN QUERY PLAN SELECT sum(a.raw_dbm <> b.raw_dbm) FROM measurements a"
             " JOIN measurements b USING (t_ms, ue, cell) WHERE a.run = 1 AND b.run = 2"),
        "t_ms=? AND ue=?");
}

static const char *const absurd[] = { "-1", "1e13", "1 << 62", "math.huge", "0 / 0" };

TEST_EACH(a_time_to_trigger_that_the_clock_cannot_hold_is_refused, HO_COUNT(absurd))
{
    const char *message =
        refusal(ROAD "simulation { policy = policy.a3 { ttt_ms = %s } }", absurd[_i]);

    assert_contains(message, "ttt_ms");
}
