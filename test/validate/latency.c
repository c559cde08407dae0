/* The one-way delay of a small packet in an empty cell, against the budgets of 3GPP's reports. */
#include "test/validate/report.h"

#define NR(khz) "rat = 'nr', duplex = 'fdd', resource_blocks = 50, subcarrier_khz = " #khz
#define TR_36_912 "downlink { processing_ms = 2.5 } uplink { configured_grant_ms = 1 }"

/* With `errors`, the SINR is that at which a tenth of the first transmissions fail. */
static const struct {
    const char *name, *carrier, *sections, *direction;
    bool errors;
    double ms, tolerance_ms;
} budgets[] = {
    { "LTE, TR 36.912", "rat = 'lte'", TR_36_912, "downlink", false, 4, 0.02 },
    { "LTE, TR 36.912, 10% errors", "rat = 'lte'", TR_36_912, "downlink", true, 4.8, 0.15 },
    { "LTE, TR 36.881", "rat = 'lte'", "downlink { processing_ms = 3 + 3 }", "downlink", false, 7.5,
      0.02 },
    { "LTE, TR 36.881", "rat = 'lte'", "", "uplink", false, 17, 0.02 },
    { "LTE, TR 36.881, SR every 1 ms", "rat = 'lte'", "uplink { sr_period_ms = 1 }", "uplink",
      false, 12.5, 0.02 },
    { "NR, TR 37.910, 15 kHz", NR(15), "", "downlink", false, 2.13, 0.02 },
    { "NR, TR 37.910, 30 kHz", NR(30), "", "downlink", false, 1.14, 0.02 },
    { "NR, TR 37.910, 120 kHz", NR(120), "", "downlink", false, 0.44, 0.02 },
    { "NR, TR 37.910, 15 kHz, 10% errors", NR(15), "", "downlink", true, 2.43, 0.15 },
    { "NR, TR 37.910, 30 kHz, 10% errors", NR(30), "", "downlink", true, 1.29, 0.08 },
    { "NR, TR 37.910, 120 kHz, 10% errors", NR(120), "", "downlink", true, 0.51, 0.03 },
};

TEST_EACH(delay_is_that_of_the_budget, HO_COUNT(budgets))
{
    play_with(
        (struct ho_run_options){
            .text = format("carrier { %s, layers = 1, rate = rate.mcs { %s } } %s "
                           "cell { levels = { { 0, %d } } } simulation { duration_s = 400 }"
                           "ue { traffic = traffic.cbr { interval_ms = 100.01, rlc = 'um',"
                           "                             direction = '%s' } }",
                           budgets[_i].carrier, budgets[_i].errors ? "" : "mcs = 10",
                           budgets[_i].sections, budgets[_i].errors ? -108 : -60,
                           budgets[_i].direction) },
        HO_LEVEL_SUMMARY);

    double ms = number("SELECT mean_delay_ms - 1 FROM flows"); /* less the core network */

    report(_i, format("%s, %s", budgets[_i].name, budgets[_i].direction),
           format("%g ms", budgets[_i].ms), format("%.2f ms", ms),
           format("%g ms", budgets[_i].tolerance_ms));
    ck_assert_double_eq_tol(ms, budgets[_i].ms, budgets[_i].tolerance_ms);
}
