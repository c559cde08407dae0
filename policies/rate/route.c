/* Dynamic programming, backwards: far ahead over the map alone, now and then; and at each report
 * over the next few seconds, with what was just measured. */
#include "policies/rate/route.h"

#include <string.h>

enum {
    CELLS = 64,
    STEPS_A_PLAN = 100,
    NEAR_STEPS = 60,
    KEPT = STEPS_A_PLAN + NEAR_STEPS + 1,
    MOST_STEPS = 10000
};

/* The first CELLS cells along the route have a column each. */
typedef float row[CELLS];

struct ho_plan {
    row gain_mbit[KEPT];  /* by step */
    row worth_mbit[KEPT]; /* of spending that step in that cell, and then doing the best */
    bool mapped[KEPT];
    int cells[CELLS], cell_count;
    ho_time made;
    int step; /* now */
    float price_mbit;
};

struct ho_planner {
    struct ho_host *host;
    const struct ho_map_of_rates *map;
    int steps;
    float step_s;
    struct ho_vector *places_m;
    row *gain_mbit;
};

static uint64_t cube_of(const struct ho_map_of_rates *map, struct ho_vector place_m)
{
    const double axes_m[] = { place_m.x, place_m.y, place_m.z };
    uint64_t cube = 0;

    for (int i = 0; i < 3; i++)
        cube = cube << 21 | ((uint64_t)llround(axes_m[i] / map->bin_m) & ((1 << 21) - 1));
    return cube;
}

static void add(struct ho_qtable *sums, uint64_t cube, int cell, float value)
{
    ho_q_update(sums, cube, cell, ho_q_value(sums, cube, cell) + value, 1);
}

void ho_map_add(struct ho_map_of_rates *map, struct ho_vector place_m, const struct ho_rates *rates)
{
    /* Cells that are far behind are never worth a visit, and would make the map three times as
     * large. */
    float least_mbps = ho_lanes_fold(rates->mbps, ho_maxf) / 16;
    uint64_t cube = cube_of(map, place_m);

    add(&map->sums, cube, 0, 1);
    for (int s = 0; s < HO_LANES; s++)
        if (rates->mbps[s] > least_mbps)
            add(&map->sums, cube, rates->cells[s], rates->mbps[s]);
}

struct ho_planner *ho_planner_open(struct ho_host *host, const struct ho_map_of_rates *map,
                                   double horizon_s)
{
    struct ho_scope *scope = &host->sim->scope;
    struct ho_planner *planner = ho_alloc(scope, sizeof *planner);
    double step_s = ho_to_seconds(host->period);
    int steps = KEPT + (int)fmin(horizon_s / step_s, MOST_STEPS);

    *planner = (struct ho_planner){ host,
                                    map,
                                    steps,
                                    (float)step_s,
                                    ho_alloc(scope, steps * sizeof(struct ho_vector)),
                                    ho_alloc(scope, steps * sizeof(row)) };
    return planner;
}

/* -1 if it has none. */
static int column_of(const struct ho_plan *plan, int cell)
{
    for (int i = 0; i < plan->cell_count; i++)
        if (plan->cells[i] == cell)
            return i;
    return -1;
}

/* Returns whether the map has the cube. */
static bool read_cube(const struct ho_planner *planner, struct ho_plan *plan, uint64_t cube,
                      row gain_mbit)
{
    struct ho_qentry entries[CELLS];
    int count = ho_q_list(&planner->map->sums, cube, entries, CELLS);
    float reports = ho_q_value(&planner->map->sums, cube, 0);

    memset(gain_mbit, 0, sizeof(row));
    for (int i = 0; reports > 0 && i < count; i++) {
        int cell = (int)entries[i].action - 1, column = column_of(plan, cell);

        if (cell && column < 0 && plan->cell_count < CELLS)
            plan->cells[column = plan->cell_count++] = cell;
        if (column >= 0)
            gain_mbit[column] = entries[i].value / reports * planner->step_s;
    }
    return reports > 0;
}

/* From the worth of the next step to that of this one. Worth counts from the best cell's. */
HO_VECTOR static void step_back(row worth_mbit, const row gain_mbit, const row surprise_mbit,
                                float weight, float price_mbit)
{
    float best = -INFINITY;

#pragma omp simd reduction(max : best)
    for (int i = 0; i < CELLS; i++)
        best = ho_maxf(best, worth_mbit[i]);
#pragma omp simd
    for (int i = 0; i < CELLS; i++)
        worth_mbit[i] = ho_maxf(gain_mbit[i] + weight * surprise_mbit[i], 0) +
                        ho_maxf(worth_mbit[i] - best, -price_mbit);
}

static void plan_far(const struct ho_planner *planner, struct ho_plan *plan)
{
    row worth_mbit = { 0 }, none = { 0 };
    uint64_t last = 0;
    bool mapped = false;

    plan->cell_count = 0;
    for (int k = 0; k < planner->steps; k++) {
        uint64_t cube = cube_of(planner->map, planner->places_m[k]);

        if (k && cube == last)
            memcpy(planner->gain_mbit[k], planner->gain_mbit[k - 1], sizeof(row));
        else
            mapped = read_cube(planner, plan, last = cube, planner->gain_mbit[k]);
        if (k < KEPT)
            plan->mapped[k] = mapped;
    }
    for (int k = planner->steps - 1; k >= 0; k--) {
        step_back(worth_mbit, planner->gain_mbit[k], none, 0, plan->price_mbit);
        if (k < KEPT)
            memcpy(plan->worth_mbit[k], worth_mbit, sizeof(row));
    }
    memcpy(plan->gain_mbit, planner->gain_mbit, sizeof plan->gain_mbit);
}

bool ho_plan_update(struct ho_planner *planner, struct ho_plan **own, int ue,
                    const struct ho_rates *rates, float price_mbit)
{
    struct ho_host *host = planner->host;
    struct ho_plan *plan = *own;
    ho_time now = host->sim->queue.now;

    if (!plan || now - plan->made >= STEPS_A_PLAN * host->period) {
        if (!planner->map->sums.count || !host->route(host, ue, planner->places_m, planner->steps))
            return false;
        plan = *own = plan ? plan : ho_alloc(&host->sim->scope, sizeof *plan);
        plan->made = now;
        plan->price_mbit = price_mbit;
        plan_far(planner, plan);
    }
    plan->step = (int)((now - plan->made) / host->period);
    return plan->mapped[plan->step] && plan->mapped[plan->step + 1];
}

void ho_plan_values(const struct ho_planner *planner, const struct ho_plan *plan,
                    const struct ho_rates *rates, float memory_s, ho_lanes values_mbit)
{
    int near = (int)fminf(3 * memory_s / planner->step_s, NEAR_STEPS), columns[HO_LANES];
    row worth_mbit, surprise_mbit = { 0 };
    float best = -INFINITY;

    for (int s = 0; s < HO_LANES; s++)
        if ((columns[s] = column_of(plan, rates->cells[s])) >= 0)
            surprise_mbit[columns[s]] =
                rates->mbps[s] * planner->step_s - plan->gain_mbit[plan->step][columns[s]];
    memcpy(worth_mbit, plan->worth_mbit[plan->step + near + 1], sizeof(row));
    for (int k = near; k >= 1; k--)
        step_back(worth_mbit, plan->gain_mbit[plan->step + k], surprise_mbit,
                  expf(-(float)k * planner->step_s / memory_s), plan->price_mbit);
    for (int i = 0; i < CELLS; i++)
        best = ho_maxf(best, worth_mbit[i]);

    /* A cell that the map lacks is worth less than any that it has. */
    for (int s = 0; s < HO_LANES; s++)
        values_mbit[s] = columns[s] >= 0 ? worth_mbit[columns[s]] : best - 2 * plan->price_mbit;
}
