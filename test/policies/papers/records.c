#include "test/harness.h"

#define RECORDS "hosim records s.lua --policy tree "

static const char *run(const char *command)
{
    struct outcome outcome = shell("%s", command);

    ck_assert_msg(!outcome.status, "%s: %s", command, outcome.err);
    return outcome.out;
}

/* Exports them to r.csv, and to the table r. */
static void export(const char *arguments)
{
    run(format(RECORDS "%s >r.csv && rm -f trace.db && sqlite3 trace.db '.import --csv r.csv r'",
               arguments));
}

/* The cells do not interfere. They are level until the run ends, at 2 s, and then step. */
static void write_steps(void)
{
    write_file(
        "s.lua",
        "for i, name in ipairs { 'a', 'b', 'c' } do\n"
        "  cell { channel = i, levels = {{2.01, -89 - i}, {2.02, -90 + param(name, 1 - i)}} }\n"
        "end\n"
        "for _ = 1, param('users', 1) do ue {} end\n"
        "measurement { period_ms = 100, sample_ms = 100 }\n"
        "simulation { duration_s = 2, policies = { policy.tree { episodes = 1 } } }");
}

TEST(the_future_changes_labels_but_never_features)
{
    write_steps();
    export("");
    ck_assert_str_eq(rows("SELECT DISTINCT label FROM r"), "stay");
    run("cut -d, -f1,3- r.csv >before");

    /* With n of its ten steps after 2 s, cell c scores (9 n - 2 (10 - n)) / 10, against 2 dB for
     * staying. That takes n = 4, so from 1.4 s. */
    export("c=9");
    run("cut -d, -f1,3- r.csv | cmp - before");
    ck_assert_str_eq(rows("SELECT label, count(*) FROM r WHERE rowid > (SELECT count(*) - 8 FROM r)"
                          " GROUP BY label"),
                     "second|7; stay|1");
}

TEST_EACH(the_teacher_moves_for_more_than_2_db, 2)
{
    write_steps();
    export(_i ? "b=2.1" : "b=1.9");
    ck_assert_str_eq(rows("SELECT label FROM r ORDER BY rowid DESC LIMIT 1"), _i ? "best" : "stay");
}

TEST(the_teacher_takes_3_db_from_a_full_cell)
{
    write_steps();
    run("sed -i 's/ue {}/ue { traffic = traffic.full_buffer {} }/; 1i carrier { load_filter_ms = 1 "
        "}' s.lua");
    export("b=-0.9");
    ck_assert_str_eq(rows("SELECT label FROM r ORDER BY rowid DESC LIMIT 1"), "best");
    export("b=-1.1");
    ck_assert_str_eq(rows("SELECT label FROM r ORDER BY rowid DESC LIMIT 1"), "stay");
}

TEST(runs_give_equal_shares_and_take_their_settings_in_turn)
{
    write_steps();
    export(
        "users=7 policy.tree.episodes=4 policy.tree.records=60 'policy.tree.vary={users={1, 50}}'");
    ck_assert_str_eq(rows("SELECT users_16, count(*) FROM r GROUP BY 1"), "1|30; 50|30");
    ck_assert_str_eq(rows("SELECT DISTINCT user FROM r WHERE users_16 = '1'"), "1; 52");
}

TEST(records_are_gathered_under_a_fast_and_a_slow_trigger_after_the_warm_up)
{
    write_file("s.lua", "cell { levels = {{0, -90}} }\n"
                        "cell { channel = 1, levels = {{1.01, -91}, {1.02, -80}} }\nue {}\n"
                        "measurement { period_ms = 100, sample_ms = 100, filter_k = 0 }\n"
                        "simulation { duration_s = 3, warmup_s = 1.05 }");
    export("policy.tree.episodes=2");
    ck_assert_str_eq(rows("SELECT user, best_db_16, count(*) FROM r GROUP BY 1, 2"),
                     "1|10|1; 2|10|4");
}

TEST(a_file_may_have_names_numbers_gaps_and_one_column_for_all_steps)
{
    write_steps();
    write_file("own.csv",
               "Label;User;RSRP (dBm);rssi_dbm;cqi;best_db;second_db;rsrq_db;best_rsrq_db;"
               "second_rsrq_db;load;best_load;second_load;users;best_users;second_users;small;"
               "best_small;second_small;speed_mps;since_handover_s;embb;urllc;mmtc;note\n"
               "2;Ann;-90,5;;;;;;;;;;;;;;;;;;;;;1;x\nBest;7;-80;;;;;;;;;;;;;;;;;;;;;1;\n"
               "stay;ANN.;-70;;;;;;;;;;;;;;;;;;;;;1;\n");
    export("policy.tree.records_file=own.csv");
    ck_assert_str_eq(rows("SELECT label, rsrp_dbm_1, rsrp_dbm_16, cqi_3 FROM r"),
                     "second|-90.5|-90.5|; best|-80|-80|; stay|-70|-70|");
    ck_assert_double_eq(number("SELECT count(DISTINCT user) FROM r"), 2);
}

static const struct {
    const char *edit, *arguments, *message;
} mistakes[] = {
    { "3s/stay/go/", "", "bad.csv:3: label must be stay, best or second" },
    { "3s/^1//", "", "bad.csv:3: user is missing" },
    { "4s/,-90,/,low,/", "", "bad.csv:4: rsrp_dbm_1 must be a number" },
    { "1s/cqi_7/qci_7/", "", "bad.csv:1: there is no column \"cqi_7\"" },
    { "1s/cqi_7/cqi/", "", "bad.csv:1: there is both a column cqi," },
    { "2,$d", "", "bad.csv: there are no records" },
    { "", "", "bad.csv: there are too few users" },
    { NULL, "", "too few users gave records" },
    { NULL, "'policy.tree.vary={user=2}'", "\"user\", which s.lua does not read" },
    { NULL, "'policy.tree.vary={2}'", "vary takes names" },
    { NULL, "'policy.tree.vary={users={1, 2}}'", "episodes must be at least" },
};

TEST_EACH(mistakes_are_named, HO_COUNT(mistakes))
{
    write_steps();
    if (mistakes[_i].edit)
        run(format(RECORDS "| sed '%s' >bad.csv", mistakes[_i].edit));

    struct outcome outcome =
        shell("hosim train s.lua --policy tree -o m %s",
              mistakes[_i].edit ? "policy.tree.records_file=bad.csv" : mistakes[_i].arguments);

    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i].message);
}

TEST(only_a_classifier_has_records)
{
    write_steps();
    assert_contains(shell("hosim records s.lua --policy dqn").err, "policy.dqn has no records");
    ck_assert_int_eq(shell("hosim records s.lua").status, 2);
}
