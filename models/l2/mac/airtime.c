#include "models/l2/mac/airtime.h"

#include "models/network/ue.h"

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

void ho_share_make_room(struct ho_cell *cell)
{
    if (!cell->busy)
        HO_PUSH(&cell->world->sim->scope, cell->world->busy, cell);
    cell->busy = true;
    while (cell->demands.count < 2 * cell->served.count + 1)
        HO_PUSH(&cell->world->sim->scope, cell->demands, 0);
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

static void share_crowded(struct ho_cell *cell)
{
    int count = cell->served.count;
    float *sorted = cell->demands.at, *sums = sorted + count;

    for (int i = 0; i < count; i++)
        sorted[i] = cell->served.at[i]->link.demand;
    sums[0] = 0;
    count = set_small_aside(sorted, count, &sums[0]);
    sort_up_to_level(sorted, count, 1 - sums[0]);
    for (int i = 0; i < count; i++)
        sums[i + 1] = sums[i] + sorted[i];

    float level = water_level(sorted, sums, count, 0, 1);

    /* A UE below the level would give back its own demand, and join those at the level. */
    HO_EACH (ue, cell->served) {
        struct ho_link *link = &(*ue)->link;

        link->mbps =
            link->alone_mbps *
            (link->demand >= level ? level : water_level(sorted, sums, count, 1, 1 + link->demand));
    }
}

/* Returns the share of airtime in use. */
static inline float share(struct ho_cell *cell, float per_sample_us)
{
    float total = 0, most = 0;

    cell->unshared = 0;
    HO_EACH (ue, cell->served) {
        struct ho_link *link = &(*ue)->link;
        float mbps = (*ue)->bearer.offered_mbps + (*ue)->bearer.backlog_bits * per_sample_us;

        link->demand = link->alone_mbps > 0 ? ho_minf(mbps / link->alone_mbps, 1) : 0;
        total += link->demand;
        most = ho_maxf(most, link->demand);
    }
    if (total + most > 1 && cell->served.count > 1)
        share_crowded(cell);
    else
        HO_EACH (ue, cell->served)
            (*ue)->link.mbps = (*ue)->link.alone_mbps * (1 - (total - (*ue)->link.demand));
    return ho_minf(total, 1);
}

/* A backlog asks to be cleared within one sample. */
static float per_sample_us(const struct ho_world *world)
{
    return 1e3F / (float)world->sample_interval;
}

static void sample_cell(struct ho_world *world, int index, int thread)
{
    struct ho_cell *cell = world->busy.at[index];
    const struct ho_carrier *carrier = cell->carrier;

    if (world->present.count >= HO_UES_BEYOND_CACHE && index + 1 < world->busy.count &&
        cell->receivers)
        HO_EACH (ue, world->busy.at[index + 1]->served) {
            __builtin_prefetch(&(*ue)->bearer.offered_mbps);
            __builtin_prefetch(&(*ue)->link.demand);
        }

    float used = cell->receivers ? share(cell, per_sample_us(world)) : 0;
    float load = cell->load + carrier->load_weight * (used - cell->load);

    cell->load = load > 1e-9F ? load : 0; /* subnormal numbers are slow */
    if (carrier->interference == HO_INTERFERENCE_LOAD)
        world->activity[cell->object.id] = ho_maxf(cell->load, (float)carrier->min_load);
}

void ho_share_sample(struct ho_world *world)
{
    enum { CELL_NS = 1000 };

    /* Threads pay only where the UEs are in no core's cache anyway. */
    ho_in_parallel(world, world->busy.count,
                   world->present.count < HO_UES_BEYOND_CACHE ? 0 : CELL_NS, sample_cell);
    for (int i = world->busy.count - 1; i >= 0; i--) {
        struct ho_cell *cell = world->busy.at[i];

        cell->busy = cell->served.count || cell->load > 0;
        if (!cell->busy)
            world->busy.at[i] = world->busy.at[--world->busy.count];
    }
}

static void reshare(struct ho_timer *timer)
{
    struct ho_cell *cell = HO_OWNER(timer, struct ho_cell, reshare);

    /* These short loops let the cache misses of many UEs overlap. */
    HO_EACH (ue, cell->served)
        ho_prefetch(&(*ue)->bearer, offsetof(struct ho_ue, view) - offsetof(struct ho_ue, bearer));
    HO_EACH (ue, cell->served)
        ho_prefetch((*ue)->bearer.flows, offsetof(struct ho_flow, stop));
    HO_EACH (ue, cell->served)
        ho_link_settle(*ue);
    share(cell, per_sample_us(cell->world));
}

void ho_share_soon(struct ho_cell *cell)
{
    if (!ho_timer_running(&cell->reshare))
        ho_timer_at(&cell->world->sim->queue, &cell->reshare, ho_now(cell->world),
                    HO_PHASE_ARRIVAL);
}

void ho_share_after(struct ho_cell *cell, float airtime, bool many_flows)
{
    enum { CROWD = 64 };

    cell->unshared += airtime;
    if ((cell->served.count <= CROWD && !many_flows) || cell->unshared * CROWD > 1)
        ho_share_soon(cell);
}

void ho_share_prepare(struct ho_world *world)
{
    HO_EACH (cell, world->cells)
        (*cell)->reshare.fire = reshare;
    HO_EACH (carrier, world->carriers)
        (*carrier)->load_weight =
            (float)(1 - exp(-world->measurement->sample_ms / (*carrier)->load_filter_ms));
}
