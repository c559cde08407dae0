/* Goodput, delay and loss against ns-3 3.37. user_plane.lua makes a scenario of a row. "Flaw N" is
 * the Nth of ns-3's departures in doc/validation.md. */
#include "models/phy/rate/block_size.h"
#include "test/validate/formats.h"
#include "test/validate/reference.h"

#include <stdio.h>
#include <stdlib.h>

/* Flaw 4: the middle of the margin that ns-3's uplink keeps. */
#define UPLINK_MARGIN_DB 5.5

static int row, misses;

static double value(const char *expression)
{
    return reference_value(row, expression);
}

static void play_row(const char *with)
{
    const char *fields = rows("SELECT group_concat(printf('''[%%s]='' || quote(\"%%s\")',"
                              " '\"' || name || '\"', name), ' || '','' || ')"
                              " FROM pragma_table_info('reference')");

    play("row, with = { %s }, { %s }"
         "for name, text in pairs(row) do row[name] = tonumber(text) or text ~= '' and text or nil "
         "end include [[%s/test/validate/user_plane.lua]]",
         rows("SELECT %s FROM reference WHERE rowid = %d", fields, row), with, getenv("SOURCE"));
}

/* The latest run's packets, for which that time lies in the row's window. */
static const char *packets(const char *time)
{
    return format("packets WHERE run = (SELECT max(run) FROM runs) AND %s >= %g AND %s < %g", time,
                  value("1000 * from_s"), time, value("1000 * to_s"));
}

static double goodput_mbps(int ue)
{
    return number("SELECT 8e-6 * total(bytes) FROM %s AND ue = %d", packets("delivered_ms"), ue) /
           value("to_s - from_s");
}

static void expect(const char *what, double found, double least, double most)
{
    bool met = found >= least && found <= most;

    misses += !met;
    if (!met || getenv("FIGURES"))
        printf("%s %s: %.4g, %s %.4g to %.4g\n",
               rows("SELECT row FROM reference WHERE rowid = %d", row), what, found,
               met ? "within" : "OUTSIDE", least, most);
    fflush(stdout);
}

/* Settings that give the row's transport block, and its share of failed first transmissions. */
static const char *same_block(void)
{
    const struct ho_formats *lte = downlink_formats(HO_LTE, 1);
    bool uplink = value("direction = 'up'");
    int blocks = (int)value("blocks"), mcs = 0;
    double bler = value("bler");

    if (!uplink) /* flaw 5: it gives out only whole groups of blocks (TS 36.213, 7.1.6.1) */
        blocks -= blocks % (1 + (blocks > 10) + (blocks > 26) + (blocks > 63));
    while (mcs < HO_MOST_MCS - 1 &&
           ho_lte_block_bytes(uplink ? mcs - (mcs > 10) - (mcs > 20) : lte->by_mcs[mcs].size_index,
                              blocks) < value("block_bytes"))
        mcs++;

    /* The odds of an error fall tenfold in 0.75 dB, and are 1 to 9 at the threshold. */
    double loss_db = bler > 0 ? value("sinr_db") - lte->by_mcs[mcs].threshold_db -
                                    0.75 * log10((1 / bler - 1) / 9)
                              : -10;

    return format("blocks = %d, mcs = %d, loss_db = %g", blocks, mcs, loss_db);
}

static void check_alone(void)
{
    double least = value("0.95 * goodput_minus_2db_mbps"),
           most = value("1.05 * goodput_plus_2db_mbps"), mbps = value("goodput_mbps");

    /* Flaws 4 and 6: ns-3 sends nothing below its first CQI, where HARQ still gets MCS 0 through.
     */
    if (value("sinr_db + 2 < iif(direction = 'up', -2, -5)"))
        most = fmax(most, 8e-3 * ho_lte_block_bytes(0, (int)value("blocks")));

    play_row("");
    if (value("direction = 'up'")) {
        expect("goodput with no margin", goodput_mbps(1), 0.95 * mbps, INFINITY);
        play_row(format("loss_db = %g", UPLINK_MARGIN_DB));
    }
    expect("goodput", goodput_mbps(1), least, most);
    if (value("block_bytes = ''"))
        return;
    play_row(same_block());
    expect("goodput with its block", goodput_mbps(1), 0.98 * mbps, 1.02 * mbps);
}

static void check_three(void)
{
    static const char *const places[] = { "x_m", "second_x_m", "third_x_m" };
    double mbps[3];

    play_row("");
    for (int i = 0; i < 3; i++)
        mbps[i] = goodput_mbps(i + 1);
    for (int i = 0; i < 3; i++) {
        play_row(
            format("x_m = %g, interval_ms = %g", value(places[i]), value("interval_ms / 2.0")));
        expect("share", mbps[i] / goodput_mbps(1), 0.29, 0.36);
    }
}

static double mean_delay_ms(void)
{
    return number("SELECT avg(delivered_ms - sent_ms) FROM %s", packets("sent_ms"));
}

static double p99_delay_ms(void)
{
    return number("SELECT delivered_ms - sent_ms FROM %s ORDER BY 1 DESC LIMIT 1 OFFSET %d",
                  packets("sent_ms"),
                  (int)number("SELECT count(*) / 100 FROM %s", packets("sent_ms")));
}

static double lost(void)
{
    return number("SELECT total(fate != 'delivered') FROM %s", packets("sent_ms"));
}

static void check_sparse(void)
{
    double ms = value("direction = 'up' OR bler + 0 > 0") ? 2 : 1;
    double mean_ms = value("mean_delay_ms"), p99_ms = value("p99_delay_ms");

    play_row(same_block());
    expect("mean delay", mean_delay_ms(), mean_ms - ms, mean_ms + ms);
    expect("99th percentile", p99_delay_ms(), p99_ms - ms, p99_ms + ms);
    expect("lost", lost(), 0, value("lost"));
}

static void expect_in_band(const char *column, double found, double share)
{
    double low = value(format("%s_lo", column)), high = value(format("%s_hi", column));

    share *= value("load + 0 >= 0.95") ? 2 : 1;
    expect(column, found, low - fmax(1, share * low), high + fmax(1, share * high));
}

static void check_load(void)
{
    const char *block = same_block();

    /* The headers of PDCP, RLC and MAC take 8 bytes of a packet's room. */
    play_row(format("%s, interval_ms = %.17g", block, value("(bytes + 8.0) / block_bytes / load")));
    expect_in_band("mean_delay_ms", mean_delay_ms(), 0.15);
    expect_in_band("p99_delay_ms", p99_delay_ms(), 0.25);
    expect("lost", lost(), 0, value("lost"));
}

static void check_handover(void)
{
    /* Flaws 4 and 6: with a margin and no outer loop, no uplink block fails. */
    play_row(value("direction = 'up'") ? "step_db = 0, target_bler = 1e-4" : "");
    expect("handovers",
           number("SELECT count(*) FROM handovers WHERE outcome = 'success' AND "
                  "run = (SELECT max(run) FROM runs)"),
           value("handovers"), value("handovers"));
    expect("lost", lost(), 0, value("lost_hi + 2"));
    expect("gap",
           number("SELECT max(ms) FROM (SELECT delivered_ms - lag(delivered_ms) OVER "
                  "(ORDER BY delivered_ms) AS ms FROM %s)",
                  packets("delivered_ms")),
           value("complete_ms - leave_ms"), value("max_gap_ms_hi + 8"));

    /* Flaw 2: ns-3's UE discards its uplink buffer, so only what comes later can be compared. */
    const char *compared =
        value("direction = 'up'")
            ? "NOT EXISTS (SELECT * FROM handovers h WHERE h.run = packets.run AND "
              "execute_ms BETWEEN sent_ms AND delivered_ms)"
            : "1";

    expect(
        "longest delay",
        number("SELECT max(delivered_ms - sent_ms) FROM %s AND %s", packets("sent_ms"), compared),
        0, value("max_delay_ms_hi + 8"));
}

static const struct {
    const char *group, *name;
    void (*check)(void);
} cases[] = {
    { "a", "alone", check_alone },       { "a", "three", check_three },
    { "b", "sparse", check_sparse },     { "b", "load", check_load },
    { "c", "handover", check_handover },
};

TEST_EACH(the_user_plane_agrees_with_ns3, HO_COUNT(cases))
{
    int checked = 0;

    import_reference(format("user_plane/user_plane_%s", cases[_i].group));
    for (row = 1; row <= number("SELECT count(*) FROM reference"); row++)
        if (value(format("\"case\" = '%s'", cases[_i].name))) {
            cases[_i].check();
            checked++;
        }
    printf("user plane, %s: %d rows, %d misses\n", cases[_i].name, checked, misses);
    fflush(stdout);
    ck_assert(checked && !misses);
}
