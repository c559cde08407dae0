/* Secondary cells in `hosim explain`, the indicators and the page. LTE cells A, B and C are 1 to 3,
 * and 4 and 5 are on a second carrier. A rule takes 160 ms to trigger, and the budgets are 50 ms to
 * the command and 93 ms of execution. */
#include "test/tools/explain.h"

#define TWO_CARRIERS(section, second_carrier, changes)                                             \
    "local low, high, c = carrier {}, carrier { " second_carrier " }, { " changes " } "            \
    "for _, name in ipairs { 'A', 'B', 'C' } do c[name] = with(c[name] or {}, { carrier = low }) " \
    "end "                                                                                         \
    "c.measurement = c.measurement or { gaps = false } setting(c) "                                \
    "first = cell(with(c.first or steps(-90), { carrier = high })) "                               \
    "second = cell(with(c.second or steps(-130), { carrier = high })) " section                    \
    "(with({ carriers = { high } }, c.rules or {})) "
#define EN_DC(changes)                                                                       \
    TWO_CARRIERS("dual_connectivity",                                                        \
                 "rat = 'nr', freq_mhz = 3500, bandwidth_mhz = 100, interference_db = -100", \
                 changes)
#define CA(changes) \
    TWO_CARRIERS("carrier_aggregation", "freq_mhz = 2600, interference_db = -100", changes)

#define CALL "ue = { traffic = traffic.cbr { bytes = 100, interval_ms = 20, bearer = 'scg' } }, "
/* Added at 0.303 s, changed from 1.21 to 1.303 s, and released at 3.174 s. */
#define COMES_AND_GOES CALL "first = steps(-90, 3, -130), second = steps(-130, 1, -85, 3, -118), "
#define SCELLS "first = steps(-110, 1, -90, 3, -130), second = steps(-130, 2, -86, 3, -120), "
/* In these two a window of 200 ms is wholly bad at 2 s, so T310 expires at 3 s. */
#define BLOCKED \
    CALL "first = steps(-90, 1.8, -150), second = steps(-160), rules = { release_dbm = -200 }, "
#define PCELL_FAILS CALL "A = steps(-80, 1.8, -150), policy = policy.none {}, "

static const struct account accounts[] = {
    /* The procedures. */
    { EN_DC(COMES_AND_GOES),
      1.25,
      ANY,
      { "It has no PSCell: it has been on its way to cell 5 since 1.21 s.",
        "SCG change from cell 4 to cell 5 (a3): success 1 s a3 condition holds 1.16 s +160 ms "
        "report is sent",
        "1.21 s +0 ms UE leaves cell 4",
        "cell 5 serves in all 303 ms of which 93 ms of execution Flow 1 (downlink): its longest "
        "wait",
        "No handover was attempted" } },
    { EN_DC(COMES_AND_GOES),
      3.5,
      ANY,
      { "It has no PSCell: cell 5 was released at 3.174 s.", "SCG release of cell 5 (a2): success",
        "in all 174 ms" } },
    { EN_DC(BLOCKED),
      2.5,
      DETAILED,
      { "Its PSCell is cell 4, since 0.303 s.",
        "The SCG's T310 has run for 500 ms of its 1000 ms, since 2 s; it expires at 3 s.",
        "SCG failure on cell 4, because T310 expired 2 s PSCell is out of sync; T310 starts 3 s "
        "+1000 ms UE suspends the SCG",
        "!Class:" } },
    { EN_DC("first = steps(-90, 0.22, -150)"),
      1.5,
      DETAILED,
      { "SCG addition of cell 4 (b1): failed, because the UE did not reach the PSCell in time",
        "T304 expires in all 1210 ms", "SCG failure on cell 4" } },
    { EN_DC("first = with(steps(-90), { max_ues = 0 })"),
      0.3,
      DETAILED,
      { "rejected, because the target was full" } },
    { EN_DC("B = steps(-100, 1, -75)"),
      1.26,
      DETAILED,
      { "Handover from cell 1 to cell 2", "cell 4 has been paused for a handover since 1.21 s",
        "cell 4 serves in all 65 ms" } },
    { EN_DC("first = steps(-108, 1, -90), rules = { conditional = true }"),
      0.9,
      FULL,
      { "Cell 4 has been a prepared candidate for the PSCell since 0.21 s.",
        "The execution condition for the PSCell (b1) needs cell 4 over -105 dBm: it is -108, 3 dB "
        "short.",
        "candidate is chosen", "of which 83 ms of execution" } },
    { EN_DC(PCELL_FAILS),
      3.02,
      ANY,
      { "Fast MCG recovery from cell 1: success",
        "3.002 s +2 ms information reaches the master node, which chooses cell 2",
        "It waited on its SCG until 3.052 s. The UE was back on cell 2 at 3.092 s, after 40 ms",
        "!It has no cell", "!policy decides" } },
    { EN_DC(PCELL_FAILS "B = steps(-160), C = steps(-160)"),
      3.2,
      DETAILED,
      { "It has only its SCG", "T316 has run for 200 ms of its 500 ms",
        "finds no neighbour above Qout in it 3.5 s +498 ms T316 expires" } },
    { EN_DC(PCELL_FAILS "handover = { preparation_ms = 2000 }"),
      3.2,
      ANY,
      { "(basic, recovery): failed, because T316 expired before the command came",
        "It waited on its SCG until 3.5 s." } },
    { CA(SCELLS),
      2.1,
      DETAILED,
      { "An SCell is cell 4, since 1.186 s; it is deactivated",
        "(a6) has held for cell 5 for 100 ms", "SCell change from cell 4 to cell 5 (a6): success",
        "in all 186 ms of which 16 ms of execution", "!PSCell" } },

    /* Why there is no SCG. */
    { EN_DC("first = steps(-110)"),
      2,
      FULL,
      { "It has no PSCell.",
        "The rule that adds a PSCell (b1) needs cell 4 over -105 dBm: it is -110, 5 dB short.",
        "No secondary change was attempted", "!gaps" } },
    { EN_DC("first = steps(-110)"),
      2,
      EVENTS,
      { "needs a cell over -105 dBm: none has been measured so high" } },
    /* NR's first result takes eight gaps. */
    { EN_DC("measurement = {}"),
      0.3,
      DETAILED,
      { "open since 0 s, which give a result every 320 ms at best; they have given none yet." } },
    { EN_DC("rules = { rules = false }"),
      2,
      DETAILED,
      { "because dual_connectivity.rules is false." } },
    { EN_DC("ue = { multi_carrier = false }") "at(1, function() phone:add_secondary(first) end)",
      1.5,
      DETAILED,
      { "because it has multi_carrier = false.", "for cell 4 was refused at 1 s" } },
    { EN_DC("") "at(0.2, function() phone:add_secondary(second) end)",
      0.5,
      DETAILED,
      { "the script has taken that over",
        "for cell 5 was refused at 0.2 s, because another was under way." } },

    /* The PSCell's A3 is not the policy's, which does not see the SCG's carrier. */
    { EN_DC("second = steps(-130, 1, -70)"),
      1.1,
      FULL,
      { "Trigger 1 (a3) needs a lead for cell 2",
        "The rule that changes the PSCell (a3) has held for cell 5 for 100 ms",
        "!Trigger 1 (a3) has held", "!One of the", "!Trigger 10" } },
    { EN_DC("second = steps(-130, 1, -70)"),
      1.2,
      DETAILED,
      { "!reached the policy", "!Trigger 1 (a3) fired" } },
};

TEST_EACH(it_says_what_holds_of_secondary_cells, HO_COUNT(accounts))
{
    check_account(&accounts[_i]);
}

#define COUNTS                                                                        \
    "SELECT scg_additions, scg_changes, scg_releases, scg_failures, mcg_recoveries, " \
    "scell_additions, scell_changes, scell_releases, handovers, failures FROM summary"

static const struct {
    const char *scenario, *counts;
    double scg_ratio;
} runs[] = {
    { EN_DC(COMES_AND_GOES), "1|1|1|0|0|0|0|0|0|0", (1210 - 303 + 3174 - 1303) / 5000.0 },
    { EN_DC(COMES_AND_GOES) "simulation { warmup_s = 2 }", "0|0|1|0|0|0|0|0|0|0",
      (3174 - 2000) / 3000.0 },
    { EN_DC("ue = { start_s = 1, stop_s = 3 }"), "1|0|0|0|0|0|0|0|0|0", (2000 - 303) / 2000.0 },
    { EN_DC(BLOCKED), "1|0|0|1|0|0|0|0|0|0", (3000 - 303) / 5000.0 },
    { EN_DC(PCELL_FAILS), "1|0|0|0|1|0|0|0|1|1", (5000 - 303 - 40 - 25) / 5000.0 },
    { CA(SCELLS), "0|0|0|0|0|1|1|1|0|0", 0 },
    { CA("B = steps(-100, 1, -75), a3 = { carriers = 'serving' }"), "0|0|0|0|0|1|0|0|1|0", 0 },
};

TEST_EACH(the_indicators_count_them_apart_from_handovers, HO_COUNT(runs))
{
    run_at("summary", runs[_i].scenario);
    ck_assert_str_eq(rows(COUNTS), runs[_i].counts);
    ck_assert_double_eq_tol(number("SELECT scg_ratio FROM summary"), runs[_i].scg_ratio, 1e-9);
}

TEST(a_change_of_pscell_has_its_own_times)
{
    run_at("summary", EN_DC(COMES_AND_GOES));
    ck_assert_str_eq(rows("SELECT mean_scg_execution_ms, mean_scg_stall_ms > 0, mean_stall_ms "
                          "ISNULL, mean_interruption_ms ISNULL FROM summary"),
                     "93|1|1|1");
    assert_contains(succeed("hosim query trace.db stall --csv"), "secondary_change,scg_change,1,");
    assert_contains(succeed("hosim query trace.db secondary --csv"), "scg_change,success,,1,93");
    assert_contains(succeed("hosim compare trace.db scg_changes"), "scg_changes");
}

TEST(a_run_prints_them_only_if_it_has_any)
{
    run_at("summary", EN_DC(COMES_AND_GOES));
    assert_contains(succeed("hosim run story.lua"),
                    "added 1, changed 1, released 1, failed 0; execution 93.0 ms on average; "
                    "served 55.6% of the time");
    run_at("summary", EN_DC("first = steps(-110)"));
    succeed("hosim run story.lua >out; grep -q handovers out && ! grep -E 'SCG|MCG|SCell' out");
}
