#include "test/harness.h"

#define EACH_SECOND "measurement { sample_ms = 1000, period_ms = 1000 } "

static void play_log(const char *log, const char *options, const char *more)
{
    write_file("log.csv", log);
    play("replay { path = 'log.csv', %s } %s", options, more);
}

static const char *levels_of(const char *name)
{
    return rows("SELECT group_concat(printf('%%g', coalesce(raw_dbm, 0)), ' ') FROM (SELECT "
                "raw_dbm FROM measurements "
                "JOIN cells USING (run, cell) WHERE name = '%s' ORDER BY t_ms)",
                name);
}

/* Cell 7 serves for two seconds, and then cell 8. */
static const char *const spellings[][2] = {
    { "t_s,cell,rsrp,serving\n0,7,-80,7\n0,8,-90,7\n1,7,-82,7\n1,8,-85,7\n2,7,-84,8\n2,8,-80,8\n",
      "" },
    { "t_ms,pci,dBm,registered\n0,7,-80,true\n0,8,-90,false\n1000,7,-82,true\n1000,8,-85,false\n"
      "2000,7,-84,false\n2000,8,-80,true\n",
      "" },
    { "Drive 3\n\nTime (s);RSRP 7;RSRP 8;Speed;Serving\r\n0,0;-80,0;-90;3;7\r\n1;-82;-85;3;7\r\n"
      "2;-84;-80;3;8\r\nEnd of log\r\n",
      "" },
    { "Time,PCI,RSRP,N1 PCI,N1 RSRP,N2 PCI,N2 RSRP\n23:59:59,7,-80,8,-90,-,n/a\n"
      "00:00:00,7.0,-82,9,0,8,-85\n00:00:01,8,-80,7,-84,2147483647,2147483647\n",
      "" },
    { "Timestamp,CellID,Level,NCell1,NRxLev1,NCell2,NRxLev2\n2020.02.28_23.59.59,7,-80,8,-90,7,-"
      "99\n"
      "2020.02.29_00.00.00,7,-82,8,-85,,\n2020.02.29_00.00.01,8,-80,7,-84,,\n",
      "" },
    { "date,time,cell7,cell8,serving\n03/04/2024,11:59:59 PM,-80,-90,7\n"
      "03/05/2024,12:00:00 AM,-82,-85,7\n03/05/2024,12:00:01 AM,-84,-80,8\n",
      "" },
    { "time,7,8,serving\n2024-03-31T00:59:59.5Z,-80,-90,7\n2024-03-31T03:00:00.5+02:00,-82,-85,7\n"
      "31 Mar 2024 01:00:01.500,-84,-80,8\n",
      "" },
    { "time,7,8,serving\n1700000000123,-80,-90,7\n1700000001123,-82,-85,7\n"
      "1700000002123,-84,-80,8\n",
      "" },
    { "t_s,PCell PCI,PCell RSRP,SCell1 PCI,SCell1 RSRP,Neighbours Cell PCI,Neighbours Cell "
      "RSRP\n0,7,-80,8,-60,8,-90\n"
      "1,7,-82,8,-60,8,-85\n2,8,-80,7,-60,7,-84\n",
      "" },
    { "t_s,Serving Cell PCI,Serving Cell RSRP (dBm),N1 PCI,N1 RSRP\n0,7,-80,8,-90\n"
      "1,7,-82,8,-85\n1,65535,-82,8,-1\n2,8,-80,7,-84\n",
      "" },
    { "t_s,pci,rsrp,type\n0,7,-80,Serving\n0,8,-90,Neighbor\n1,8,-85,neighbour\n1,7,-82,serving\n"
      "2,7,-84,neighbour\n2,8,-80,serving\n",
      "" },
    { "t_s,pci,rsrp,tech,type\n0,7,-80,LTE,serving\n0,8,-90,LTE,neighbour\n0,8,-60,GSM,neighbour\n"
      "1,7,-82,LTE,serving\n1,8,-85,LTE,neighbour\n2,7,-84,LTE,neighbour\n2,8,-80,LTE,serving\n",
      "" },
    { "t_s,cell7,Remarks,Battery,Temp,cell8,serving\n0,-80,ok,81,-3.5,-90,7\n1,-82,,80,-4,-85,7\n"
      "2,-84,5 bars,79,2,-80,8\n",
      "" },
    { "t_s,pci,rsrp,n1 pci,n1 rsrp,n2 pci,n2 "
      "rsrp\n0,7,-80,8,-90,9,-200\n0.5,7,-164,8,32767,--,---\n"
      "1,7,-82,8,-85\n1.5,7,-3276.8,8,255,4294967295,-90\n2,8,-80,7,-84,9,-20\n\nExported\nD:/"
      "a.nmf\n",
      "hold_s = 1" },
    { "0,7,-80,8,-90,9,-200\n1,7,-82,9,0,8,-85\n2,8,-80,7,-84\n",
      "columns = { t_s = 1, cell = 2, rsrp_dbm = 3, neighbour_cell = '4, 6', neighbour_dbm = '5, "
      "7' }" },
    { "t_s,mnc,pci,rsrp,registered,Location\n0,1,7,-80,1,Road "
      "5\n0,0,8,-90,0,3\n1,01,7,-82,1\n1,65535,8,-85,0\n"
      "1,No service,-1,-200,1\n2,,7,-84,0\n2,1,8,-80,1\n",
      "" },
    { "t_s,Operator,Remarks,7,8,Remarks,serving,lat,lon\n0,Red,a,-80,-90,b,7,999,999\n1,RED.,,-82,-"
      "85,,7\n2,red,,-84,-80,,8\n",
      "" },
    { "Tick,Id,Signal,o1,s1\n0,7,-80,8,-90\n1000,7,-82,8,-85\n2000,8,-80,7,-84\n",
      "columns = { t_ms = 'Tick', cell = 'Id', rsrp_dbm = 'Signal', neighbour_cell = 'o#', "
      "neighbour_dbm = 's#' }" },
};

TEST_EACH(every_spelling_gives_the_same_run, HO_COUNT(spellings))
{
    play_log(spellings[_i][0], spellings[_i][1],
             EACH_SECOND "simulation { policy = 'logged', duration_s = 3 }");
    ck_assert_str_eq(rows("SELECT name FROM cells"), "7; 8");
    ck_assert_str_eq(levels_of("7"), "-80 -82 -84");
    ck_assert_str_eq(levels_of("8"), "-90 -85 -80");
    ck_assert_str_eq(rows("SELECT source, target, outcome FROM handovers"), "1|2|success");
    ck_assert_double_eq(number("SELECT complete_ms FROM handovers"), 2000);
}

static const char *const faults[][2] = {
    { "time,a,b\n5,-80,-90\n", "log.csv:2: time is 5, which may be seconds or milliseconds" },
    { "t_s,cell,rsrp\n0,7,-80\n1,-80,7\n",
      "log.csv:3: cell is \"-80\", which is no cell's identity" },
    { "t_s,cell,rsrp\n0,7,-800\n1,7,-812\n", "log.csv:3: rsrp is -812" },
    { "t_s,cell,rsrp\n0,7,61\n1,7,58\n", "log.csv:3: rsrp is 58, and like others" },
    { "t_s,RSRP 7 (dBW)\n0,-110\n", "RSRP 7 (dBW) is not in dBm" },
    { "t_s,pci,rsrp,snr\n0,7,-80,20\n1,7,-80,120\n2,7,-80,140\n3,7,-80,95\n",
      "log.csv:5: snr is 95" },
    { "t_s,pci,rsrp,unit\n0,7,-110,dBW\n", "log.csv:2: unit is dBW" },
    { "t_s,cell 1,Cell1\n0,-80,-90\n", "two columns are for the cell \"1\"" },
    { "t_s,rig,a,b\n0,A,-80,-90\n0,B,-99,-70\n1,A,-80,-90\n1,B,-99,-70\n", "differ in \"rig\"" },
    { "t_s,pci,rsrp,tech\n0,7,-80,FDD\n0,7,-90,TDD\n1,7,-80,FDD\n1,7,-90,TDD\n",
      "differ in \"tech\"" },
    { "t_s,Net,pci,rsrp,pci1,rsrp1\n0,A,7,-80,8,-90\n0,B,5,-80,6,-90\n1,A,7,-80,8,-90\n1,B,5,-80,6,"
      "-90\n",
      "differ in \"Net\"" },
    { "t_s,a,b\n0,-80,-90\n1,-80,-9O\n", "log.csv:3: b must be a number" },
    { "t_s,a,position\n0,-80,50.1\n", "not a latitude and longitude" },
    { "t_s,cell,rsrp\n0,8.78E+07,-80\n", "log.csv:2: cell is \"8.78E+07\"" },
    { "t_s,a\n2,-80\n1,-80\n", "log.csv:3: the time goes back by 1 s" },
    { "t_s,lat,lon,a\n0,101.7,2.9,-80\n", "are latitude and longitude swapped?" },
    { "time,a\n03/04/2024 10:00:00,-80\n03/06/2024 10:00:00,-80\n", "its day or its month first" },
    { "time,a\n2023-02-29 10:00:00,-80\n", "a date that does not exist" },
    { "time,a\n03:48.9,-80\n", "log.csv:2: time \"03:48.9\"" },
    { "t_s,rsrp\n0,-80\n", "but none for cell" },
    { "t_s,own,n1 pci,n1 rsrp\n0,-70,8,-90\n", "n1 rsrp looks like a neighbour's level" },
    { "when,a\n0,-80\n", "there is no column of times" },
    { "t_s,cell,rsrp,serving\n0,7,-80,1\n0,8,-90,0\n", "log.csv:2: the serving cell \"1\" has no" },
    { "t_s,cellid,rsrp,n1 pci,n1 rsrp\n0,7,-80,8,-90\n", "n1 pci is a physical identity" },
    { "t_s,pci,rsrp,rsrq\n0,7,-9,-80\n1,7,-12,-82\n", "log.csv:3: rsrp is -12, and like others" },
    { "t_s,a\n0,-\n", "no row has a time, a cell and a level" },
};

TEST_EACH(what_is_ambiguous_is_refused, HO_COUNT(faults))
{
    write_file("log.csv", faults[_i][0]);

    const char *message = refusal("replay { path = 'log.csv' }");

    assert_contains(message, faults[_i][1]);
}

TEST(a_cell_is_its_identity_and_its_carrier)
{
    play_log("t_s,pci,earfcn,rsrp\n0,7,100,-80\n0,7,6300,-90\n0,8,100,-95\n", "", "");
    ck_assert_str_eq(rows("SELECT name, carrier FROM cells"), "7@100|1; 7@6300|2; 8@100|1");
}

static const char *const carriers[][2] = {
    { "t_s,pci,rsrp,Band\n0,7,-80,B3\n0,7,-90,n78\n", "7@3; 7@78" },
    { "t_s,pci,rsrp,band,n1 pci,n1 rsrp,n1 band\n0,7,-80,3,7,-90,20\n", "7@3; 7@20" },
    { "t_s,pci,rsrp,Freq (GHz),n1 pci,n1 rsrp,n1 Freq (GHz)\n0,7,-80,3.5,7,-90,0.8\n",
      "7@3.5; 7@0.8" },
};

TEST_EACH(a_band_or_frequency_tells_cells_apart, HO_COUNT(carriers))
{
    play_log(carriers[_i][0], "", "");
    ck_assert_str_eq(rows("SELECT name FROM cells"), carriers[_i][1]);
}

TEST(a_neighbour_listed_twice_has_its_stronger_level)
{
    play_log("t_s,pci,rsrp,pci1,rsrp1,pci2,rsrp2\n0,7,-80,8,-95,8,-90\n1,7,-80,8,-90,8,-95\n", "",
             EACH_SECOND);
    ck_assert_str_eq(levels_of("8"), "-90 -90");
    assert_contains(rows("SELECT text FROM notes"), "may be on two carriers");
}

TEST(the_note_counts_serving_cells_and_changes)
{
    play_log(spellings[0][0], "", "");
    assert_contains(
        format("%s.", rows("SELECT text FROM notes WHERE text LIKE '%%serving cell%%'")),
        "2 serving cells and 1 change.");
}

TEST(levels_of_2g_and_3g_are_skipped_and_counted)
{
    play_log(
        "t_s,type,CellID,Level,NTech1,NCell1,NRxLev1\n0,LTE,7,-80,4G,8,-90\n1,UMTS,5,-60,3G,6,-70\n"
        "2,gsm,4,30,,,\n3,5G,7,-80,2G,3,-50\n",
        "", "");
    ck_assert_str_eq(rows("SELECT name FROM cells"), "7; 8");
    assert_contains(rows("SELECT text FROM notes"), "skipped 2 rows of 2G or 3G");
    assert_contains(rows("SELECT text FROM notes"), "skipped 1 neighbours of 2G or 3G");
}

TEST(each_ue_has_its_own_levels_and_time)
{
    play_log("t_s,ue,a\n0,car,-80\n2,car,-90\n1,bus,-60\n2,bus,-70\n", "", EACH_SECOND);
    ck_assert_str_eq(
        rows("SELECT name, group_concat(printf('%%g', raw_dbm), ' ') FROM measurements "
             "JOIN ues USING (ue) GROUP BY ue"),
        "car|-80 -85 -90; bus|-60 -70");
}

static const char *const two_phones[][3] = {
    { "Home Operator", "Red; Blue", "7; Blue/7" },
    { "Phone", "Red; Blue", "7" },
    { "SIM slot", "SIM Red; SIM Blue", "7" },
};

TEST_EACH(a_second_phone_or_operator_is_a_second_ue, HO_COUNT(two_phones))
{
    play_log(format("t_s,%s,CGI,RSRP,Type\n0,Red,7,-80,M-PCell\n0,Blue,7,-98,M-PCell\n"
                    "1,Red,7,-82,M-PCell\n1,Blue,7,-96,M-PCell\n",
                    two_phones[_i][0]),
             "", EACH_SECOND "simulation { policy = 'logged' }");
    ck_assert_str_eq(rows("SELECT name FROM ues"), two_phones[_i][1]);
    ck_assert_str_eq(rows("SELECT name FROM cells"), two_phones[_i][2]);
    ck_assert_str_eq(rows("SELECT printf('%%g', raw_dbm) FROM measurements WHERE raw_dbm "
                          "ORDER BY ue, t_ms"),
                     "-80; -82; -98; -96");
}

TEST(two_phones_under_an_unknown_heading_are_refused)
{
    shell("awk 'BEGIN { print \"t_s,rig,pci,rsrp,n1 pci,n1 rsrp\"; for (t = 0; t < 20; t++) "
          "print t \",a,7,-80,8,-90\\n\" t \".5,b,17,-80,18,-90\" }' >log.csv");
    assert_contains(refusal("replay { path = 'log.csv' }"), "as if they were of several phones");
    play("replay { path = 'log.csv', columns = { ue = 'rig' } }");
    ck_assert_str_eq(rows("SELECT name FROM ues"), "a; b");
}

TEST(a_misspelt_operator_is_refused)
{
    shell("awk 'BEGIN { print \"t_s,operator,pci,rsrp\"; for (t = 0; t < 20; t++) "
          "print t (t == 5 ? \",Rde\" : \",Red\") \",7,-80\" }' >log.csv");
    assert_contains(refusal("replay { path = 'log.csv' }"), "log.csv:7: the operator \"Rde\"");
}

TEST(a_phone_that_logs_faster_than_its_clock_is_one_phone)
{
    shell("awk 'BEGIN { print \"t_s,pci,rsrp,rank\"; for (i = 0; i < 200; i++) "
          "print int(i / 10) \",7,-80,\" 1 + int(i / 3) %% 2 }' >log.csv");
    play("replay { path = 'log.csv' } simulation { policy = 'logged' }");
    ck_assert_double_eq(number("SELECT count(*) FROM ues"), 1);
}

static const char *const positions[][3] = {
    { "Coordinates", "50.1,8.6", "50.101, 8.6" },
    { "Lon/Lat", "8.6 50.1", "8.6 50.101" },
    { "GPS", "50°06'00N 8°36'00E", "50.101 N, 8.6 E" },
    { "lat;lon", "50.1 N;8.6 E", "N50.101;E8.6" },
    { "geometry", "POINT (8.6 50.1)", "POINT(8.6 50.101)" },
};

/* A thousandth of a degree of latitude is 111.2 m. */
TEST_EACH(a_position_may_be_in_one_field, HO_COUNT(positions))
{
    play_log(format("t_s;a;%s\n0;-80;%s\n10;-80;%s\n", positions[_i][0], positions[_i][1],
                    positions[_i][2]),
             "", "");
    ck_assert_double_eq_tol(number("SELECT distance_m FROM ues"), 111.2, 0.3);
}

TEST(a_serving_cell_without_a_level_does_not_fade)
{
    play_log("t_s,a,b,serving\n0,,-90,a\n1,-70,-90,a\n2,,-90,a\n3,,-90,a\n4,,-90,a\n5,,-90,a\n"
             "6,-72,-90,a\n",
             "", EACH_SECOND);
    ck_assert_str_eq(levels_of("a"), "-70 -70 -70 -70 -70 -70 -72");
}

TEST(a_short_dropout_is_bridged_and_a_cell_that_goes_fades)
{
    play_log("t_s,a,b\n0,-70,-80\n1,-70,\n2,-70,-84\n3,-70,\n4,-70,\n5,-70,\n6,-70,\n7,-70,\n"
             "8,-70,-90\n",
             "fade_db_per_s = 10", EACH_SECOND);
    ck_assert_str_eq(levels_of("b"), "-80 -82 -84 -84 -94 -104 -114 0 -90");
}

TEST(a_pause_is_held_and_a_long_gap_is_left_out)
{
    play_log("t_s,a\n0,-70\n1,-71\n2,-72\n7,-90\n8,-91\n500,-60\n501,-61\n", "", EACH_SECOND);
    ck_assert_str_eq(levels_of("a"), "-70 -71 -72 -72 -72 -72 -72 -90 -91 -60 -61");
    ck_assert_double_eq(number("SELECT sum(present_ms) FROM ues"), 9000);
    ck_assert_double_eq(number("SELECT sum(outage_ms) FROM ues"), 0);
}

/* More cells than slots, so that both ways of filling the view are used. */
TEST(a_long_drive_meets_every_cell)
{
    shell("awk 'BEGIN { print \"t_s,cell,rsrp\"; for (t = 0; t < 500; t++) { c = int(t / 5); "
          "print t \",\" c \",-70\"; print t \",\" c + 1 \",-90\" } }' >log.csv");
    play("replay { path = 'log.csv' } link_failure { enabled = false }");
    ck_assert_str_eq(rows("SELECT count(*), sum(target = source + 1) FROM handovers "
                          "WHERE outcome = 'success'"),
                     "99|99");
}

TEST(the_command_sets_policies_beside_the_log)
{
    write_file("log.csv", spellings[0][0]);

    struct outcome outcome = shell("hosim replay log.csv policy.a3.ttt_ms=320 -o trace.db");

    assert_contains(outcome.err, "read 6 rows as a row for each cell");
    assert_contains(outcome.err, "too coarse for a time-to-trigger of 320 ms");
    assert_contains(outcome.out, "hindsight");
    ck_assert_str_eq(rows("SELECT policy FROM runs"), "a3; rate; hindsight; logged");
    ck_assert_double_eq(number("SELECT count(DISTINCT world) FROM runs"), 1);
    ck_assert_str_eq(rows("SELECT run FROM notes WHERE text LIKE '%%read 6 rows%%' ORDER BY run"),
                     "1; 2; 3; 4");
    ck_assert_int_eq(shell("hosim replay log.csv policy.a2a4.ttt_ms=320").status, 2);
}

/* Cell a drops by 60 dB at once, too fast for a handover: the UE fails, and recovers in b. */
TEST(a_recovery_in_another_cell_is_a_change_as_in_the_log)
{
    shell("awk 'BEGIN { print \"t_s,a,b,serving\"; for (t = 0; t < 100; t++) "
          "print t / 10 (t < 30 ? \",-70,-90,a\" : \",-130,-90,b\") }' >log.csv");

    struct outcome outcome =
        shell("hosim replay log.csv --policy a3 replay.co_channel=true | tr -s ' '");

    assert_contains(outcome.out, "policy run cell_changes handovers ping_pongs failures");
    assert_contains(outcome.out, "logged 2 1 1 0 - ");
    assert_contains(outcome.out, "a3 1 1 0 0 1 ");
    assert_contains(outcome.err, "logged cannot fail");

    const char *compared = shell("hosim compare log.db | tr -s ' '").out;

    assert_contains(compared, "seeds cell_changes handovers ping_pongs failures");
    assert_contains(compared, "a3 1 1 0 0 1 ");
    assert_contains(compared, "logged 1 1 1 0 - ");
    assert_contains(compared, "logged has no failures by construction");
}

TEST(no_policy_is_compared_on_a_log_without_neighbours)
{
    write_file("log.csv", "t_s,pci,rsrp\n0,7,-80\n1,7,-80\n2,7,-80\n3,8,-80\n");

    struct outcome outcome = shell("hosim replay log.csv --policy logged,a3");

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "a3 would have nothing to choose from");
    ck_assert_int_eq(shell("hosim replay log.csv --policy logged").status, 0);
    ck_assert_int_eq(shell("hosim replay log.csv").status, 0);
}

static const char *const studies[] = {
    "sweep study.lua policy.a3.offset_db=1,2 --seeds 2",
    "sweep study.lua --policy logged,a3",
    "tune study.lua policy.a3.offset_db=1,2 --minimise handovers --seeds 1 --fresh-seeds 2",
    "run study.lua",
};

TEST_EACH(every_command_notes_once_and_needs_neighbours, HO_COUNT(studies))
{
    write_file("study.lua", "replay { path = 'log.csv' }");
    write_file("log.csv", spellings[0][0]);

    const char *notes = shell("hosim %s", studies[_i]).err;

    assert_contains(notes, "read 6 rows");
    ck_assert_ptr_null(strstr(strstr(notes, "read 6 rows") + 1, "read 6 rows"));
    write_file("log.csv", "t_s,pci,rsrp,type\n0,7,-80,serving\n1,8,-80,serving\n");

    struct outcome outcome = shell("hosim %s", studies[_i]);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "a3 would have nothing to choose from");
}

TEST_EACH(exported_levels_give_the_same_handovers, 3)
{
    /* A replayed UE leaves when its log ends, which cancels a handover that is under way. */
    const char *sql = "SELECT ue, source, target, replace(outcome, 'unfinished', 'cancelled'), "
                      "entered_ms, decision_ms, complete_ms, source_sinr_db "
                      "FROM handovers WHERE run = %d ORDER BY ue, decision_ms";

    play("carrier { pathloss = 'uma', shadowing = shadowing.map {}, fading = fading.rayleigh {} }"
         "for i = 0, 8 do cell { x_m = i %% 3 * 300, y_m = i // 3 * 300 } end "
         "placement.uniform { count = 3, receive_antennas = 1,"
         " mobility = mobility.random_waypoint { speed_mps = 30 } } handover { timing = 'budget' }"
         "measurement { period_ms = 40 } simulation { duration_s = 40, seed = %d }",
         _i + 1);

    struct outcome exported = shell("hosim export trace.db --levels >levels.csv");

    ck_assert_str_eq(exported.err, "");
    ck_assert_int_eq(
        shell("hosim replay levels.csv --policy a3 measurement.period_ms=40 -o trace.db").status,
        0);
    ck_assert_double_gt(number("SELECT count(*) FROM handovers WHERE run = 1"), 5);
    ck_assert_str_eq(rows(sql, 2), rows(sql, 1));
}

TEST(an_export_says_when_it_cannot_be_exact)
{
    play("cell {} ue { x_m = 50 } simulation { duration_s = 1 }");

    const char *notes = shell("hosim export trace.db --levels").err;

    assert_contains(notes, "the mean of several samples");
}

/* Each command names the file "it's a;b", and its hint must work when pasted. */
static const char *const hints[] = {
    "hosim replay log.csv --policy a3 -o \"it's a;b\" | sed -n 's/^`\\(.*\\)`.*/\\1/p' | "
    "sed 's/--run N/--run 1/' >hint",
    "hosim sweep s.lua bad=0,1 -o \"it's a;b\" 2>&1 | sed -n 's/.*`\\(.*\\)`.*/\\1/p' >hint",
    "hosim sweep s.lua bad=0,1 -o \"it's a;b\"; hosim compare \"it's a;b\" 2>&1 | "
    "sed -n 's/.*`\\(.*\\)`.*/\\1/p' >hint",
    "hosim sweep s.lua bad=0,1 -o t.db; hosim merge t.db -o \"it's a;b\" 2>&1 | "
    "sed -n 's/.*`\\(.*\\)`.*/\\1/p' >hint",
    "hosim train s.lua --policy qlearning -o \"it's a;b\" | sed -n 's/.*Use it with/hosim run "
    "s.lua/p' >hint",
};

TEST_EACH(a_hint_is_quoted_for_the_shell, HO_COUNT(hints))
{
    write_file("log.csv", spellings[0][0]);
    write_file("s.lua", "cell {} cell { x_m = 99 } ue { x_m = 40 } simulation { duration_s = 1 } "
                        "local bad = param('bad', 0) at(0.5, function() assert(bad == 0) end)");
    shell("%s", hints[_i]);

    struct outcome pasted = shell("test -s hint && sh -e hint");

    ck_assert_msg(!pasted.status, "%s", pasted.err);
}
