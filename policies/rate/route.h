/* A radio map, made from earlier reports, and the plan over it for a UE that files its route. */
#pragma once

#include "policies/ml/qtable.h"
#include "policies/rate/rates.h"

/* The mean rate of each cell in each cube of space. */
struct ho_map_of_rates {
    struct ho_qtable sums; /* by cube and cell; "cell" 0 counts the reports */
    double bin_m;
};

void ho_map_add(struct ho_map_of_rates *map, struct ho_vector place_m,
                const struct ho_rates *rates);

/* Working space, for all the UEs of one run. */
struct ho_planner *ho_planner_open(struct ho_host *host, const struct ho_map_of_rates *map,
                                   double horizon_s);

/* Brings the UE's plan, at first NULL, up to now. Returns false if it has no route, or is off the
 * map. */
struct ho_plan;
bool ho_plan_update(struct ho_planner *planner, struct ho_plan **plan, int ue,
                    const struct ho_rates *rates, float price_mbit);

/* For each slot, the data less prices that the best handovers give after a period in that cell.
 * A cell's departure from the map is taken to fade with the time constant `memory_s`. */
void ho_plan_values(const struct ho_planner *planner, const struct ho_plan *plan,
                    const struct ho_rates *rates, float memory_s, ho_lanes values_mbit);
