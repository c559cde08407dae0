#include "models/phy/rate/rate.h"

/* clang-format off */
#define PARAMS(X) \
    X(ROWS, points, required, "sinr_db, bps_hz", "The efficiency from each SINR up to the next; 0 below the first")
/* clang-format on */
HO_PARAMS(PARAMS);

static void make(struct ho_sim *sim, void *self)
{
    const params *p = self;
    const double(*point)[2] = (const double(*)[2])p->points.at;

    for (int r = 0; r < p->points.count; r++) {
        if (r && point[r][0] <= point[r - 1][0])
            ho_refuse(sim, p, "rate.table.points: row %d must have a higher SINR than row %d",
                      r + 1, r);
        if (point[r][1] < 0)
            ho_refuse(sim, p, "rate.table.points: row %d has a negative efficiency", r + 1);
    }
}

HO_VECTOR static void rate(const void *self, const struct ho_carrier *carrier,
                           struct ho_link_block *block)
{
    const params *p = self;

    ho_staircase(p->points.at, p->points.count, carrier->bandwidth_mhz, block);
}

HO_MODULE(ho_rate_model, rate_table) = {
    { HO_NAMED("rate", "table"),
      .doc = "Your own staircase of spectral efficiency over the bandwidth.", .make = make },
    .rate = rate,
};
