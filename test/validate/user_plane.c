/* Goodput, delay and loss against ns-3 3.37. user_plane.lua makes a scenario of a row. "Flaw N" is
 * the Nth of ns-3's departures in doc/validation.md. */
#include "models/phy/rate/block_size.h"
#include "test/validate/formats.h"
#include "test/validate/reference.h"
#include "test/validate/report.h"

#include <stdio.h>
#include <stdlib.h>

/* Flaw 4: the middle of the margin that ns-3's uplink keeps. */
#define UPLINK_MARGIN_DB 5.5

static int row, misses;

enum quantity {
    GOODPUT,
    UPLINK_FLOOR,
    SAME_BLOCK,
    SHARE,
    SPARSE_MEAN,
    SPARSE_P99,
    SPARSE_LOST,
    LOADED_MEAN,
    LOADED_P99,
    LOADED_LOST,
    HANDOVERS,
    HANDOVER_LOST,
    GAP,
    LONGEST_DELAY,
    QUANTITIES
};

/* Each keeps the range of hosim's value less ns-3's, over the rows. */
static struct {
    const char *what, *unit, *tolerance;
    int rows;
    double least, most;
} quantities[QUANTITIES] = {
    [GOODPUT] = { "Saturated goodput of one UE", "Mbit/s",
                  "ns-3's at an SINR 2 dB lower to 2 dB higher, widened by 5%" },
    [UPLINK_FLOOR] = { "The same in the uplink, without ns-3's margin", "Mbit/s",
                       "at least 95% of ns-3's" },
    [SAME_BLOCK] = { "The same with ns-3's transport block and errors", "percent", "2%" },
    [SHARE] = { "Share of each of three UEs, less a third", "percentage points", "29% to 36%" },
    [SPARSE_MEAN] = { "Sparse packets: mean delay", "ms", "1 ms; 2 with HARQ or in the uplink" },
    [SPARSE_P99] = { "Sparse packets: 99th percentile", "ms", "the same" },
    [SPARSE_LOST] = { "Sparse packets: loss", "packets", "at most ns-3's" },
    [LOADED_MEAN] = { "Load of 0.5 to 0.95: mean delay", "ms",
                      "ns-3's range over seeds, widened by 1 ms or 15% (30% at 0.95)" },
    [LOADED_P99] = { "Load of 0.5 to 0.95: 99th percentile", "ms", "the same, with 25% (50%)" },
    [LOADED_LOST] = { "Load of 0.5 to 0.95: loss", "packets", "at most ns-3's" },
    [HANDOVERS] = { "Handover: number", "handovers", "0" },
    [HANDOVER_LOST] = { "Handover: loss", "packets", "2 above ns-3's worst seed" },
    [GAP] = { "Handover: longest gap", "ms",
              "from the interruption to 8 ms above ns-3's worst seed" },
    [LONGEST_DELAY] = { "Handover: longest delay", "ms", "8 ms above ns-3's worst seed" },
};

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

static void expect(enum quantity q, double found, double theirs, double least, double most)
{
    bool met = found >= least && found <= most, first = !quantities[q].rows++;

    quantities[q].least = fmin(first ? INFINITY : quantities[q].least, found - theirs);
    quantities[q].most = fmax(first ? -INFINITY : quantities[q].most, found - theirs);
    misses += !met;
    if (!met || getenv("FIGURES"))
        printf("%s %s: %.4g, %s %.4g to %.4g\n",
               rows("SELECT row FROM reference WHERE rowid = %d", row), quantities[q].what, found,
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
        expect(UPLINK_FLOOR, goodput_mbps(1), mbps, 0.95 * mbps, INFINITY);
        play_row(format("loss_db = %g", UPLINK_MARGIN_DB));
    }
    expect(GOODPUT, goodput_mbps(1), mbps, least, most);
    if (value("block_bytes = ''"))
        return;
    play_row(same_block());
    expect(SAME_BLOCK, 100 * goodput_mbps(1) / mbps, 100, 98, 102);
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
        expect(SHARE, 100 * mbps[i] / goodput_mbps(1), 100.0 / 3, 29, 36);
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
    expect(SPARSE_MEAN, mean_delay_ms(), mean_ms, mean_ms - ms, mean_ms + ms);
    expect(SPARSE_P99, p99_delay_ms(), p99_ms, p99_ms - ms, p99_ms + ms);
    expect(SPARSE_LOST, lost(), value("lost"), 0, value("lost"));
}

static void expect_in_band(enum quantity q, const char *column, double found, double share)
{
    double low = value(format("%s_lo", column)), high = value(format("%s_hi", column));

    share *= value("load + 0 >= 0.95") ? 2 : 1;
    expect(q, found, value(column), low - fmax(1, share * low), high + fmax(1, share * high));
}

static void check_load(void)
{
    const char *block = same_block();

    /* The headers of PDCP, RLC and MAC take 8 bytes of a packet's room. */
    play_row(format("%s, interval_ms = %.17g", block, value("(bytes + 8.0) / block_bytes / load")));
    expect_in_band(LOADED_MEAN, "mean_delay_ms", mean_delay_ms(), 0.15);
    expect_in_band(LOADED_P99, "p99_delay_ms", p99_delay_ms(), 0.25);
    expect(LOADED_LOST, lost(), value("lost"), 0, value("lost"));
}

static void check_handover(void)
{
    /* Flaws 4 and 6: with a margin and no outer loop, no uplink block fails. */
    play_row(value("direction = 'up'") ? "step_db = 0, target_bler = 1e-4" : "");
    expect(HANDOVERS,
           number("SELECT count(*) FROM handovers WHERE outcome = 'success' AND "
                  "run = (SELECT max(run) FROM runs)"),
           value("handovers"), value("handovers"), value("handovers"));
    expect(HANDOVER_LOST, lost(), value("lost"), 0, value("lost_hi + 2"));
    expect(GAP,
           number("SELECT max(ms) FROM (SELECT delivered_ms - lag(delivered_ms) OVER "
                  "(ORDER BY delivered_ms) AS ms FROM %s)",
                  packets("delivered_ms")),
           value("max_gap_ms"), value("complete_ms - leave_ms"), value("max_gap_ms_hi + 8"));

    /* Flaw 2: ns-3's UE discards its uplink buffer, so only what comes later can be compared. */
    const char *compared =
        value("direction = 'up'")
            ? "NOT EXISTS (SELECT * FROM handovers h WHERE h.run = packets.run AND "
              "execute_ms BETWEEN sent_ms AND delivered_ms)"
            : "1";

    expect(
        LONGEST_DELAY,
        number("SELECT max(delivered_ms - sent_ms) FROM %s AND %s", packets("sent_ms"), compared),
        value("max_delay_ms"), 0, value("max_delay_ms_hi + 8"));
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
    for (int q = 0; q < QUANTITIES; q++)
        if (quantities[q].rows)
            report(q, quantities[q].what, format("%d values", quantities[q].rows),
                   format("%+.3g to %+.3g %s", quantities[q].least, quantities[q].most,
                          quantities[q].unit),
                   quantities[q].tolerance);
    ck_assert(checked && !misses);
}
