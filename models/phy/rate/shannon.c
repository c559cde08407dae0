#include "models/phy/rate/rate.h"

/* clang-format off */
#define PARAMS(X) \
    X(NUMBER, attenuation, 0.6, 0, 100, "Share of Shannon's capacity that is reached") \
    X(NUMBER, max_bps_hz, 4.4, 0, 1000, "Greatest spectral efficiency") \
    X(NUMBER, min_sinr_db, -10, -300, 100, "Below this the rate is 0")
/* clang-format on */
HO_PARAMS(PARAMS);

HO_VECTOR static void rate(const void *self, const struct ho_carrier *carrier,
                           struct ho_link_block *block)
{
    const params *p = self;
    float mbps_per_nat = (float)(carrier->bandwidth_mhz * p->attenuation / log(2));
    float max_mbps = (float)(carrier->bandwidth_mhz * p->max_bps_hz),
          min_db = (float)p->min_sinr_db;

    HO_EACH_LANE (i) {
        float mbps = ho_minf(mbps_per_nat * logf(1 + block->sinr[i]), max_mbps);

        block->mbps[i] = ho_minf(mbps, block->sinr_db[i] >= min_db ? INFINITY : 0);
    }
}

HO_MODULE(ho_rate_model, rate_shannon) = {
    { HO_NAMED("rate", "shannon"),
      .doc = "Attenuated and truncated Shannon capacity over the bandwidth. The defaults are "
             "TR 36.942's for the downlink." },
    .rate = rate,
};
