#include "models/l2/mac/airtime.h"

#include "models/l2/mac/mac.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* The share x at which the demands, each capped at x, and `extra` further UEs that take x, add up
 * to `airtime`. `sums` holds the running totals of the sorted demands, from that of any smaller
 * ones. */
static float water_level(const float *sorted, const float *sums, int count, int extra,
                         float airtime)
{
    int low = 0, high = count; /* how many are below it */

    while (low < high) {
        int middle = (low + high) / 2;

        if (sums[middle] + sorted[middle] * (float)(count - middle + extra) < airtime)
            low = middle + 1;
        else
            high = middle;
    }
    return count - low + extra ? (airtime - sums[low]) / (float)(count - low + extra) : 1;
}

/* Most demands are below any level, and need no sorting. Moves those into `met`, their sum, and
 * returns how many are left. */
static int set_small_aside(float *demands, int count, float *met)
{
    enum { ROUNDS = 12 };

    for (int round = 0, before = -1; round < ROUNDS && count != before; round++) {
        float least_level = (1 - *met) / (float)(count + 1), sum = *met;
        int left = 0;

        for (int i = 0; i < count; i++) {
            float demand = demands[left] = demands[i];

            sum += demand * (float)(demand < least_level);
            left += demand >= least_level;
        }
        *met = sum;
        before = count;
        count = left;
    }
    return count;
}

/* The level is at most what is left if all the others take only the least. Demands above that
 * need no order either, so they go last. */
static void sort_up_to_level(float *demands, int count, float airtime)
{
    const float rounding = 1e-6F;
    float least = 1;
    int below = 0;

    for (int i = 0; i < count; i++)
        least = ho_minf(least, demands[i]);
    least = ho_minf(least, airtime / (float)(count + 1));

    float most_level = airtime - least * (float)(count - 1) + rounding;

    for (int i = 0; i < count; i++) {
        float demand = demands[i];

        if (demand < most_level) {
            demands[i] = demands[below];
            demands[below++] = demand;
        }
    }
    qsort(demands, (size_t)below, sizeof *demands, ascending);
}

static void share_crowded(struct ho_mac_cell *cell)
{
    int count = cell->airtime.served.count;
    float *sorted = cell->airtime.demands.at, *sums = sorted + count;

    for (int i = 0; i < count; i++)
        sorted[i] = cell->airtime.served.at[i]->demand;
    sums[0] = 0;
    count = set_small_aside(sorted, count, &sums[0]);
    sort_up_to_level(sorted, count, 1 - sums[0]);
    for (int i = 0; i < count; i++)
        sums[i + 1] = sums[i] + sorted[i];

    float level = water_level(sorted, sums, count, 0, 1);

    /* A UE below the level would give back its own demand, and join those at the level. */
    HO_EACH (each, cell->airtime.served) {
        struct ho_claim *claim = *each;

        claim->mbps =
            claim->link->alone_mbps *
            (claim->demand >= level ? level
                                    : water_level(sorted, sums, count, 1, 1 + claim->demand));
    }
}

/* Slots are whole, so packets may have taken more than their UE's share. The fluids that could use
 * more than theirs make up for it. */
static void make_up_for_slots(struct ho_mac_cell *cell)
{
    float excess = 0, wanting = 0;

    for (int pass = 0; pass < 2; pass++)
        HO_EACH (each, cell->airtime.served) {
            struct ho_claim *claim = *each;
            float alone_mbps = claim->link->alone_mbps;
            bool wants = alone_mbps > 0 && claim->offered_mbps >= claim->mbps;

            if (!pass && alone_mbps > 0) {
                excess += ho_maxf(claim->slots - claim->mbps / alone_mbps, 0);
                wanting += wants;
            } else if (wants)
                claim->mbps = ho_maxf(claim->mbps - alone_mbps * excess / wanting, 0);
        }
}

/* Urgent packets have taken their airtime, and the rest is shared. Returns the share that fluids
 * use. */
static inline float share(struct ho_mac_cell *cell, float per_sample_us)
{
    float total = 0, most = 0, fluids = 0, in_slots = 0, left = 1;

    cell->airtime.unshared = 0;
    HO_EACH (claim, cell->airtime.served)
        left -= (*claim)->urgent;
    left = ho_maxf(left, 1e-6F);
    HO_EACH (each, cell->airtime.served) {
        struct ho_claim *claim = *each;
        float per_mbps = claim->link->alone_mbps > 0 ? 1 / claim->link->alone_mbps : 0;
        float fluid = per_mbps > 0
                          ? ho_minf((claim->offered_mbps + claim->fluid_bits * per_sample_us) /
                                        claim->link->alone_mbps,
                                    1)
                          : 0;

        claim->demand = ho_minf((fluid + claim->slots - claim->urgent +
                                 claim->backlog_bits * per_sample_us * per_mbps) /
                                    left,
                                1);
        total += claim->demand;
        most = ho_maxf(most, claim->demand);
        fluids += fluid;
        in_slots += claim->slots;
    }
    cell->airtime.has_fluids = fluids > 0;
    if (total + most > 1 && cell->airtime.served.count > 1)
        share_crowded(cell);
    else
        HO_EACH (each, cell->airtime.served)
            (*each)->mbps = (*each)->link->alone_mbps * (1 - (total - (*each)->demand));
    for (int i = 0; left < 1 && i < cell->airtime.served.count; i++) {
        struct ho_claim *claim = cell->airtime.served.at[i];

        claim->mbps = claim->mbps * left + claim->link->alone_mbps * claim->urgent;
    }
    if (fluids > 0 && in_slots > 0)
        make_up_for_slots(cell);
    for (int i = 0; cell->mac->share_samples > 1 && i < cell->airtime.served.count; i++) {
        struct ho_claim *claim = cell->airtime.served.at[i];

        claim->share = claim->link->alone_mbps > 0 ? claim->mbps / claim->link->alone_mbps : 1;
    }
    return ho_minf(fluids, ho_maxf(1 - in_slots, 0));
}

/* A backlog asks to be cleared within one sample. */
static float per_sample_us(const struct ho_mac *mac)
{
    return 1e3F / (float)(mac->share_samples * mac->scenario->sample_interval);
}

void ho_reset_slot_activity(const struct ho_mac_cell *cell)
{
    cell->mac->slot_activity[cell->config->object.id] =
        ho_maxf(cell->airtime.fluid_load, (float)cell->carrier->min_load);
}

static void smooth(float *load, float used, float weight)
{
    *load += weight * (used - *load);
    *load = *load > 1e-9F ? *load : 0; /* subnormal numbers are slow */
}

static void sample_cell(void *context, int index, int thread)
{
    const struct ho_mac *mac = context;
    struct ho_mac_cell *cell = mac->busy.at[index];
    const struct ho_carrier *carrier = cell->carrier;

    if (mac->scenario->ues.count >= HO_ITEMS_BEYOND_CACHE && index + 1 < mac->busy.count &&
        cell->airtime.receivers)
        HO_EACH (claim, mac->busy.at[index + 1]->airtime.served)
            __builtin_prefetch(*claim);

    float per_ns = 1 / (float)(mac->share_samples * mac->scenario->sample_interval), in_slots = 0;

    for (int i = 0; cell->airtime.receivers && i < cell->airtime.served.count; i++) {
        struct ho_claim *claim = cell->airtime.served.at[i];

        in_slots += claim->slots = claim->slots_ns * per_ns;
        claim->urgent = claim->urgent_ns * per_ns;
        claim->slots_ns = claim->urgent_ns = 0;
    }

    float fluids = cell->airtime.receivers ? share(cell, per_sample_us(mac)) : 0;

    cell->clocks[HO_DOWNLINK].used_ns += fluids / per_ns;
    smooth(&cell->airtime.fluid_load, fluids, cell->airtime.load_weight);
    smooth(&cell->airtime.load, ho_minf(fluids + in_slots, 1), cell->airtime.load_weight);
    if (carrier->interference == HO_INTERFERENCE_LOAD) {
        mac->activity[cell->config->object.id] =
            ho_maxf(cell->airtime.load, (float)carrier->min_load);
        ho_reset_slot_activity(cell);
    }
}

void ho_share_sample(struct ho_mac *mac)
{
    enum { CELL_NS = 1000 };

    if (--mac->until_share > 0)
        return;
    mac->until_share = mac->share_samples;

    /* Threads pay only where the UEs are in no core's cache anyway. */
    ho_in_parallel(&mac->scenario->threads, mac->busy.count,
                   mac->scenario->ues.count < HO_ITEMS_BEYOND_CACHE ? 0 : CELL_NS, sample_cell,
                   mac);
    for (int i = mac->busy.count - 1; i >= 0; i--) {
        struct ho_mac_cell *cell = mac->busy.at[i];

        cell->airtime.busy = cell->airtime.served.count || cell->airtime.load > 0;
        if (!cell->airtime.busy)
            mac->busy.at[i] = mac->busy.at[--mac->busy.count];
    }
}

static void reshare(struct ho_timer *timer)
{
    struct ho_mac_cell *cell = HO_OWNER(timer, struct ho_mac_cell, airtime.reshare);

    HO_EACH (claim, cell->airtime.served) /* so that the cache misses of many UEs overlap */
        ho_prefetch((*claim)->user, 3 * sizeof(ho_lanes));
    HO_EACH (claim, cell->airtime.served)
        cell->mac->settle((*claim)->user);
    share(cell, per_sample_us(cell->mac));
}

void ho_share_soon(struct ho_mac_cell *cell)
{
    if (!ho_timer_running(&cell->airtime.reshare))
        ho_timer_at(&cell->mac->scenario->sim->queue, &cell->airtime.reshare, cell->mac->queue->now,
                    HO_PHASE_ARRIVAL);
}

void ho_share_after(struct ho_mac_cell *cell, float airtime, bool many_flows)
{
    enum { CROWD = 64 };

    cell->airtime.unshared += airtime;
    if ((cell->airtime.served.count <= CROWD && !many_flows) || cell->airtime.unshared * CROWD > 1)
        ho_share_soon(cell);
}

void ho_claim_join(struct ho_mac *mac, struct ho_claim *claim)
{
    struct ho_scope *scope = &mac->scenario->sim->scope;
    struct ho_mac_cell *cell = claim->cell = ho_mac_cell(mac, claim->link->cell);

    claim->slots = claim->urgent = claim->slots_ns = claim->urgent_ns = claim->backlog_bits = 0;
    claim->position = cell->airtime.served.count;
    HO_PUSH(scope, cell->airtime.served, claim);
    if (!cell->airtime.busy)
        HO_PUSH(scope, mac->busy, cell);
    cell->airtime.busy = true;
    while (cell->airtime.demands.count < 2 * cell->airtime.served.count + 1)
        HO_PUSH(scope, cell->airtime.demands, 0);
    cell->airtime.receivers += claim->has_traffic;
    claim->mbps = claim->link->alone_mbps;
    claim->share = 1;
    if (cell->airtime.receivers) { /* an equal share is the least that it can claim */
        claim->mbps /= (float)cell->airtime.served.count;
        claim->share /= (float)cell->airtime.served.count;
        ho_share_after(cell, 1 / (float)cell->airtime.served.count, false);
    }
}

void ho_claim_leave(struct ho_claim *claim)
{
    struct ho_mac_cell *cell = claim->cell;
    struct ho_claim *last = cell->airtime.served.at[--cell->airtime.served.count];
    float alone_mbps = claim->link->alone_mbps;

    cell->airtime.served.at[last->position = claim->position] = last;
    if (cell->airtime.receivers)
        ho_share_after(cell, alone_mbps > 0 ? ho_minf(claim->demand, claim->mbps / alone_mbps) : 0,
                       false);
    cell->airtime.receivers -= claim->has_traffic;
    claim->cell = NULL;
    claim->mbps = 0;
}

void ho_airtime_prepare(struct ho_mac_cell *cell)
{
    cell->airtime.load_weight =
        (float)(1 - exp(-ho_to_ms(cell->mac->share_samples * cell->mac->scenario->sample_interval) /
                        cell->carrier->load_filter_ms));
    cell->airtime.reshare.fire = reshare;
    ho_reset_slot_activity(cell);
}
