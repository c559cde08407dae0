/* Where UEs go, and what they meet there, as ordinary reports tell it. A stretch is a small cube of
 * space, crossed in one direction. From each, UEs go on to a few others, so a UE's future is a
 * Markov chain, over which the best handovers can be worked out in advance. */
#pragma once

#include "policies/ml/qtable.h"
#include "policies/rate/prices.h"

/* All zeros, with a scope in `index` and a size, has seen nothing. */
struct ho_streams {
    struct ho_qtable index; /* of each stretch, from 1 */
    double bin_m;
    HO_LIST(struct ho_stretch) stretches;
};

/* One UE's way through them. All zeros is a new UE. */
struct ho_trail {
    int stretch; /* from 1 */
    struct ho_vector place_m, velocity_mps;
};

/* Learns from a report. `before` and `rates` are the UE's, before that report and after it. */
void ho_streams_learn(struct ho_streams *streams, struct ho_trail *trail,
                      const struct ho_report *report, const struct ho_rates *before,
                      const struct ho_rates *rates, const struct ho_prices *prices, ho_time period);

/* Works out what being in each cell is worth at each stretch. */
void ho_streams_solve(struct ho_streams *streams, const struct ho_prices *prices);

/* For each slot: that worth, where the UE will be once a handover could be done; and by how much
 * a second its report is better than was expected. False where no UE has been seen. */
bool ho_streams_read(const struct ho_streams *streams, const struct ho_report *report,
                     const struct ho_rates *rates, const ho_lanes earned_mbps,
                     const struct ho_prices *prices, ho_lanes worth_mbit, ho_lanes surprise_mbps);

void ho_streams_save(const struct ho_streams *streams, struct ho_knowledge *knowledge);
void ho_streams_load(struct ho_streams *streams, const struct ho_knowledge *knowledge);
