/* `hosim emulate`, with Debian's ping and iperf3. Delays are bounded only from below, since a busy
 * machine adds to them. */
#include "test/harness.h"

#include <stdio.h>
#include <stdlib.h>

#define EMULATE "hosim emulate link.lua -o trace.db "

/* Returns whether this machine can emulate. */
static bool prepare(const char *test)
{
    write_file("link.lua", "cell { levels = { { 0, -70 } } } downlink { core_ms = 20 }"
                           "ue {} ue { traffic = traffic.emulated { rlc = 'um' } }"
                           "simulation { duration_s = 600, policy = policy.none {} }");

    struct outcome trial = shell("hosim emulate link.lua -o trial.db -- true");

    if (trial.status && strstr(trial.err, "emulation needs")) {
        printf("%s is skipped: %s", test, trial.err);
        fflush(stdout);
        return false;
    }
    ck_assert_msg(!trial.status, "%s", trial.err);
    return true;
}

#define NEEDS_TUN()         \
    if (!prepare(__func__)) \
    return

TEST(ping_crosses_the_link_and_is_traced)
{
    NEEDS_TUN();

    const char *out = succeed(EMULATE "--ue 1 -- ping -c 3 -i 0.2 '$HOSIM_SERVER'");

    assert_contains(out, "3 received");
    ck_assert_double_ge(strtod(strstr(out, "mdev = ") + strlen("mdev = "), NULL), 2 * 20);
    ck_assert_str_eq(rows("SELECT ue, direction, rlc, sent, delivered FROM flows"
                          " WHERE sent ORDER BY flow"),
                     "1|downlink|am|3|3; 1|uplink|am|3|3");
    ck_assert_str_eq(rows("SELECT status FROM runs"), "complete");
}

TEST(iperf3_finds_its_server_listening)
{
    NEEDS_TUN();
    assert_contains(
        succeed(EMULATE "--server 'iperf3 -s' -- sh -c 'iperf3 -R -n 200K -c $HOSIM_SERVER'"),
        "iperf Done");
    ck_assert_str_eq(rows("SELECT DISTINCT ue, rlc FROM flows"), "2|um");
    ck_assert_double_gt(number("SELECT delivered FROM flows WHERE direction = 'downlink'"),
                        200 * 1024 / 1500.0);
}

TEST(each_end_has_only_its_own_interfaces_and_no_descriptor_of_the_caller)
{
    NEEDS_TUN();
    write_file("look",
               "sed -n 's/:.*//p' /proc/net/dev | grep -c 'hosim0\\|lo'\n"
               "sed 1d /proc/net/route | cut -f 1,2; test -e /proc/self/fd/7 || echo shut\n");
    succeed(EMULATE "--server 'sh look >server' -- sh -c 'sh look >client' 7<look");
    ck_assert_str_eq(succeed("cat server client"),
                     "2\nhosim0\t02002D0A\nshut\n2\nhosim0\t01002D0A\nshut\n");
}

/* The pipe reaches its end only once every process that holds it has gone. */
TEST(nothing_outlives_a_kill)
{
    NEEDS_TUN();
    ck_assert_str_eq(
        succeed("mkfifo ready; { " EMULATE "--server 'setsid sleep 900 & sleep 900' -- sh -c"
                " 'setsid sleep 900 & echo >ready; sleep 900' & read _ <ready; kill -9 $!; }"
                " 2>&1 | cat >log; echo gone"),
        "gone\n");
}

TEST(the_scenarios_end_stops_the_client)
{
    NEEDS_TUN();

    struct outcome end = shell(EMULATE "simulation.duration_s=0.2 -- sleep 900");

    ck_assert_int_eq(end.status, 0);
    assert_contains(end.err, "ended first, so the client was stopped");
    ck_assert_str_eq(rows("SELECT reached_s, status FROM runs"), "0.2|complete");
}

TEST(falling_behind_real_time_is_told)
{
    NEEDS_TUN();

    struct outcome end = shell("mkfifo ready; " EMULATE "-- sh -c 'ping -c 1 $HOSIM_SERVER; echo"
                               " >ready; sleep 1' & read _ <ready; kill -STOP $!; sleep 0.2;"
                               " kill -CONT $!; wait $!");

    assert_contains(end.err, "ms behind real time at");
    ck_assert_double_ge(number("SELECT value FROM metrics WHERE name = 'emulation_lag_ms'"), 100);
}

static const char *const faults[][2] = {
    { "-- pnig", "cannot start the client \"pnig\": there is no such command" },
    { "--server 'ipref -s' -- true",
      "cannot start the server \"ipref\": there is no such command" },
    { "-- ./link.lua", "cannot start the client \"./link.lua\": it is not an executable file" },
    { "-- ./odd", "cannot start the client \"./odd\": its interpreter or loader is missing" },
    { "--server false -- true", "the server \"false\" ended with status 1" },
    { "--ue 3 -- true", "link.lua has no UE 3, but only 2" },
};

TEST_EACH(what_cannot_start_gives_one_message, HO_COUNT(faults))
{
    NEEDS_TUN();
    write_file("odd", "#!/no/such/shell\n");

    struct outcome end = shell("chmod +x odd; " EMULATE "%s", faults[_i][0]);

    ck_assert_int_ne(end.status, 0);
    ck_assert_str_eq(end.err, format("hosim: %s\n", faults[_i][1]));
}
