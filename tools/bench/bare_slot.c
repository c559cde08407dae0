/* A bare slot loop, and nothing else: proportional fair among three UEs a cell, interference from
 * 16 cells, block errors, one retransmission, and the delay of each packet. Prints the CPU
 * nanoseconds for one cell's slot. */
#include "core/base/random.h"
#include "tools/bench/cpu.h"

#include <stdbool.h>
#include <stdio.h>

enum {
    CELLS = 21,
    UES = 3,
    SLOTS = 200000,
    PACKET_BYTES = 1400,
    INTERVAL = 2,
    QUEUE = 8,
    ROUND_TRIP = 8
};

struct ue {
    _Alignas(64) ho_lanes others_mw;
    int others[HO_LANES];
    float own_mw, average, offset_db, bytes, failed_bytes;
    int sent[QUEUE], first, count, head_bytes, again_at;
};

static void take(struct ue *ue, int bytes, int slot, double *delay)
{
    for (ue->head_bytes += bytes; ue->count && ue->head_bytes >= PACKET_BYTES; ue->count--) {
        ue->head_bytes -= PACKET_BYTES;
        *delay += slot - ue->sent[ue->first++ % QUEUE];
    }
    ue->head_bytes *= ue->count > 0;
}

HO_VECTOR static void serve(struct ue *ues, const float *activity, int slot, struct ho_rng *rng,
                            double *delay)
{
    struct ue *best = NULL;

    for (struct ue *ue = ues; ue < ues + UES; ue++) {
        if (slot % INTERVAL == 0 && ue->count < QUEUE)
            ue->sent[(ue->first + ue->count++) % QUEUE] = slot;
        ue->average *= 0.99F;
        if (!best || ue->again_at == slot ||
            (best->again_at != slot && ue->bytes * best->average > best->bytes * ue->average))
            best = ue;
    }

    _Alignas(64) ho_lanes mw;

    HO_EACH_LANE (i)
        mw[i] = best->others_mw[i] * activity[best->others[i]];

    float sinr = best->own_mw / (ho_lanes_fold(mw, ho_addf) + 1), sinr_db = ho_to_db(sinr);
    bool failed = ho_uniform(rng) < 1 / (1 + 9 * ho_from_db(-13 * best->offset_db));

    best->average += 0.01F * best->bytes;
    if (best->again_at == slot)
        take(best, (int)best->failed_bytes, slot, delay);
    else if (failed) {
        best->again_at = slot + ROUND_TRIP;
        best->failed_bytes = best->bytes;
    } else
        take(best, (int)best->bytes, slot, delay);
    best->offset_db += failed ? -0.5F : 0.055F;
    best->bytes = 100 + 50 * ho_maxf(sinr_db + best->offset_db, 0);
}

int main(void)
{
    static struct ue ues[CELLS][UES];
    float activity[CELLS];
    struct ho_rng rng = ho_rng(1, "bare", 0, 0);
    double delay = 0;

    for (int c = 0; c < CELLS; c++) {
        activity[c] = 1;
        for (struct ue *ue = ues[c]; ue < ues[c] + UES; ue++) {
            *ue = (struct ue){ .own_mw = (float)ho_between(&rng, 10, 300),
                               .bytes = 100,
                               .again_at = -1 };
            for (int i = 0; i < HO_LANES; i++) {
                ue->others[i] = (c + 1 + i) % CELLS;
                ue->others_mw[i] = (float)ho_between(&rng, 0, 3);
            }
        }
    }

    double start_s = cpu_seconds();

    for (int slot = 0; slot < SLOTS; slot++)
        for (int c = 0; c < CELLS; c++)
            serve(ues[c], activity, slot, &rng, &delay);
    printf("%.6g\n", (cpu_seconds() - start_s) * 1e9 / SLOTS / CELLS);
    return delay <= 0;
}
