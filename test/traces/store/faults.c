/* What the machine and other programs do to a trace: nothing complete is lost or misreported. */
#include "test/harness.h"
#include "traces/store/trace.h"

#include <unistd.h>

#define RUN "hosim run road.lua "
#define SWEEP "hosim sweep road.lua "
#define COMPLETE "SELECT seed FROM runs WHERE status = 'complete' ORDER BY seed"

static void assert_fails(const char *command, int status, const char *message)
{
    struct outcome outcome = shell("%s", command);

    assert_contains(outcome.err, message);
    ck_assert_int_eq(outcome.status, status);
    ck_assert_str_eq(strchr(outcome.err, '\n'), "\n");
}

/* trace.db holds seed 1, and other.db seeds 2 and 3. */
static void make_traces(void)
{
    write_file("road.lua",
               "layout.grid { columns = 2 } measurement { sample_ms = 100, period_ms = 100 }\n"
               "ue { mobility = mobility.linear { vx_mps = 20 }, traffic = traffic.cbr {} }\n"
               "handover { timing = 'budget' }\n"
               "simulation { duration_s = 20, policies = { policy.qlearning { episodes = 1 } } }");
    succeed(RUN "-o trace.db; " SWEEP "--first-seed 2 --seeds 2 --trace full -o other.db");
}

static void assert_holds(const char *seeds)
{
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    ck_assert_str_eq(rows(COMPLETE), seeds);
    ck_assert_str_eq(rows("SELECT count(*) FROM samples JOIN runs USING (run) WHERE seed = 1 AND "
                          "status = 'complete'"),
                     "201");
}

/* The limit on file size in blocks of 512 bytes, a command, its message, and the seeds that
 * trace.db holds once the command is repeated with room. */
static const struct {
    int blocks;
    const char *command, *message, *seeds;
} full_disks[] = {
    { 8, RUN "--seed 2 -o trace.db", "trace.db: cannot write", "1; 2" },
    { 200, RUN "--seed 2 --trace full -o trace.db", "trace.db: cannot write", "1; 2" },
    { 8, RUN "-o new.db", "new.db: cannot write", "1" },
    { 200, SWEEP "--seeds 3 --trace full -o trace.db", "trace.db: cannot write", "1; 2; 3" },
    { 200, "hosim merge other.db -o trace.db", "trace.db: cannot write", "1; 2; 3" },
    { 8, "hosim train road.lua --policy qlearning -o q.model", "q.model: File too large", "1" },
    { 8, "hosim report trace.db -o page.html", "page.html: File too large", "1" },
    { 8, "hosim export other.db --levels >levels.csv", "cannot write the output", "1" },
    { 8, "hosim query other.db packets --run 1 >packets.txt", "cannot write the output", "1" },
};

TEST_EACH(a_full_disk_is_named_and_the_command_can_be_repeated, HO_COUNT(full_disks))
{
    make_traces();
    succeed("hosim report other.db -o page.html; cp page.html earlier.html");
    assert_fails(format("ulimit -f %d; %s", full_disks[_i].blocks, full_disks[_i].command), 1,
                 full_disks[_i].message);
    succeed("cmp page.html earlier.html; test ! -e q.model; test \"$(echo *.new)\" = '*.new'");
    succeed("hosim query trace.db runs");
    assert_holds("1");
    succeed(full_disks[_i].command);
    assert_holds(full_disks[_i].seeds);
}

TEST(an_endless_query_ends_with_the_disk)
{
    make_traces();
    assert_fails("ulimit -f 8; hosim query trace.db 'WITH RECURSIVE c(n) AS "
                 "(SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT n FROM c' >rows.txt",
                 1, "cannot write the output");
}

TEST(a_run_that_is_left_in_the_log_is_pointed_out)
{
    make_traces();
    succeed(SWEEP "--seeds 20 --trace full -o trace.db");

    struct outcome outcome = shell("ulimit -f $(($(stat -c %%s trace.db) / 512)); " RUN
                                   "--seed 21 --trace full -o trace.db");

    ck_assert_int_eq(outcome.status, 0);
    assert_contains(outcome.err, "part of it is in trace.db-wal");
    assert_contains(succeed("hosim query trace.db 'SELECT count(*) FROM summary'"), "21");
    ck_assert(access("trace.db-wal", F_OK) != 0);
}

/* Root writes anywhere, unless it gives up that capability. */
static const char *in_locked_folder(const char *command)
{
    return format("chmod a-w shelf; %s %s; s=$?; chmod u+w shelf; exit $s",
                  geteuid() ? "" : "setpriv --bounding-set=-dac_override", command);
}

static const char *const locked_out[][2] = {
    { RUN "--seed 2 -o shelf/trace.db", "shelf/trace.db: cannot write in its folder: Permission" },
    { RUN "-o shelf/new.db", "shelf/new.db: cannot write in its folder: Permission denied" },
    { SWEEP "-o shelf/new.db", "cannot write in its folder" },
    { RUN "-o frozen.db", "frozen.db: Permission denied" },
    { "hosim merge other.db -o shelf/trace.db", "cannot write in its folder" },
    { "hosim train road.lua --policy qlearning -o shelf/q.model", "Permission denied" },
    { "hosim report trace.db -o shelf/page.html", "shelf/page.html: Permission denied" },
};

TEST_EACH(a_read_only_folder_is_refused_at_once, HO_COUNT(locked_out))
{
    make_traces();
    succeed("mkdir shelf; cp trace.db shelf; cp trace.db frozen.db; chmod a-w frozen.db");
    assert_fails(in_locked_folder(locked_out[_i][0]), 2, locked_out[_i][1]);
    ck_assert_str_eq(succeed("cmp trace.db shelf/trace.db; ls shelf"), "trace.db\n");
}

#define LEAVE_LOG "sqlite3 shelf/t.db 'PRAGMA journal_mode = WAL' 'CREATE TABLE extra (x)' "

/* At rest; marked as having a log that is gone; and with its log, as a kill leaves it. */
static const char *const shelved[] = { "true", LEAVE_LOG, LEAVE_LOG "'.shell kill -9 $PPID' || :" };

TEST_EACH(a_trace_in_a_read_only_folder_can_be_read, HO_COUNT(shelved))
{
    static const char *const readers[] = {
        "hosim query shelf/t.db summary",         "hosim compare shelf/t.db",
        "hosim explain shelf/t.db --ue 1 --at 5", "hosim report shelf/t.db -o page.html",
        "hosim export shelf/t.db --levels",       "hosim merge shelf/t.db -o trace.db",
    };

    make_traces();
    succeed(format("mkdir shelf; cp other.db shelf/t.db; %s; chmod a-w shelf/*", shelved[_i]));
    for (int i = 0; i < HO_COUNT(readers); i++)
        succeed(in_locked_folder(readers[i]));
    assert_holds("1; 2; 3");
}

static const char *const unusable[][2] = {
    { "sqlite3 bad.db 'PRAGMA user_version = 3'", "bad.db: written in format 3 by a newer hosim" },
    { "seq 9999 >bad.db", "bad.db: not a hosim trace" },
    { "rm bad.db; hosim train road.lua --policy qlearning -o bad.db", "bad.db: not a hosim trace" },
    { "truncate -s 600 bad.db", "bad.db: the trace is damaged or cut short" },
    { "truncate -s -16384 bad.db", "bad.db: the trace is damaged or cut short" },
    { "truncate -s -1 bad.db", "bad.db: the trace is damaged or cut short" },
};

TEST_EACH(a_newer_foreign_or_truncated_file_is_refused_and_left_alone, HO_COUNT(unusable))
{
    static const char *const commands[] = {
        RUN "-o bad.db",
        SWEEP "-o bad.db",
        "hosim merge trace.db -o bad.db",
        "hosim query bad.db runs",
        "hosim compare bad.db",
        "hosim merge bad.db -o trace.db",
        "hosim explain bad.db --ue 1 --at 5",
        "hosim export bad.db --levels",
    };

    make_traces();
    succeed(format("cp other.db bad.db; %s; cp bad.db copy", unusable[_i][0]));
    for (int i = 0; i < HO_COUNT(commands); i++)
        assert_fails(commands[i], 2, unusable[_i][1]);
    succeed("cmp bad.db copy");
    assert_holds("1");
}

TEST(a_merge_names_the_damaged_trace_and_adds_none_of_it)
{
    make_traces();
    succeed("dd if=/dev/zero of=other.db conv=notrunc bs=16384 count=1 seek=$(sqlite3 other.db "
            "\"SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'samples'\")");
    assert_fails("hosim merge other.db -o trace.db", 2, "other.db: the trace is damaged");
    assert_holds("1");
    ck_assert_str_eq(rows("SELECT DISTINCT run FROM handovers"), "1");
}

TEST(a_name_is_never_taken_for_a_uri)
{
    make_traces();
    succeed(RUN "--seed 4 -o 'file:a%41?mode=memory#é'; test -s 'file:a%41?mode=memory#é'; "
                "hosim merge \"/$PWD\"/file:a* -o trace.db");
    assert_holds("1; 4");
}

TEST(a_reader_sees_one_moment_and_folds_the_log_if_it_is_last)
{
    struct ho_error error = { 0 };

    make_traces();

    struct ho_trace *writer = ho_trace_write("trace.db", &ho_builtin_registry, &error);
    struct ho_trace *reader = ho_trace_read("trace.db", &error);

    ho_trace_close(writer);
    succeed(RUN "--seed 2 -o trace.db");
    ck_assert_int_eq(ho_trace_integer(reader, "SELECT count(*) FROM runs"), 1);
    ho_trace_close(reader);
    ck_assert_str_eq(succeed("ls trace.db*"), "trace.db\n");
    assert_holds("1; 2");
}

TEST(a_reader_undoes_the_step_in_which_a_writer_was_killed)
{
    make_traces();
    shell("sqlite3 other.db 'PRAGMA cache_size = 1; BEGIN; DELETE FROM packets WHERE seq > 0;' "
          "'.shell kill -9 $PPID' || :");
    ck_assert(!access("other.db-journal", F_OK));
    ck_assert_str_eq(succeed("hosim query other.db 'SELECT count(*) AS n FROM packets' --csv"),
                     "n\n2002\n");
}

TEST(readers_and_writers_work_side_by_side)
{
    make_traces();

    struct outcome all =
        shell("write() { \"$@\" -o trace.db >/dev/null || echo \"failed: $*\" >&2; }\n"
              "(write " SWEEP "--seeds 60 --trace full & write " SWEEP "--seeds 60 --trace full &\n"
              " write " RUN "--seed 61 & write hosim merge other.db & wait; touch written) &\n"
              "until test -e written; do\n"
              "  hosim query trace.db summary && hosim compare trace.db &&\n"
              "  hosim report trace.db -o page.html &&\n"
              "  sqlite3 -cmd '.timeout 600000' trace.db 'SELECT * FROM summary' || exit\n"
              "done >/dev/null 2>log; wait");

    ck_assert_msg(!all.status, "%s", shell("cat log").out);
    ck_assert_msg(!strstr(all.err, "failed"), "%s", all.err);
    ck_assert_str_eq(rows("PRAGMA integrity_check"), "ok");
    ck_assert_str_eq(
        rows("SELECT count(*), count(DISTINCT seed), sum(status = 'complete') FROM runs"),
        "61|61|61");
    ck_assert_str_eq(rows("SELECT count(*) FROM samples"), format("%d", 61 * 201));
}
