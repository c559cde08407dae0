/* Files of older formats, which every later hosim must open. They are never made again; a new
 * format gets a folder of its own. In format 1's trace.db, run 1 is road.lua under a3 at the full
 * level, and runs 2 to 4 are under each model, from `hosim train road.lua --policy P`. */
#include "test/harness.h"

#define CHOICES "SELECT report_ms, source, target FROM handovers WHERE run = %d ORDER BY report_ms"

/* A table, a network, and a forest before a table. */
static const char *const policies[] = { "qlearning", "dqn", "prqf" };

static void unpack(void)
{
    succeed("cp \"$SOURCE\"/test/fixtures/1/* .; gunzip *.gz; chmod u+w *; cp trace.db old.db");
}

/* Each column of each table of old.db is in trace.db, with the same rows for the old runs. */
static void assert_holds_the_old_runs(void)
{
    write_file(
        "compare.sql",
        "SELECT printf('SELECT ''%s'' FROM (SELECT %s FROM old.%s EXCEPT SELECT %s FROM main.%s)"
        " UNION SELECT ''%s'' WHERE (SELECT count(*) FROM old.%s)"
        " <> (SELECT count(*) FROM main.%s WHERE run <= 4);', t, c, t, c, t, t, t, t)"
        " FROM (SELECT s.name AS t, group_concat('[' || i.name || ']') AS c"
        "  FROM sqlite_schema s, pragma_table_info(s.name) i"
        "  WHERE s.type = 'table' AND s.name <> 'sqlite_sequence' GROUP BY s.name);");
    ck_assert_str_eq(
        succeed("sqlite3 old.db <compare.sql >checks.sql; grep -q old.packets checks.sql;"
                "sqlite3 -bail -cmd \"ATTACH 'old.db' AS old\" trace.db <checks.sql"),
        "");
}

TEST(each_reader_opens_a_trace_of_format_1)
{
    unpack();
    ck_assert_str_eq(rows("PRAGMA user_version"), "1");
    succeed("for name in $(cd \"$SOURCE/traces/query/queries\"; ls | sed 's/.sql//') "
            "$(sqlite3 trace.db \"SELECT name FROM sqlite_schema WHERE type = 'view'\"); do "
            "hosim query trace.db $name --run 1 || hosim query trace.db $name; done");
    /* A packet each 500 ms for 20 s, and a handover each time that another cell takes the lead. */
    ck_assert_str_eq(succeed("hosim query trace.db --csv "
                             "'SELECT sent, handovers FROM summary WHERE run = 1'"),
                     "sent,handovers\n41,3\n");
    for (int i = 0; i < HO_COUNT(policies); i++)
        assert_contains(succeed("hosim compare trace.db"), policies[i]);
    assert_contains(succeed("hosim explain trace.db --run 1 --ue 1 --at 5"),
                    "Handover from cell 1 to cell 2");
    succeed("hosim report trace.db -o all.html; hosim report trace.db --run 1 -o one.html;"
            "hosim export trace.db --run 1 --levels; hosim export trace.db --run 1 --movement;"
            "cmp trace.db old.db");
}

#define NEW_VALUES "SELECT count(no_data_ms), count(*) FROM handovers WHERE run = 1"

TEST(a_read_only_trace_of_format_1_has_every_column_and_no_value_made_up)
{
    const char *columns = "SELECT s.name, i.name FROM sqlite_schema s, pragma_table_info(s.name) i"
                          " WHERE s.type <> 'index' ORDER BY 1, 2";

    unpack();
    succeed("hosim run road.lua -o new.db; mkdir shelf; cp old.db shelf; chmod -R a-w shelf");

    const char *old = succeed(format("hosim query shelf/old.db --csv \"%s\"", columns));
    const char *values = succeed("hosim query shelf/old.db --csv '" NEW_VALUES "' | tail -1;"
                                 "hosim query shelf/old.db --csv 'SELECT no_data_ratio, loss_ratio,"
                                 " success_interruption_ms FROM summary WHERE run = 1' | tail -1");

    succeed("chmod u+w shelf; cmp shelf/old.db old.db");
    ck_assert(!strcmp(old, succeed(format("hosim query new.db --csv \"%s\"", columns))));
    ck_assert_str_eq(values, "0,3\n,0.0,49.5\n");
}

/* Format 1 did not name the handover that it blamed, but has that handover's own row. */
TEST(failures_of_format_1_are_charged_to_their_pairs)
{
    unpack();
    succeed("sqlite3 trace.db \"INSERT INTO failures (run, ue, t_ms, cell, source, cause, class,"
            " recovered_cell) SELECT 1, 1, min(complete_ms) + 1, 2, 2, 't310', 'wrong_cell', 3"
            " FROM handovers WHERE run = 1\"");
    ck_assert_str_eq(succeed("hosim query trace.db --csv 'SELECT source, target FROM cell_pairs"
                             " WHERE run = 1 AND wrong_cell'"),
                     "source,target\n1,2\n");
}

TEST(a_trace_of_format_1_merges_whole)
{
    unpack();
    succeed("rm trace.db; hosim merge old.db -o trace.db");
    assert_holds_the_old_runs();
    ck_assert_str_eq(rows("SELECT DISTINCT direction FROM flows"), "downlink");
}

TEST(a_trace_of_format_1_takes_more_runs)
{
    unpack();
    succeed("hosim run road.lua --seed 2 -o trace.db; hosim run road.lua --seed 3 -o new.db;"
            "hosim merge new.db -o trace.db; hosim compare trace.db");
    assert_holds_the_old_runs();
    ck_assert_str_eq(rows("SELECT run, seed, handovers FROM summary WHERE run > 4"),
                     "5|2|3; 6|3|3");
    ck_assert_str_eq(rows("PRAGMA user_version"), "2");
    ck_assert_str_eq(rows(NEW_VALUES), "0|3");
    ck_assert_str_eq(rows("SELECT run FROM summary WHERE no_data_ratio NOTNULL"), "5; 6");
}

/* Each name that format 1 left free, as a plugin's table with a row of run 1. */
TEST_EACH(a_table_of_format_1_keeps_its_rows_when_hosim_has_taken_its_name, 3)
{
    static const char *const ways[] = { "true", "hosim run road.lua --seed 2 -o trace.db",
                                        "mv trace.db old.db; hosim merge old.db -o trace.db" };

    unpack();
    succeed("hosim run road.lua -o new.db; sqlite3 new.db \"ATTACH 'old.db' AS old;"
            " SELECT upper(name) FROM main.sqlite_schema WHERE type <> 'index'"
            " EXCEPT SELECT upper(name) FROM old.sqlite_schema\" >names; grep -q LOADS names;"
            "sed 's/.*/CREATE TABLE & AS SELECT 1 AS run, 7 AS mine;/' names | sqlite3 trace.db");
    succeed(ways[_i]);
    ck_assert_str_eq(
        succeed("hosim query trace.db --csv \"$(sed 's/.*/SELECT mine FROM own_& UNION ALL/' names)"
                " SELECT count(*) FROM loads WHERE run = 1\" >got;"
                "test $(grep -c 7 got) = $(wc -l <names); tail -1 got"),
        "0\n");
}

/* The UE goes east from 0 at 30 m/s, and is sampled every 6 m. */
TEST(handovers_of_format_1_are_placed_by_the_nearest_sample)
{
    unpack();
    succeed("sqlite3 old.db 'INSERT INTO failures (run, ue, t_ms) VALUES (1, 1, 1150)';"
            "rm trace.db; hosim merge old.db -o trace.db");
    ck_assert_str_eq(rows("SELECT count(*), sum(abs(x_m - 0.03 * execute_ms) <= 3), max(z_m)"
                          " FROM handovers WHERE run = 1"),
                     "3|3|1.5");
    ck_assert_double_eq_tol(number("SELECT x_m FROM failures WHERE t_ms = 1150"), 36, 1e-9);
}

TEST_EACH(a_model_of_format_1_decides_as_it_did, HO_COUNT(policies))
{
    unpack();

    const char *policy = policies[_i], *then = rows(CHOICES, 2 + _i);

    ck_assert_str_ne(then, "");
    succeed(format("p=%s; rm trace.db; hosim model $p.model; hosim report $p.model -o page.html;"
                   "hosim run road.lua --policy $p policy.$p.model=$p.model -o trace.db",
                   policy));
    ck_assert_str_eq(rows(CHOICES, 1), then);
}
