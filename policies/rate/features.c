#include "policies/rate/features.h"

#include <string.h>

const char *const ho_outlook_names[] = {
    "mbps",
    "quick_mbps",
    "middle_mbps",
    "slow_mbps",
    "lead_mbps",
    "quick_lead_mbps",
    "middle_lead_mbps",
    "slow_lead_mbps",
    "trend_mbps",
    "sinr_db",
    "share",
    "bandwidth_mhz",
    "ground_m",
    "bearing_deg",
    "outward_mps",
    "across_mps",
    "height_m",
};

/* The greatest of the other slots' values. */
static float rival(const ho_lanes values, int slot)
{
    float best = 0;

    for (int s = 0; s < HO_LANES; s++)
        best = s != slot ? ho_maxf(best, values[s]) : best;
    return best;
}

void ho_outlook_take(struct ho_outlook *outlook, struct ho_host *host,
                     const struct ho_report *report, const struct ho_rates *rates)
{
    const ho_lanes *smooth = rates->smooth_mbps;
    float top_mbps = ho_lanes_fold(rates->mbps, ho_maxf),
          top_middle_mbps = ho_lanes_fold(smooth[1], ho_maxf);

    for (int s = 0; s < HO_LANES; s++) {
        outlook->contends[s] = s == rates->serving || 4 * rates->mbps[s] > top_mbps ||
                               4 * smooth[1][s] > top_middle_mbps;
        if (!outlook->contends[s])
            continue;

        struct ho_cell_facts cell = host->cell(host, rates->cells[s]);
        float dx = (float)(report->position_m.x - cell.position_m.x),
              dy = (float)(report->position_m.y - cell.position_m.y);
        float vx = (float)report->velocity_mps.x, vy = (float)report->velocity_mps.y,
              ground_m = sqrtf(dx * dx + dy * dy);
        const float features[HO_OUTLOOK_FEATURES] = {
            rates->mbps[s],
            smooth[0][s],
            smooth[1][s],
            smooth[2][s],
            rates->mbps[s] - rival(rates->mbps, s),
            smooth[0][s] - rival(smooth[0], s),
            smooth[1][s] - rival(smooth[1], s),
            smooth[2][s] - rival(smooth[2], s),
            smooth[0][s] - smooth[1][s],
            rates->sinr_db[s],
            rates->share[s],
            (float)cell.bandwidth_mhz,
            ground_m,
            ho_atan2_deg(dx, dy),
            (vx * dx + vy * dy) / ground_m,
            (vx * dy - vy * dx) / ground_m,
            (float)(report->position_m.z - cell.position_m.z),
        };

        memcpy(outlook->features[s], features, sizeof features);
    }
}
