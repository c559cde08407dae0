/* Each limit of doc/limits.md gives one message that says where it was passed, and status 2. */
#include "test/harness.h"

#define WORLD "cell {} cell { x_m = 500 } simulation { duration_s = 10 }\n"

/* The script's second line, the message, and a command that makes its input. */
static const char *const excesses[][3] = {
    { "layout.hex { sites = 1e5 }", "t.lua:2: more than the limit of 100000 cells" },
    { "layout.grid { columns = 1e5, rows = 1e5 }", "t.lua:2: more than the limit of 100000 cells" },
    { "layout.ppp { density_per_km2 = 1e9 }", "t.lua:2: layout.ppp would make about" },
    { "ue {} placement.uniform { count = 1e6 }", "t.lua:2: more than the limit of 1000000 UEs" },
    { "placement.ppp { density_per_km2 = 1e9 }", "t.lua:2: placement.ppp would make about" },
    { "for _ = 1, 256 do carrier {} end", "t.lua:2: more than the limit of 256 carriers" },
    { "for i = 1, 3e4 do cell { channel = i } end placement.uniform { count = 2e4 }",
      "t.lua:2: 20000 UEs at once, which each track 16 cells on 30001 channels" },
    { "simulation { duration_s = 2e7 }", "t.lua:2: simulation.duration_s must be" },

    { "include('f')", "f: larger than the limit of 64 MB", "truncate -s 65M f" },
    { "layout.file { path = 'f' }", "cannot read f: larger than the limit of 1 GB",
      "truncate -s 1025M f" },
    { "placement.file { path = 'f' }", "cannot read f: larger than the limit of 64 GB",
      "echo '<gpx>' >f; truncate -s 65G f" },
    { "placement.file { path = 'f.plan' }", "f.plan: larger than the limit of 64 MB",
      "echo '{' >f.plan; truncate -s 65M f.plan" },

    { "include('t.lua')", "t.lua:2: includes nest over 32 deep" },
    { "include('f')", "nest over the limit of about 200 deep",
      "(echo 'x ='; yes '{' | head -300) >f" },
    { "local function f() return 1 + f() end f()", "t.lua:2: stack overflow" },
    { "local t = {} t[1] = t ue { traffic = t }", "t.lua:2: ue.traffic must be" },
    { "placement.file { path = 'f.gpx' }", "nest over the limit of 256 deep",
      "(echo '<gpx>'; yes '<a>' | head -999; yes '</a>' | head -999; echo '</gpx>') >f.gpx" },
    { "placement.file { path = 'f.plan' }", "maximum parsing depth",
      "(echo '{\"a\":'; yes '[' | head -3000) >f.plan" },

    { "pcall(string.rep, 'x', 2e9)", "t.lua:2: the script needs more than its limit of 1024 MB" },

    { "measurement { sample_ms = 0.01 }", "t.lua:2: measurement.sample_ms must be" },
    { "traffic.cbr { interval_ms = 1e-5 }", "t.lua:2: traffic.cbr.interval_ms must be" },
    { "trigger { event = 'periodic', report_interval_ms = 0.01 }",
      "t.lua:2: trigger.report_interval_ms" },
    { "local function f() at(now() + 1e-9, f) end f()", "t.lua:2: time stands still" },
    { "mobility.sinusoidal { speed_mps = 1e4, amplitude_m = 0, wavelength_m = 1 }",
      "t.lua:2: mobility.sinusoidal would turn about 1.02e+07 times a second" },
    { "ue { mobility = mobility.random_direction {"
      " area = area.rectangle { x_max_m = 1e8, y_max_m = 1e-8 } } }",
      "t.lua:2: mobility.random_direction would turn about 2e+09 times a second" },
};

static void assert_refused(struct outcome outcome, const char *message)
{
    assert_contains(outcome.err, message);
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
}

TEST_EACH(what_passes_a_limit_is_refused, HO_COUNT(excesses))
{
    write_file("t.lua", format(WORLD "; %s", excesses[_i][0]));
    ck_assert(!excesses[_i][2] || !shell("%s", excesses[_i][2]).status);
    assert_refused(shell("hosim run t.lua"), excesses[_i][1]);
}

/* The first can be stopped between its steps. The second never comes back from Lua's matcher. */
static const char *const endless[][2] = {
    { "run t.lua", "at(1, function() while true do pcall(table.insert, {}, 1) end end)" },
    { "sweep t.lua --seeds 2 --threads 2 cell.y_m=1",
      "at(1, function() if seed == 2 then (('a'):rep(40)):find(('a*'):rep(40) .. 'b') end end)" },
};

LONG_TEST_EACH(a_script_that_does_not_return_is_stopped, HO_COUNT(endless))
{
    write_file("t.lua", format(WORLD "ue {} local seed = simulation {}.seed %s", endless[_i][1]));
    assert_refused(shell("hosim %s -o trace.db", endless[_i][0]),
                   "t.lua:2: the script ran for its limit of 10 s of CPU time without returning");
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
}

TEST(one_ctrl_c_ends_a_function_of_luas_that_never_returns)
{
    write_file("t.lua", WORLD "ue {} at(1, function() for _ = 1, 1e4 do print('ready') end\n"
                              "table.move({}, 1, 1 << 60, 2) end)");

    struct outcome outcome =
        shell("hosim run t.lua -o trace.db >out & until [ -s out ]; do"
              " kill -0 $! || exit 99; sleep 0.01; done; kill -INT $!; wait $!");

    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "interrupted");
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
}

TEST(a_sweep_is_counted_before_its_settings_are_tried)
{
    write_file("t.lua", WORLD);
    assert_refused(shell("hosim sweep t.lua cell.y_m=1:3000:1 cell.z_m=1:3000:1 --seeds 100"),
                   "900000000 runs are more than the limit of 10000000");
}

TEST(deep_sql_is_refused)
{
    play(WORLD);
    assert_refused(shell("hosim query trace.db \"SELECT $(yes '1 +' | head -2000) 1\""),
                   "trace.db: Expression tree is too large");
}

TEST(only_the_ues_that_are_present_together_count_towards_memory)
{
    struct ho_error error = { 0 };
    struct ho_run *run = ho_run_open(
        &(struct ho_run_options){ .path = "t.lua",
                                  .text = "for i = 1, 3e4 do cell { channel = i } end\n"
                                          "for i = 1, 20 do placement.uniform { count = 1e3, "
                                          "start_s = i, stop_s = i + 0.5 } end" },
        &error);

    ck_assert_msg(run, "%s", error.message);
    ho_run_close(run);
}

/* The sanitizers reserve terabytes of addresses, so they cannot start under a cap. */
#ifndef __SANITIZE_ADDRESS__
static const char *const gluttons[] = {
    "ue {} at(1, function() local kept = ('x'):rep(1e9) end)",
    "placement.uniform { count = 1e4, start_s = 1 }\n"
    "for i = 1, 3000 do cell { channel = i } end",
};

TEST_EACH(running_out_of_memory_fails_the_run_and_spares_the_trace, HO_COUNT(gluttons))
{
    play(WORLD);
    write_file("t.lua", format(WORLD "%s", gluttons[_i]));

    struct outcome outcome =
        shell("ulimit -v 800000; OMP_NUM_THREADS=1 hosim run t.lua -o trace.db");

    ck_assert_str_eq(outcome.err, "hosim: out of memory\n");
    ck_assert_int_eq(outcome.status, 1);
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    ck_assert_str_eq(rows("SELECT run FROM runs WHERE status = 'complete'"), "1");
}

TEST(a_run_that_learns_nothing_needs_no_room_for_the_libraries_that_do)
{
    ck_assert_int_eq(shell("ulimit -v 150000; hosim run two_cells --threads 1").status, 0);
}
#endif
