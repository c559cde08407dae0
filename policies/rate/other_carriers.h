/* When a policy that goes by rate has a UE measure other carriers. Gaps cost rate, so they stay
 * closed while the serving cell gives nearly the most that another carrier could. */
#pragma once

#include "policies/rate/rates.h"

/* clang-format off */
#define HO_RATE_CARRIERS_PARAM(X) \
    X(CHOICE, carriers, needed, "all|serving|other|needed", "The carriers whose cells are measured; `needed` is all, but opens gaps only while the serving cell is poor or another carrier could give a much higher rate")
/* clang-format on */

/* The peak rates of the two fastest carriers; zeros if the policy's `carriers` is not `needed`. */
struct ho_peak_rates {
    struct ho_cell_facts fastest; /* a cell of the first */
    double first_mbps, second_mbps;
};

struct ho_peak_rates ho_peak_rates(struct ho_host *host, int carriers);

struct ho_trigger ho_rates_trigger(int carriers);

/* Changes the UE's trigger if need be, after `rates` has had its report. */
void ho_review_gaps(const struct ho_peak_rates *peaks, struct ho_host *host, int ue,
                    struct ho_rates *rates);
