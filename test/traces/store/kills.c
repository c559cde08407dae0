/* `kill -9` at 100 seeded moments. A moment is a share of the time that the command took when it
 * was left alone; what is asserted holds wherever the kill lands. */
#include "core/base/random.h"
#include "test/harness.h"

#include <omp.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each adds to trace.db, which has seeds 1 and 2 at a lower level, or does not exist yet. */
static const struct {
    const char *command;
    int kills;
    int interval_ms; /* between packets; at 3, a run is written in several transactions */
} victims[] = {
    { "hosim run road.lua --seed 2 --trace full -o trace.db", 34, 3 },
    { "hosim sweep road.lua --first-seed 2 --seeds 3 --trace full --threads 2 -o trace.db", 33,
      100 },
    { "hosim merge 2.db 3.db -o trace.db", 33, 100 },
};

/* Returns the time that it took. A negative `after_s` lets it finish. */
static double start_and_kill(const char *command, double after_s)
{
    double started_s = omp_get_wtime();
    const char *line = format("exec %s >log 2>&1", command);
    pid_t child = fork();
    int status = 0;

    ck_assert_int_ge(child, 0);
    if (!child) {
        execl("/bin/sh", "sh", "-c", line, NULL);
        _exit(127);
    }
    if (after_s >= 0) {
        usleep((useconds_t)(after_s * 1e6));
        kill(child, SIGKILL);
    }
    waitpid(child, &status, 0);
    ck_assert_msg(!status || (after_s >= 0 && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL),
                  "%s", shell("cat log").out);
    return omp_get_wtime() - started_s;
}

/* A whole run has the rows that 60 s give: a sample each 100 ms, and its packets. */
static void assert_sound(int interval_ms)
{
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    ck_assert_str_eq(
        rows("SELECT run FROM runs r WHERE status = 'complete' AND NOT (reached_s IS 60"
             " AND (SELECT count(*) FROM samples WHERE run = r.run) = 601"
             " AND (SELECT count(*) FROM ues WHERE run = r.run) = 1"
             " AND (SELECT count(*) FROM handovers WHERE run = r.run) = 1"
             " AND (SELECT count(*) FROM packets WHERE run = r.run) = %d * (level = 'full'))"
             " UNION SELECT run FROM samples WHERE run NOT IN (SELECT run FROM runs)",
             60000 / interval_ms + 1),
        "");
}

static void assert_survived(bool existed, int interval_ms)
{
    struct outcome query = shell("hosim query trace.db --csv \"SELECT count(*) AS n FROM runs"
                                 " WHERE status = 'complete' AND seed <= 2\"");

    if (existed)
        ck_assert_msg(!strcmp(query.out, "n\n2\n"), "%s%s", query.out, query.err);
    else if (query.status) {
        ck_assert_msg(strstr(query.err, "No such file") || strstr(query.err, "it is empty"), "%s",
                      query.err);
        return;
    }
    assert_sound(interval_ms);
}

LONG_TEST_EACH(a_kill_at_any_moment_loses_nothing_complete, HO_COUNT(victims))
{
    const char *runs = "SELECT seed, level, status FROM runs ORDER BY seed";
    const char *command = victims[_i].command, *wanted[2];
    struct ho_rng rng = ho_rng(1, "kills", _i, 0);
    int interval_ms = victims[_i].interval_ms;
    double whole_s[2];

    write_file("road.lua", format("layout.grid { columns = 2 } simulation { duration_s = 60 }\n"
                                  "measurement { sample_ms = 100, period_ms = 100 }\n"
                                  "ue { mobility = mobility.linear { vx_mps = 8 },\n"
                                  "     traffic = traffic.cbr { interval_ms = %d } }",
                                  interval_ms));
    ck_assert(
        !shell("hosim sweep road.lua --seeds 2 --trace events -o start.db && for n in 2 3; do "
               "hosim run road.lua --seed $n --trace full -o $n.db; done")
             .status);
    for (int trial = -2; trial < victims[_i].kills; trial++) {
        bool existed = (trial + 3) % 3 != 1;

        shell("rm -f trace.db*; %s", existed ? "cp start.db trace.db" : "");
        if (trial < 0) {
            whole_s[existed] = start_and_kill(command, -1);
            wanted[existed] = rows("%s", runs);
            continue;
        }
        start_and_kill(command, fmin(whole_s[existed], 1) * ho_uniform(&rng));
        if (trial % 2) /* otherwise the repeat is the first to meet what was left */
            assert_survived(existed, interval_ms);
        start_and_kill(command, -1);
        assert_sound(interval_ms);
        ck_assert_str_eq(rows("%s", runs), wanted[existed]);
    }
}
