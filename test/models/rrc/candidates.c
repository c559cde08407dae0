/* Which cells a decision prepares, and on which measurements they are used. */
#include "test/stories/kinds.h"

#define KIND(i) kind_name((i) % 2 ? LTM : CONDITIONAL)
#define PREPARED "SELECT t_ms, peer FROM events WHERE kind = 'decision'"
#define RELEASED "SELECT t_ms, peer FROM events WHERE detail = 'replaced'"

/* One report at 1160 ms lists B, then C. At 2 s B fades and C leads. */
#define B_THEN_C "B = steps(-100, 1, -82, 2, -100), C = steps(-120, 1, -83, 2, -75), "
#define ONCE(choice)                                                                       \
    "policy = policy.lua { triggers = { { event = 'a3', offset_db = -5, ttt_ms = 160 } }," \
    "  decide = function(report) return report.serving.cell == A and " choice " end }"
#define FIRST ONCE("report.neighbours[1].cell")

TEST_EACH(the_second_listed_is_used_when_the_strongest_fades, 2)
{
    story("setting { " B_THEN_C FIRST ", handover = { kind = '%s' } }", KIND(_i));
    ck_assert_str_eq(rows(PREPARED), "1160|2; 1160|3");
    ck_assert_str_eq(rows("SELECT target, command_ms, trigger_ms, outcome FROM handovers"),
                     "3|1210|2000|success");
}

static const struct {
    const char *setting, *prepared;
} shortlists[] = {
    { B_THEN_C FIRST ", handover = { kind = 'ltm', max_candidates = 1 }", "1160|2" },
    { B_THEN_C FIRST ", handover = { kind = 'basic' }", "1160|2" },
    /* The policy has passed B over. */
    { B_THEN_C ONCE("C") ", handover = { kind = 'ltm' }", "1160|3" },
    /* A periodic report lists cells that have met no condition. */
    { B_THEN_C "handover = { kind = 'ltm' },"
               "policy = policy.lua { decide = function(r) return r.t_ms == 1500 and B end }",
      "1500|2" },
    /* C enters later, and the policy still names B. */
    { "B = steps(-100, 1, -82), C = steps(-120, 2, -83), handover = { kind = 'ltm' }, " FIRST,
      "1160|2; 2160|3" },
};

TEST_EACH(reserves_are_the_entered_cells_after_the_target, HO_COUNT(shortlists))
{
    story("setting { %s }", shortlists[_i].setting);
    ck_assert_str_eq(rows(PREPARED), shortlists[_i].prepared);
}

TEST(a_full_list_gives_up_a_cell_that_the_report_does_not_want)
{
    story("setting { B = steps(-82), C = steps(-120, 1, -83, 2, -84), a3 = { offset_db = -6 },"
          "          handover = { kind = 'conditional', max_candidates = 2 } }"
          "cell(steps(-120, 2, -83))");
    ck_assert_str_eq(rows(PREPARED), "160|2; 1160|3; 2160|4");
    ck_assert_str_eq(rows(RELEASED), "2160|3");
}

/* B and C share another carrier, which gives a result every 480 ms. The first is reported. */
static void other_carrier(const char *b, const char *c, const char *trigger, const char *handover)
{
    story("local home, other = carrier {}, carrier { freq_mhz = 800 }"
          "local function on(band, cell) cell.carrier = band return cell end "
          "setting { A = on(home, steps(-80)), B = on(other, %s), C = on(other, %s),"
          "  handover = { %s }, policy = policy.lua { triggers = { { %s } }, decide ="
          "    function(report) return report.t_ms == 480 and report.neighbours[1].cell end } }",
          b, c, handover, trigger);
}

#define A3 "event = 'a3'"
#define A4 "event = 'a4', threshold_dbm = -110"
#define USED "SELECT target, command_ms, trigger_ms FROM handovers"

TEST_EACH(a_candidate_waits_for_a_result_that_is_newer_than_its_configuration, 4)
{
    other_carrier(_i / 2 ? "steps(-70)" : "steps(-90)", "steps(-120)", _i / 2 ? A3 : A4,
                  format("kind = '%s'", KIND(_i)));
    ck_assert_str_eq(rows(USED), "2|530|960");
}

TEST_EACH(a_lead_that_has_gone_by_then_moves_nobody, 2)
{
    other_carrier("steps(-70, 0.5, -100)", "steps(-120)", A3, format("kind = '%s'", KIND(_i)));
    ck_assert_str_eq(rows(PREPARED), "480|2");
    ck_assert_str_eq(rows(USED), "");
}

TEST_EACH(its_time_to_trigger_runs_on_between_results, 2)
{
    other_carrier("steps(-70)", "steps(-120)", A3,
                  format("kind = '%s', execute_ttt_ms = 100", KIND(_i)));
    ck_assert_str_eq(rows(USED), "2|530|1060");
}

TEST_EACH(a_reserve_always_needs_the_lead, 2)
{
    other_carrier("{ max_ues = 0, levels = { { 0, -90 } } }", "steps(-100, 1, -70)", A4,
                  format("kind = '%s'", KIND(_i)));
    ck_assert_str_eq(rows(USED), "2||; 3|530|1440");
}

TEST(so_does_a_candidate_that_has_survived_a_switch)
{
    story("local home, other = carrier {}, carrier { freq_mhz = 800 }"
          "local function on(band, cell) cell.carrier = band return cell end "
          "setting { A = on(home, steps(-80)), B = on(other, steps(-90)),"
          "  C = on(other, steps(-95)), handover = { kind = 'ltm' }, policy = policy.lua {"
          "    decide = function(report) return ({ [500] = C, [600] = B })[report.t_ms] end } }");
    ck_assert_str_eq(rows(USED), "2|650|960");
}
