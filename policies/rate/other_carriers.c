#include "policies/rate/other_carriers.h"

enum { TOP_SINR_DB = 40 }; /* of the range that a UE reports (TS 38.133, 10.1.16) */

static bool same_carrier(const struct ho_cell_facts *a, const struct ho_cell_facts *b)
{
    return a->rat == b->rat && a->freq_mhz == b->freq_mhz && a->bandwidth_mhz == b->bandwidth_mhz;
}

struct ho_peak_rates ho_peak_rates(struct ho_host *host, int carriers)
{
    struct ho_peak_rates peaks = { 0 };

    for (int id = 1; carriers == HO_CARRIERS_NEEDED && id <= host->cell_count; id++) {
        struct ho_cell_facts cell = host->cell(host, id);

        if (cell.scg_only || same_carrier(&cell, &peaks.fastest))
            continue;

        double mbps = host->rate_mbps(host, id, TOP_SINR_DB);

        if (mbps > peaks.first_mbps)
            peaks = (struct ho_peak_rates){ cell, mbps, peaks.first_mbps };
        else
            peaks.second_mbps = fmax(peaks.second_mbps, mbps);
    }
    return peaks;
}

struct ho_trigger ho_rates_trigger(int carriers)
{
    return (struct ho_trigger){
        .event = HO_PERIODIC, .quantity = HO_SINR, .each_carrier = true, .carriers = carriers
    };
}

/* The two shares lie on either side of the 85% that the usual gaps leave of a rate. */
void ho_review_gaps(const struct ho_peak_rates *peaks, struct ho_host *host, int ue,
                    struct ho_rates *rates)
{
    const double open_share = 0.8, close_share = 0.9;

    if (peaks->second_mbps == 0)
        return;

    struct ho_cell_facts serving = host->cell(host, rates->cells[rates->serving]);
    double most_mbps =
        same_carrier(&serving, &peaks->fastest) ? peaks->second_mbps : peaks->first_mbps;
    bool could_gain = rates->smooth_mbps[0][rates->serving] <
                      (rates->measures_all ? close_share : open_share) * most_mbps;

    if (could_gain == rates->measures_all)
        return;

    struct ho_trigger trigger = ho_rates_trigger(could_gain ? HO_CARRIERS_ALL : HO_CARRIERS_NEEDED);

    rates->measures_all = could_gain;
    host->configure(host, ue, 1, &trigger);
}
