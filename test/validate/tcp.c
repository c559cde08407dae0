/* TCP against the Linux kernel's and ns-3 3.37's. doc/validation.md lists the exceptions, and
 * "Flaw N" is the Nth of ns-3's departures there. */
#include "test/models/traffic/tcp/wire.h"
#include "test/validate/reference.h"
#include "test/validate/report.h"

#include <stdio.h>
#include <stdlib.h>

static int row, misses;
static bool row_met;

static double value(const char *expression)
{
    return reference_value(row, expression);
}

/* Against the band of that column, widened by a share or by `least`. `exception` is SQL on the
 * row's settings. */
static void expect(const char *column, double found, double share, double least,
                   const char *exception)
{
    double low = value(format("%s_lo", column)), high = value(format("%s_hi", column));

    low -= fmax(low * (share < 1 ? share : 0.5), least); /* 1 is a factor of 2 */
    high += fmax(high * share, least);

    bool met = found >= low && found <= high, excused = !met && value(exception);

    row_met &= met;
    misses += !met && !excused;
    if ((!met && !excused) || getenv("FIGURES"))
        printf("row %d %s: %.4g, %s %.4g to %.4g\n", row, column, found,
               met ? "within" : (excused ? "excused from" : "OUTSIDE"), low, high);
    fflush(stdout);
}

/* Returns the share of the rows that need no exception. */
static double check_rows(const char *which, void (*check)(void), int place, const char *what,
                         const char *tolerance)
{
    int met = 0, count = 0;

    for (row = 1; row <= number("SELECT count(*) FROM reference"); row++)
        if (value(which)) {
            row_met = true;
            check();
            met += row_met;
            count++;
        }
    report(place, what, format("%d cases", count), format("%d need no exception", met), tolerance);
    ck_assert_int_gt(count, 0);
    ck_assert_int_eq(misses, 0);
    return (double)met / count;
}

static struct wire wire_of_row(void)
{
    return (struct wire){ .rate_mbps = value("rate_mbps"),
                          .delay_ms = value("delay_ms"),
                          .queue_packets = (int)value("queue_packets"),
                          .holds = value("outage = 'hold'"),
                          .outage_ms = value("outage_ms + 0") };
}

static double median(const double *three)
{
    return fmax(fmin(three[0], three[1]), fmin(fmax(three[0], three[1]), three[2]));
}

/* The kernel's wire is a program that wakes about every 0.45 ms. That matters to BBR, which keeps
 * the best of its rate samples. */
static void check_linux(void)
{
    double mbps[3], srtt_ms[3] = { 0 }, gap_ms[3];

    for (int i = 0; i < 3; i++) {
        struct wire w = wire_of_row();

        w.outage_s = 7 + 0.9 * i;
        w.from_s = 6;
        w.poll_ms = 0.45;
        wire_open(&w, rows("SELECT congestion FROM reference WHERE rowid = %d", row), "",
                  HO_TCP_ENDLESS);
        for (int step = 1; step <= 1000; step++) {
            wire_run(&w, 6 + 0.01 * step);
            srtt_ms[i] += ho_to_ms(w.sender.control.srtt) / 1000;
        }
        mbps[i] = wire_goodput_mbps(&w);
        gap_ms[i] = ho_to_ms(w.longest_gap);
        ho_scope_close(&w.scope);
    }
    expect("goodput_mbps", median(mbps), 0.1, 0, "0");
    expect("srtt_ms", median(srtt_ms), 0.2, 0, "0");

    /* Here the queue is still full when the first retransmission comes, which costs a second round
     * trip. Whether it is turns on a fraction of a millisecond. */
    expect("max_gap_ms", median(gap_ms), 0.2, 30,
           format("congestion = 'reno' AND rate_mbps = 50 AND outage <> 'drop' AND outage_ms + 0 "
                  "<= 50 AND %g < 2 * max_gap_ms",
                  median(gap_ms)));
}

TEST(tcp_behaves_as_linux_does)
{
    import_reference("user_plane/linux_tcp");
    ck_assert_double_ge(check_rows("1", check_linux, 0,
                                   "Linux on a wire, with outages of up to 1.5 s",
                                   "goodput 10%, round trip 20%, stall 20% or 30 ms"),
                        0.9);
}

static const char *congestion(void)
{
    return value("traffic = 'Cubic'") ? "cubic" : "reno";
}

/* An exception that holds only above ns-3's value. */
static const char *above(const char *column, double found, const char *rule)
{
    return format("%g > %s + 0 AND (%s)", found, column, rule);
}

/* With a round trip near its least RTO, or in a buffered outage, ns-3 times out needlessly
 * and cannot undo it. So it resends more, its queue drains, and the slowest samples are left out.
 */
#define NEEDLESS_TIMEOUT \
    "rate_mbps = 2 OR queue_packets = 136 OR outage = 'hold' AND outage_ms + 0 > 200"

/* After a real timeout it regains its window more slowly than Linux, whose own rows are as high. */
#define LOSSY_TIMEOUT "outage = 'drop' AND outage_ms + 0 > 200"

/* ns-3 has no probe, and its least RTO includes the round trip. It starts at 0.5 s. */
static void check_wire(void)
{
    struct wire w = wire_of_row();
    const struct ho_tcp_totals *totals = &w.sender.totals;

    w.outage_s = fmax(value("outage_s - 0.5"), 0);
    w.from_s = value("from_s - 0.5");
    w.options.window_bytes = (int64_t)value("window_bytes");
    w.options.min_rto = ho_ms(value("200 - min(mean_rtt_ms + 0, 100)"));
    wire_open(&w, congestion(), "tail_loss_probe", HO_TCP_ENDLESS);
    wire_run(&w, value("to_s - 0.5"));

    double rtt_ms = totals->rtt_ns / (double)totals->rtt_samples / 1e6;

    expect("goodput_mbps", wire_goodput_mbps(&w), 0.1, 0,
           above("goodput_mbps", wire_goodput_mbps(&w), LOSSY_TIMEOUT));
    expect("mean_rtt_ms", rtt_ms, 0.12, 0, above("mean_rtt_ms", rtt_ms, NEEDLESS_TIMEOUT));

    /* At 2 Mb/s a timeout falls near the outage's end, so the stall may be one backoff shorter. */
    expect("max_gap_ms", ho_to_ms(w.longest_gap), 0.15, 0,
           format("rate_mbps = 2 AND %s AND %g / max_gap_ms BETWEEN 0.5 AND 1", LOSSY_TIMEOUT,
                  ho_to_ms(w.longest_gap)));
    expect("resent", (double)totals->retransmissions, 1, 0,
           format("%d < resent + 0 AND (%s)", (int)totals->retransmissions, NEEDLESS_TIMEOUT));
    ho_scope_close(&w.scope);
}

TEST(tcp_on_a_wire_agrees_with_ns3)
{
    import_reference("user_plane/user_plane_d");
    check_rows("network = 'wire'", check_wire, 1, "ns-3 on a wire",
               "goodput 10%, round trip 12%, stall 15%, retransmissions a factor of 2");
}

/* Flaw 6: no block fails, which takes 1.5 dB. Flaw 4: the uplink's margin is 5.5 dB in all.
 * Its source stops interfering as soon as it stops sending. */
static void play_row(const char *with)
{
    const char *fields = rows("SELECT group_concat(printf('''[%%s]='' || quote(\"%%s\")',"
                              " '\"' || name || '\"', name), ' || '','' || ')"
                              " FROM pragma_table_info('reference')");

    play_with(
        (struct ho_run_options){

            .text = format(
                "row = { %s } for name, text in pairs(row) do"
                " row[name] = tonumber(text) or text ~= '' and text or nil end "
                "row.traffic, row.bytes, row.report_ms = 'cbr', 1500, row.leave_ms and row.leave_ms"
                " - 2 * row.x2_delay_ms - 4 simulation { warmup_s = row.from_s }"
                "with = { interval_ms = 0.5, target_bler = 1e-3, step_db = 0,"
                " loss_db = row.direction == 'up' and 4 or 0, load_filter_ms = 1, %s }"
                "include [[%s/test/validate/user_plane.lua]] simulation { duration_s = row.to_s }",
                rows("SELECT %s FROM reference WHERE rowid = %d", fields, row), with,
                getenv("SOURCE")) },
        HO_LEVEL_SUMMARY);
}

static double result(const char *column)
{
    return number("SELECT %s FROM flows ORDER BY run DESC", column);
}

/* Goodput is compared as a share of what the link can carry. For ns-3 that is the best of its rows
 * at such a distance in that direction and mode, which allows for its costly status reports.
 * hosim's queue takes as long to drain, and also holds what is crossing the core or the air. */
static void check_radio(void)
{
    play_row("");

    double capacity_mbps = result("throughput_mbps") * HO_TCP_MSS / 1500;
    double theirs_mbps = value("(SELECT max(goodput_mbps + 0) FROM reference r WHERE"
                               " (r.direction, r.rlc, r.x_m + 0 > 500) ="
                               " (reference.direction, reference.rlc, reference.x_m + 0 > 500))");

    play_row(format("queue_bytes = %.0f, traffic = traffic.tcp { congestion = '%s',"
                    " direction = row.direction .. 'link', rlc = row.rlc:lower(), start_s = 0.5,"
                    " window_bytes = row.window_bytes }",
                    capacity_mbps * (value("rlc_bytes") / theirs_mbps +
                                     125 * value("iif(direction = 'up', 4, core_ms + 4)")),
                    congestion()));

    double mbps = result("goodput_mbps") / capacity_mbps * theirs_mbps;

    /* Flaw 2: its handover loses what waits at the source, which cuts its window. The far
     * uplink's round trip passes its least RTO. So those rows are a floor. */
    expect("goodput_mbps", mbps, 0.1, 0,
           above("goodput_mbps", mbps, "network = 'pair' OR direction = 'up' AND x_m + 0 > 500"));
    expect("mean_rtt_ms", result("mean_rtt_ms"), 0.2, 0,
           above("mean_rtt_ms", result("mean_rtt_ms"), "network = 'pair' AND rlc = 'Am'"));
    expect("max_gap_ms", result("max_gap_ms"), 1, 0, "0");
}

TEST(tcp_over_the_air_agrees_with_ns3)
{
    import_reference("user_plane/user_plane_d");
    check_rows("network <> 'wire'", check_radio, 2, "ns-3 in an LTE cell, and across a handover",
               "share of capacity 10%, round trip 20%, stall a factor of 2");
}
