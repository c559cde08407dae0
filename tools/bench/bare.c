/* The yardstick: a link budget and nothing else, on the same vector instructions as hosim.
 * For each site and UE, geometry, path loss and one Gaussian; for each sector, its pattern; for
 * each UE, one SINR. Prints CPU nanoseconds for each link from a cell to a UE. */
#include "core/base/random.h"
#include "tools/bench/cpu.h"

#include <stdio.h>

enum { SITES = 19, SECTORS = 3, BLOCKS = 13, SAMPLES = 10000 };

struct ues {
    _Alignas(64) ho_lanes x_m[BLOCKS];
    ho_lanes y_m[BLOCKS], best_mw[BLOCKS], total_mw[BLOCKS], sinr_db[BLOCKS];
    int id[BLOCKS][HO_LANES];
};

/* A stage at a time over all UEs, so that the processor can overlap the blocks. */
HO_INLINE void add_site(struct ues *restrict u, float x_m, float y_m, const struct ho_rng *rng)
{
    _Alignas(64) ho_lanes dbm[BLOCKS], bearing_deg[BLOCKS];

    for (int b = 0; b < BLOCKS; b++)
        ho_normal_lanes(rng, 0, u->id[b], dbm[b]);
    for (int b = 0; b < BLOCKS; b++) {
        HO_EACH_LANE (i) {
            float dx = u->x_m[b][i] - x_m, dy = u->y_m[b][i] - y_m;

            dbm[b][i] = 6 - 18.8F * ho_log10f(dx * dx + dy * dy + 812) + 8 * dbm[b][i];
            bearing_deg[b][i] = ho_atan2_deg(dx, dy);
        }
    }
    for (int sector = 0; sector < SECTORS; sector++)
        for (int b = 0; b < BLOCKS; b++) {
            HO_EACH_LANE (i) {
                float off_deg = bearing_deg[b][i] - 120.0F * (float)sector;

                off_deg -= 360 * rintf(off_deg * (1.0F / 360));

                float mw = expf(0.23025851F *
                                (dbm[b][i] - ho_minf(off_deg * off_deg * (12.0F / 4900), 20)));

                u->total_mw[b][i] += mw;
                u->best_mw[b][i] = ho_maxf(u->best_mw[b][i], mw);
            }
        }
}

HO_VECTOR static void sample(struct ues *u, int number)
{
    for (int b = 0; b < BLOCKS; b++) {
        HO_EACH_LANE (i) {
            u->x_m[b][i] += 0.01F;
            u->best_mw[b][i] = u->total_mw[b][i] = 0;
        }
    }
    for (int site = 0; site < SITES; site++) {
        struct ho_rng rng = { { 1, 2, (uint32_t)site, 0 }, (uint64_t)number };
        int row = site / 5;

        add_site(u, 500.0F * (float)(site % 5), 500.0F * (float)row, &rng);
    }
    for (int b = 0; b < BLOCKS; b++) {
        HO_EACH_LANE (i)
            u->sinr_db[b][i] +=
                ho_to_db(u->best_mw[b][i] / (u->total_mw[b][i] - u->best_mw[b][i] + 5e-13F));
    }
}

int main(void)
{
    static struct ues ues;
    struct ho_rng rng = ho_rng(1, "bench", 0, 0);

    for (int b = 0; b < BLOCKS; b++)
        for (int i = 0; i < HO_LANES; i++) {
            ues.x_m[b][i] = (float)ho_between(&rng, 0, 2000);
            ues.y_m[b][i] = (float)ho_between(&rng, 0, 1500);
            ues.id[b][i] = b * HO_LANES + i;
        }

    double start_s = cpu_seconds();

    for (int number = 0; number < SAMPLES; number++)
        sample(&ues, number);
    printf("%.3f\n",
           (cpu_seconds() - start_s) * 1e9 / SAMPLES / (SITES * SECTORS * BLOCKS * HO_LANES));
    return !isfinite(ues.sinr_db[0][0]);
}
