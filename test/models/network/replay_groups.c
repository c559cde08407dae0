/* Logs of non-standalone networks, whose LTE and NR serving cells are two groups. */
#include "test/harness.h"

/* Ten seconds. The LTE cell p is 7, and from 5 s on 8. The NR cell s is none, from 2 s on 7, from
 * 4 s on 9, and from 7 s on none. */
static void write_log(const char *header, const char *each_second)
{
    write_file("log.awk",
               format("function row(text) { print t \",\" text }\n"
                      "function nr(text, otherwise) { return s ? text : otherwise }\n"
                      "BEGIN { print \"t_s,%s\"; for (t = 0; t < 10; t++) { p = t < 5 ? 7 : 8; "
                      "s = t < 2 || t >= 7 ? 0 : t < 4 ? 7 : 9; %s } }",
                      header, each_second));
    ck_assert_int_eq(shell("awk -f log.awk >log.csv").status, 0);
}

static const char *notes(void)
{
    return rows("SELECT text FROM notes");
}

static const char *cells_of(const char *rat)
{
    return rows("SELECT name FROM cells WHERE rat = '%s' ORDER BY name", rat);
}

#define SIDE_BY_SIDE "row(p \",-80,\" nr(s \",-90\", \",\"))"

/* A header, its rows, and the options that it needs. */
static const char *const layouts[][3] = {
    { "LTE_PCI,LTE_RSRP,NR_PCI,NR_ssRsrp", SIDE_BY_SIDE, "" },
    { "pci,rsrp,nr_pci,ss_rsrp", SIDE_BY_SIDE, "" },
    { "ltePci,lteRsrp,nrPci,nrSsRsrp", SIDE_BY_SIDE, "" },
    { "PCell PCI,PCell RSRP (dBm),PSCell PCI,PSCell RSRP (dBm)", SIDE_BY_SIDE, "" },
    { "4G Cell ID,4G RSRP,5G Cell ID,5G RSRP", SIDE_BY_SIDE, "" },
    { "LTE_UE_PCI,LTE_UE_RSRP,NR_UE_PCI_0,NR_UE_RSRP_0", SIDE_BY_SIDE, "" },
    { "LTE KPI PCell Serving PCI,LTE KPI PCell Serving RSRP[dBm],5G KPI PCell RF Serving PCI,"
      "5G KPI PCell RF Serving SS-RSRP [dBm]",
      SIDE_BY_SIDE, "" },
    { "a,b,c,d", SIDE_BY_SIDE,
      "columns = { cell = 'a', rsrp_dbm = 'b', nr_cell = 'c', nr_rsrp_dbm = 'd' }" },
    { "NR PCI,SS-RSRP,Mode,PCI,RSRP",
      "row(nr(s \",-90,NSA\", \"2147483647,2147483647,LTE\") \",\" p \",-80\")", "" },
    { "Physical cell identity (LTE pcell),RSRP (LTE pcell),Physical cell identity (NR SpCell),"
      "RSRP (NR SpCell)",
      "row(p \",-80,,\"); if (s) row(\",,\" s \",-90\")", "" },
    { "pci,rsrp,nr_pci,nr_rsrp", "row(p \",-80,\" nr(s \",\" (t == 5 ? \"\" : -90), \",\"))", "" },
    { "tech,pci,rsrp", "row(\"LTE,\" p \",-80\"); if (s) row(\"NR,\" s \",-90\")", "" },
    { "rat,pci,rsrp", "if (s) row(\"NR5G-NSA,\" s \",-90\"); row(\"LTE,\" p \",-80\")", "" },
    { "Cell type,pci,rsrp", "if (s) row(\"SCG PSCell,\" s \",-90\"); row(\"PCell,\" p \",-80\")",
      "" },
    { "tech,role,pci,rsrp",
      "row(nr(\"5G NSA\", \"LTE\") \",PCell,\" p \",-80\"); if (s) row(\"5G NSA,PSCell,\" s "
      "\",-90\")",
      "" },
    { "type,registered,pci,rsrp", "row(\"LTE,1,\" p \",-80\"); if (s) row(\"NR,1,\" s \",-90\")",
      "" },
    { "type,registered,connection_status,pci,rsrp,ss_rsrp",
      "row(\"LTE,true,PrimaryServing,\" p \",-80,\"); if (s) row(\"NR,false,SecondaryServing,\" s "
      "\",,-90\")",
      "" },
    { "NetworkTech,PSC,Level,SecondCell_PSC,SecondCell_RSRP",
      "row(nr(\"5G,\" s \",-90,\" p \",-80\", \"4G,\" p \",-80,,\"))", "" },
};

static void play_logged(const char *options)
{
    play("replay { path = 'log.csv', %s } simulation { policy = 'logged' }", options);
}

static const char *secondary_changes(void)
{
    return rows("SELECT kind, name, printf('%%g', complete_ms), outcome FROM secondary_changes "
                "JOIN cells ON cell = coalesce(target, source) WHERE kind <> 'scg_keep' "
                "ORDER BY attempt");
}

static void assert_the_logged_changes(void)
{
    assert_contains(notes(), "PSCells: 1 added, 1 changed and 1 released");
    ck_assert_str_eq(rows("SELECT source_name, target_name, complete_ms FROM (SELECT s.name AS "
                          "source_name, t.name AS target_name, printf('%%g', complete_ms) AS "
                          "complete_ms FROM handovers JOIN cells s ON s.cell = source JOIN cells t "
                          "ON t.cell = target)"),
                     "7|8|5000");
    ck_assert_str_eq(secondary_changes(),
                     "scg_add|NR 7|2000|success; scg_change|NR 9|4000|success; "
                     "scg_release|NR 9|7000|success");
}

TEST_EACH(every_layout_gives_the_same_two_groups, HO_COUNT(layouts))
{
    write_log(layouts[_i][0], layouts[_i][1]);
    play_logged(layouts[_i][2]);
    ck_assert_str_eq(cells_of("lte"), "7; 8");
    ck_assert_str_eq(cells_of("nr"), "NR 7; NR 9");
    assert_the_logged_changes();
}

/* A header, its rows, and the cells of LTE and of NR. */
static const char *const neighbours[][4] = {
    { "PCI,RSRP,N1 PCI,N1 RSRP,NR PCI,NR SS-RSRP,NR N1 PCI,NR N1 SS-RSRP",
      "row(p \",-80,20,-99,\" nr(s \",-90\", \",\") \",21,-100\")", "20; 7; 8",
      "NR 21; NR 7; NR 9" },
    { "tech,type,pci,rsrp",
      "row(\"NR,neighbour,21,-100\"); row(\"LTE,serving,\" p \",-80\"); "
      "row(\"LTE,neighbour,20,-99\"); if (s) row(\"NR,serving,\" s \",-90\")",
      "20; 7; 8", "NR 21; NR 7; NR 9" },
    { "tech,pci,rsrp,n1 pci,n1 rsrp",
      "row(\"LTE,\" p \",-80,20,-99\"); if (s) row(\"NR,\" s \",-90,21,-100\")", "20; 7; 8",
      "NR 21; NR 7; NR 9" },
    { "role,pci,rsrp,freq_mhz",
      "row(\"neighbour,21,-100,3600\"); row(\"PCell,\" p \",-80,800\"); "
      "row(\"neighbour,20,-99,800\"); if (s) row(\"PSCell,\" s \",-90,3600\")",
      "20@800; 7@800; 8@800", "NR 21@3600; NR 7@3600; NR 9@3600" },
    { "tech,pci,rsrp,serving,pscell",
      "e = \",\" p \",\" nr(s, \"\"); row(\"LTE,7,-80\" e); row(\"LTE,8,-80\" e); "
      "row(\"NR,7,-90\" e); row(\"NR,9,-90\" e)",
      "7; 8", "NR 7; NR 9" },
    { "LTE 7,LTE 8,NR 7,NR 9,NR 21,serving,pscell",
      "row(\"-80,-80,-90,-90,-99,LTE \" p \",\" nr(\"NR \" s, \"\"))", "lte7; lte8",
      "nr21; nr7; nr9" },
};

TEST_EACH(a_neighbour_is_in_the_group_of_its_rat, HO_COUNT(neighbours))
{
    write_log(neighbours[_i][0], neighbours[_i][1]);
    play_logged("");
    ck_assert_str_eq(cells_of("lte"), neighbours[_i][2]);
    ck_assert_str_eq(cells_of("nr"), neighbours[_i][3]);
    assert_contains(notes(), "PSCells: 1 added, 1 changed and 1 released");
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 1);
}

TEST(an_nr_neighbour_is_on_the_pscells_carrier_before_there_is_one)
{
    write_log("pci,rsrp,nr_pci,nr_rsrp,nr_arfcn,nr_nbr_pci,nr_nbr_rsrp",
              "row(p \",-80,\" nr(s \",-90,640000,,\", \",,,\" (t < 2 ? \"21,-99\" : \",\")))");
    play_logged("");
    ck_assert_str_eq(cells_of("nr"), "NR 21@640000; NR 7@640000; NR 9@640000");
}

TEST(rows_of_the_two_rats_may_have_their_own_times)
{
    write_log("tech,pci,rsrp",
              "row(\"LTE,\" p \",-80\"); if (t < 6 && t != 2) print t + 0.3 \",NR,9,-90\"");
    play_logged("");
    assert_contains(notes(), "PSCells: 1 added, 0 changed and 1 released");
    ck_assert_double_eq(number("SELECT count(*) FROM handovers"), 1);
}

/* The PSCell changes with the PCell at 5 s, and again 1 s later. */
TEST(a_change_of_both_cells_at_once_is_a_handover_and_then_a_change_of_pscell)
{
    write_log(layouts[0][0], "row(p \",-80,\" (t < 5 ? 1 : t < 6 ? 2 : 3) \",-90\")");
    play_logged("");
    ck_assert_double_eq(number("SELECT complete_ms FROM handovers"), 5000);
    ck_assert_str_eq(rows("SELECT kind, name, outcome FROM secondary_changes JOIN cells ON cell = "
                          "target WHERE kind <> 'scg_keep' ORDER BY attempt"),
                     "scg_add|NR 1|success; scg_change|NR 2|success; scg_change|NR 3|success");
    ck_assert_str_eq(rows("SELECT printf('%%g', complete_ms) FROM secondary_changes WHERE "
                          "complete_ms NOT BETWEEN 5000 AND 5300 ORDER BY attempt"),
                     "0; 6000");
}

TEST(a_pscell_that_the_handover_released_is_added_again)
{
    write_log(layouts[0][0], "row(p \",-80,1,-90\")");
    play("replay { path = 'log.csv' } simulation { policy = 'logged' } "
         "dual_connectivity { keep_on_handover = false }");
    ck_assert_str_eq(rows("SELECT kind FROM secondary_changes ORDER BY attempt"),
                     "scg_add; scg_release; scg_add");
}

/* The NR cells are far stronger than the LTE ones. Cell 8 leads from 5 s on, and in NR from 2 s.
 */
TEST(policies_run_with_dual_connectivity_from_the_logged_cells)
{
    write_log("pci,rsrp,n1 pci,n1 rsrp,nr pci,nr rsrp,nr n1 pci,nr n1 rsrp",
              "s = t < 2 ? 7 : 8; "
              "row(p \",-90,\" 15 - p \",-100,\" s \",-60,\" 15 - s \",-70\")");

    struct outcome outcome = shell("hosim replay log.csv --policy a3 -o trace.db | tr -s ' '");

    assert_contains(outcome.out, "handovers scg_additions scg_changes scg_releases scg_failures");
    assert_contains(outcome.out, "logged 2 1 1 0 1 0 - ");
    assert_contains(outcome.out, "a3 1 1 1 0 1 0 0 ");
    ck_assert_str_eq(rows("SELECT count(*), sum(rat = 'lte') FROM handovers h JOIN cells c ON "
                          "c.run = h.run AND cell = target"),
                     "2|2");
    ck_assert_str_eq(rows("SELECT kind, name, count(DISTINCT s.run) FROM secondary_changes s JOIN "
                          "cells c ON c.run = s.run AND cell = target WHERE outcome = 'success' "
                          "AND kind <> 'scg_keep' GROUP BY kind, name"),
                     "scg_add|NR 7|2; scg_change|NR 8|2");
}

TEST(an_nr_scell_is_no_change_of_pscell)
{
    write_log("tech,status,pci,rsrp",
              "row(\"LTE,primary,\" p \",-80\"); if (t > 4 && s) row(\"NR,secondary,30,-70\"); "
              "if (s) row(\"NR,secondary,\" s \",-90\")");
    play_logged("");
    assert_the_logged_changes();
}

/* A header, its rows, the cells, and the number of handovers. */
static const char *const one_group[][4] = {
    { "tech,pci,rsrp", "row(nr(\"5G,\" s + 10, \"LTE,\" p) \",-80\")", "17; 19; 7; 8", "3" },
    { "tech,pci,rsrp", "if (t == 2) row(\"LTE,7,-80\"); row(nr(\"5G,\" s, \"LTE,\" p) \",-80\")",
      "7; 8; 9", "2" },
    { "tech,type,pci,rsrp", "row(\"NR,serving,\" p \",-80\"); row(\"LTE,neighbour,20,-90\")",
      "20; 7; 8", "1" },
    { "pci,rsrp,nr_pci,nr_rsrp", "row(p \",-80,,\")", "7; 8", "1" },
    { "pci,rsrp,nr_pci,nr_rsrp", "row(p \",-80,\" p \",-80\")", "7; 8", "1" },
    { "pci,rsrp,nr_pci,nr_rsrp", "row(\",,\" p \",-80\")", "NR 7; NR 8", "1" },
    { "pci,rsrp,nr_pci,nr_rsrp", "row(nr(\",,\" s \",-90\", p \",-80,,\"))", "7; 8; NR 7; NR 9",
      "3" },
    { "NetworkMode,RAWCELLID,rsrp", "row((t % 2 ? \"5G,\" : \"LTE,\") p \",-80\")", "7; 8", "1" },
    { "ue,tech,pci,rsrp", "row(\"a,LTE,\" p \",-80\"); row(\"b,NR,9,-90\")", "7; 8; 9", "1" },
};

TEST_EACH(one_serving_cell_at_a_time_is_one_group, HO_COUNT(one_group))
{
    write_log(one_group[_i][0], one_group[_i][1]);
    play_logged("");
    ck_assert_str_eq(rows("SELECT name FROM cells ORDER BY name"), one_group[_i][2]);
    ck_assert_str_eq(rows("SELECT count(*) FROM handovers"), one_group[_i][3]);
    ck_assert_ptr_null(strstr(notes(), "non-standalone"));
}

/* A header, its rows, the options, and the message. */
static const char *const faults[][4] = {
    { "role,pci,rsrp",
      "row(\"PCell,\" p \",-80\"); row(\"neighbour,20,-99\"); if (s) row(\"PSCell,\" s \",-90\")",
      "", "log.csv:3: the log has LTE and NR serving cells, but does not say which RAT" },
    { "1,2,3,serving,pscell", "row(\"-80,-90,-99,1,2\")", "", "\"3\" may be of LTE or of NR" },
    { "pci,rsrp,d", "row(p \",-80,-90\")", "columns = { nr_rsrp_dbm = 'd' }",
      "nr_rsrp_dbm needs three other columns" },
    { "pci,rsrp", "row(p \",-80\")", "nr_carrier = carrier { rat = 'nr' }",
      "leave out nr_carrier" },
    { "pci,rsrp,earfcn,nr_pci,nr_rsrp,nr_arfcn", "row(p \",-80,100,9,-90,640000\")",
      "carriers = { [100] = carrier {} }", "with rat = \"nr\" for 640000" },
};

TEST_EACH(what_leaves_a_group_in_doubt_is_refused, HO_COUNT(faults))
{
    write_log(faults[_i][0], faults[_i][1]);
    assert_contains(refusal("replay { path = 'log.csv', %s }", faults[_i][2]), faults[_i][3]);
}

TEST(an_nr_level_that_may_be_the_pscells_is_noted)
{
    write_log("PCI,RSRP,NR Main PCI,NR Main RSRP", SIDE_BY_SIDE);
    play_logged("");
    assert_contains(notes(), "NR Main RSRP is read as a neighbour's; if it is the PSCell's");
}

TEST(the_script_may_ask_for_one_group)
{
    write_log(faults[0][0], faults[0][1]);
    play_logged("columns = { nr_cell = '' }");
    ck_assert_str_eq(cells_of("lte"), "20; 7; 8; 9");
}

/* The frequencies are from TS 38.104, table 5.4.2.1-1. */
TEST(an_nr_arfcn_gives_the_frequency)
{
    write_log("pci,rsrp,nr_pci,nr_rsrp,nr_arfcn",
              "row(p \",-80,9,-90,\" (t < 3 ? 126000 : t < 6 ? 640000 : 2079167))");
    play_logged("");
    ck_assert_str_eq(rows("SELECT printf('%%.2f', freq_mhz) FROM cells WHERE rat <> 'lte'"),
                     "630.00; 3600.00; 28000.08");
}

TEST(a_stretch_of_standalone_is_a_gap)
{
    shell("awk 'BEGIN { print \"t_s,pci,rsrp,nr_pci,nr_rsrp\"; for (t = 0; t < 60; t++) "
          "print t (t < 10 || t >= 50 ? \",7,-80\" : \",,\") \",9,-90\" }' >log.csv");
    play("replay { path = 'log.csv' } simulation { policy = 'logged' } "
         "measurement { sample_ms = 1000, period_ms = 1000 }");
    assert_contains(notes(), "for 39 s NR serves without LTE");
    ck_assert_str_eq(rows("SELECT ue, count(*) FROM measurements JOIN cells USING (run, cell) "
                          "WHERE name = 'NR 9' AND raw_dbm = -90 GROUP BY ue"),
                     "1|10; 2|10");
}

TEST(a_run_with_dual_connectivity_is_exported_as_two_groups)
{
    play("local lte, nr = carrier {}, carrier { rat = 'nr', freq_mhz = 3500 }"
         "cell { carrier = lte, levels = {{0, -80}} }"
         "cell { carrier = nr, levels = {{0, -130}, {2, -70}, {8, -75}} }"
         "cell { carrier = nr, channel = 1, levels = {{0, -135}, {3, -110}, {7, -60}} }"
         "measurement { period_ms = 10, sample_ms = 10 }"
         "dual_connectivity { carriers = { nr } } ue {} simulation { duration_s = 10 }");
    succeed("hosim export trace.db --levels >levels.csv; hosim replay levels.csv -o trace.db");
    ck_assert_str_eq(rows("SELECT handovers, scg_additions, scg_changes FROM summary"
                          " WHERE run = 1 OR policy = 'logged'"),
                     "0|1|1; 0|1|1");
}
