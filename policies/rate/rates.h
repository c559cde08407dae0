/* The rate that a UE could get from each cell near it, as its periodic reports tell it. */
#pragma once

#include "core/base/vector.h"
#include "models/policy/policy.h"

enum { HO_MOST_FILTERS = 3 };

/* clang-format off */
#define HO_RATING_PARAMS(X) \
    X(NUMBER, load_weight, unset, 0, 1, "A cell's rate is scaled by its spare airtime to this power; unset, 1 for a UE with a full buffer and 0 for others") \
    X(NUMBER, rescue_db, 6, -100, 100, "A cell whose SINR is within this of `link_failure.qout_db` is left for a better one, and never chosen for its rate")
/* clang-format on */

struct ho_rating {
    double load_weight, rescue_db;
};

#define HO_RATING_OF(p) (&(struct ho_rating){ (p)->load_weight, (p)->rescue_db })

/* A cell keeps its slot while it is among the best. All zeros is a UE that has not reported. */
struct ho_rates {
    ho_time at;
    float step_s; /* since the report before */
    int cells[HO_LANES];
    int misses[HO_LANES]; /* reports in a row that have not listed it */
    ho_lanes mbps;        /* a guess for a cell that was not listed */
    ho_lanes share;       /* of the cell's airtime that the UE could get */
    ho_lanes sinr_db;     /* minus infinity if it was not listed */
    ho_lanes likely_db;   /* the same, but then a guess */
    ho_lanes smooth_mbps[HO_MOST_FILTERS];
    int serving, clearest; /* slots; the second has the best SINR */
    float weak_db;
    bool measures_all; /* its gaps are open for the sake of a higher rate */
};

/* The airtime that the others leave, taking the UE's part of its own cell's load to be the average;
 * but at least an equal share. */
float ho_rates_share(const struct ho_cell_facts *cell, bool serving);

/* `filters_ms` are the time constants of `smooth_mbps`, the slowest last. */
void ho_rates_update(struct ho_rates *rates, struct ho_host *host, const struct ho_report *report,
                     const struct ho_rating *rating, const double *filters_ms, int filters);

/* The slot with the greatest value, of those whose link is not weak; or else the clearest. */
int ho_rates_best(const struct ho_rates *rates, const ho_lanes values);

/* So that two weak cells do not take turns. */
#define HO_RESCUE_LEAD_DB 2.0F

/* The slot to be in next, for a UE in slot `from`: `best` if it leads by over the margin, or if
 * `from` is weak and `best` that much clearer. */
int ho_rates_follow(const struct ho_rates *rates, int from, int best, const ho_lanes values,
                    float margin, float rescue_lead_db);

static inline int ho_rates_target(const struct ho_rates *rates, int slot)
{
    return slot == rates->serving ? HO_STAY : rates->cells[slot];
}
