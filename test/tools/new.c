/* `hosim new`. */
#include "test/harness.h"

TEST(the_starter_scenario_runs_by_the_commands_that_are_printed)
{
    struct outcome made = shell("hosim new scenario campus >said && sed 1d said | sh -e && "
                                "test -s campus.html && mv campus.db trace.db");

    ck_assert_msg(!made.status, "%s", made.err);
    ck_assert_str_eq(made.err, "");
    ck_assert_double_gt(number("SELECT handovers FROM summary"), 0);
    ck_assert_double_eq(number("SELECT count(*) FROM metrics WHERE name = 'report_to_complete_ms'"),
                        number("SELECT handovers FROM summary"));
}

/* A starter, and settings that make it the same as a built-in module with those that follow. */
static const char *const twins[][3] = {
    { "policy", "--policy mine policy.mine.stay_ms=0",
      "policy.a3.offset_db=3 policy.a3.hysteresis_db=0 policy.a3.report_interval_ms=240" },
    { "pathloss", "carrier.pathloss=mine pathloss.mine.exponent=2", "carrier.pathloss=friis" },
    { "antenna", "cell.antenna=mine antenna.mine.back_db=0",
      "cell.antenna=isotropic antenna.isotropic.gain_dbi=14" },
    { "learned", "--policy mine policy.mine.model=mine.model policy.mine.caution=0",
      "--policy strongest" },
};

TEST_EACH(a_starter_plugin_builds_as_printed_and_does_what_it_says, HO_COUNT(twins))
{
    struct outcome made = shell("unset PKG_CONFIG_PATH; hosim new plugin mine --kind %s >said && "
                                "sed 1d said | sh -e && "
                                "hosim run highway --plugin mine.so %s -o trace.db && "
                                "hosim run highway %s -o trace.db",
                                twins[_i][0], twins[_i][1], twins[_i][2]);

    ck_assert_msg(!made.status, "%s", made.err);
    ck_assert_double_ge(number("SELECT count(*) FROM handovers WHERE run = 1"), 5);
    ck_assert_str_eq(rows("SELECT target, report_ms FROM handovers WHERE run = 1"),
                     rows("SELECT target, report_ms FROM handovers WHERE run = 2"));
}

static void run_starter(const char *kind, const char *script, const char *arguments)
{
    write_file("s.lua", script);

    struct outcome made = shell("hosim new plugin mine --kind %s >said && sed 1d said | sh -e && "
                                "hosim run s.lua --plugin mine.so --trace full -o trace.db %s",
                                kind, arguments);

    ck_assert_msg(!made.status, "%s", made.err);
}

TEST(the_starter_bus_waits_at_its_stops)
{
    run_starter("mobility",
                "cell {} ue { mobility = mobility.mine {} } simulation { duration_s = 40 }", "");
    ck_assert_str_eq(rows("SELECT round(x_m) FROM samples WHERE t_ms %% 10000 = 0"),
                     "0; 200; 400; 400; 600");
}

TEST(the_starter_source_sends_bursts)
{
    run_starter(
        "traffic",
        "cell {} ue { x_m = 50, traffic = traffic.mine {} } simulation { duration_s = 0.15 }", "");
    ck_assert_str_eq(rows("SELECT sent_ms, count(*) FROM packets GROUP BY 1"), "0|5; 100|5");
}

TEST(the_starter_antenna_loses_half_its_depth_at_the_side)
{
    run_starter("antenna",
                "cell { azimuth_deg = 90, antenna = antenna.mine {} }\n"
                "ue { x_m = 200 } ue { y_m = 200 } ue { x_m = -200 } simulation { duration_s = 1 }",
                "");
    ck_assert_str_eq(rows("SELECT round(max(rsrp_dbm) OVER () - rsrp_dbm, 2) FROM samples "
                          "WHERE t_ms = 0 ORDER BY ue"),
                     "0; 15; 30");
}

TEST(the_starter_learner_finds_the_step_of_a_ramp)
{
    run_starter("learned",
                "cell { levels = {{0, -70}, {10, -80}} } ue {} simulation { duration_s = 10 }\n"
                "measurement { sample_ms = 200, period_ms = 200, filter_k = 0 }",
                "--policy mine");
    ck_assert_double_eq_tol(number("SELECT value FROM metrics WHERE name = 'step_db'"), 0.2, 1e-4);
}

TEST(a_plugin_takes_its_name_throughout)
{
    const char *text = shell("hosim new plugin tunnel --kind pathloss && cat tunnel.c").out;

    assert_contains(text, "HO_NAMED(\"pathloss\", \"tunnel\")");
    ck_assert_ptr_null(strstr(text, "starter"));
}

TEST(no_file_is_replaced)
{
    write_file("mine.lua", "precious");
    ck_assert_int_eq(shell("hosim new scenario mine").status, 2);
    ck_assert_int_eq(shell("ln -s mine.lua mine.c; hosim new plugin mine").status, 2);
    ck_assert_str_eq(shell("cat mine.lua").out, "precious");
}

static const char *const refusals[][2] = {
    { "scenario my-town", "not \"my-town\"" },
    { "scenario ../up", "not \"../up\"" },
    { "plugin 5g", "no digit first" },
    { "plugin ''", "not \"\"" },
    { "plugin a12345678901234567890123456789012", "up to 32" },
    { "plugin end", "reserved" },
    { "plugin a3", "policy.a3 already" },
    { "plugin friis --kind pathloss", "pathloss.friis already" },
    { "plugin mine --kind weather", "--kind must be" },
    { "scenario mine --kind policy", "for a plugin" },
    { "model mine", "not \"model\"" },
    { "plugin", "and a name" },
};

TEST_EACH(a_bad_request_writes_nothing, HO_COUNT(refusals))
{
    struct outcome made = shell("mkdir empty && cd empty && hosim new %s", refusals[_i][0]);

    ck_assert_int_eq(made.status, 2);
    assert_contains(made.err, refusals[_i][1]);
    ck_assert_str_eq(shell("ls empty").out, "");
}

TEST(the_starter_scenario_takes_a_policy_that_needs_no_report)
{
    succeed("hosim new scenario trace; hosim run trace.lua --policy hindsight "
            "simulation.duration_s=15");
    ck_assert_double_gt(number("SELECT count(*) FROM attempts WHERE report_ms ISNULL"), 0);
}
