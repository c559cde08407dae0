#include "models/phy/rate/rate.h"

/* clang-format off */
#define PARAMS(X) \
    X(CHOICE, modulation, 64qam, "64qam|256qam", "The highest modulation, which picks the table") \
    X(NUMBER, overhead, 0.25, 0, 1, "Share of the resource elements spent on control and reference signals")

/* { SINR in dB, bits a resource element }. The bits are TS 38.214's, tables 5.2.2.1-2 and -3;
 * the thresholds, for 10% block errors in white noise, are customary. */
static const double tables[2][15 * 2] = {
    { -6.7, 0.1523, -4.7, 0.2344, -2.3, 0.3770,  0.2, 0.6016,  2.4, 0.8770,
       4.3, 1.1758,  5.9, 1.4766,  8.1, 1.9141, 10.3, 2.4063, 11.7, 2.7305,
      14.1, 3.3223, 16.3, 3.9023, 18.7, 4.5234, 21.0, 5.1152, 22.7, 5.5547 },
    { -6.7, 0.1523, -2.3, 0.3770,  2.4, 0.8770,  5.9, 1.4766,  8.1, 1.9141,
      10.3, 2.4063, 11.7, 2.7305, 14.1, 3.3223, 16.3, 3.9023, 18.7, 4.5234,
      21.0, 5.1152, 22.7, 5.5547, 24.5, 6.2266, 26.5, 6.9141, 28.5, 7.4063 },
};
/* clang-format on */
HO_PARAMS(PARAMS);

HO_VECTOR static void rate(const void *self, const struct ho_carrier *carrier,
                           struct ho_link_block *block)
{
    const params *p = self;
    double elements_per_us = 12.0 * 14 * carrier->resource_blocks * 1e3 / (double)carrier->slot;

    ho_staircase(tables[p->modulation], 15, elements_per_us * (1 - p->overhead), block);
}

HO_MODULE(ho_rate_model, rate_cqi) = {
    { HO_NAMED("rate", "cqi"), .doc = "The efficiency of the highest CQI that the SINR supports." },
    .rate = rate,
};
