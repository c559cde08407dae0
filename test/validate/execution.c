/* How long a handover takes to execute in a loaded network, against the quartiles that Hassan and
 * others measured (SIGCOMM 2022). */
#include "test/harness.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name, *carrier; /* the first as in calibration.md */
} networks[] = {
    { "LTE", "freq_mhz = 2100" },
    { "SA, one operator", "rat = 'nr', freq_mhz = 600" }, /* which was in a low band */
};

static const char scenario[] =
    "layout.hex { sites = 7, isd_m = 500, wrap = true, azimuth_deg = 30, downtilt_deg = 12,"
    "  carrier = carrier { %s, pathloss = pathloss.uma { los = false }, interference = 'load',"
    "                      shadowing = shadowing.map { site_correlation = 0.5 } } }"
    "placement.uniform { count = 210, mobility = mobility.random_direction { speed_mps = 14 },"
    "  traffic = { traffic.poisson { bytes = 1500, interval_ms = 20 },"
    "              traffic.poisson { bytes = 500, interval_ms = 40, direction = 'uplink' } } }"
    "measurement { sample_ms = 40, period_ms = 40, filter_k = 2 }"
    "simulation { duration_s = 60, warmup_s = 2,"
    "             policy = policy.a3 { offset_db = 2, hysteresis_db = 1, ttt_ms = 160 } }";

TEST_EACH(execution_takes_as_long_as_in_real_networks, HO_COUNT(networks))
{
    const char *line =
        succeed(format("grep '^|%s|' \"$REFERENCE/reference/calibration.md\" | cut -d '|' -f 4",
                       networks[_i].name));
    double real_ms[3], ms[3];
    char *next = strchr(line, '/');

    ck_assert_ptr_nonnull(next);
    play_with((struct ho_run_options){ .text = format(scenario, networks[_i].carrier) },
              HO_LEVEL_EVENTS);

    int count = (int)number("SELECT count(*) FROM handovers WHERE outcome = 'success'");

    for (int i = 0; i < 3; i++) {
        real_ms[i] = strtod(next + 1, &next);
        ms[i] = number("SELECT complete_ms - execute_ms FROM handovers WHERE outcome = 'success' "
                       "ORDER BY 1 LIMIT 1 OFFSET %d",
                       count * (i + 1) / 4);
    }
    printf("%s: %d executions at a load of %.2f take %g/%g/%g ms, and real ones %g/%g/%g\n",
           networks[_i].name, count,
           number("SELECT avg(load) FROM loads WHERE direction = 'downlink'"), ms[0], ms[1], ms[2],
           real_ms[0], real_ms[1], real_ms[2]);
    fflush(stdout);
    ck_assert_int_gt(count, 300);
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(ms[i], real_ms[i], 0.2 * real_ms[i]);
    if (!strcmp(networks[_i].name, "LTE"))
        ck_assert(ms[2] - ms[0] >= 5 && ms[2] - ms[0] <= 15);
}
