/* How long a handover or a change of the SCG takes to execute in a loaded network, against the
 * quartiles that Hassan and others measured (SIGCOMM 2022). */
#include "test/validate/report.h"

#include <stdlib.h>

#define CHANNEL(pathloss)                                       \
    "pathloss = pathloss." pathloss ", interference = 'load', " \
    "shadowing = shadowing.map { site_correlation = 0.5 }"

#define MACROS                                                                               \
    "layout.hex { sites = 7, isd_m = 500, wrap = true, azimuth_deg = 30, downtilt_deg = 12," \
    "  carrier = carrier { %s, " CHANNEL("uma { los = false }") " } }"

#define UES                                                                                     \
    "placement.uniform { count = 210, mobility = mobility.random_direction { speed_mps = 14 }," \
    "  traffic = { traffic.poisson { bytes = 1500, interval_ms = 20 },"                         \
    "              traffic.poisson { bytes = 500, interval_ms = 40, direction = 'uplink' } } }" \
    "measurement { sample_ms = 40, period_ms = 40, filter_k = 2 }"                              \
    "simulation { duration_s = 60, warmup_s = 2,"                                               \
    "             policy = policy.a3 { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 } }"

#define LTE "freq_mhz = 2100"

struct quartiles {
    int count;
    double ms[3], real_ms[3];
};

/* The quartiles of a query's one column, and those of that row of calibration.md. */
static struct quartiles compare(const char *row, const char *query)
{
    const char *line = succeed(
        format("grep '^|%s|' \"$REFERENCE/reference/calibration.md\" | cut -d '|' -f 4", row));
    char *next = strchr(line, '/');
    struct quartiles q = { .count = (int)number("SELECT count(*) FROM (%s)", query) };

    ck_assert_ptr_nonnull(next);
    ck_assert_int_gt(q.count, 100);
    for (int i = 0; i < 3; i++) {
        q.real_ms[i] = strtod(next + 1, &next);
        q.ms[i] = number("%s ORDER BY 1 LIMIT 1 OFFSET %d", query, q.count * (i + 1) / 4);
    }
    return q;
}

static void report_quartiles(int place, const char *what, struct quartiles q, const char *tolerance)
{
    report(place, what, format("%g, %g, %g ms", q.real_ms[0], q.real_ms[1], q.real_ms[2]),
           format("%.1f, %.1f, %.1f ms (median %+.0f%%)", q.ms[0], q.ms[1], q.ms[2],
                  100 * (q.ms[1] / q.real_ms[1] - 1)),
           tolerance);
}

static const struct {
    const char *name, *what, *carrier; /* the first as in calibration.md */
} networks[] = {
    { "LTE", "LTE", LTE },
    { "SA, one operator", "standalone NR",
      "rat = 'nr', freq_mhz = 600" }, /* which was in a low band */
};

TEST_EACH(execution_takes_as_long_as_in_real_networks, HO_COUNT(networks))
{
    play_with((struct ho_run_options){ .text = format(MACROS UES, networks[_i].carrier) },
              HO_LEVEL_EVENTS);

    struct quartiles q =
        compare(networks[_i].name,
                "SELECT complete_ms - execute_ms FROM handovers WHERE outcome = 'success'");

    report_quartiles(_i,
                     format("Handover in %s, at a load of %.2f (fitted)", networks[_i].what,
                            number("SELECT avg(load) FROM loads WHERE direction = 'downlink'")),
                     q, "20% on each");
    ck_assert_int_gt(q.count, 300);
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(q.ms[i], q.real_ms[i], 0.2 * q.real_ms[i]);
    if (!strcmp(networks[_i].name, "LTE"))
        ck_assert(q.ms[2] - q.ms[0] >= 5 && q.ms[2] - q.ms[0] <= 15);
}

/* On the masts of LTE. */
#define NR_CELLS                                                                         \
    "nr = carrier { %s } dual_connectivity { carriers = { nr }, keep_on_handover = %s }" \
    "layout.hex { carrier = nr, sites = 7, isd_m = 500, wrap = true, azimuth_deg = 30, %s }"

static const struct {
    const char *name, *carrier, *cells;
} secondaries[] = {
    { "FR1, FDD", "rat = 'nr', freq_mhz = 600, " CHANNEL("uma { los = false }"),
      "downtilt_deg = 12" },
    { "FR1, TDD", "rat = 'nr', freq_mhz = 3500, " CHANNEL("uma { los = false }"),
      "downtilt_deg = 12" },
    { "FR2", "rat = 'mmwave', " CHANNEL("uma { transition_m = 10 }"),
      "power_dbm = 33, antenna = antenna.array {}" },
};

/* After the warm-up, in which every UE adds its SCG at once. */
#define SUCCESSES(kind)                                                                           \
    "SELECT execution_ms FROM secondary_changes WHERE outcome = 'success' AND execute_ms > 2000 " \
    "AND kind = '" kind "'"

static void play_en_dc(int band, const char *keep_on_handover)
{
    const char *text = format(MACROS NR_CELLS UES, LTE, secondaries[band].carrier, keep_on_handover,
                              secondaries[band].cells);

    play_with((struct ho_run_options){ .text = text }, HO_LEVEL_EVENTS);
}

/* A UE in FR1 never loses its SCG here, so each handover releases it. */
TEST_EACH(so_does_that_of_an_scg_addition, HO_COUNT(secondaries))
{
    play_en_dc(_i, "false");

    struct quartiles added = compare("NSA secondary added", SUCCESSES("scg_add"));
    /* The real additions mix the ranges. So their median is between those of the two, and each of
     * these is held to the quartile on its side. */
    bool fr2 = !strcmp(secondaries[_i].name, "FR2");
    double quartile_ms = added.real_ms[fr2 ? 2 : 0];

    report_quartiles(10 + _i, format("SCG addition, %s", secondaries[_i].name), added,
                     format("median within 25%% of %g ms", quartile_ms));
    ck_assert_int_eq(added.ms[1] > added.real_ms[1], fr2);
    ck_assert_double_eq_tol(added.ms[1], quartile_ms, 0.25 * quartile_ms);
}

TEST_EACH(and_that_of_a_change_of_pscell_or_anchor, HO_COUNT(secondaries))
{
    play_en_dc(_i, "true");

    struct quartiles changed = compare("NSA secondary changed", SUCCESSES("scg_change"));
    /* It lasts from the handover's command until the PSCell serves again. */
    struct quartiles anchor = compare("NSA anchor (`PCell`)", SUCCESSES("scg_keep"));

    report_quartiles(20 + _i, format("SCG change, %s", secondaries[_i].name), changed,
                     "25% on the median");
    report_quartiles(30 + _i, format("Anchor's handover, %s", secondaries[_i].name), anchor,
                     "median between the quartiles");
    ck_assert_double_eq_tol(changed.ms[1], changed.real_ms[1], 0.25 * changed.real_ms[1]);
    ck_assert(anchor.ms[1] >= anchor.real_ms[0] && anchor.ms[1] <= anchor.real_ms[2]);
}
