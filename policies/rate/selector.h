/* Chooses among advisers by how they would have done. Each keeps a make-believe serving cell for
 * every UE, earns that cell's reported rate, and pays for its moves. The leader decides for real.
 * So trees and maps are followed only while they beat plain hysteresis, in this very run. */
#pragma once

#include "policies/rate/rates.h"

/* An adviser is one source of values for the slots, and a margin. */
enum { HO_PLANS = 3 };
enum {
    HO_FROM_RATES,
    HO_FROM_SMOOTH_RATES,
    HO_FROM_TREES = HO_FROM_SMOOTH_RATES + HO_MOST_FILTERS,
    HO_FROM_PLAN,
    HO_SOURCES = HO_FROM_PLAN + HO_PLANS
};
enum {
    HO_LEADS = 8,
    HO_REGRETS = 5,
    HO_ADVISERS = HO_FROM_TREES * HO_LEADS + HO_REGRETS + HO_PLANS
};

/* In Mbit/s from rates, in prices from trees, and in Mbit from plans. */
struct ho_advice {
    int sources; /* those from this one on have nothing to say */
    ho_lanes values[HO_SOURCES];
};

struct ho_panel {
    float price_mbit;
    double patience_mbit; /* no adviser falls further behind the best, so that it can come back */
    double scores_mbit[HO_ADVISERS];
    int ranked[HO_SOURCES + 1]; /* the leader, among the advisers of the first so many sources */
    int64_t decisions[HO_SOURCES];
};

/* A UE's make-believe slots, from 1. All zeros is a new UE. */
struct ho_shadows {
    signed char slots[HO_ADVISERS];
};

/* Starts from `scores_mbit`, or with NULL from a middling rule on rates. */
void ho_panel_start(struct ho_panel *panel, double price_mbit, double patience_mbit,
                    const double *scores_mbit);

/* Scores the last step and returns the leader's slot. A move costs the price and `lost_mbit`. */
int ho_panel_decide(struct ho_panel *panel, struct ho_shadows *shadows,
                    const struct ho_rates *rates, const struct ho_advice *advice, float lost_mbit);
