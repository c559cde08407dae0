/* What scripts and policies can set and read, and offsets as a file. */
#include "test/harness.h"

#define PAIR "a = cell { levels = {{0, -80}} } b = cell { levels = {{0, -90}}, channel = 1 } "

static const char *const mistakes[][2] = {
    { "a:set_offset(a, 1)", "cell 1 cannot be its own neighbour" },
    { "a:set_offset(b, 101)", "from -100 to 100 dB, not 101" },
    { "a:set_offset(b, 0/0)", "from -100 to 100 dB" },
    { "a:set_offset(b)", "number expected" },
    { "a:set_offset(3, 1)", "the neighbour" },
    { "a:load()", "the run has not started" },
};

TEST_EACH(a_bad_call_is_refused, HO_COUNT(mistakes))
{
    assert_contains(refusal(PAIR "%s", mistakes[_i][0]), mistakes[_i][1]);
}

TEST(pairs_keep_their_values_in_whatever_order_they_are_set)
{
    play("local c = {} for i = 1, 8 do c[i] = cell { x_m = 100 * i } end "
         "for _, n in ipairs { 5, 2, 8, 1, 7 } do c[3]:set_offset(c[n], n) end "
         "for n, db in ipairs { 1, 2, 0, 0, 5, 0, 7, 8 } do"
         "  assert(c[3]:offset(c[n]) == db and c[4]:offset(c[n]) == 0) end "
         "simulation { duration_s = 1 }");
    ck_assert_str_eq(rows("SELECT neighbour FROM offsets"), "1; 2; 5; 7; 8");
}

TEST(a_script_reads_loads_and_the_latest_report)
{
    play(PAIR "u = ue { traffic = traffic.full_buffer {} }"
              "at(0, function() assert(u:latest_report() == nil) end)"
              "at(9.5, function() local r = u:latest_report()"
              "  assert(r.t_ms > 8500 and r.neighbours[1].rsrp_dbm == -90)"
              "  assert(a:load() > 0.99 and b:load() == 0 and a:served() == 1 and b:served() == 0)"
              "  a:set_offset(b, 1) end)"
              "simulation { duration_s = 10, policy = policy.lua {"
              "  triggers = { { event = 'periodic', report_interval_ms = 1000 } } } }");
    ck_assert_str_eq(rows("SELECT t_ms FROM offsets"), "9500");
}

TEST_EACH(the_latest_report_is_kept_for_any_function_of_the_script, 2)
{
    play(PAIR "u = ue {} function ask() metric('sent_ms', u:latest_report().t_ms) end %s",
         _i ? "simulation { duration_s = 0.5, policy = policy.lua { decide = ask,"
              "  triggers = { { event = 'periodic', report_interval_ms = 1000 } } } }"
            : "on('handover', ask) simulation { duration_s = 3, policy = policy.a3 { offset_db = "
              "-15 } }");
    ck_assert_double_eq(number("SELECT value FROM metrics WHERE name = 'sent_ms'"),
                        number("SELECT min(t_ms) FROM reports"));
}

TEST(a_c_policy_sets_timers_and_offsets)
{
    write_file("s.lua", PAIR "ue {} simulation { duration_s = 3 }");
    write_file(
        "p.c",
        "#include <hosim/policy.h>\n"
        "#define PARAMS(X) X(FLAG, unused, false, \"Nothing\")\n"
        "HO_PARAMS(PARAMS);\n"
        "static void start(void *self, struct ho_host *host) {"
        "  host->set_offset(host, 2, 1, -20);"
        "  host->set_timer(host, ho_ms(2000), 2); host->set_timer(host, ho_ms(500), 1); }"
        "static int triggers(const void *self, struct ho_trigger *out) {"
        "  *out = (struct ho_trigger){ .event = HO_A3, .offset_db = 3 }; return 1; }"
        "static void timer(void *self, struct ho_host *host, int tag) {"
        "  const struct ho_report *r = host->latest_report(host, 1);"
        "  host->set_offset(host, 1, 2, r ? host->offset_db(host, 1, 2) + tag * r->count : 14); }\n"
        "HO_MODULE(ho_policy_model, policy_mine) = {"
        "  { HO_NAMED(\"policy\", \"mine\"), .doc = \"A test.\" }, .start = start,"
        "  .triggers = triggers, .decide = ho_decide_strongest, .timer = timer };");
    succeed("cc -shared -fPIC p.c $(pkg-config --cflags --libs hosim) -o p.so\n"
            "hosim run s.lua --plugin p.so --policy mine -o trace.db");
    ck_assert_str_eq(rows("SELECT t_ms, cell, offset_db FROM offsets"),
                     "0|2|-20; 500|1|14; 2000|1|16");
    ck_assert_str_eq(rows("SELECT target FROM handovers"), "2");
}

static const char *const files[][2] = {
    { "cell,neighbour,offset_db\n1,3,2\n",
      "o.csv:2: neighbour must be the number of a cell, from 1 to 2" },
    { "cell,neighbour,offset_db\n1,1,2\n", "o.csv:2: cell 1 cannot be its own neighbour" },
    { "cell,neighbour,offset_db\n1,2,\n", "o.csv:2: offset_db is missing" },
    { "cell,neighbour,offset_db\n1,2,2\n1,2,3\n",
      "o.csv:3: cell 1 has an offset for cell 2 already" },
    { "cell,offset_db\n1,2\n", "neighbour" },
};

TEST_EACH(a_bad_file_is_refused, HO_COUNT(files))
{
    write_file("o.csv", files[_i][0]);
    assert_contains(refusal(PAIR "offsets { path = 'o.csv' }"), files[_i][1]);
}

TEST(a_run_without_offsets_gives_a_file_that_loads)
{
    succeed("hosim run highway simulation.duration_s=1 -o trace.db\n"
            "hosim query trace.db last_offsets --csv >o.csv\n"
            "hosim run highway simulation.duration_s=1 offsets.path=o.csv -o trace.db");
    ck_assert_str_eq(rows("SELECT count(*) FROM offsets"), "0");
}

LONG_TEST(what_mro_learns_serves_plain_a3)
{
    succeed("hosim run roads map=1 duration_s=300 --policy mro --trace summary -o trace.db\n"
            "hosim query trace.db last_offsets --csv >o.csv\n"
            "hosim run roads map=1 --trace summary offsets.path=o.csv -o trace.db\n"
            "hosim run roads map=1 --trace summary -o trace.db");
    ck_assert_str_eq(succeed("hosim query trace.db --csv 'SELECT cell, neighbour, offset_db FROM "
                             "offsets WHERE run = 2'"),
                     succeed("cat o.csv"));
    ck_assert_double_lt(number("SELECT failures FROM summary WHERE run = 2"),
                        0.6 * number("SELECT failures FROM summary WHERE run = 3"));
}

/* Cells 1 and 2 are on different sites. The link fails, and the UE tries cell 2. */
TEST(counters_have_the_standards_names)
{
    play("cell { levels = {{0, -80}, {1, -80}, {1, -130}} } cell { x_m = 9, levels = {{0, -100}, "
         "{4, -100}, {4, -90}} }"
         "cell { x_m = 99, levels = {{0, -120}, {6, -120}, {6, -86}} } ue {} simulation { "
         "duration_s = 8 }");

    const char *counters = succeed("hosim query trace.db counters --csv");

    assert_contains(counters, "too_late,HO.IntraSys.TooLate,1");
    assert_contains(counters, "wrong_cell,HO.IntraSys.ToWrongCell,0");
    assert_contains(counters, "handovers,MM.HoExeInterSucc,1");
}
