/* A trace stays sound whatever cuts a run short. */
#include "test/harness.h"

#define ENDLESS "hosim run trace.lua simulation.duration_s=1e6 --trace full"

static void add_first_run(void)
{
    write_file("trace.lua", "cell { levels = {{0, -80}} } ue { traffic = traffic.cbr {} }\n"
                            "simulation { duration_s = 1 }\n"
                            "measurement { sample_ms = 100, period_ms = 100 }\n"
                            "at(param('fail_s', math.huge), function() error('broken') end)");
    ck_assert_int_eq(shell("hosim run trace.lua").status, 0);
}

static void assert_sound(const char *statuses)
{
    struct outcome query = shell("hosim query trace.db 'SELECT count(*) AS n FROM samples WHERE "
                                 "run = :run' --run 1 --csv");

    ck_assert_str_eq(query.out, "n\n11\n");
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    assert_contains(statuses, rows("SELECT status FROM runs WHERE run = 2"));
    ck_assert_ptr_nonnull(strstr(shell("hosim query trace.db summary").err, "2 is not complete"));
    ck_assert_int_eq(shell("hosim run trace.lua --seed 2").status, 0);
    ck_assert_str_eq(rows("SELECT run FROM runs WHERE status = 'complete'"), "1; 3");
}

static const struct {
    const char *signal, *status;
    int exit;
} cuts[] = { { "INT", "interrupted", 1 },
             { "TERM", "interrupted", 1 },
             { "KILL", "running", 137 } };

TEST_EACH(a_signal_leaves_earlier_runs_whole, HO_COUNT(cuts))
{
    add_first_run();

    struct outcome cut =
        shell(ENDLESS " & while kill -0 $!; do sleep 0.02; "
                      "sqlite3 -readonly trace.db 'SELECT seq FROM packets LIMIT 1' 2>&1 | "
                      "grep -qx 1 && break; done; kill -%s $!; wait $!",
              cuts[_i].signal);

    ck_assert_int_eq(cut.status, cuts[_i].exit);
    assert_sound(cuts[_i].status);
    ck_assert_double_gt(number("SELECT count(*) FROM packets WHERE run = 2"), 0);
}

TEST(a_full_disk_leaves_earlier_runs_whole)
{
    add_first_run();

    struct outcome cut = shell("ulimit -f 4000; " ENDLESS);

    ck_assert_int_eq(cut.status, 1);
    assert_contains(cut.err, "trace.db: ");
    ck_assert_str_eq(strchr(cut.err, '\n'), "\n");
    assert_sound("failed or running");
}

TEST(an_error_in_mid_run_is_recorded)
{
    add_first_run();
    ck_assert_int_eq(shell("hosim run trace.lua fail_s=0.5").status, 2);
    assert_sound("failed");
    ck_assert_str_eq(rows("SELECT reached_s, error FROM runs WHERE run = 2"),
                     "0.5|trace.lua:4: broken");
}

TEST(writers_at_once_add_each_run_once)
{
    add_first_run();

    struct outcome all = shell("rm trace.db; for seed in 1 2 1 3 2 1; do "
                               "(hosim run trace.lua simulation.duration_s=400 --trace full "
                               "--seed $seed || echo failed >&2) & done; wait");

    ck_assert_str_eq(all.err, "");
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    ck_assert_str_eq(rows("SELECT seed, status FROM runs ORDER BY seed"),
                     "1|complete; 2|complete; 3|complete");
    ck_assert_str_eq(rows("SELECT count(*) FROM samples GROUP BY run"), "4001; 4001; 4001");
}
