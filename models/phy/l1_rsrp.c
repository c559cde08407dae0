#include "models/phy/l1_rsrp.h"

#include "models/phy/phy.h"

#include <string.h>

static int samples_in(const struct ho_radio *radio, bool sweeps)
{
    ho_time window = radio->beam_management->l1_window[sweeps], interval = radio->sampling.interval;

    /* Where each sample is tested as it is taken, only a window that was asked for averages. */
    if (radio->measurement->instant && isnan(radio->beam_management->l1_window_ms))
        return 1;
    return (int)ho_later((window + interval - 1) / interval, 1);
}

int ho_l1_window_samples(const struct ho_phy *phy, int index)
{
    return samples_in(phy->radio, ho_panels_for(&phy->tracked, index));
}

int ho_longest_l1_window(const struct ho_radio *radio)
{
    return samples_in(radio, radio->sampling.has_panels);
}

void ho_l1_rsrp_lay_out(struct ho_phy *phy, struct ho_slab *slab)
{
    struct ho_l1_rsrp *l1 = &phy->l1_rsrp;
    int count = phy->radio->has_ltm ? phy->radio->tracked_count : 0;

    l1->rows = ho_longest_l1_window(phy->radio);
    l1->dbm = ho_carve(slab, l1->rows * count, sizeof(float));
    l1->since = ho_carve(slab, count, sizeof(int64_t));
}

void ho_l1_rsrp_forget(struct ho_phy *phy, int index)
{
    if (phy->radio->has_ltm)
        phy->l1_rsrp.since[index] = phy->radio->scenario->samples_taken;
}

static float *row_of(const struct ho_phy *phy, int64_t sample)
{
    return phy->l1_rsrp.dbm + sample % phy->l1_rsrp.rows * phy->radio->tracked_count;
}

void ho_l1_rsrp_sample(struct ho_phy *phy)
{
    memcpy(row_of(phy, ho_latest_sample(phy->radio->scenario)), ho_tracked_dbm(phy),
           (size_t)phy->radio->tracked_count * sizeof(float));
}

/* Relative to the strongest sample, so that a steady level comes out exactly. */
static float mean_dbm(const struct ho_phy *phy, int index)
{
    int64_t last = ho_latest_sample(phy->radio->scenario);
    int64_t first =
        ho_later(last + 1 - ho_l1_window_samples(phy, index), phy->l1_rsrp.since[index]);
    float top_dbm = -INFINITY, sum = 0;

    for (int64_t n = first; n <= last; n++)
        top_dbm = ho_maxf(top_dbm, row_of(phy, n)[index]);
    if (first > last || top_dbm == -INFINITY)
        return first > last ? NAN : top_dbm;
    for (int64_t n = first; n <= last; n++)
        sum += ho_from_db(row_of(phy, n)[index] - top_dbm);
    return top_dbm + ho_to_db(sum / (float)(last + 1 - first));
}

float ho_l1_rsrp_dbm(const struct ho_phy *phy, int index)
{
    const struct ho_radio *radio = phy->radio;
    const struct ho_cell *cell = phy->tracked.cells[index];
    const struct ho_link *link = phy->links;
    double sigma_db =
        isnan(cell->carrier->error_db) ? radio->measurement->error_db : cell->carrier->error_db;
    float dbm = link->cell == cell && link->beam_loss_db != 0
                    ? ho_beam_l1_rsrp_dbm(link, link->beams->serving)
                    : mean_dbm(phy, index);

    if (sigma_db == 0)
        return dbm;

    struct ho_rng rng = ho_run_rng(radio->scenario->sim, "L1-RSRP error", phy->ue, cell->object.id);

    rng.index =
        2 * (uint64_t)(ho_latest_sample(radio->scenario) / ho_l1_window_samples(phy, index));
    return dbm + (float)(sigma_db * ho_normal(&rng));
}
